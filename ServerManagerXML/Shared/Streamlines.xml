<!-- The properties of vtkGyreStreamTracer. -->
<IntVectorProperty name="IntegrationDirection" command="SetIntegrationDirection"
    number_of_elements="1" default_values="2">
  <EnumerationDomain name="enum">
    <Entry value="0" text="FORWARD"/>
    <Entry value="1" text="BACKWARD"/>
    <Entry value="2" text="BOTH"/>
  </EnumerationDomain>
  <Documentation>
    With the flow, against it, or both. Both gives two lines a seed.
  </Documentation>
</IntVectorProperty>

<DoubleVectorProperty name="MaximumPropagation" label="Maximum Streamline Length" command="SetMaximumPropagation"
    number_of_elements="1" default_values="1">
  <BoundsDomain name="bounds" mode="scaled_extent" default_mode="max" scale_factor="1.0">
    <RequiredProperties>
      <Property function="Input" name="Input"/>
    </RequiredProperties>
  </BoundsDomain>
  <Documentation>
    The greatest length of a line, in the unit of the coordinates. A negative value is the mesh's
    longest side.
  </Documentation>
</DoubleVectorProperty>

<DoubleVectorProperty name="TerminalSpeed" command="SetTerminalSpeed"
    panel_visibility="advanced" number_of_elements="1" default_values="0">
  <DoubleRangeDomain name="range" min="0"/>
  <Documentation>
    A line ends where the speed falls to this. 0 ends it only at stagnation, relative to the flow's own
    speeds.
  </Documentation>
</DoubleVectorProperty>

<IntVectorProperty name="ComputeVorticity" command="SetComputeVorticity"
    number_of_elements="1" default_values="1">
  <BooleanDomain name="bool"/>
  <Documentation>
    Add Vorticity, AngularVelocity, Rotation and Normals, which the Ribbon filter needs. Off is faster.
  </Documentation>
</IntVectorProperty>

<IntVectorProperty name="SurfaceStreamlines" command="SetSurfaceStreamlines"
    number_of_elements="1" default_values="0">
  <BooleanDomain name="bool"/>
  <Documentation>
    On a 3D mesh with walls, run the lines on the walls, along the vectors beside them, from the places
    nearest to the seeds. On a 2D mesh, lines always stay on the surface.
  </Documentation>
</IntVectorProperty>

<IntVectorProperty name="InterpolatorType"
    panel_visibility="never" number_of_elements="1" default_values="0">
  <EnumerationDomain name="enum">
    <Entry value="0" text="Interpolator with Point Locator"/>
    <Entry value="1" text="Interpolator with Cell Locator"/>
  </EnumerationDomain>
  <Documentation>
    Accepted for scripts written for StreamTracer, and ignored: there is one locator.
  </Documentation>
</IntVectorProperty>

<IntVectorProperty name="UseLocalSeedSource"
    panel_visibility="never" number_of_elements="1" default_values="0">
  <BooleanDomain name="bool"/>
  <Documentation>
    Accepted for scripts written for StreamTracer, and ignored: all ranks' seeds are used, each once.
  </Documentation>
</IntVectorProperty>

<PropertyGroup label="Lines">
  <Property name="IntegrationDirection"/>
  <Property name="MaximumPropagation"/>
  <Property name="TerminalSpeed"/>
  <Property name="ComputeVorticity"/>
</PropertyGroup>
