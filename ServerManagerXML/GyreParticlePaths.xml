<ServerManagerConfiguration>
  <ProxyGroup name="filters">
    <SourceProxy name="GyreParticlePaths" class="vtkGyreParticlePaths" label="Gyre Particle Paths">
      <Documentation short_help="Pathlines and streaklines of an unsteady flow."
          long_help="Pathlines and streaklines through the input's time steps, up to the current time.">
        Follows particles from StartTime to the current time, on the GPU or on all CPU cores. The velocity
        is linear in time between time steps, of which two are held at once.
      </Documentation>

      @GYRE_FLOW_PROPERTIES@

      <InputProperty name="Source" label="Seed Source" command="SetSourceConnection">
        <ProxyGroupDomain name="groups">
          <Group name="sources"/>
          <Group name="filters"/>
        </ProxyGroupDomain>
        <DataTypeDomain name="input_type">
          <DataType value="vtkDataSet"/>
        </DataTypeDomain>
        <Documentation>
          Lines start at the points of this dataset.
        </Documentation>
      </InputProperty>

      <IntVectorProperty name="LineType" command="SetLineType"
          number_of_elements="1" default_values="0">
        <EnumerationDomain name="enum">
          <Entry value="0" text="Pathlines"/>
          <Entry value="1" text="Streaklines"/>
        </EnumerationDomain>
        <Documentation>
          A pathline is the track of one particle from a seed. A streakline joins all the particles that have
          left a seed so far, like dye.
        </Documentation>
      </IntVectorProperty>

      <DoubleVectorProperty name="StartTime" command="SetStartTime"
          number_of_elements="1" default_values="0">
        <Documentation>
          When the first particles leave the seeds. A time before the input's first step means that step.
        </Documentation>
      </DoubleVectorProperty>

      <IntVectorProperty name="ReleasesPerStep" command="SetReleasesPerStep"
          number_of_elements="1" default_values="1">
        <IntRangeDomain name="range" min="1"/>
        <Hints>
          <PropertyWidgetDecorator type="GenericDecorator" mode="visibility" property="LineType" value="1"/>
        </Hints>
        <Documentation>
          For streaklines: how many particles leave each seed between two time steps. More give smoother
          lines.
        </Documentation>
      </IntVectorProperty>

      <PropertyGroup label="Particles">
        <Property name="LineType"/>
        <Property name="StartTime"/>
        <Property name="ReleasesPerStep"/>
      </PropertyGroup>

      @GYRE_STEPS_PROPERTIES@
      @GYRE_MESH_PROPERTIES@
      @GYRE_DEVICE_PROPERTIES@

      <Hints>
        <ShowInMenu category="Gyre" icon=":/Gyre/ParticlePaths.svg"/>
        <Visibility replace_input="2"/>
      </Hints>
    </SourceProxy>
  </ProxyGroup>
</ServerManagerConfiguration>
