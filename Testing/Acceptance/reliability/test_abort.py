"""Abort is honoured within a second, at any moment of a long update.

A filter looks for the request each time it reports progress. So the longest wait is the longest silence,
plus the time that it takes to stop.
"""

import contextlib
import time
import unittest

import numpy as np
from paraview import simple

from support import datasets
from support.checks import for_each
from support.mesh import CELLS, FIELD, POINTS
from support.pipeline import Stage, listening, proxies

LONGEST_WAIT = 1
# Work that would go on for longer is aborted here.
WATCHED_SECONDS = 8
BALL = {"Center": [0.35] * 3, "Radius": 0.15}


def flow(resolution, cell_type="Tetrahedra"):
    """94 gives the five million cells of the benchmark."""
    return proxies["GyreTestFlow"](CellType=cell_type, Resolution=resolution, Jitter=0.2, Device="CPU")


def sphere(sides, **properties):
    return simple.Sphere(ThetaResolution=sides, PhiResolution=sides, **properties)


def cloud(count):
    return simple.PointSource(Center=[3] * 3, Radius=2, NumberOfPoints=count)


def source():
    return Stage("GyreTestFlow", CellType="Polyhedra", Resolution=150)


def himeno():
    return Stage("GyreHimeno", Size="L", Iterations=10**6)


def cylinder():
    return Stage("GyreIncompressibleFlow", Resolution=4096, EndTime=100)


def bubble():
    return Stage("GyreCompressibleFlow", Problem="Shock Bubble", Resolution=400)


def gradient():
    return Stage(
        "GyreGradient", flow(94), ScalarArray=[CELLS, FIELD], Method="Least Squares", ComputeLambda2=1
    )


def cores():
    return Stage("GyreVortexCores", flow(80, "Polyhedra"), VectorField=[CELLS, FIELD], PreFilter=0)


def many_streamlines():
    return Stage("GyreStreamTracerWithCustomSource", flow(94), SeedSource=cloud(100_000), MaximumSteps=100)


def one_endless_streamline():
    steps = {"IntegratorType": "Runge-Kutta 4", "InitialStepLength": 1e-9, "MaximumSteps": 2**31 - 1}
    return Stage("GyreStreamTracerWithCustomSource", flow(8), SeedSource=cloud(1), **steps)


def streaklines():
    steps = simple.GenerateTimeSteps(Input=flow(40, "Polyhedra"), TimeStepValues=[0, 1, 2, 3])
    return Stage(
        "GyreParticlePaths", steps, SeedSource=cloud(10_000), LineType="Streaklines", ReleasesPerStep=50
    )


def exact_fractions():
    return Stage("GyreVolumeFractions", flow(60), Surfaces=[sphere(1000, Center=[3] * 3, Radius=2)])


def two_large_surfaces():
    """They take longer to prepare than the test watches."""
    balls = [sphere(sides, Center=[3] * 3, Radius=2) for sides in (300, 2200)]
    return Stage("GyreVolumeFractions", flow(20), Surfaces=balls)


def few_cells_in_a_fine_surface():
    return Stage("GyreVolumeFractions", flow(2), Surfaces=[sphere(700, Center=[3] * 3, Radius=2)])


def sampled_fractions():
    ball = {"Shapes": "sphere in 1 3 3 3 2", "Method": "Sampling", "SamplesPerCell": 2**31 - 1}
    return Stage("GyreVolumeFractions", flow(20), **ball)


def reconstruction():
    ball = proxies["GyreVolumeFractions"](Input=flow(80, "Polyhedra"), Shapes="sphere in 1 3 3 3 2")
    return Stage("GyreInterfaceReconstruction", ball)


def curvature():
    return Stage("GyreSurfaceCurvature", sphere(1000))


def front():
    return Stage("GyreFrontTracking", sphere(400, **BALL), Velocity="Deformation")


def poisson():
    speed = simple.Calculator(Input=flow(94), Function=f"mag({FIELD})")
    return Stage("GyrePoisson", speed, SourceArray=[POINTS, "Result"])


def pressure():
    return Stage("GyrePressureFromVelocity", flow(94), Vectors=[CELLS, FIELD])


def helmholtz():
    return Stage("GyreHelmholtzDecomposition", flow(256, "Image"), Vectors=[POINTS, FIELD])


CASES = (
    source,
    himeno,
    cylinder,
    bubble,
    gradient,
    cores,
    many_streamlines,
    one_endless_streamline,
    streaklines,
    exact_fractions,
    two_large_surfaces,
    few_cells_in_a_fine_surface,
    sampled_fractions,
    reconstruction,
    curvature,
    front,
    poisson,
    pressure,
    helmholtz,
)


def run_for(stage, seconds):
    """The moments from the filter's own start to its end at which it looked."""
    algorithm, moments = stage.algorithm, []

    def note(*_):
        moments.append(time.perf_counter())
        if moments[-1] - moments[0] > seconds and algorithm.GetProgress() < 1:
            algorithm.SetAbortExecuteAndUpdateTime()

    observers = [algorithm.AddObserver(event, note) for event in ("StartEvent", "ProgressEvent", "EndEvent")]
    with listening() as messages:
        stage.algorithm.UpdateTimeStep(3)
    for observer in observers:
        algorithm.RemoveObserver(observer)
    if messages.errors:
        raise AssertionError(f"unexpected {messages}")
    return np.array(moments)


@contextlib.contextmanager
def started(case):
    try:
        with case() as stage:
            stage.proxy.UpdateVTKObjects()
            yield stage
    finally:
        for proxy in reversed(simple.GetSources().values()):
            simple.Delete(proxy)


class TestAbort(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        with Stage("GyreTestFlow", Resolution=2) as stage:
            stage.update()  # Starting a GPU cannot be interrupted.

    @for_each(CASES)
    def test_no_silence_is_longer_than_a_second(self, case):
        with started(case) as stage:
            moments = run_for(stage, WATCHED_SECONDS)
            waits, duration = np.diff(moments), moments[-1] - moments[0]
            print(f"{case.__name__}: {waits.max():.2f} s at most, in {duration:.1f} s")
            self.assertLess(waits.max(), LONGEST_WAIT, f"after {moments[waits.argmax()] - moments[0]:.1f} s")
            self.assertLess(duration, WATCHED_SECONDS + LONGEST_WAIT)
            if stage.algorithm.GetAbortOutput():
                self.assertEqual(datasets.leaves(stage.output), [])
