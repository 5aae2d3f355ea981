<ServerManagerConfiguration>
  <ProxyGroup name="filters">
    <SourceProxy name="GyreInterfaceReconstruction" class="vtkGyreInterfaceReconstruction"
        label="Gyre Interface Reconstruction">
      <Documentation short_help="Cuts cells into their materials, from volume fractions."
          long_help="Cuts each cell into one piece a material, keeping its volume fractions.">
        Rebuilds the interfaces between materials as planes that keep each cell's fractions. It takes the
        output of Gyre Volume Fractions, or a solver's, such as alpha.water.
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
        <InputArrayDomain name="input_array" attribute_type="cell" number_of_components="1"/>
        <Documentation>
          A mesh of 2D or 3D cells, with volume fractions as cell arrays.
        </Documentation>
      </InputProperty>

      <OutputPort name="Pieces" index="0"/>
      <OutputPort name="Interfaces" index="1"/>

      <IntVectorProperty name="Method" command="SetMethod" number_of_elements="1" default_values="0">
        <EnumerationDomain name="enum">
          <Entry value="0" text="Moment Of Fluid"/>
          <Entry value="1" text="Youngs"/>
        </EnumerationDomain>
        <Documentation>
          Moment Of Fluid turns each plane to match the material's centroid, and is second order. Youngs takes
          the gradient of the fractions, needs no centroids, and is first order.
        </Documentation>
      </IntVectorProperty>

      <StringVectorProperty name="FractionArrays" command="AddFractionArray" clean_command="ClearFractionArrays"
          repeat_command="1" number_of_elements_per_command="1" number_of_elements="0">
        <Hints>
          <ShowLabel/>
        </Hints>
        <Documentation>
          The names of the cell arrays that hold the fractions, as materials 1, 2 and so on; material 0 takes
          the rest. Left empty, it takes all VolumeFraction_ arrays, or else alpha.water and its like.
        </Documentation>
      </StringVectorProperty>

      <DoubleVectorProperty name="MinimumFraction" command="SetMinimumFraction"
          number_of_elements="1" default_values="1e-12">
        <DoubleRangeDomain name="range" min="0"/>
        <Documentation>
          A material with this fraction or less is left out of a cell. Raise it to hide the traces that a
          solver leaves away from the interface. At most 0.49.
        </Documentation>
      </DoubleVectorProperty>

      @GYRE_MESH_PROPERTIES@
      @GYRE_DEVICE_PROPERTIES@

      <Hints>
        <ShowInMenu category="Gyre" icon=":/Gyre/InterfaceReconstruction.svg"/>
      </Hints>
    </SourceProxy>
  </ProxyGroup>
</ServerManagerConfiguration>
