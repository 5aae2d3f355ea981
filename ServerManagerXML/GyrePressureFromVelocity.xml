<ServerManagerConfiguration>
  <ProxyGroup name="filters">
    <SourceProxy name="GyrePressureFromVelocity" class="vtkGyrePressureFromVelocity"
        label="Gyre Pressure From Velocity">
      <Documentation short_help="The pressure of an incompressible flow, from its velocity."
          long_help="The pressure of an incompressible flow, from its velocity.">
        Finds the pressure whose gradient best fits the momentum equation, for measured or computed velocity.
        It needs no boundary values, and has zero mean in each connected region.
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
          The velocity, as a point or cell array. Two components are a vector with z = 0.
        </Documentation>
      </StringVectorProperty>

      <DoubleVectorProperty name="Density" command="SetDensity" number_of_elements="1"
          default_values="1">
        <DoubleRangeDomain name="range" min="0"/>
        <Documentation>
          The density. With 1, the result is the kinematic pressure, as OpenFOAM has it.
        </Documentation>
      </DoubleVectorProperty>

      <DoubleVectorProperty name="Viscosity" command="SetViscosity" number_of_elements="1"
          default_values="0">
        <DoubleRangeDomain name="range" min="0"/>
        <Documentation>
          The dynamic viscosity: the density times the kinematic one.
        </Documentation>
      </DoubleVectorProperty>

      <IntVectorProperty name="IncludeTimeDerivative" command="SetIncludeTimeDerivative" number_of_elements="1"
          default_values="1">
        <BooleanDomain name="bool"/>
        <Documentation>
          Where the input has time steps, read the neighbouring ones for the velocity's derivative in time.
          Turn it off where they are the iterations of a steady solver.
        </Documentation>
      </IntVectorProperty>

      <PropertyGroup label="Fluid">
        <Property name="Density"/>
        <Property name="Viscosity"/>
        <Property name="IncludeTimeDerivative"/>
      </PropertyGroup>

      @GYRE_RESULT_PROPERTIES@
      @GYRE_SOLVER_PROPERTIES@
      @GYRE_MESH_PROPERTIES@
      @GYRE_DEVICE_PROPERTIES@

      <Hints>
        <ShowInMenu category="Gyre" icon=":/Gyre/PressureFromVelocity.svg"/>
        <InitializationHelper class="vtkSMGyreMenuDefaults"/>
      </Hints>
    </SourceProxy>
  </ProxyGroup>
</ServerManagerConfiguration>
