<ServerManagerConfiguration>
  <ProxyGroup name="sources">
    <SourceProxy name="GyreBurgers" class="vtkGyreBurgers" label="Gyre Burgers">
      <Documentation short_help="Simulates waves that steepen into shocks."
          long_help="Simulates waves that steepen into shocks.">
        Solves the two-dimensional Burgers equation on a staggered grid, in a periodic unit square. Press
        Play: smooth waves steepen into a net of shocks, which then fade.
      </Documentation>

      <OutputPort index="0" name="Image"/>
      <OutputPort index="1" name="History"/>

      <DoubleVectorProperty name="Viscosity" command="SetViscosity"
          number_of_elements="1" default_values="0.002">
        <DoubleRangeDomain name="range" min="0"/>
        <Documentation>
          The kinematic viscosity. A shock is about 4 Viscosity / Speed thick, and needs a cell or more.
        </Documentation>
      </DoubleVectorProperty>

      <DoubleVectorProperty name="Speed" command="SetSpeed" number_of_elements="1" default_values="1">
        <DoubleRangeDomain name="range" min="0"/>
        <Documentation>
          The size of the waves: no component of the velocity is faster.
        </Documentation>
      </DoubleVectorProperty>

      <IntVectorProperty name="Resolution" command="SetResolution" number_of_elements="1" default_values="0">
        <IntRangeDomain name="range" min="0"/>
        <Documentation>
          The cells along each side. 0 is 256.
        </Documentation>
      </IntVectorProperty>

      @GYRE_PLAYBACK_PROPERTIES@
      @GYRE_DEVICE_PROPERTIES@

      <Hints>
        <ShowInMenu category="Gyre" icon=":/Gyre/Burgers.svg"/>
        <View type="None" port="1"/>
      </Hints>
    </SourceProxy>
  </ProxyGroup>
</ServerManagerConfiguration>
