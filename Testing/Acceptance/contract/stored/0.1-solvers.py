# state file generated using paraview version 5.11.0
import paraview
paraview.compatibility.major = 5
paraview.compatibility.minor = 11

#### import the simple module from the paraview
from paraview.simple import *
#### disable automatic camera reset on 'Show'
paraview.simple._DisableFirstRenderCameraReset()

# ----------------------------------------------------------------
# setup the data processing pipelines
# ----------------------------------------------------------------

# create a new 'Gyre Incompressible Flow'
gyreIncompressibleFlow = GyreIncompressibleFlow(registrationName='GyreIncompressibleFlow')
gyreIncompressibleFlow.Problem = 'Cavity'
gyreIncompressibleFlow.ReynoldsNumber = 50.0
gyreIncompressibleFlow.Resolution = 16
gyreIncompressibleFlow.Device = 'CPU'
gyreIncompressibleFlow.NumberOfThreads = 2

# create a new 'Gyre Advection'
gyreAdvection = GyreAdvection(registrationName='GyreAdvection')
gyreAdvection.Scheme = 'Cubic Semi-Lagrangian'
gyreAdvection.FrontWidth = 1.0
gyreAdvection.Resolution = 96
gyreAdvection.EndTime = 1.0
gyreAdvection.Device = 'CPU'
gyreAdvection.NumberOfThreads = 2

# create a new 'Line'
line1 = Line(registrationName='Line1')
line1.Point1 = [0.25, 0.0, 0.0]
line1.Resolution = 2

# create a new 'Gyre Burgers'
gyreBurgers = GyreBurgers(registrationName='GyreBurgers')
gyreBurgers.Viscosity = 0.5
gyreBurgers.Speed = 0.5
gyreBurgers.Resolution = 16
gyreBurgers.StepFactor = 0.5
gyreBurgers.Device = 'CPU'
gyreBurgers.NumberOfThreads = 2

# create a new 'Gyre Test Flow'
gyreTestFlow = GyreTestFlow(registrationName='GyreTestFlow')
gyreTestFlow.Flow = 'Linear'
gyreTestFlow.CellType = 'Hexahedra'
gyreTestFlow.Resolution = 9
gyreTestFlow.Jitter = 0.125
gyreTestFlow.Device = 'CPU'
gyreTestFlow.NumberOfThreads = 2

# create a new 'Calculator'
spin = Calculator(registrationName='Spin', Input=gyreTestFlow)
spin.ResultArrayName = 'Spin'
spin.Function = 'cross(kHat, coords) + 0.5 * kHat'

# create a new 'Calculator'
zero = Calculator(registrationName='Zero', Input=spin)
zero.ResultArrayName = 'Zero'
zero.Function = '0'

# create a new 'Calculator'
height = Calculator(registrationName='Height', Input=zero)
height.ResultArrayName = 'Height'
height.Function = 'coordsZ'

# create a new 'Gyre Vortex Cores'
gyreVortexCores = GyreVortexCores(registrationName='GyreVortexCores', Input=height)
gyreVortexCores.VectorField = ['POINTS', 'Spin']
gyreVortexCores.Criterion = 'Levy'
gyreVortexCores.MinimumPoints = 3
gyreVortexCores.Device = 'CPU'
gyreVortexCores.NumberOfThreads = 2

# create a new 'Sphere'
sphere1 = Sphere(registrationName='Sphere1')
sphere1.Radius = 0.25
sphere1.ThetaResolution = 32
sphere1.PhiResolution = 32

# create a new 'Gyre Surface Curvature'
gyreSurfaceCurvature = GyreSurfaceCurvature(registrationName='GyreSurfaceCurvature', Input=sphere1)
gyreSurfaceCurvature.Stencil = 'One And A Half Ring'
gyreSurfaceCurvature.Device = 'CPU'
gyreSurfaceCurvature.NumberOfThreads = 2

# create a new 'Generate Time Steps'
generateTimeSteps1 = GenerateTimeSteps(registrationName='GenerateTimeSteps1', Input=height)
generateTimeSteps1.TimeStepValues = [0.0, 0.5]

# create a new 'Gyre Himeno'
gyreHimeno = GyreHimeno(registrationName='GyreHimeno')
gyreHimeno.Device = 'CPU'
gyreHimeno.Precision = 'Double'
gyreHimeno.NumberOfThreads = 2

# create a new 'Box'
box1 = Box(registrationName='Box1')
box1.XLength = 0.5
box1.YLength = 0.5
box1.ZLength = 0.5
box1.Center = [0.0, 0.0, -0.5]

# create a new 'Gyre Volume Fractions'
gyreVolumeFractions = GyreVolumeFractions(registrationName='GyreVolumeFractions', Input=height,
    Surfaces=box1,
    ShapesFile='')
gyreVolumeFractions.Shapes = """# a layer, and a block in it
halfspace in 1 0 0 0.25 0 0 1
surface in 2 0
"""
gyreVolumeFractions.Device = 'CPU'
gyreVolumeFractions.NumberOfThreads = 2

# create a new 'Gyre Interface Reconstruction'
gyreInterfaceReconstruction = GyreInterfaceReconstruction(registrationName='GyreInterfaceReconstruction', Input=gyreVolumeFractions)
gyreInterfaceReconstruction.Method = 'Youngs'
gyreInterfaceReconstruction.MinimumFraction = 1e-09
gyreInterfaceReconstruction.Device = 'CPU'
gyreInterfaceReconstruction.NumberOfThreads = 2

# create a new 'Gyre Particle Paths'
gyreParticlePaths = GyreParticlePaths(registrationName='GyreParticlePaths', Input=generateTimeSteps1,
    SeedSource=line1)
