<ServerManagerConfiguration>
  <ProxyGroup name="filters">
    <SourceProxy name="GyreVolumeFractions" class="vtkGyreVolumeFractions" label="Gyre Volume Fractions">
      <Documentation short_help="Each cell's material fractions, from shapes and surfaces."
          long_help="Each cell's material fractions and centroids, from shapes and closed surfaces.">
        Lays materials down in a mesh, from spheres, boxes, cylinders, half-spaces, polyhedra and closed
        surfaces, and gives each cell's fraction and centroid of each. It runs on the GPU or on all CPU cores.
      </Documentation>

      <InputProperty name="Input" command="SetInputConnection" port_index="0">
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
          The mesh: any dataset of 2D or 3D cells, or a collection of them.
        </Documentation>
      </InputProperty>

      <InputProperty name="Surfaces" command="AddInputConnection" clean_command="RemoveAllSurfaces"
          multiple_input="1" port_index="1">
        <ProxyGroupDomain name="groups">
          <Group name="sources"/>
          <Group name="filters"/>
        </ProxyGroupDomain>
        <DataTypeDomain name="input_type">
          <DataType value="vtkDataSet"/>
        </DataTypeDomain>
        <Hints>
          <Optional/>
        </Hints>
        <Documentation>
          Closed surfaces, such as STL files, in any winding. Without any shapes the first is material 1, the
          second material 2, and so on. Small holes are capped, with a warning.
        </Documentation>
      </InputProperty>

      <StringVectorProperty name="Shapes" command="SetShapes" number_of_elements="1" default_values=""
          panel_widget="gyre_shapes">
        <Hints>
          <Widget type="multi_line"/>
        </Hints>
        <Documentation>
          One shape a line; later ones cover earlier ones. Each has 'in' or 'out' and a material id, then its
          numbers: 'sphere in 1 cx cy cz r', 'halfspace in 2 px py pz nx ny nz', 'box in 1 x0 y0 z0 x1 y1 z1',
          'cylinder in 1 x0 y0 z0 x1 y1 z1 r', 'surface in 2 K' with K from 0, or 'poly'. In 2D, points have
          two coordinates, and a sphere is a 'circle'. 'fill 0' at the top names the background.
        </Documentation>
      </StringVectorProperty>

      <StringVectorProperty name="ShapesFile" command="SetShapesFile" number_of_elements="1" default_values="">
        <FileListDomain name="files"/>
        <Documentation>
          A text file to read in place of Shapes, such as a feature file of tangram.
        </Documentation>
      </StringVectorProperty>

      <Property name="Refresh" command="Modified" panel_widget="command_button">
        <Hints>
          <PropertyWidgetDecorator type="GenericDecorator" mode="visibility" property="ShapesFile" value="" inverse="1"/>
        </Hints>
        <Documentation>
          Read ShapesFile again, after it was edited.
        </Documentation>
      </Property>

      <IntVectorProperty name="Method" command="SetMethod" number_of_elements="1" default_values="0">
        <EnumerationDomain name="enum">
          <Entry value="0" text="Exact"/>
          <Entry value="1" text="Sampling"/>
        </EnumerationDomain>
        <Documentation>
          Exact clips each cell by the shapes. Sampling counts evenly spread points in it.
        </Documentation>
      </IntVectorProperty>

      <IntVectorProperty name="SamplesPerCell" command="SetSamplesPerCell"
          number_of_elements="1" default_values="50000">
        <IntRangeDomain name="range" min="1"/>
        <Hints>
          <PropertyWidgetDecorator type="GenericDecorator" mode="visibility" property="Method" value="1"/>
        </Hints>
        <Documentation>
          The points to test in each cell that a shape's boundary crosses.
        </Documentation>
      </IntVectorProperty>

      <IntVectorProperty name="RandomSeed" command="SetRandomSeed" number_of_elements="1" default_values="0">
        <Hints>
          <PropertyWidgetDecorator type="GenericDecorator" mode="visibility" property="Method" value="1"/>
        </Hints>
        <Documentation>
          Shifts the pattern of the samples. One seed gives the same result on any device and partition.
        </Documentation>
      </IntVectorProperty>

      <IntVectorProperty name="ComputeCentroids" command="SetComputeCentroids"
          number_of_elements="1" default_values="1">
        <BooleanDomain name="bool"/>
        <Documentation>
          Add each material's centroid in each cell. Reconstruction by moment of fluid needs them.
        </Documentation>
      </IntVectorProperty>

      <DoubleVectorProperty name="LastSampleCount" command="GetLastSampleCount" information_only="1"
          panel_visibility="advanced" number_of_elements="1" default_values="0">
        @GYRE_HIDDEN@
        <Documentation>
          The samples that the last update tested, on all ranks.
        </Documentation>
      </DoubleVectorProperty>

      <PropertyGroup label="Materials">
        <Property name="Shapes"/>
        <Property name="ShapesFile"/>
        <Property name="Refresh"/>
      </PropertyGroup>

      <PropertyGroup label="Fractions">
        <Property name="Method"/>
        <Property name="SamplesPerCell"/>
        <Property name="RandomSeed"/>
        <Property name="ComputeCentroids"/>
      </PropertyGroup>

      @GYRE_RESULT_PROPERTIES@
      @GYRE_MESH_PROPERTIES@
      @GYRE_DEVICE_PROPERTIES@

      <Hints>
        <ShowInMenu category="Gyre" icon=":/Gyre/VolumeFractions.svg"/>
        <InitializationHelper class="vtkSMGyreMenuDefaults"/>
      </Hints>
    </SourceProxy>
  </ProxyGroup>
</ServerManagerConfiguration>
