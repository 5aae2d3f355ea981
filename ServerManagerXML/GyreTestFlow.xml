<ServerManagerConfiguration>
  <ProxyGroup name="sources">
    <SourceProxy name="GyreTestFlow" class="vtkGyreTestFlow" label="Gyre Test Flow">
      <Documentation short_help="An analytic flow on a cube of cells."
          long_help="An analytic flow on a cube of cells.">
        Makes a cube of cells with an analytic flow in the array Velocity, at the points and at the cell
        centroids. Each MPI rank makes its own piece.
      </Documentation>

      <IntVectorProperty name="Flow" command="SetFlow" number_of_elements="1" default_values="0">
        <EnumerationDomain name="enum">
          <Entry value="0" text="ABC"/>
          <Entry value="1" text="Linear"/>
          <Entry value="2" text="Tornado"/>
          <Entry value="3" text="Dipole"/>
          <Entry value="4" text="Lamb-Oseen"/>
          <Entry value="5" text="Deformation"/>
          <Entry value="6" text="Shear"/>
        </EnumerationDomain>
        <Documentation>
          The velocity field. ABC fills [0, 2 pi]^3; Linear, Dipole and Lamb-Oseen fill [-1, 1]^3; the
          others fill [0, 1]^3.
        </Documentation>
      </IntVectorProperty>

      <IntVectorProperty name="CellType" command="SetCellType" number_of_elements="1" default_values="0">
        <EnumerationDomain name="enum">
          <Entry value="0" text="Tetrahedra"/>
          <Entry value="1" text="Hexahedra"/>
          <Entry value="2" text="Mixed"/>
          <Entry value="3" text="Polyhedra"/>
          <Entry value="4" text="Image"/>
        </EnumerationDomain>
        <Documentation>
          How each cube becomes cells: six tetrahedra; one hexahedron; columns of hexahedra, of wedges,
          and of pyramids with tetrahedra; one polyhedron of twelve vertices; or one voxel of an image.
        </Documentation>
      </IntVectorProperty>

      <IntVectorProperty name="Resolution" command="SetResolution" number_of_elements="1" default_values="32">
        <IntRangeDomain name="range" min="1"/>
        <Documentation>
          The number of cubes along each side.
        </Documentation>
      </IntVectorProperty>

      <DoubleVectorProperty name="Jitter" command="SetJitter" number_of_elements="1" default_values="0">
        <DoubleRangeDomain name="range" min="0" max="0.5"/>
        <Hints>
          <PropertyWidgetDecorator type="GenericDecorator" mode="visibility" property="CellType" value="4" inverse="1"/>
        </Hints>
        <Documentation>
          Moves each coordinate at random within an interval this many cube edges wide, the same way on
          every run and partition. Up to 0.3, no cell inverts. An image ignores it.
        </Documentation>
      </DoubleVectorProperty>

      <PropertyGroup label="Mesh">
        <Property name="CellType"/>
        <Property name="Resolution"/>
        <Property name="Jitter"/>
      </PropertyGroup>

      @GYRE_DEVICE_PROPERTIES@

      <Hints>
        <ShowInMenu category="Gyre" icon=":/Gyre/TestFlow.svg"/>
      </Hints>
    </SourceProxy>
  </ProxyGroup>
</ServerManagerConfiguration>
