<ServerManagerConfiguration>
  <ProxyGroup name="filters">
    <SourceProxy name="GyreFrontTracking" class="vtkGyreFrontTracking" label="Gyre Front Tracking">
      <Documentation short_help="Carries a surface through a flow, or along its normals."
          long_help="Moves a surface with a flow and by its curvature, while it remeshes, merges and splits.">
        Moves each point of a surface by dx/dt = u + n (a - b H), on the GPU or on all CPU cores: u is a
        velocity, n the outward normal and H the mean curvature. Press Play to see it move. The second output
        is a table of its area and volume, and of the change of volume that the flow's divergence explains.
      </Documentation>

      <InputProperty name="Input" command="SetInputConnection">
        <ProxyGroupDomain name="groups">
          <Group name="sources"/>
          <Group name="filters"/>
        </ProxyGroupDomain>
        <DataTypeDomain name="input_type">
          <DataType value="vtkDataSet"/>
        </DataTypeDomain>
        <GyreMeshDomain name="mesh" axes="2"/>
        <Documentation>
          The surface at StartTime, closed or open, or solids whose boundary it is. Its point arrays ride along.
        </Documentation>
      </InputProperty>

      <InputProperty name="Flow" command="SetInputConnection" port_index="1" null_on_empty="1"
          panel_widget="input_selector">
        <ProxyGroupDomain name="groups">
          <Group name="sources"/>
          <Group name="filters"/>
        </ProxyGroupDomain>
        <DataTypeDomain name="input_type">
          <DataType value="vtkDataSet"/>
          <DataType value="vtkHyperTreeGrid"/>
        </DataTypeDomain>
        <InputArrayDomain name="input_array" number_of_components="2,3"/>
        <Hints>
          <Optional/>
          <PropertyWidgetDecorator type="GenericDecorator" mode="visibility" property="Velocity" value="0"/>
        </Hints>
        <Documentation>
          Any dataset with a velocity, steady or not. The front stops at its boundary.
        </Documentation>
      </InputProperty>

      <OutputPort name="Front" index="0"/>
      <OutputPort name="Measures" index="1"/>

      <IntVectorProperty name="Velocity" command="SetVelocity" number_of_elements="1" default_values="0">
        <EnumerationDomain name="enum">
          <Entry value="0" text="Flow"/>
          <Entry value="1" text="Deformation"/>
          <Entry value="2" text="Shear"/>
          <Entry value="3" text="None"/>
        </EnumerationDomain>
        <Documentation>
          What carries the front: the Flow input, one of two test fields in the unit cube, or nothing.
        </Documentation>
      </IntVectorProperty>

      <StringVectorProperty name="SelectInputVectors" label="Vectors" command="SetInputArrayToProcess"
          number_of_elements="5" element_types="0 0 0 0 2">
        <GyreVelocityDomain name="array_list" attribute_type="Vectors" input_domain_name="input_array">
          <RequiredProperties>
            <Property function="Input" name="Flow"/>
          </RequiredProperties>
        </GyreVelocityDomain>
        <Hints>
          <PropertyWidgetDecorator type="GenericDecorator" mode="visibility" property="Velocity" value="0"/>
        </Hints>
        <Documentation>
          The flow's velocity, as a point or cell array. Two components are a vector with z = 0.
        </Documentation>
      </StringVectorProperty>

      <DoubleVectorProperty name="Period" command="SetPeriod" number_of_elements="1" default_values="3">
        <Hints>
          <PropertyWidgetDecorator type="GenericDecorator" mode="visibility" property="Velocity" values="1 2"/>
        </Hints>
        <Documentation>
          The test fields are multiplied by cos(pi t / Period), so each point is back where it was at this time.
        </Documentation>
      </DoubleVectorProperty>

      <DoubleVectorProperty name="NormalSpeed" command="SetNormalSpeed" number_of_elements="1" default_values="0">
        <Documentation>
          a: the speed along the normal, as of a flame. A closed front grows where it is positive.
        </Documentation>
      </DoubleVectorProperty>

      <DoubleVectorProperty name="CurvatureCoefficient" command="SetCurvatureCoefficient"
          number_of_elements="1" default_values="0">
        <DoubleRangeDomain name="range" min="0"/>
        <Documentation>
          b: the speed inward for each unit of mean curvature. It smooths the front, and shrinks a sphere.
        </Documentation>
      </DoubleVectorProperty>

      <DoubleVectorProperty name="StartTime" command="SetStartTime" number_of_elements="1" default_values="0">
        <Documentation>
          The time at which the front is the input.
        </Documentation>
      </DoubleVectorProperty>

      <DoubleVectorProperty name="EndTime" command="SetEndTime" number_of_elements="1" default_values="0">
        <Documentation>
          The time of the last frame. 0 is automatic, unless StartTime is negative: the flow's last time,
          one Period of a test field, or else one unit of time.
        </Documentation>
      </DoubleVectorProperty>

      <IntVectorProperty name="NumberOfFrames" command="SetNumberOfFrames" number_of_elements="1" default_values="51">
        <IntRangeDomain name="range" min="1"/>
        <Documentation>
          How many times the animation and the table get, from StartTime to EndTime with both included.
        </Documentation>
      </IntVectorProperty>

      <DoubleVectorProperty name="EdgeLength" command="SetEdgeLength" number_of_elements="1" default_values="0">
        <DoubleRangeDomain name="range" min="0"/>
        <Documentation>
          Remeshing keeps the edges between a third of this length and all of it. 0 takes it from the input.
        </Documentation>
      </DoubleVectorProperty>

      <IntVectorProperty name="AllowTopologyChanges" command="SetAllowTopologyChanges"
          number_of_elements="1" default_values="2">
        <EnumerationDomain name="enum">
          <Entry value="2" text="Auto"/>
          <Entry value="1" text="On"/>
          <Entry value="0" text="Off"/>
        </EnumerationDomain>
        <Documentation>
          Closed fronts that meet merge, thin necks pinch off, and pieces smaller than an edge go. Auto allows
          that where the front moves along its normals. In a flow alone it keeps sheets and threads, however thin.
        </Documentation>
      </IntVectorProperty>

      <DoubleVectorProperty name="TimeStep" command="SetTimeStep"
          panel_visibility="advanced" number_of_elements="1" default_values="0">
        <DoubleRangeDomain name="range" min="0"/>
        <Documentation>
          The longest step. 0 chooses it from the speeds, from how fast the edges stretch, and for stability.
        </Documentation>
      </DoubleVectorProperty>

      <IntVectorProperty name="RemeshInterval" command="SetRemeshInterval"
          panel_visibility="advanced" number_of_elements="1" default_values="2">
        <IntRangeDomain name="range" min="0"/>
        <Documentation>
          The steps between remeshings; each frame is remeshed too. 0 never remeshes, and keeps the topology.
        </Documentation>
      </IntVectorProperty>

      <IntVectorProperty name="MaximumTriangles" command="SetMaximumTriangles"
          panel_visibility="advanced" number_of_elements="1" default_values="10000000">
        <IntRangeDomain name="range" min="1"/>
        <Documentation>
          A flow can stretch a front without end. One that needs more triangles than this is an error.
        </Documentation>
      </IntVectorProperty>

      <IntVectorProperty name="UseBoundaryValues" command="SetUseBoundaryValues"
          panel_visibility="advanced" number_of_elements="1" default_values="1">
        <BooleanDomain name="bool"/>
        <Hints>
          <PropertyWidgetDecorator type="GenericDecorator" mode="visibility" property="Velocity" value="0"/>
        </Hints>
        <Documentation>
          The flow's boundary blocks that carry the velocity, such as OpenFOAM's patches, give its values on
          the faces they cover, and keep the front from running into walls.
        </Documentation>
      </IntVectorProperty>

      <DoubleVectorProperty name="TimestepValues" information_only="1" repeatable="1">
        <TimeStepsInformationHelper/>
        <Documentation>
          The times of the frames.
        </Documentation>
      </DoubleVectorProperty>

      <IdTypeVectorProperty name="LastStepCount" command="GetLastStepCount" information_only="1"
          panel_visibility="advanced" number_of_elements="1" default_values="0">
        @GYRE_HIDDEN@
        <Documentation>
          The steps that the last update took.
        </Documentation>
      </IdTypeVectorProperty>

      <DoubleVectorProperty name="LastFrontTimings" command="GetLastFrontTimings" information_only="1"
          panel_visibility="advanced" number_of_elements="4" default_values="0 0 0 0">
        @GYRE_HIDDEN@
        <Documentation>
          The last update's seconds for geometry, propagation, remeshing and topology changes.
        </Documentation>
      </DoubleVectorProperty>

      <PropertyGroup label="Motion">
        <Property name="Velocity"/>
        <Property name="Flow"/>
        <Property name="SelectInputVectors"/>
        <Property name="UseBoundaryValues"/>
        <Property name="Period"/>
        <Property name="NormalSpeed"/>
        <Property name="CurvatureCoefficient"/>
      </PropertyGroup>

      <PropertyGroup label="Time">
        <Property name="StartTime"/>
        <Property name="EndTime"/>
        <Property name="NumberOfFrames"/>
        <Property name="TimeStep"/>
      </PropertyGroup>

      <PropertyGroup label="Remeshing">
        <Property name="EdgeLength"/>
        <Property name="AllowTopologyChanges"/>
        <Property name="RemeshInterval"/>
        <Property name="MaximumTriangles"/>
      </PropertyGroup>

      @GYRE_MESH_PROPERTIES@
      @GYRE_DEVICE_PROPERTIES@

      <Hints>
        <ShowInMenu category="Gyre" icon=":/Gyre/FrontTracking.svg"/>
        <InitializationHelper class="vtkSMGyreMenuDefaults"/>
        <View type="None" port="1"/>
      </Hints>
    </SourceProxy>
  </ProxyGroup>
</ServerManagerConfiguration>
