<ServerManagerConfiguration>
  <ProxyGroup name="filters">
    <SourceProxy name="GyreGradient" class="vtkGyreGradient" label="Gyre Gradient">
      <Documentation short_help="Gradient, vorticity and vortex criteria on any mesh."
          long_help="Gradient, vorticity and vortex criteria on any mesh.">
        Differentiates a point or cell array on the GPU or on all CPU cores. The result is right at walls
        and on polyhedra, and does not show how the mesh is split into blocks or MPI ranks. For OpenFOAM,
        choose the cell array.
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
        <InputArrayDomain name="input_array"/>
        <Documentation>
          Any dataset, or a collection of them. The cells of the highest dimension are the mesh, and lower
          ones its boundary.
        </Documentation>
      </InputProperty>

      <StringVectorProperty name="SelectInputScalars" label="Scalar Array" command="SetInputArrayToProcess"
          number_of_elements="5" element_types="0 0 0 0 2">
        <GyreVelocityDomain name="array_list" attribute_type="Scalars">
          <RequiredProperties>
            <Property function="Input" name="Input"/>
          </RequiredProperties>
        </GyreVelocityDomain>
        <Documentation>
          The point or cell array to differentiate, with any number of components. Two components are a
          vector with z = 0.
        </Documentation>
      </StringVectorProperty>

      <IntVectorProperty name="Method" command="SetMethod" number_of_elements="1" default_values="0">
        <EnumerationDomain name="enum">
          <Entry value="0" text="Green-Gauss"/>
          <Entry value="1" text="Least Squares"/>
          <Entry value="2" text="Finite Volume"/>
        </EnumerationDomain>
        <Documentation>
          Green-Gauss and Least Squares are exact for a linear field in every cell, walls included. Finite
          Volume interpolates each face from its two cells, and matches OpenFOAM's Gauss linear; on point data it is Green-Gauss.
        </Documentation>
      </IntVectorProperty>

      <IntVectorProperty name="ResultLocation" command="SetResultLocation" number_of_elements="1" default_values="0">
        <EnumerationDomain name="enum">
          <Entry value="0" text="Same As Input"/>
          <Entry value="1" text="Cells"/>
          <Entry value="2" text="Points"/>
        </EnumerationDomain>
        <Documentation>
          Whether the results are cell or point arrays.
        </Documentation>
      </IntVectorProperty>

      <IntVectorProperty name="UseBoundaryValues" command="SetUseBoundaryValues" number_of_elements="1" default_values="1">
        <BooleanDomain name="bool"/>
        <Documentation>
          For cell data: an OpenFOAM case's conditions, or boundary blocks that carry the array, give its values
          on the faces they cover. Elsewhere the field is extrapolated.
        </Documentation>
      </IntVectorProperty>

      <IntVectorProperty name="ComputeGradient" command="SetComputeGradient"
          number_of_elements="1" default_values="1">
        <BooleanDomain name="bool"/>
        <Documentation>
          Output the gradient. Component 3i + j is the derivative of component i along axis j, the
          transpose of OpenFOAM's grad(U).
        </Documentation>
      </IntVectorProperty>

      <StringVectorProperty name="ResultArrayName" command="SetResultArrayName"
          panel_visibility="advanced" number_of_elements="1" default_values="Gradient">
        <Hints>
          <PropertyWidgetDecorator type="GenericDecorator" mode="visibility" property="ComputeGradient" value="1"/>
        </Hints>
        <Documentation>
          The name of the array that holds the gradient.
        </Documentation>
      </StringVectorProperty>

      <IntVectorProperty name="ComputeDivergence" command="SetComputeDivergence"
          number_of_elements="1" default_values="0">
        <BooleanDomain name="bool"/>
        <Documentation>
          Output a vector's divergence.
        </Documentation>
      </IntVectorProperty>

      <StringVectorProperty name="DivergenceArrayName" command="SetDivergenceArrayName"
          panel_visibility="advanced" number_of_elements="1" default_values="Divergence">
        <Hints>
          <PropertyWidgetDecorator type="GenericDecorator" mode="visibility" property="ComputeDivergence" value="1"/>
        </Hints>
        <Documentation>
          The name of the array that holds the divergence.
        </Documentation>
      </StringVectorProperty>

      <IntVectorProperty name="ComputeVorticity" command="SetComputeVorticity"
          number_of_elements="1" default_values="0">
        <BooleanDomain name="bool"/>
        <Documentation>
          Output a vector's curl.
        </Documentation>
      </IntVectorProperty>

      <StringVectorProperty name="VorticityArrayName" command="SetVorticityArrayName"
          panel_visibility="advanced" number_of_elements="1" default_values="Vorticity">
        <Hints>
          <PropertyWidgetDecorator type="GenericDecorator" mode="visibility" property="ComputeVorticity" value="1"/>
        </Hints>
        <Documentation>
          The name of the array that holds the vorticity.
        </Documentation>
      </StringVectorProperty>

      <IntVectorProperty name="ComputeQCriterion" label="Compute Q Criterion" command="SetComputeQCriterion"
          number_of_elements="1" default_values="0">
        <BooleanDomain name="bool"/>
        <Documentation>
          Output Q = -tr(J J)/2 for the velocity gradient J. It is positive where rotation outweighs
          strain.
        </Documentation>
      </IntVectorProperty>

      <StringVectorProperty name="QCriterionArrayName" command="SetQCriterionArrayName"
          panel_visibility="advanced" number_of_elements="1" default_values="Q Criterion">
        <Hints>
          <PropertyWidgetDecorator type="GenericDecorator" mode="visibility" property="ComputeQCriterion" value="1"/>
        </Hints>
        <Documentation>
          The name of the array that holds the Q criterion.
        </Documentation>
      </StringVectorProperty>

      <IntVectorProperty name="ComputeLambda2" label="Compute Lambda2" command="SetComputeLambda2"
          number_of_elements="1" default_values="0">
        <BooleanDomain name="bool"/>
        <Documentation>
          Output the middle eigenvalue of S S + W W, for the strain rate S and the spin W. It is negative
          in a vortex.
        </Documentation>
      </IntVectorProperty>

      <StringVectorProperty name="Lambda2ArrayName" command="SetLambda2ArrayName"
          panel_visibility="advanced" number_of_elements="1" default_values="Lambda2">
        <Hints>
          <PropertyWidgetDecorator type="GenericDecorator" mode="visibility" property="ComputeLambda2" value="1"/>
        </Hints>
        <Documentation>
          The name of the array that holds lambda-2.
        </Documentation>
      </StringVectorProperty>

      <IntVectorProperty name="ComputeSwirlingStrength" command="SetComputeSwirlingStrength"
          number_of_elements="1" default_values="0">
        <BooleanDomain name="bool"/>
        <Documentation>
          Output the imaginary part of the velocity gradient's eigenvalues: the local rate of swirl, which
          is zero in pure shear.
        </Documentation>
      </IntVectorProperty>

      <StringVectorProperty name="SwirlingStrengthArrayName" command="SetSwirlingStrengthArrayName"
          panel_visibility="advanced" number_of_elements="1" default_values="Swirling Strength">
        <Hints>
          <PropertyWidgetDecorator type="GenericDecorator" mode="visibility" property="ComputeSwirlingStrength" value="1"/>
        </Hints>
        <Documentation>
          The name of the array that holds the swirling strength.
        </Documentation>
      </StringVectorProperty>

      <IntVectorProperty name="ComputeEigenHelicity" command="SetComputeEigenHelicity"
          number_of_elements="1" default_values="0">
        <BooleanDomain name="bool"/>
        <Documentation>
          Output the vorticity normal to the plane of swirl, taken positive. It is zero where the flow
          does not swirl.
        </Documentation>
      </IntVectorProperty>

      <StringVectorProperty name="EigenHelicityArrayName" command="SetEigenHelicityArrayName"
          panel_visibility="advanced" number_of_elements="1" default_values="Eigen Helicity">
        <Hints>
          <PropertyWidgetDecorator type="GenericDecorator" mode="visibility" property="ComputeEigenHelicity" value="1"/>
        </Hints>
        <Documentation>
          The name of the array that holds the eigen helicity.
        </Documentation>
      </StringVectorProperty>

      <PropertyGroup label="Results">
        <Property name="ComputeGradient"/>
        <Property name="ResultArrayName"/>
        <Property name="ComputeDivergence"/>
        <Property name="DivergenceArrayName"/>
        <Property name="ComputeVorticity"/>
        <Property name="VorticityArrayName"/>
        <Property name="ComputeQCriterion"/>
        <Property name="QCriterionArrayName"/>
        <Property name="ComputeLambda2"/>
        <Property name="Lambda2ArrayName"/>
        <Property name="ComputeSwirlingStrength"/>
        <Property name="SwirlingStrengthArrayName"/>
        <Property name="ComputeEigenHelicity"/>
        <Property name="EigenHelicityArrayName"/>
      </PropertyGroup>

      <!-- Gradient's own options, so that its scripts run. They have no command, and no effect. -->
      <IntVectorProperty name="BoundaryMethod" panel_visibility="never"
          number_of_elements="1" default_values="1">
        <EnumerationDomain name="enum">
          <Entry value="0" text="Smoothed"/>
          <Entry value="1" text="Non-Smoothed"/>
        </EnumerationDomain>
        <Documentation>
          Accepted for scripts written for Gradient, and ignored: boundaries always get one-sided
          derivatives.
        </Documentation>
      </IntVectorProperty>

      <IntVectorProperty name="Dimensionality" panel_visibility="never"
          number_of_elements="1" default_values="3">
        <EnumerationDomain name="enum">
          <Entry value="2" text="Two"/>
          <Entry value="3" text="Three"/>
        </EnumerationDomain>
        <Documentation>
          Accepted for scripts written for Gradient, and ignored: the dimension is the mesh's.
        </Documentation>
      </IntVectorProperty>

      <IntVectorProperty name="FasterApproximation" panel_visibility="never"
          number_of_elements="1" default_values="0">
        <BooleanDomain name="bool"/>
        <Documentation>
          Accepted for scripts written for Gradient, and ignored: there is no approximate mode.
        </Documentation>
      </IntVectorProperty>

      <IntVectorProperty name="ContributingCellOption" panel_visibility="never"
          number_of_elements="1" default_values="2">
        <EnumerationDomain name="enum">
          <Entry value="0" text="All"/>
          <Entry value="1" text="Patch"/>
          <Entry value="2" text="Dataset Max"/>
        </EnumerationDomain>
        <Documentation>
          Accepted for scripts written for Gradient, and ignored: the cells of the highest dimension
          contribute.
        </Documentation>
      </IntVectorProperty>

      <IntVectorProperty name="ReplacementValueOption" panel_visibility="never"
          number_of_elements="1" default_values="1">
        <EnumerationDomain name="enum">
          <Entry value="0" text="Zero"/>
          <Entry value="1" text="NaN"/>
          <Entry value="2" text="Data Type Min"/>
          <Entry value="3" text="Data Type Max"/>
        </EnumerationDomain>
        <Documentation>
          Accepted for scripts written for Gradient, and ignored: points and cells outside the mesh get
          zero.
        </Documentation>
      </IntVectorProperty>

      <IntVectorProperty name="HTGMode" panel_visibility="never" number_of_elements="1" default_values="0">
        <EnumerationDomain name="enum">
          <Entry value="0" text="Unlimited"/>
          <Entry value="1" text="Unstructured"/>
        </EnumerationDomain>
        <Documentation>
          Accepted for scripts written for ParaView 6's Gradient, and ignored: it is for hyper tree grids.
        </Documentation>
      </IntVectorProperty>

      <IntVectorProperty name="ExtensiveComputation" panel_visibility="never"
          number_of_elements="1" default_values="0">
        <BooleanDomain name="bool"/>
        <Documentation>
          Accepted for scripts written for ParaView 6's Gradient, and ignored: it is for hyper tree grids.
        </Documentation>
      </IntVectorProperty>

      @GYRE_RESULT_PROPERTIES@
      @GYRE_MESH_PROPERTIES@
      @GYRE_DEVICE_PROPERTIES@

      <Hints>
        <ShowInMenu category="Gyre" icon=":/Gyre/Gradient.svg"/>
        <InitializationHelper class="vtkSMGyreMenuDefaults"/>
      </Hints>
    </SourceProxy>
  </ProxyGroup>
</ServerManagerConfiguration>
