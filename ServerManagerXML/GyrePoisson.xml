<ServerManagerConfiguration>
  <ProxyGroup name="filters">
    <SourceProxy name="GyrePoisson" class="vtkGyrePoisson" label="Gyre Poisson">
      <Documentation short_help="Solves the Poisson equation on any mesh, by multigrid."
          long_help="Solves the Poisson equation on any mesh, by multigrid.">
        Solves laplacian(p) = f for a point or cell array f, into the array Solution. The second output is a
        table of the residuals. A connected region with no fixed value gets a solution of zero mean, and the
        constant that had to be taken from its source is in the field data RemovedSource.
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
        <InputArrayDomain name="scalars" number_of_components="1"/>
        <InputArrayDomain name="vectors" number_of_components="2,3" optional="1"/>
        <Documentation>
          Any dataset with a scalar, or a collection of them. The cells of the highest dimension are the mesh,
          and lower ones its boundary. A mesh one cell thick counts as 2D.
        </Documentation>
      </InputProperty>

      <StringVectorProperty name="SourceArray" label="Source Array" command="SetInputArrayToProcess"
          number_of_elements="5" element_types="0 0 0 0 2">
        <ArrayListDomain name="array_list" attribute_type="Scalars" input_domain_name="scalars">
          <RequiredProperties>
            <Property function="Input" name="Input"/>
          </RequiredProperties>
        </ArrayListDomain>
        <Documentation>
          The source f, as a point or cell array. The solution is of the same kind.
        </Documentation>
      </StringVectorProperty>

      <IntVectorProperty name="BoundaryCondition" command="SetBoundaryCondition" number_of_elements="1" default_values="0">
        <EnumerationDomain name="enum">
          <Entry value="0" text="Dirichlet"/>
          <Entry value="1" text="Neumann"/>
        </EnumerationDomain>
        <Documentation>
          Dirichlet holds the whole boundary at BoundaryValues. Neumann takes the flux through it from
          BoundaryGradient, except where FixedMask holds it.
        </Documentation>
      </IntVectorProperty>

      <StringVectorProperty name="BoundaryValues" label="Boundary Values" command="SetInputArrayToProcess"
          number_of_elements="5" element_types="0 0 0 0 2" default_values="2;0;0;0;None" default_values_delimiter=";">
        <ArrayListDomain name="array_list" none_string="None" input_domain_name="scalars">
          <RequiredProperties>
            <Property function="Input" name="Input"/>
          </RequiredProperties>
        </ArrayListDomain>
        <Documentation>
          The fixed values. For cell data they apply on faces: from boundary blocks, or else from the point
          array of this name. With None, an array named BoundaryValues is used, or else zero.
        </Documentation>
      </StringVectorProperty>

      <StringVectorProperty name="FixedMask" label="Fixed Mask" command="SetInputArrayToProcess"
          number_of_elements="5" element_types="0 0 0 0 2" default_values="3;0;0;0;None" default_values_delimiter=";">
        <ArrayListDomain name="array_list" none_string="None" input_domain_name="scalars">
          <RequiredProperties>
            <Property function="Input" name="Input"/>
          </RequiredProperties>
        </ArrayListDomain>
        <Documentation>
          Nonzero where the solution is held at BoundaryValues, under either condition, on the boundary or
          inside. With None, an array named FixedMask is used if there is one.
        </Documentation>
      </StringVectorProperty>

      <StringVectorProperty name="BoundaryGradient" label="Boundary Gradient" command="SetInputArrayToProcess"
          number_of_elements="5" element_types="0 0 0 0 2" default_values="4;0;0;0;None" default_values_delimiter=";">
        <ArrayListDomain name="array_list" none_string="None" input_domain_name="vectors">
          <RequiredProperties>
            <Property function="Input" name="Input"/>
          </RequiredProperties>
        </ArrayListDomain>
        <Hints>
          <PropertyWidgetDecorator type="GenericDecorator" mode="visibility" property="BoundaryCondition" value="1"/>
        </Hints>
        <Documentation>
          A vector whose outward component is the Neumann flux. With None, an array named BoundaryGradient is
          used, or else zero.
        </Documentation>
      </StringVectorProperty>

      <IntVectorProperty name="Solver" command="SetSolver" number_of_elements="1" default_values="0">
        <EnumerationDomain name="enum">
          <Entry value="0" text="Multigrid"/>
          <Entry value="1" text="SOR"/>
          <Entry value="2" text="Jacobi"/>
        </EnumerationDomain>
        <Documentation>
          SOR and Jacobi solve the same equations far more slowly, and are there to compare with.
        </Documentation>
      </IntVectorProperty>

      <PropertyGroup label="Boundary">
        <Property name="BoundaryCondition"/>
        <Property name="BoundaryValues"/>
        <Property name="FixedMask"/>
        <Property name="BoundaryGradient"/>
      </PropertyGroup>

      <OutputPort index="0" name="Output"/>
      <OutputPort index="1" name="Residuals"/>

      @GYRE_RESULT_PROPERTIES@
      @GYRE_SOLVER_PROPERTIES@
      @GYRE_MESH_PROPERTIES@
      @GYRE_DEVICE_PROPERTIES@

      <Hints>
        <ShowInMenu category="Gyre" icon=":/Gyre/Poisson.svg"/>
        <InitializationHelper class="vtkSMGyreMenuDefaults"/>
        <View port="1" type="XYChartView"/>
      </Hints>
    </SourceProxy>
  </ProxyGroup>
</ServerManagerConfiguration>
