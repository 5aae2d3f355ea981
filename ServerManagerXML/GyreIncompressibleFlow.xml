<ServerManagerConfiguration>
  <ProxyGroup name="sources">
    <SourceProxy name="GyreIncompressibleFlow" class="vtkGyreIncompressibleFlow" label="Gyre Incompressible Flow">
      <Documentation short_help="Simulates a Karman vortex street or a driven cavity."
          long_help="Simulates a Karman vortex street or a driven cavity.">
        Solves the incompressible Navier-Stokes equations in two dimensions by projection, with Gyre's
        multigrid for the pressure. Press Play. Gyre Vortex Cores finds the vortices' centres, and Gyre
        Particle Paths draws streaklines.
      </Documentation>

      <OutputPort index="0" name="Image"/>
      <OutputPort index="1" name="History"/>

      <IntVectorProperty name="Problem" command="SetProblem" number_of_elements="1" default_values="0">
        <EnumerationDomain name="enum">
          <Entry value="0" text="Cylinder"/>
          <Entry value="1" text="Square"/>
          <Entry value="2" text="Cavity"/>
        </EnumerationDomain>
        <Documentation>
          A stream of speed 1 past a body of width 1, or a unit square whose lid slides at speed 1.
        </Documentation>
      </IntVectorProperty>

      <DoubleVectorProperty name="ReynoldsNumber" command="SetReynoldsNumber"
          number_of_elements="1" default_values="200">
        <DoubleRangeDomain name="range" min="1"/>
        <Documentation>
          One over the viscosity, from 1 to 10,000. A cylinder sheds vortices above about 47. At 2,000 its
          boundary layer needs a Resolution of about 1,024.
        </Documentation>
      </DoubleVectorProperty>

      <DoubleVectorProperty name="Tolerance" command="SetTolerance"
          panel_visibility="advanced" number_of_elements="1" default_values="1e-06">
        <DoubleRangeDomain name="range" min="0"/>
        <Documentation>
          Each step iterates until the divergence's root mean square is below this.
        </Documentation>
      </DoubleVectorProperty>

      <IntVectorProperty name="Resolution" command="SetResolution" number_of_elements="1" default_values="0">
        <IntRangeDomain name="range" min="0"/>
        <Documentation>
          The cells along x. The stream is 24 long and half as wide. 0 is 384, or 128 for the cavity.
        </Documentation>
      </IntVectorProperty>

      @GYRE_PLAYBACK_PROPERTIES@
      @GYRE_DEVICE_PROPERTIES@

      <Hints>
        <ShowInMenu category="Gyre" icon=":/Gyre/IncompressibleFlow.svg"/>
        <View type="None" port="1"/>
        <RepresentationType view="RenderView" type="Surface" port="0"/>
      </Hints>
    </SourceProxy>
  </ProxyGroup>
</ServerManagerConfiguration>
