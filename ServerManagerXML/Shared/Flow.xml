<!-- The input of vtkGyreLineFilter. -->
<InputProperty name="Input" command="SetInputConnection">
  <ProxyGroupDomain name="groups">
    <Group name="sources"/>
    <Group name="filters"/>
  </ProxyGroupDomain>
  <DataTypeDomain name="input_type">
    <DataType value="vtkDataSet"/>
    <DataType value="vtkHyperTreeGrid"/>
  </DataTypeDomain>
  <GyreMeshDomain name="mesh" axes="2" time_steps="@GYRE_LEAST_TIME_STEPS@"/>
  <InputArrayDomain name="input_array" number_of_components="2,3"/>
  <Documentation>
    Any dataset with a velocity, or a collection of them. The cells of the highest dimension are the
    mesh, and lower ones its boundary. On a 2D mesh, flat or curved, lines stay on the surface.
  </Documentation>
</InputProperty>

<StringVectorProperty name="SelectInputVectors" label="Vectors" command="SetInputArrayToProcess"
    number_of_elements="5" element_types="0 0 0 0 2">
  <GyreVelocityDomain name="array_list" attribute_type="Vectors" input_domain_name="input_array">
    <RequiredProperties>
      <Property function="Input" name="Input"/>
    </RequiredProperties>
  </GyreVelocityDomain>
  <Documentation>
    The velocity, as a point or cell array. Two components are a vector with z = 0.
  </Documentation>
</StringVectorProperty>
