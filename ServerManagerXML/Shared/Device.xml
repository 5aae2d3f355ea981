<!-- The properties of vtkGyreAlgorithm, spliced into every proxy. -->
<IntVectorProperty name="Device" command="SetDevice" number_of_elements="1" default_values="0">
  <EnumerationDomain name="enum">
    <Entry value="0" text="Auto"/>
    <Entry value="1" text="CPU"/>
    <Entry value="2" text="CUDA"/>
  </EnumerationDomain>
  <Documentation>
    Where to compute. Auto takes the GPU where there is one and the work is large enough to pay for
    it, and falls back to the CPU with a warning when GPU memory runs out. CUDA is an error where it
    cannot be had.
  </Documentation>
</IntVectorProperty>

<IntVectorProperty name="DeviceIndex" command="SetDeviceIndex"
    panel_visibility="advanced" number_of_elements="1" default_values="-1">
  <IntRangeDomain name="range" min="-1"/>
  <Hints>
    <PropertyWidgetDecorator type="GenericDecorator" mode="visibility" property="Device" value="1" inverse="1"/>
  </Hints>
  <Documentation>
    The GPU to use. -1 shares the GPUs out: each MPI rank takes its number on its node, modulo the
    visible GPUs.
  </Documentation>
</IntVectorProperty>

<IntVectorProperty name="Precision" command="SetPrecision"
    panel_visibility="advanced" number_of_elements="1" default_values="0">
  <EnumerationDomain name="enum">
    <Entry value="0" text="Auto"/>
    <Entry value="1" text="Single"/>
    <Entry value="2" text="Double"/>
  </EnumerationDomain>
  <Documentation>
    The type of the results. Auto gives single precision for a single-precision input field, and
    double otherwise.
  </Documentation>
</IntVectorProperty>

<IntVectorProperty name="NumberOfThreads" command="SetNumberOfThreads"
    panel_visibility="advanced" number_of_elements="1" default_values="0">
  <IntRangeDomain name="range" min="0"/>
  <Documentation>
    The CPU threads that compute, or that feed the GPU. 0 is this rank's share of the cores.
  </Documentation>
</IntVectorProperty>

<IntVectorProperty name="DeviceMemoryLimit" command="SetDeviceMemoryLimit"
    panel_visibility="advanced" number_of_elements="1" default_values="0">
  <IntRangeDomain name="range" min="0"/>
  <Documentation>
    The most GPU memory, in MiB, that Gyre's buffers and large kernel stacks may take in this process.
    0 is no limit.
  </Documentation>
</IntVectorProperty>

<StringVectorProperty name="LastDevice" command="GetLastDevice" information_only="1"
    panel_visibility="advanced" number_of_elements="1" default_values="">
  <GyreTraceDomain name="trace"/>
  @GYRE_HIDDEN@
  <Documentation>
    The device of the last update, such as "CPU (16 threads)" or "CUDA (NVIDIA H100)".
  </Documentation>
</StringVectorProperty>

<DoubleVectorProperty name="LastTimings" command="GetLastTimings" information_only="1"
    panel_visibility="advanced" number_of_elements="5" default_values="0 0 0 0 0">
  @GYRE_HIDDEN@
  <Documentation>
    The slowest rank's seconds in the last update: to convert, upload, compute, download, and in
    total. Converting and uploading overlap.
  </Documentation>
</DoubleVectorProperty>

<DoubleVectorProperty name="LastPeakMemory" command="GetLastPeakMemory" information_only="1"
    panel_visibility="advanced" number_of_elements="1" default_values="0">
  @GYRE_HIDDEN@
  <Documentation>
    The most memory, in MiB, that Gyre's buffers and large kernel stacks took on any rank's device during
    the last update.
  </Documentation>
</DoubleVectorProperty>

<DoubleVectorProperty name="HeldMemory" command="GetHeldMemory" information_only="1"
    panel_visibility="advanced" number_of_elements="1" default_values="0">
  @GYRE_HIDDEN@
  <Documentation>
    The memory, in MiB, that all Gyre filters of the process hold now on all devices, for their
    cached meshes.
  </Documentation>
</DoubleVectorProperty>

<PropertyGroup label="Device">
  <Property name="Device"/>
  <Property name="DeviceIndex"/>
  <Property name="Precision"/>
  <Property name="NumberOfThreads"/>
  <Property name="DeviceMemoryLimit"/>
</PropertyGroup>
