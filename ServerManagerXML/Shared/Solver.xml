<!-- The properties of vtkGyrePoissonFilter. -->
<StringVectorProperty name="ValidMask" label="Valid Mask" command="SetInputArrayToProcess"
    number_of_elements="5" element_types="0 0 0 0 2" default_values="1;0;0;0;None" default_values_delimiter=";">
  <ArrayListDomain name="array_list" none_string="None" input_domain_name="scalars">
    <RequiredProperties>
      <Property function="Input" name="Input"/>
    </RequiredProperties>
  </ArrayListDomain>
  <Documentation>
    An array that is zero where there is no data, such as vtkValidPointMask. Those places, and NaN
    values, are holes: their edges are boundary, and their results are NaN. With None, an array named
    ValidMask is used if there is one.
  </Documentation>
</StringVectorProperty>

<DoubleVectorProperty name="Tolerance" command="SetTolerance" number_of_elements="1"
    default_values="1e-8">
  <DoubleRangeDomain name="range" min="0"/>
  <Documentation>
    The solver stops when the residual's 2-norm is this share of that of the zero guess, with the fixed
    values in place.
  </Documentation>
</DoubleVectorProperty>

<IntVectorProperty name="MaximumIterations" command="SetMaximumIterations" number_of_elements="1"
    default_values="1000">
  <IntRangeDomain name="range" min="0"/>
  <Documentation>
    The solver stops here with a warning, if it has not reached the tolerance. Multigrid needs some
    tens.
  </Documentation>
</IntVectorProperty>

<IntVectorProperty name="LastHierarchyReused" command="GetLastHierarchyReused" information_only="1"
    panel_visibility="advanced" number_of_elements="1" default_values="0">
  @GYRE_HIDDEN@
  <Documentation>
    1 if the last update found its multigrid hierarchy on the device already.
  </Documentation>
</IntVectorProperty>

<PropertyGroup label="Convergence">
  <Property name="Tolerance"/>
  <Property name="MaximumIterations"/>
</PropertyGroup>
