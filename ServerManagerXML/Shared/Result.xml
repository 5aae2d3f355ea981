<!-- For the filters that add arrays to their input. -->
<IntVectorProperty name="ActivateResult" command="SetActivateResult"
    panel_visibility="advanced" number_of_elements="1" default_values="0">
  <BooleanDomain name="bool"/>
  <Documentation>
    Make the main result the active scalars, so that a view colours by it. The menu turns this on.
  </Documentation>
</IntVectorProperty>
