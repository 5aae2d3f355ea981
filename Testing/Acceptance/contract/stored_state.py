"""The pipeline of the states in stored/, with every released proxy, and the exact results that they give.

A release whose states differ adds its own pair; those that are there never change:

    pvpython Testing/Acceptance/contract/stored_state.py Gyre.so NAME
"""

import sys
from pathlib import Path

from paraview import simple, smstate

STORED = Path(__file__).with_name("stored")
TIME = 0.5
SPIN = ["POINTS", "Spin"]
ON_TWO_THREADS = {"Device": "CPU", "NumberOfThreads": 2}
# Each proxy's properties that differ from their defaults.
PROPERTIES = {
    "GyreTestFlow": {"Flow": "Linear", "CellType": "Hexahedra", "Resolution": 9, "Jitter": 0.125},
    "GyreHimeno": {"Size": "S", "Precision": "Double"},
    "GyreBoundaries": {"Axisymmetry": "Off", "RotationRate": (0, 0, 1)},
    "GyreGradient": {
        "ScalarArray": SPIN,
        "Method": "Least Squares",
        "ComputeQCriterion": 1,
        "ActivateResult": 1,
    },
    "GyreVortexCores": {"VectorField": SPIN, "Criterion": "Levy", "MinimumPoints": 3},
    "GyreStreamTracer": {"Vectors": SPIN, "IntegrationDirection": "FORWARD", "MaximumStreamlineLength": 9},
    "GyreStreamTracerWithCustomSource": {
        "Vectors": SPIN,
        "IntegrationDirection": "BACKWARD",
        "MaximumStreamlineLength": 9,
    },
    "GyreParticlePaths": {"Vectors": SPIN, "LineType": "Streaklines", "ReleasesPerStep": 4},
    "GyreVolumeFractions": {
        "Shapes": "# a layer, and a block in it\nhalfspace in 1 0 0 0.25 0 0 1\nsurface in 2 0\n"
    },
    "GyreInterfaceReconstruction": {"Method": "Youngs", "MinimumFraction": 1e-9},
    "GyreSurfaceCurvature": {"Stencil": "One And A Half Ring"},
    "GyreFrontTracking": {"Vectors": SPIN, "EndTime": 1, "NumberOfFrames": 3, "RemeshInterval": 0},
    "GyrePoisson": {
        "SourceArray": ["POINTS", "Zero"],
        "BoundaryValues": ["POINTS", "Height"],
        "Tolerance": 1e-11,
    },
    "GyrePressureFromVelocity": {"Vectors": SPIN, "Density": 1000, "IncludeTimeDerivative": 0},
    "GyreHelmholtzDecomposition": {"Vectors": SPIN, "ThroughFlow": "Solenoidal", "MergeTolerance": 1e-5},
}
SOLVERS = {
    "GyreAdvection": {"Scheme": "Cubic Semi-Lagrangian", "FrontWidth": 1, "Resolution": 96, "EndTime": 1},
    "GyreVlasovPoisson": {"Problem": "Landau Damping", "Amplitude": 1e-4, "Resolution": 32},
    "GyreBurgers": {"Viscosity": 0.5, "Speed": 0.5, "Resolution": 16, "StepFactor": 0.5},
    "GyreIncompressibleFlow": {"Problem": "Cavity", "ReynoldsNumber": 50, "Resolution": 16},
    "GyreCompressibleFlow": {
        "Problem": "Moving Bubble",
        "DensityRatio": 0.25,
        "Resolution": 24,
        "NumberOfFrames": 5,
    },
    "GyrePhaseSeparation": {
        "Dimension": "3D",
        "Mean": 0.75,
        "Amplitude": 0.125,
        "Mobility": 40,
        "Resolution": 4,
    },
}
PROPERTIES |= SOLVERS
# The proxies that a stored state is too old to have.
ABSENT = {"0.1": {"GyreBoundaries", *SOLVERS}, "0.1-solvers": {"GyreBoundaries"}}


def build():
    """A solid body turns about z in [-1, 1]^3, and rises at 0.5."""

    def add(name, **inputs):
        return getattr(simple, name)(registrationName=name, **inputs, **PROPERTIES[name], **ON_TWO_THREADS)

    flow = add("GyreTestFlow")
    for name, formula in (("Spin", "cross(kHat, coords) + 0.5 * kHat"), ("Zero", "0"), ("Height", "coordsZ")):
        flow = simple.Calculator(registrationName=name, Input=flow, ResultArrayName=name, Function=formula)
    flow.UpdatePipeline()
    seeds = simple.Line(Point1=[0.25, 0, 0], Point2=[0.5, 0, 0], Resolution=2)
    ball = simple.Sphere(Radius=0.25, ThetaResolution=32, PhiResolution=32)
    block = simple.Box(XLength=0.5, YLength=0.5, ZLength=0.5, Center=[0, 0, -0.5])
    for name in ("GyreHimeno", *SOLVERS):
        add(name)
    for name in ("Gradient", "VortexCores", "Poisson", "PressureFromVelocity", "HelmholtzDecomposition"):
        add(f"Gyre{name}", Input=flow)
    rotor = add("GyreBoundaries", Input=flow)
    simple.GyreStreamTracerWithCustomSource(
        registrationName="Relative",
        Input=rotor,
        SeedSource=seeds,
        Vectors=SPIN,
        Frame="Relative",
        PeriodicLines="Unroll",
        MaximumStreamlineLength=9,
    )
    line = add("GyreStreamTracer", Input=flow).SeedType
    line.Point1, line.Point2, line.Resolution = seeds.Point1, seeds.Point2, 2
    add("GyreStreamTracerWithCustomSource", Input=flow, SeedSource=seeds)
    add(
        "GyreParticlePaths",
        Input=simple.GenerateTimeSteps(Input=flow, TimeStepValues=[0, TIME]),
        SeedSource=seeds,
    )
    add("GyreInterfaceReconstruction", Input=add("GyreVolumeFractions", Input=flow, Surfaces=[block]))
    add("GyreSurfaceCurvature", Input=ball)
    add("GyreFrontTracking", Input=ball, Flow=flow)


