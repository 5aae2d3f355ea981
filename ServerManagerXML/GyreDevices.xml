<ServerManagerConfiguration>
  <ProxyGroup name="misc">
    <Proxy name="GyreDevices" class="vtkGyreDevices" label="Gyre Devices" processes="dataserver">
      <Documentation short_help="The server's processors and their memory."
          long_help="The server's processors and their memory.">
        Lists each machine's CPU and GPUs, and frees Gyre's cached memory. Each list has a row a device.
      </Documentation>

      <Property name="Survey" command="Survey">
        <Documentation>Asks all ranks, and so fills the lists.</Documentation>
      </Property>

      <Property name="ReleaseMemory" command="ReleaseMemory">
        <Documentation>Frees the cached meshes and idle GPU memory, on all ranks.</Documentation>
      </Property>

      <StringVectorProperty name="Names" command="GetNames" information_only="1"
          panel_visibility="advanced" si_class="vtkSIDataArrayProperty" repeatable="1">
        <Documentation>The device, such as "CPU (16 threads)" or "CUDA (NVIDIA H100)".</Documentation>
      </StringVectorProperty>

      <StringVectorProperty name="Hosts" command="GetHosts" information_only="1"
          panel_visibility="advanced" si_class="vtkSIDataArrayProperty" repeatable="1">
        <Documentation>The name of its machine.</Documentation>
      </StringVectorProperty>

      <IntVectorProperty name="Ranks" command="GetRanks" information_only="1"
          panel_visibility="advanced" si_class="vtkSIDataArrayProperty" repeatable="1">
        <Documentation>How many ranks see it.</Documentation>
      </IntVectorProperty>

      <DoubleVectorProperty name="TotalMemory" command="GetTotalMemory" information_only="1"
          panel_visibility="advanced" si_class="vtkSIDataArrayProperty" repeatable="1">
        <Documentation>All its memory, in MiB.</Documentation>
      </DoubleVectorProperty>

      <DoubleVectorProperty name="FreeMemory" command="GetFreeMemory" information_only="1"
          panel_visibility="advanced" si_class="vtkSIDataArrayProperty" repeatable="1">
        <Documentation>Its free MiB; -1 for a GPU that Gyre has not started.</Documentation>
      </DoubleVectorProperty>

      <DoubleVectorProperty name="HeldMemory" command="GetHeldMemory" information_only="1"
          panel_visibility="advanced" si_class="vtkSIDataArrayProperty" repeatable="1">
        <Documentation>The MiB of it that Gyre has taken.</Documentation>
      </DoubleVectorProperty>

      <StringVectorProperty name="WhyNoGpu" command="GetWhyNoGpu" information_only="1"
          panel_visibility="advanced" number_of_elements="1" default_values="">
        <Documentation>Why the first rank has no GPU; empty if it has one.</Documentation>
      </StringVectorProperty>
    </Proxy>
  </ProxyGroup>
</ServerManagerConfiguration>