gyreParticlePaths.Vectors = ['POINTS', 'Spin']
gyreParticlePaths.LineType = 'Streaklines'
gyreParticlePaths.ReleasesPerStep = 4
gyreParticlePaths.Device = 'CPU'
gyreParticlePaths.NumberOfThreads = 2

# create a new 'Gyre Gradient'
gyreGradient = GyreGradient(registrationName='GyreGradient', Input=height)
gyreGradient.ScalarArray = ['POINTS', 'Spin']
gyreGradient.Method = 'Least Squares'
gyreGradient.ComputeQCriterion = 1
gyreGradient.ActivateResult = 1
gyreGradient.Device = 'CPU'
gyreGradient.NumberOfThreads = 2

# create a new 'Gyre Poisson'
gyrePoisson = GyrePoisson(registrationName='GyrePoisson', Input=height)
gyrePoisson.SourceArray = ['POINTS', 'Zero']
gyrePoisson.BoundaryValues = ['POINTS', 'Height']
gyrePoisson.Tolerance = 1e-11
gyrePoisson.Device = 'CPU'
gyrePoisson.NumberOfThreads = 2

# create a new 'Gyre Stream Tracer'
gyreStreamTracer = GyreStreamTracer(registrationName='GyreStreamTracer', Input=height,
    SeedType='Line')
gyreStreamTracer.Vectors = ['POINTS', 'Spin']
gyreStreamTracer.IntegrationDirection = 'FORWARD'
gyreStreamTracer.MaximumStreamlineLength = 9.0
gyreStreamTracer.Device = 'CPU'
gyreStreamTracer.NumberOfThreads = 2

# init the 'Line' selected for 'SeedType'
gyreStreamTracer.SeedType.Point1 = [0.25, 0.0, 0.0]
gyreStreamTracer.SeedType.Point2 = [0.5, 0.0, 0.0]
gyreStreamTracer.SeedType.Resolution = 2

# create a new 'Gyre Compressible Flow'
gyreCompressibleFlow = GyreCompressibleFlow(registrationName='GyreCompressibleFlow')
gyreCompressibleFlow.Problem = 'Moving Bubble'
gyreCompressibleFlow.DensityRatio = 0.25
gyreCompressibleFlow.Resolution = 24
gyreCompressibleFlow.NumberOfFrames = 5
gyreCompressibleFlow.Device = 'CPU'
gyreCompressibleFlow.NumberOfThreads = 2

# create a new 'Gyre Stream Tracer With Custom Source'
gyreStreamTracerWithCustomSource = GyreStreamTracerWithCustomSource(registrationName='GyreStreamTracerWithCustomSource', Input=height,
    SeedSource=line1)
gyreStreamTracerWithCustomSource.Vectors = ['POINTS', 'Spin']
gyreStreamTracerWithCustomSource.IntegrationDirection = 'BACKWARD'
gyreStreamTracerWithCustomSource.MaximumStreamlineLength = 9.0
gyreStreamTracerWithCustomSource.Device = 'CPU'
gyreStreamTracerWithCustomSource.NumberOfThreads = 2

# create a new 'Gyre Front Tracking'
gyreFrontTracking = GyreFrontTracking(registrationName='GyreFrontTracking', Input=sphere1,
    Flow=height)
gyreFrontTracking.Vectors = ['POINTS', 'Spin']
gyreFrontTracking.EndTime = 1.0
gyreFrontTracking.NumberOfFrames = 3
gyreFrontTracking.RemeshInterval = 0
gyreFrontTracking.Device = 'CPU'
gyreFrontTracking.NumberOfThreads = 2

# create a new 'Gyre Helmholtz Decomposition'
gyreHelmholtzDecomposition = GyreHelmholtzDecomposition(registrationName='GyreHelmholtzDecomposition', Input=height)
gyreHelmholtzDecomposition.Vectors = ['POINTS', 'Spin']
gyreHelmholtzDecomposition.ThroughFlow = 'Solenoidal'
gyreHelmholtzDecomposition.MergeTolerance = 1e-05
gyreHelmholtzDecomposition.Device = 'CPU'
gyreHelmholtzDecomposition.NumberOfThreads = 2

# create a new 'Gyre Vlasov Poisson'
gyreVlasovPoisson = GyreVlasovPoisson(registrationName='GyreVlasovPoisson')
gyreVlasovPoisson.Problem = 'Landau Damping'
gyreVlasovPoisson.Amplitude = 0.0001
gyreVlasovPoisson.Resolution = 32
gyreVlasovPoisson.Device = 'CPU'
gyreVlasovPoisson.NumberOfThreads = 2

# create a new 'Gyre Pressure From Velocity'
gyrePressureFromVelocity = GyrePressureFromVelocity(registrationName='GyrePressureFromVelocity', Input=height)
gyrePressureFromVelocity.Vectors = ['POINTS', 'Spin']
gyrePressureFromVelocity.Density = 1000.0
gyrePressureFromVelocity.IncludeTimeDerivative = 0
gyrePressureFromVelocity.Device = 'CPU'
gyrePressureFromVelocity.NumberOfThreads = 2

# create a new 'Gyre Phase Separation'
gyrePhaseSeparation = GyrePhaseSeparation(registrationName='GyrePhaseSeparation')
gyrePhaseSeparation.Dimension = '3D'
gyrePhaseSeparation.Mobility = 40.0
gyrePhaseSeparation.Mean = 0.75
gyrePhaseSeparation.Amplitude = 0.125
gyrePhaseSeparation.Resolution = 4
gyrePhaseSeparation.Device = 'CPU'
gyrePhaseSeparation.NumberOfThreads = 2

# ----------------------------------------------------------------
# restore active source
SetActiveSource(gyreFrontTracking)
# ----------------------------------------------------------------