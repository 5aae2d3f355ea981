<ServerManagerConfiguration>
  <ProxyGroup name="filters">
    <SourceProxy name="GyreVortexCores" class="vtkGyreVortexCores" label="Gyre Vortex Cores">
      <Documentation short_help="One line along the core of each vortex."
          long_help="One line along the core of each vortex, or one point at its centre in 2D.">
        Finds vortex cores as the lines on which two vectors are parallel, on the GPU or on all CPU cores.
        Each core is one ordered polyline, closed for a ring, whatever the blocks and MPI ranks that it runs
        through. A surface, or a mesh one cell thick, gives one vertex at each vortex's centre.
      </Documentation>

      <InputProperty name="Input" command="SetInputConnection">
        <ProxyGroupDomain name="groups">
          <Group name="sources"/>
          <Group name="filters"/>
        </ProxyGroupDomain>
        <DataTypeDomain name="input_type">
          <DataType value="vtkDataSet"/>
          <DataType value="vtkHyperTreeGrid"/>
        </DataTypeDomain>
        <GyreMeshDomain name="mesh" axes="2"/>
        <InputArrayDomain name="input_array" number_of_components="2,3"/>
        <Documentation>
          Any dataset with a velocity, or a collection of them. The cells of the highest dimension are the
          mesh, and lower ones its boundary.
        </Documentation>
      </InputProperty>

      <StringVectorProperty name="SelectInputArray" label="Vector Field" command="SetInputArrayToProcess"
          number_of_elements="5" element_types="0 0 0 0 2">
        <GyreVelocityDomain name="array_list" attribute_type="Vectors" input_domain_name="input_array">
          <RequiredProperties>
            <Property function="Input" name="Input"/>
          </RequiredProperties>
        </GyreVelocityDomain>
        <Documentation>
          The velocity, as a point or cell array. Two components are a vector with z = 0.
        </Documentation>
      </StringVectorProperty>

      <IntVectorProperty name="Criterion" command="SetCriterion" number_of_elements="1" default_values="0">
        <EnumerationDomain name="enum">
          <Entry value="0" text="Sujudi-Haimes"/>
          <Entry value="1" text="Levy"/>
          <Entry value="2" text="Eigen Helicity"/>
          <Entry value="3" text="Custom"/>
        </EnumerationDomain>
        <Hints>
          <PropertyWidgetDecorator type="GenericDecorator" mode="enabled_state" property="UseHigherOrderMethod" value="0"/>
        </Hints>
        <Documentation>
          What the velocity is parallel to on a core. Sujudi-Haimes: the velocity gradient's real
          eigenvector; start with it. Levy: the vorticity. Eigen Helicity: the normal of the plane of swirl.
          Custom: any two vectors. In 2D all give the same centres.
        </Documentation>
      </IntVectorProperty>

      <IntVectorProperty name="FirstVector" command="SetFirstVector" number_of_elements="1" default_values="0">
        <EnumerationDomain name="enum">
          <Entry value="0" text="Velocity"/>
          <Entry value="1" text="Vorticity"/>
          <Entry value="2" text="Acceleration"/>
          <Entry value="3" text="Real Eigenvector"/>
          <Entry value="4" text="Swirl Eigenvector"/>
        </EnumerationDomain>
        <Hints>
          <PropertyWidgetDecorator type="GenericDecorator" mode="visibility" property="Criterion" value="3"/>
        </Hints>
        <Documentation>
          For the Custom criterion: one of the two vectors that are parallel on a core. With J the velocity
          gradient, the acceleration is J u, and the swirl eigenvector is the real one of J transposed.
        </Documentation>
      </IntVectorProperty>

      <IntVectorProperty name="SecondVector" command="SetSecondVector" number_of_elements="1" default_values="2">
        <EnumerationDomain name="enum">
          <Entry value="0" text="Velocity"/>
          <Entry value="1" text="Vorticity"/>
          <Entry value="2" text="Acceleration"/>
          <Entry value="3" text="Real Eigenvector"/>
          <Entry value="4" text="Swirl Eigenvector"/>
        </EnumerationDomain>
        <Hints>
          <PropertyWidgetDecorator type="GenericDecorator" mode="visibility" property="Criterion" value="3"/>
        </Hints>
        <Documentation>
          For the Custom criterion: the other of the two vectors that are parallel on a core.
        </Documentation>
      </IntVectorProperty>

      <IntVectorProperty name="UseHigherOrderMethod" command="SetHigherOrderMethod"
          number_of_elements="1" default_values="0">
        <BooleanDomain name="bool"/>
        <Documentation>
          Replace the criterion by velocity parallel to J J u, with J the velocity gradient.
        </Documentation>
      </IntVectorProperty>

      @GYRE_FRAME_PROPERTIES@

      <DoubleVectorProperty name="ReferenceVelocity" command="SetReferenceVelocity"
          number_of_elements="3" default_values="0 0 0">
        <Documentation>
          The velocity with which the vortices travel, which is taken off the flow's. Without it, a vortex
          carried sideways by a stream is found beside its core, or not at all.
        </Documentation>
      </DoubleVectorProperty>

      <DoubleVectorProperty name="MinimumStrength" command="SetMinimumStrength"
          number_of_elements="1" default_values="0.5">
        <DoubleRangeDomain name="range" min="0"/>
        <Documentation>
          Drop the points whose swirling strength is less than this many times its volume-weighted RMS over
          the mesh. 0 is off.
        </Documentation>
      </DoubleVectorProperty>

      <DoubleVectorProperty name="MaximumAngle" command="SetMaximumAngle" number_of_elements="1" default_values="80">
        <DoubleRangeDomain name="range" min="0" max="90"/>
        <Documentation>
          Drop the points where a line strays by more than this many degrees from the axis of swirl, the
          velocity gradient's real eigenvector. Any value under 90 also drops the false branch on which a line
          folds back where its vortex fades. 90 is off.
        </Documentation>
      </DoubleVectorProperty>

      <DoubleVectorProperty name="MinimumLength" command="SetMinimumLength" number_of_elements="1" default_values="4">
        <DoubleRangeDomain name="range" min="0"/>
        <Documentation>
          Drop the lines that are shorter than this many local cell lengths. 0 is off.
        </Documentation>
      </DoubleVectorProperty>

      <IntVectorProperty name="MinimumPoints" command="SetMinimumPoints" number_of_elements="1" default_values="0">
        <IntRangeDomain name="range" min="0"/>
        <Documentation>
          Drop the lines with fewer points than this. 0 is off.
        </Documentation>
      </IntVectorProperty>

      <IntVectorProperty name="PreFilter" command="SetPreFilter"
          panel_visibility="advanced" number_of_elements="1" default_values="1">
        <BooleanDomain name="bool"/>
        <Documentation>
          Search only the cells with swirl at a corner: complex eigenvalues, and a quarter of MinimumStrength.
          Off, every face is searched; with MinimumStrength 0 as well, criteria without an eigenvector then
          give lines outside swirl too.
        </Documentation>
      </IntVectorProperty>

      <IntVectorProperty name="UseBoundaryValues" command="SetUseBoundaryValues"
          panel_visibility="advanced" number_of_elements="1" default_values="1">
        <BooleanDomain name="bool"/>
        <Documentation>
          For cell data: boundary blocks that carry the velocity, such as OpenFOAM's patches, give its
          values on the faces they cover. Elsewhere the field is extrapolated.
        </Documentation>
      </IntVectorProperty>

      <IntVectorProperty name="FasterApproximation" panel_visibility="never"
          number_of_elements="1" default_values="0">
        <BooleanDomain name="bool"/>
        <Documentation>
          Accepted for scripts written for VortexCores, and ignored: there is no approximate mode.
        </Documentation>
      </IntVectorProperty>

      <PropertyGroup label="Criterion">
        <Property name="Criterion"/>
        <Property name="FirstVector"/>
        <Property name="SecondVector"/>
        <Property name="UseHigherOrderMethod"/>
        <Property name="ReferenceVelocity"/>
        <Property name="PreFilter"/>
        <Property name="UseBoundaryValues"/>
      </PropertyGroup>

      <PropertyGroup label="Thresholds">
        <Property name="MinimumStrength"/>
        <Property name="MaximumAngle"/>
        <Property name="MinimumLength"/>
        <Property name="MinimumPoints"/>
      </PropertyGroup>

      @GYRE_MESH_PROPERTIES@
      @GYRE_DEVICE_PROPERTIES@

      <Hints>
        <ShowInMenu category="Gyre" icon=":/Gyre/VortexCores.svg"/>
        <Visibility replace_input="2"/>
      </Hints>
    </SourceProxy>
  </ProxyGroup>
</ServerManagerConfiguration>