def _range(array, component=0):
    return lambda proxy: proxy.PointData[array].GetRange(component)


def _heights(proxy):
    return proxy.GetDataInformation().GetBounds()[4:]


def _relative_bounds(_proxy):
    """In the body's own frame, it only rises."""
    lines = simple.FindSource("Relative")
    lines.UpdatePipeline(TIME)
    return lines.GetDataInformation().GetBounds()


# How to measure each result, its exact value, and the error allowed.
RESULTS = {
    "GyreTestFlow": (_range("Velocity", 2), (-1, 1), 1e-12),
    "GyreHimeno": (lambda proxy: proxy.FieldData["Gosa"].GetRange(), (3.295448e-3,) * 2, 1e-9),
    "GyreBoundaries": (_relative_bounds, (0.25, 0.5, 0, 0, -1, 1), 1e-6),
    "GyreGradient": (_range("Q Criterion"), (1, 1), 1e-9),
    "GyreVortexCores": (lambda proxy: proxy.GetDataInformation().GetBounds(), (0, 0, 0, 0, -1, 1), 1e-9),
    "GyreStreamTracer": (_range("IntegrationTime"), (0, 2), 1e-6),
    "GyreStreamTracerWithCustomSource": (_range("IntegrationTime"), (-2, 0), 1e-6),
    "GyreParticlePaths": (_heights, (0, 0.25), 1e-9),
    "GyreVolumeFractions": (lambda proxy: [_volume(proxy, 1), _volume(proxy, 2)], (4.875, 0.125), 2e-3),
    "GyreInterfaceReconstruction": (lambda proxy: proxy.CellData["Material"].GetRange(), (0, 2), 0),
    "GyreSurfaceCurvature": (_range("Mean_Curvature"), (4, 4), 0.1),
    "GyreFrontTracking": (_heights, (0, 0.5), 1e-7),
    "GyrePoisson": (_range("Solution"), (-1, 1), 1e-9),
    "GyrePressureFromVelocity": (lambda proxy: _span(proxy.PointData["Pressure"]), (1000,), 20),
    "GyreHelmholtzDecomposition": (_range("Solenoidal", 2), (0.5, 0.5), 1e-6),
    "GyreAdvection": (_range("Error"), (0, 0), 1e-3),
    "GyreVlasovPoisson": (_range("Distribution"), (0, 0.39894), 1e-4),
    "GyreBurgers": (_range("Speed"), (0, 0), 1e-4),
    "GyreIncompressibleFlow": (lambda proxy: _range("Velocity")(proxy)[1:], (1,), 1e-12),
    "GyreCompressibleFlow": (_range("Density"), (0.25, 1), 1e-12),
    "GyrePhaseSeparation": (_range("Phase"), (0.75, 0.75), 0.02),
}


def _span(array):
    low, high = array.GetRange()
    return [high - low]


def _volume(proxy, material):
    integrals = simple.IntegrateVariables(Input=proxy)
    integrals.UpdatePipeline(TIME)
    volume = integrals.CellData[f"VolumeFraction_{material}"].GetRange()[0]
    simple.Delete(integrals)
    return volume


def differences(release=None):
    """What the pipeline that is loaded now gets wrong, in words."""
    found = []
    for name, properties in PROPERTIES.items():
        if name in ABSENT.get(release, ()):
            continue
        proxy = simple.FindSource(name)
        for key, wanted in (properties | ON_TWO_THREADS).items():
            value = proxy.GetProperty(key)
            value = (
                [value.GetAssociation(), value.GetArrayName()]
                if isinstance(wanted, list)
                else value.GetData()
            )
            value = tuple(value) if isinstance(wanted, tuple) else value
            found += [f"{name}.{key} is {value!r}"] if value != wanted else []
        proxy.UpdatePipeline(TIME)
        measure, exact, tolerance = RESULTS[name]
        measured = measure(proxy)
        if not all(abs(a - b) <= tolerance for a, b in zip(measured, exact, strict=True)):
            found.append(f"{name} gives {measured}, not {exact}")
    return found


if __name__ == "__main__":
    simple.LoadPlugin(str(Path(sys.argv[1]).resolve()))
    build()
    simple.SaveState(str(STORED / f"{sys.argv[2]}.pvsm"))
    (STORED / f"{sys.argv[2]}.py").write_text(smstate.get_state())
