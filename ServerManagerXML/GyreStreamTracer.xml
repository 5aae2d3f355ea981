<ServerManagerConfiguration>
  <ProxyGroup name="filters">
    <SourceProxy name="GyreStreamTracer" class="vtkGyreStreamTracer" label="Gyre Stream Tracer">
      <Documentation short_help="Streamlines from a line or a cloud of seeds."
          long_help="Streamlines from seeds on a line or in a cloud of points.">
        Traces streamlines on the GPU or on all CPU cores. Each line is one polyline, whatever the blocks
        and MPI ranks that it runs through. It crosses faces that touch, stays out of walls, and ends on the
        boundary where it leaves the mesh.
      </Documentation>

      @GYRE_FLOW_PROPERTIES@
      @GYRE_STREAMLINES_PROPERTIES@

      <InputProperty name="Source" label="Seed Type" command="SetSourceConnection">
        <ProxyGroupDomain name="groups">
          <Group name="sources"/>
        </ProxyGroupDomain>
        <ProxyListDomain name="proxy_list">
          <Group name="seed_sources"/>
        </ProxyListDomain>
        <Documentation>
          Lines start along a line, or in a cloud of points.
        </Documentation>
      </InputProperty>

      <PropertyGroup label="Seeds">
        <Property name="Source"/>
      </PropertyGroup>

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
