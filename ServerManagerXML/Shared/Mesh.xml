<!-- The properties of vtkGyreMeshFilter. -->
<IntVectorProperty name="MergePoints" command="SetMergePoints"
    panel_visibility="advanced" number_of_elements="1" default_values="1">
  <BooleanDomain name="bool"/>
  <Documentation>
    Treat coincident boundary points as one point with the mean of their values, within a block and
    across blocks and ranks, so that seams do not show. Walls never merge.
  </Documentation>
</IntVectorProperty>

<DoubleVectorProperty name="MergeTolerance" command="SetMergeTolerance"
    panel_visibility="advanced" number_of_elements="1" default_values="1e-6">
  <DoubleRangeDomain name="range" min="0"/>
  <Documentation>
    How close two points must be to coincide, as a fraction of the shortest edge near them. It also
    matches boundary blocks to the faces they cover. At most 0.49.
  </Documentation>
</DoubleVectorProperty>

<StringVectorProperty name="InterfaceBlocks" command="AddInterfaceBlock" clean_command="ClearInterfaceBlocks"
    repeat_command="1" number_of_elements_per_command="1" number_of_elements="0" panel_visibility="advanced">
  <Hints>
    <PropertyWidgetDecorator type="GenericDecorator" mode="visibility" property="MergePoints" value="1"/>
    <ShowLabel/>
  </Hints>
  <Documentation>
    The boundary blocks that lie in the flow, for this filter alone; Interior in Gyre Boundaries says
    so for all. The mesh is merged through the faces they cover. It takes names, groups and paths.
  </Documentation>
</StringVectorProperty>

<IntVectorProperty name="LastMeshReused" command="GetLastMeshReused" information_only="1"
    panel_visibility="advanced" number_of_elements="1" default_values="0">
  @GYRE_HIDDEN@
  <Documentation>
    1 if the last update found its mesh on the device already.
  </Documentation>
</IntVectorProperty>

<PropertyGroup label="Seams">
  <Property name="MergePoints"/>
  <Property name="MergeTolerance"/>
  <Property name="InterfaceBlocks"/>
</PropertyGroup>
