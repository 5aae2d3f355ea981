<ServerManagerConfiguration>
  <ProxyGroup name="sources">
    <SourceProxy name="GyrePhaseSeparation" class="vtkGyrePhaseSeparation" label="Gyre Phase Separation">
      <Documentation short_help="Simulates oil and water that separate."
          long_help="Simulates oil and water that separate.">
        Solves the Cahn-Hilliard equation, d psi/dt = L laplacian(-tau psi + u psi^3 - C laplacian(psi)), in a
        periodic box. Press Play: a mixture separates into two phases, whose pattern then coarsens. The second
        output has the history of the free energy.
      </Documentation>

      <OutputPort index="0" name="Image"/>
      <OutputPort index="1" name="History"/>

      <IntVectorProperty name="Dimension" command="SetDimension" number_of_elements="1" default_values="2">
        <EnumerationDomain name="enum">
          <Entry value="2" text="2D"/>
          <Entry value="3" text="3D"/>
        </EnumerationDomain>
        <Documentation>
          A square, or a cube.
        </Documentation>
      </IntVectorProperty>

      <DoubleVectorProperty name="Mobility" command="SetMobility" number_of_elements="1" default_values="1">
        <DoubleRangeDomain name="range" min="0"/>
        <Documentation>
          L, which sets the pace.
        </Documentation>
      </DoubleVectorProperty>

      <DoubleVectorProperty name="QuenchDepth" command="SetQuenchDepth"
          number_of_elements="1" default_values="1">
        <DoubleRangeDomain name="range" min="0"/>
        <Documentation>
          tau. A wave of number k grows at the rate L k^2 (tau - C k^2).
        </Documentation>
      </DoubleVectorProperty>

      <DoubleVectorProperty name="Saturation" command="SetSaturation"
          number_of_elements="1" default_values="1">
        <DoubleRangeDomain name="range" min="0"/>
        <Documentation>
          u. The two phases have psi = plus and minus sqrt(tau / u).
        </Documentation>
      </DoubleVectorProperty>

      <DoubleVectorProperty name="GradientEnergy" command="SetGradientEnergy"
          number_of_elements="1" default_values="1">
        <DoubleRangeDomain name="range" min="0"/>
        <Documentation>
          C. A flat interface has the profile tanh(x / sqrt(2 C / tau)).
        </Documentation>
      </DoubleVectorProperty>

      <IntVectorProperty name="InitialState" command="SetInitialState"
          number_of_elements="1" default_values="0">
        <EnumerationDomain name="enum">
          <Entry value="0" text="Noise"/>
          <Entry value="1" text="Mode"/>
        </EnumerationDomain>
        <Documentation>
          What disturbs the mixture at the start: uniform random numbers, or one cosine wave.
        </Documentation>
      </IntVectorProperty>

      <DoubleVectorProperty name="Mean" command="SetMean" number_of_elements="1" default_values="0">
        <Documentation>
          The mean of psi, which never changes. 0 gives a maze, and about 0.3 gives drops.
        </Documentation>
      </DoubleVectorProperty>

      <DoubleVectorProperty name="Amplitude" command="SetAmplitude"
          number_of_elements="1" default_values="0.3">
        <DoubleRangeDomain name="range" min="0"/>
        <Documentation>
          The most that psi differs from Mean at the start.
        </Documentation>
      </DoubleVectorProperty>

      <IntVectorProperty name="Mode" command="SetMode" number_of_elements="3" default_values="8 0 0">
        <Hints>
          <PropertyWidgetDecorator type="GenericDecorator" mode="visibility" property="InitialState" value="1"/>
        </Hints>
        <Documentation>
          The whole waves along x, y and z.
        </Documentation>
      </IntVectorProperty>

      <IntVectorProperty name="RandomSeed" command="SetRandomSeed"
          panel_visibility="advanced" number_of_elements="1" default_values="1">
        <Hints>
          <PropertyWidgetDecorator type="GenericDecorator" mode="visibility" property="InitialState" value="0"/>
        </Hints>
        <Documentation>
          Another seed gives other noise.
        </Documentation>
      </IntVectorProperty>

      <DoubleVectorProperty name="CellSize" command="SetCellSize"
          panel_visibility="advanced" number_of_elements="1" default_values="1">
        <DoubleRangeDomain name="range" min="0"/>
        <Documentation>
          The spacing of the points. It should be less than the width of an interface. Halving it takes about
          16 times the steps.
        </Documentation>
      </DoubleVectorProperty>

      <IntVectorProperty name="Resolution" command="SetResolution" number_of_elements="1" default_values="0">
        <IntRangeDomain name="range" min="0"/>
        <Documentation>
          The points along each side. More points make a larger box, with the same CellSize. 0 is 256, or 64
          in 3D.
        </Documentation>
      </IntVectorProperty>

      @GYRE_PLAYBACK_PROPERTIES@
      @GYRE_DEVICE_PROPERTIES@

      <Hints>
        <ShowInMenu category="Gyre" icon=":/Gyre/PhaseSeparation.svg"/>
        <View type="None" port="1"/>
        <RepresentationType view="RenderView" type="Slice" port="0"/>
      </Hints>
    </SourceProxy>
  </ProxyGroup>
</ServerManagerConfiguration>
