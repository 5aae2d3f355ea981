<ServerManagerConfiguration>
  <ProxyGroup name="sources">
    <SourceProxy name="GyreAdvection" class="vtkGyreAdvection" label="Gyre Advection">
      <Documentation short_help="Simulates a vortex that winds up a front."
          long_help="Simulates a vortex that winds up a front.">
        Solves the advection equation for Doswell's vortex, which winds a front between warm and cold air into
        a spiral. Press Play. The array Error is the distance from the exact solution, and the second output
        has its history.
      </Documentation>

      <OutputPort index="0" name="Image"/>
      <OutputPort index="1" name="History"/>

      <IntVectorProperty name="Scheme" command="SetScheme" number_of_elements="1" default_values="1">
        <EnumerationDomain name="enum">
          <Entry value="0" text="Cubic Semi-Lagrangian"/>
          <Entry value="1" text="CIP"/>
        </EnumerationDomain>
        <Documentation>
          Both are third order. CIP carries the slopes along too, and keeps the front sharper.
        </Documentation>
      </IntVectorProperty>

      <DoubleVectorProperty name="FrontWidth" command="SetFrontWidth"
          number_of_elements="1" default_values="0.05">
        <DoubleRangeDomain name="range" min="0"/>
        <Documentation>
          The temperature starts as -tanh(y / FrontWidth), in a square of side 8.
        </Documentation>
      </DoubleVectorProperty>

      <IntVectorProperty name="Resolution" command="SetResolution" number_of_elements="1" default_values="0">
        <IntRangeDomain name="range" min="0"/>
        <Documentation>
          The cells along each side. 0 is 512.
        </Documentation>
      </IntVectorProperty>

      @GYRE_PLAYBACK_PROPERTIES@
      @GYRE_DEVICE_PROPERTIES@

      <Hints>
        <ShowInMenu category="Gyre" icon=":/Gyre/Advection.svg"/>
        <View type="None" port="1"/>
      </Hints>
    </SourceProxy>
  </ProxyGroup>
</ServerManagerConfiguration>
