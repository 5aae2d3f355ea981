<ServerManagerConfiguration>
  <ProxyGroup name="sources">
    <SourceProxy name="GyreHimeno" class="vtkGyreHimeno" label="Gyre Himeno">
      <Documentation short_help="Himeno's Poisson benchmark."
          long_help="Himeno's Poisson benchmark.">
        Runs Himeno's benchmark, Jacobi iterations with a 19-point stencil whose coefficients are all in
        arrays, and gives the array Pressure and the field data Gosa. MPI ranks take a slab each. It computes
        in single precision unless Precision is Double.
      </Documentation>

      <IntVectorProperty name="Size" command="SetSize" number_of_elements="1" default_values="1">
        <EnumerationDomain name="enum">
          <Entry value="0" text="XS"/>
          <Entry value="1" text="S"/>
          <Entry value="2" text="M"/>
          <Entry value="3" text="L"/>
          <Entry value="4" text="XL"/>
        </EnumerationDomain>
        <Documentation>
          The grid has 32, 64, 128, 256 or 512 points along x and y, and twice as many along z. XL takes 15 GB
          in single precision.
        </Documentation>
      </IntVectorProperty>

      <IntVectorProperty name="Iterations" command="SetIterations" number_of_elements="1"
          default_values="3">
        <IntRangeDomain name="range" min="1"/>
        <Documentation>
          The number of iterations. Gosa is the last one's sum of squared residuals.
        </Documentation>
      </IntVectorProperty>

      @GYRE_DEVICE_PROPERTIES@

      <Hints>
        <ShowInMenu category="Gyre" icon=":/Gyre/Himeno.svg"/>
      </Hints>
    </SourceProxy>
  </ProxyGroup>
</ServerManagerConfiguration>
