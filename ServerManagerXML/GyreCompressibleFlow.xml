<ServerManagerConfiguration>
  <ProxyGroup name="sources">
    <SourceProxy name="GyreCompressibleFlow" class="vtkGyreCompressibleFlow" label="Gyre Compressible Flow">
      <Documentation short_help="Simulates the Rayleigh-Taylor instability, or a shock that hits a bubble."
          long_help="Simulates the Rayleigh-Taylor instability, or a shock that hits a bubble.">
        Solves Euler's equations. Press Play. One gas, in two dimensions, takes the IDO-CF scheme. Two gases,
        in three, are kept apart by a tracked front and the ghost fluid method; that front is the third
        output.
      </Documentation>

      <OutputPort index="0" name="Image"/>
      <OutputPort index="1" name="History"/>
      <OutputPort index="2" name="Front"/>

      <IntVectorProperty name="Problem" command="SetProblem" number_of_elements="1" default_values="0">
        <EnumerationDomain name="enum">
          <Entry value="0" text="Rayleigh-Taylor"/>
          <Entry value="1" text="Sound Wave"/>
          <Entry value="2" text="Shock Tube"/>
          <Entry value="3" text="Moving Bubble"/>
          <Entry value="4" text="Shock Bubble"/>
        </EnumerationDomain>
        <Documentation>
          With one gas: a heavy layer that falls through a light one, or a smooth wave. With two: a diaphragm
          that bursts, a bubble in a uniform wind, or a bubble that a shock rolls into a ring.
        </Documentation>
      </IntVectorProperty>

      <DoubleVectorProperty name="Gamma" command="SetGamma" number_of_elements="1" default_values="1.4">
        <DoubleRangeDomain name="range" min="1"/>
        <Documentation>
          The ratio of specific heats, of the only gas or of the one outside the bubble or left of the
          diaphragm.
        </Documentation>
      </DoubleVectorProperty>

      <DoubleVectorProperty name="SecondGamma" command="SetSecondGamma"
          number_of_elements="1" default_values="1.667">
        <DoubleRangeDomain name="range" min="1"/>
        <Hints>
          <PropertyWidgetDecorator type="GenericDecorator" mode="visibility" property="Problem" values="2 3 4"/>
        </Hints>
        <Documentation>
          The ratio of specific heats in the bubble, or right of the diaphragm.
        </Documentation>
      </DoubleVectorProperty>

      <DoubleVectorProperty name="DensityRatio" command="SetDensityRatio"
          number_of_elements="1" default_values="0">
        <DoubleRangeDomain name="range" min="0"/>
        <Hints>
          <PropertyWidgetDecorator type="GenericDecorator" mode="visibility" property="Problem" values="0 2 3 4"/>
        </Hints>
        <Documentation>
          The density of the upper layer, the bubble or the tube's right half; the rest has 1. 0 is 2 for the
          layer, 0.138 (helium in air) for the bubble, and 0.125 for the tube.
        </Documentation>
      </DoubleVectorProperty>

      <DoubleVectorProperty name="Gravity" command="SetGravity" number_of_elements="1" default_values="1">
        <DoubleRangeDomain name="range" min="0"/>
        <Hints>
          <PropertyWidgetDecorator type="GenericDecorator" mode="visibility" property="Problem" value="0"/>
        </Hints>
        <Documentation>
          The acceleration downwards.
        </Documentation>
      </DoubleVectorProperty>

      <DoubleVectorProperty name="Pressure" command="SetPressure" number_of_elements="1" default_values="2.5">
        <DoubleRangeDomain name="range" min="0"/>
        <Hints>
          <PropertyWidgetDecorator type="GenericDecorator" mode="visibility" property="Problem" values="0 1"/>
        </Hints>
        <Documentation>
          The pressure halfway up. The higher it is, the less the gas compresses, and the shorter the steps.
        </Documentation>
      </DoubleVectorProperty>

      <DoubleVectorProperty name="Amplitude" command="SetAmplitude"
          number_of_elements="1" default_values="0.02">
        <DoubleRangeDomain name="range" min="0"/>
        <Hints>
          <PropertyWidgetDecorator type="GenericDecorator" mode="visibility" property="Problem" values="0 1"/>
        </Hints>
        <Documentation>
          The greatest speed at the start.
        </Documentation>
      </DoubleVectorProperty>

      <IntVectorProperty name="NumberOfWaves" command="SetNumberOfWaves"
          number_of_elements="1" default_values="2">
        <IntRangeDomain name="range" min="1"/>
        <Hints>
          <PropertyWidgetDecorator type="GenericDecorator" mode="visibility" property="Problem" value="0"/>
        </Hints>
        <Documentation>
          The plumes that grow across the box.
        </Documentation>
      </IntVectorProperty>

      <DoubleVectorProperty name="PressureRatio" command="SetPressureRatio"
          number_of_elements="1" default_values="10">
        <DoubleRangeDomain name="range" min="0"/>
        <Hints>
          <PropertyWidgetDecorator type="GenericDecorator" mode="visibility" property="Problem" value="2"/>
        </Hints>
        <Documentation>
          The pressure left of the diaphragm, which is 1, over that right of it.
        </Documentation>
      </DoubleVectorProperty>

      <DoubleVectorProperty name="MachNumber" command="SetMachNumber"
          number_of_elements="1" default_values="1.22">
        <DoubleRangeDomain name="range" min="1"/>
        <Hints>
          <PropertyWidgetDecorator type="GenericDecorator" mode="visibility" property="Problem" value="4"/>
        </Hints>
        <Documentation>
          The shock's speed over that of sound in front of it.
        </Documentation>
      </DoubleVectorProperty>

      <IntVectorProperty name="Resolution" command="SetResolution" number_of_elements="1" default_values="0">
        <IntRangeDomain name="range" min="0"/>
        <Documentation>
          The cells along x. 0 is 256 for one gas, 400 for the tube, and 128 for a bubble, which has half as
          many along y and z.
        </Documentation>
      </IntVectorProperty>

      @GYRE_PLAYBACK_PROPERTIES@
      @GYRE_DEVICE_PROPERTIES@

      <Hints>
        <ShowInMenu category="Gyre" icon=":/Gyre/CompressibleFlow.svg"/>
        <View type="None" port="1"/>
        <RepresentationType view="RenderView" type="Slice" port="0"/>
      </Hints>
    </SourceProxy>
  </ProxyGroup>
</ServerManagerConfiguration>
