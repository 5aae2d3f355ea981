<ServerManagerConfiguration>
  <ProxyGroup name="filters">
    <SourceProxy name="GyreBoundaries" class="vtkGyreBoundaries" label="Gyre Boundaries">
      <Documentation short_help="Shows and sets what each boundary is."
          long_help="Shows what Gyre takes each boundary for, and overrides it.">
        Passes its input on with settings that every Gyre filter downstream obeys, and that saved files keep.
        The second output has the boundary faces. Their BoundaryKind is 0 unknown, 1 wall, 2 opening,
        3 symmetry, 4 periodic, 5 wedge, 6 axis, 7 empty or 8 interior. OpenFOAM cases need no settings.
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
        <Documentation>
          A mesh of 2D or 3D cells, with any boundary blocks.
        </Documentation>
      </InputProperty>

      <OutputPort name="Output" index="0"/>
      <OutputPort name="Faces" index="1"/>

      <StringVectorProperty name="Walls" command="AddWall" clean_command="ClearWalls"
          repeat_command="1" number_of_elements_per_command="1" number_of_elements="0">
        <Hints>
          <ShowLabel/>
        </Hints>
        <Documentation>
          The blocks or groups that nothing flows through. In every list, * stands for any text, and a
          block's own name goes before its group's, and that before a wildcard.
        </Documentation>
      </StringVectorProperty>

      <StringVectorProperty name="Openings" command="AddOpening" clean_command="ClearOpenings"
          repeat_command="1" number_of_elements_per_command="1" number_of_elements="0">
        <Hints>
          <ShowLabel/>
        </Hints>
        <Documentation>
          The inlets, outlets and far fields.
        </Documentation>
      </StringVectorProperty>

      <StringVectorProperty name="Symmetry" command="AddSymmetry" clean_command="ClearSymmetry"
          repeat_command="1" number_of_elements_per_command="1" number_of_elements="0">
        <Hints>
          <ShowLabel/>
        </Hints>
        <Documentation>
          The planes in which the flow is mirrored.
        </Documentation>
      </StringVectorProperty>

      <StringVectorProperty name="Interior" command="AddInterior" clean_command="ClearInterior"
          repeat_command="1" number_of_elements_per_command="1" number_of_elements="0">
        <Hints>
          <ShowLabel/>
        </Hints>
        <Documentation>
          The surfaces that lie in the flow, and that the mesh is joined through.
        </Documentation>
      </StringVectorProperty>

      <StringVectorProperty name="PeriodicPairs" command="AddPeriodicSide" clean_command="ClearPeriodicPairs"
          repeat_command="1" number_of_elements_per_command="1" number_of_elements="0">
        <Hints>
          <ShowLabel/>
        </Hints>
        <Documentation>
          Two names a pair, one after the other. The shift or turn between them is found from their shapes.
        </Documentation>
      </StringVectorProperty>

      <IntVectorProperty name="PeriodicAxes" command="SetPeriodicAxes" number_of_elements="3" default_values="0 0 0">
        <IntRangeDomain name="range" min="0 0 0" max="1 1 1"/>
        <Documentation>
          1 for each of x, y and z along which opposite sides of the bounding box are a periodic pair. This
          needs no boundary blocks.
        </Documentation>
      </IntVectorProperty>

      <IntVectorProperty name="Axisymmetry" command="SetAxisymmetry" number_of_elements="1" default_values="0">
        <EnumerationDomain name="enum">
          <Entry value="0" text="Auto"/>
          <Entry value="1" text="Off"/>
          <Entry value="2" text="X"/>
          <Entry value="3" text="Y"/>
          <Entry value="4" text="Z"/>
        </EnumerationDomain>
        <Documentation>
          Auto takes a wedge that is one cell thick for its body of revolution. X, Y and Z name the axis
          that a 2D meridional mesh turns about; the velocity across its plane is the swirl.
        </Documentation>
      </IntVectorProperty>

      <StringVectorProperty name="RotatingBlocks" command="AddRotatingBlock" clean_command="ClearRotatingBlocks"
          repeat_command="1" number_of_elements_per_command="1" number_of_elements="0">
        <Hints>
          <ShowLabel/>
        </Hints>
        <Documentation>
          The blocks or cell zones in the rotating frame. Left empty, it is the whole mesh.
        </Documentation>
      </StringVectorProperty>

      <DoubleVectorProperty name="RotationOrigin" command="SetRotationOrigin"
          number_of_elements="3" default_values="0 0 0">
        <Documentation>
          A point on the axis of the rotating frame.
        </Documentation>
      </DoubleVectorProperty>

      <DoubleVectorProperty name="RotationRate" command="SetRotationRate"
          number_of_elements="3" default_values="0 0 0">
        <Documentation>
          The frame's angular velocity, in radians a unit of time. The input's velocity is the absolute one.
          Any rate but zero replaces the MRF zones of an OpenFOAM case.
        </Documentation>
      </DoubleVectorProperty>

      <PropertyGroup label="Kinds">
        <Property name="Walls"/>
        <Property name="Openings"/>
        <Property name="Symmetry"/>
        <Property name="Interior"/>
      </PropertyGroup>

      <PropertyGroup label="Repetition">
        <Property name="PeriodicPairs"/>
        <Property name="PeriodicAxes"/>
        <Property name="Axisymmetry"/>
      </PropertyGroup>

      <PropertyGroup label="Rotating Frame">
        <Property name="RotatingBlocks"/>
        <Property name="RotationOrigin"/>
        <Property name="RotationRate"/>
      </PropertyGroup>

      @GYRE_MESH_PROPERTIES@
      @GYRE_DEVICE_PROPERTIES@

      <Hints>
        <ShowInMenu category="Gyre" icon=":/Gyre/Boundaries.svg"/>
        <!-- The faces lie on the first output, and would flicker through it. -->
        <View type="None" port="1"/>
      </Hints>
    </SourceProxy>
  </ProxyGroup>
</ServerManagerConfiguration>
