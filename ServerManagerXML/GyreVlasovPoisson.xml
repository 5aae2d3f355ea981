<ServerManagerConfiguration>
  <ProxyGroup name="sources">
    <SourceProxy name="GyreVlasovPoisson" class="vtkGyreVlasovPoisson" label="Gyre Vlasov Poisson">
      <Documentation short_help="Simulates the two-stream instability or Landau damping."
          long_help="Simulates the two-stream instability or Landau damping.">
        Solves the Vlasov-Poisson equations by the CIP method, for electrons among fixed ions. The image's x
        is the position in Debye lengths, and its y the velocity in thermal speeds. Press Play. The second
        output has the history of the field's energy.
      </Documentation>

      <OutputPort index="0" name="Image"/>
      <OutputPort index="1" name="History"/>

      <IntVectorProperty name="Problem" command="SetProblem" number_of_elements="1" default_values="0">
        <EnumerationDomain name="enum">
          <Entry value="0" text="Two Stream"/>
          <Entry value="1" text="Landau Damping"/>
        </EnumerationDomain>
        <Documentation>
          Two beams that run through each other and roll up, or one plasma at rest in which a wave dies away.
          The array Perturbation shows that wave.
        </Documentation>
      </IntVectorProperty>

      <DoubleVectorProperty name="WaveNumber" command="SetWaveNumber"
          number_of_elements="1" default_values="0">
        <DoubleRangeDomain name="range" min="0"/>
        <Documentation>
          That of the one wave that fills the box. 0 is 0.2 for two streams, and 0.5 for Landau damping.
        </Documentation>
      </DoubleVectorProperty>

      <DoubleVectorProperty name="BeamSpeed" command="SetBeamSpeed"
          number_of_elements="1" default_values="2.4">
        <DoubleRangeDomain name="range" min="0"/>
        <Hints>
          <PropertyWidgetDecorator type="GenericDecorator" mode="visibility" property="Problem" value="0"/>
        </Hints>
        <Documentation>
          The two beams move at plus and minus this many thermal speeds.
        </Documentation>
      </DoubleVectorProperty>

      <DoubleVectorProperty name="Amplitude" command="SetAmplitude"
          number_of_elements="1" default_values="0.001">
        <DoubleRangeDomain name="range" min="0"/>
        <Documentation>
          The size of the density's first ripple, up to 1. Above about 0.01, the wave traps electrons from the
          start.
        </Documentation>
      </DoubleVectorProperty>

      <IntVectorProperty name="Resolution" command="SetResolution" number_of_elements="1" default_values="0">
        <IntRangeDomain name="range" min="0"/>
        <Documentation>
          The points along x, and along v. 0 is 256.
        </Documentation>
      </IntVectorProperty>

      @GYRE_PLAYBACK_PROPERTIES@
      @GYRE_DEVICE_PROPERTIES@

      <Hints>
        <ShowInMenu category="Gyre" icon=":/Gyre/VlasovPoisson.svg"/>
        <View type="None" port="1"/>
      </Hints>
    </SourceProxy>
  </ProxyGroup>
</ServerManagerConfiguration>
