<!-- The other properties of vtkGyreLineFilter. -->
<IntVectorProperty name="IntegratorType" command="SetIntegratorType"
    number_of_elements="1" default_values="2">
  <EnumerationDomain name="enum">
    <Entry value="0" text="Runge-Kutta 2"/>
    <Entry value="1" text="Runge-Kutta 4"/>
    <Entry value="2" text="Runge-Kutta 4-5"/>
  </EnumerationDomain>
  <Documentation>
    Runge-Kutta 2 and 4 take steps of the initial length. Runge-Kutta 4-5 adapts each step to the
    maximum error.
  </Documentation>
</IntVectorProperty>

<IntVectorProperty name="IntegrationStepUnit" command="SetIntegrationStepUnit"
    panel_visibility="advanced" number_of_elements="1" default_values="2">
  <EnumerationDomain name="enum">
    <Entry value="1" text="Length"/>
    <Entry value="2" text="Cell Length"/>
  </EnumerationDomain>
  <Documentation>
    The unit of the step lengths: that of the coordinates, or the diagonal of the current cell's
    bounding box.
  </Documentation>
</IntVectorProperty>

<DoubleVectorProperty name="InitialIntegrationStep" label="Initial Step Length" command="SetInitialIntegrationStep"
    panel_visibility="advanced" number_of_elements="1" default_values="0.2">
  <DoubleRangeDomain name="range" min="0"/>
  <Documentation>
    Every step of Runge-Kutta 2 and 4, and the first of Runge-Kutta 4-5.
  </Documentation>
</DoubleVectorProperty>

<DoubleVectorProperty name="MinimumIntegrationStep" label="Minimum Step Length" command="SetMinimumIntegrationStep"
    panel_visibility="advanced" number_of_elements="1" default_values="0.01">
  <DoubleRangeDomain name="range" min="0"/>
  <Hints>
    <PropertyWidgetDecorator type="GenericDecorator" mode="visibility" property="IntegratorType" value="2"/>
  </Hints>
  <Documentation>
    The shortest step of Runge-Kutta 4-5; 0 is the initial step. It is taken even where its error is too large.
  </Documentation>
</DoubleVectorProperty>

<DoubleVectorProperty name="MaximumIntegrationStep" label="Maximum Step Length" command="SetMaximumIntegrationStep"
    panel_visibility="advanced" number_of_elements="1" default_values="0.5">
  <DoubleRangeDomain name="range" min="0"/>
  <Hints>
    <PropertyWidgetDecorator type="GenericDecorator" mode="visibility" property="IntegratorType" value="2"/>
  </Hints>
  <Documentation>
    The longest step of Runge-Kutta 4-5; 0 is the initial step.
  </Documentation>
</DoubleVectorProperty>

<DoubleVectorProperty name="MaximumError" command="SetMaximumError"
    panel_visibility="advanced" number_of_elements="1" default_values="1e-6">
  <DoubleRangeDomain name="range" min="0"/>
  <Hints>
    <PropertyWidgetDecorator type="GenericDecorator" mode="visibility" property="IntegratorType" value="2"/>
  </Hints>
  <Documentation>
    The error allowed in one step of Runge-Kutta 4-5, as a fraction of the mesh's diagonal.
    With 0 the steps are fixed.
  </Documentation>
</DoubleVectorProperty>

<IntVectorProperty name="MaximumNumberOfSteps" label="Maximum Steps" command="SetMaximumNumberOfSteps"
    panel_visibility="advanced" number_of_elements="1" default_values="2000">
  <IntRangeDomain name="range" min="1"/>
  <Documentation>
    The most steps of a streamline, or of a particle between two time steps. Memory follows the steps
    that are taken, so a large value costs nothing by itself.
  </Documentation>
</IntVectorProperty>

<PropertyGroup label="Integration">
  <Property name="IntegratorType"/>
  <Property name="IntegrationStepUnit"/>
  <Property name="InitialIntegrationStep"/>
  <Property name="MinimumIntegrationStep"/>
  <Property name="MaximumIntegrationStep"/>
  <Property name="MaximumError"/>
  <Property name="MaximumNumberOfSteps"/>
</PropertyGroup>

@GYRE_FRAME_PROPERTIES@

<IntVectorProperty name="PeriodicLines" command="SetPeriodicLines" number_of_elements="1" default_values="0">
  <EnumerationDomain name="enum">
    <Entry value="0" text="Wrap"/>
    <Entry value="1" text="Unroll"/>
  </EnumerationDomain>
  <Documentation>
    What a line does at a periodic boundary. Wrap goes on from the other side, as a new polyline with the
    same SeedIds. Unroll keeps one polyline, which runs on outside the mesh.
  </Documentation>
</IntVectorProperty>

<IntVectorProperty name="InterpolateArrays" command="SetInterpolateArrays"
    number_of_elements="1" default_values="1">
  <BooleanDomain name="bool"/>
  <Documentation>
    Sample the input's other point and cell arrays along the lines. Off is faster.
  </Documentation>
</IntVectorProperty>

<IntVectorProperty name="UseBoundaryValues" command="SetUseBoundaryValues"
    panel_visibility="advanced" number_of_elements="1" default_values="1">
  <BooleanDomain name="bool"/>
  <Documentation>
    An OpenFOAM case's conditions, or boundary blocks that carry the velocity, give its values on the
    boundary, and keep lines from running into walls.
  </Documentation>
</IntVectorProperty>

<DoubleVectorProperty name="GapTolerance" command="SetGapTolerance"
    panel_visibility="advanced" number_of_elements="1" default_values="0.001">
  <DoubleRangeDomain name="range" min="0"/>
  <Documentation>
    Lines pass between faces that touch without sharing points, as at hanging nodes and block
    interfaces. This is the widest gap that they cross, as a fraction of the cell's shortest edge; at
    most 0.5. They never cross a wall.
  </Documentation>
</DoubleVectorProperty>

<PropertyGroup label="Sampling">
  <Property name="Frame"/>
  <Property name="PeriodicLines"/>
  <Property name="InterpolateArrays"/>
  <Property name="UseBoundaryValues"/>
  <Property name="GapTolerance"/>
</PropertyGroup>
