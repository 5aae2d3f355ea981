<!-- The frame of reference of tracers and cores. -->
<IntVectorProperty name="Frame" command="SetFrame" number_of_elements="1" default_values="0">
  <EnumerationDomain name="enum">
    <Entry value="0" text="Absolute"/>
    <Entry value="1" text="Relative"/>
  </EnumerationDomain>
  <Documentation>
    Relative takes the motion of each rotating zone off the velocity in it, which shows the flow as the
    rotor sees it. The zones are OpenFOAM's MRF zones, or those of Gyre Boundaries.
  </Documentation>
</IntVectorProperty>
