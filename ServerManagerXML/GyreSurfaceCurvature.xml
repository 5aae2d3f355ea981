<ServerManagerConfiguration>
  <ProxyGroup name="filters">
    <SourceProxy name="GyreSurfaceCurvature" class="vtkGyreSurfaceCurvature" label="Gyre Surface Curvature">
      <Documentation short_help="Normals and curvatures of a surface."
          long_help="Normals and the mean, Gaussian and principal curvatures at the points of a surface.">
        Fits a quadric around each point, on the GPU or on all CPU cores. The surface may be open, unwelded,
        wound in any way, and split into blocks. A closed one faces outward, so a sphere's mean curvature is 1/R.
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
          A surface, or solids, whose boundary is then the surface.
        </Documentation>
      </InputProperty>

      <IntVectorProperty name="Stencil" command="SetStencil" number_of_elements="1" default_values="0">
        <EnumerationDomain name="enum">
          <Entry value="0" text="Two Ring"/>
          <Entry value="1" text="One And A Half Ring"/>
        </EnumerationDomain>
        <Documentation>
          The points that are fitted. Two Ring takes a point's neighbours and all of theirs, and smooths noise
          more. One And A Half Ring takes the neighbours and the points across the edges between them.
        </Documentation>
      </IntVectorProperty>

      @GYRE_MESH_PROPERTIES@
      @GYRE_DEVICE_PROPERTIES@

      <Hints>
        <ShowInMenu category="Gyre" icon=":/Gyre/SurfaceCurvature.svg"/>
      </Hints>
    </SourceProxy>
  </ProxyGroup>
</ServerManagerConfiguration>
