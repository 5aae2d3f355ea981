<ServerManagerConfiguration>
  <ProxyGroup name="filters">
    <SourceProxy name="GyreStreamTracerWithCustomSource" class="vtkGyreStreamTracer"
        label="Gyre Stream Tracer With Custom Source">
      <Documentation short_help="Streamlines from the points of another dataset."
          long_help="Streamlines from the points of another dataset, such as a slice or a patch.">
        Traces streamlines on the GPU or on all CPU cores. Each line is one polyline, whatever the blocks
        and MPI ranks that it runs through. It crosses faces that touch, stays out of walls, and ends on the
        boundary where it leaves the mesh.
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

      @GYRE_STREAMLINES_PROPERTIES@
      @GYRE_STEPS_PROPERTIES@
      @GYRE_MESH_PROPERTIES@
      @GYRE_DEVICE_PROPERTIES@

      <Hints>
        <ShowInMenu category="Gyre" icon=":/Gyre/StreamTracer.svg"/>
        <Visibility replace_input="2"/>
      </Hints>
    </SourceProxy>
  </ProxyGroup>
</ServerManagerConfiguration>
