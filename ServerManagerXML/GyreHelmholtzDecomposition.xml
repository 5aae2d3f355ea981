<ServerManagerConfiguration>
  <ProxyGroup name="filters">
    <SourceProxy name="GyreHelmholtzDecomposition" class="vtkGyreHelmholtzDecomposition"
        label="Gyre Helmholtz Decomposition">
      <Documentation short_help="Splits a vector into divergence-free and curl-free parts."
          long_help="Splits a vector into divergence-free and curl-free parts.">
        Splits a vector into Solenoidal, which has no divergence, and Irrotational, which is the gradient of
        Potential. On a plane mesh it adds the Stream Function of the solenoidal part.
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
        <GyreMeshDomain name="mesh"/>
        <InputArrayDomain name="vectors" number_of_components="2,3"/>
        <InputArrayDomain name="scalars" number_of_components="1" optional="1"/>
        <Documentation>
          Any dataset with a vector, or a collection of them. The cells of the highest dimension are the mesh,
          and lower ones its boundary. A mesh one cell thick counts as 2D.
        </Documentation>
      </InputProperty>

      <StringVectorProperty name="Vectors" label="Vectors" command="SetInputArrayToProcess"
          number_of_elements="5" element_types="0 0 0 0 2">
        <GyreVelocityDomain name="array_list" attribute_type="Vectors" input_domain_name="vectors">
          <RequiredProperties>
            <Property function="Input" name="Input"/>
          </RequiredProperties>
        </GyreVelocityDomain>
        <Documentation>
          The field to split, as a point or cell array. Two components are a vector with z = 0.
        </Documentation>
      </StringVectorProperty>

      <IntVectorProperty name="ThroughFlow" command="SetThroughFlow" number_of_elements="1" default_values="0">
        <EnumerationDomain name="enum">
          <Entry value="0" text="Irrotational"/>
          <Entry value="1" text="Solenoidal"/>
        </EnumerationDomain>
        <Documentation>
          The part that takes the flow through the boundary. Irrotational leaves the solenoidal part tangent
          to it. Choose Solenoidal to clean a window of a larger flow, as from PIV: the potential is then zero
          on the boundary.
        </Documentation>
      </IntVectorProperty>

      @GYRE_RESULT_PROPERTIES@
      @GYRE_SOLVER_PROPERTIES@
      @GYRE_MESH_PROPERTIES@
      @GYRE_DEVICE_PROPERTIES@

      <Hints>
        <ShowInMenu category="Gyre" icon=":/Gyre/HelmholtzDecomposition.svg"/>
        <InitializationHelper class="vtkSMGyreMenuDefaults"/>
      </Hints>
    </SourceProxy>
  </ProxyGroup>
</ServerManagerConfiguration>
