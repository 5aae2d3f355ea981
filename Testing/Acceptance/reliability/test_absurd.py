"""An absurd request is refused within a second, and the next sensible one works."""

import time
import unittest

from paraview import simple

from contract.common import LIMIT, check_refused, process_mib
from support import datasets
from support.checks import for_each
from support.pipeline import Stage

HUGE_EXTENT = (
    "self.GetOutputInformation(0).Set(self.GetExecutive().WHOLE_EXTENT(), 0, 9999, 0, 9999, 0, 9999)"
)
BALL = {"Center": [0.35] * 3, "Radius": 0.15}


class TestAbsurd(unittest.TestCase):
    def make(self, factory, **properties):
        proxy = factory(**properties)
        self.addCleanup(simple.Delete, proxy)
        return proxy

    def flow(self):
        return self.enterContext(Stage("GyreTestFlow", Resolution=6)).proxy

    def check(self, stage, target, absurd, sensible, pattern):
        simple.SetProperties(target, **sensible)
        stage.update(0.1)  # So that a GPU's start is not timed.
        simple.SetProperties(target, **absurd)
        start, before = time.perf_counter(), process_mib("VmHWM")
        check_refused(self, stage, pattern, 0.1)
        self.assertLess(time.perf_counter() - start, 1)
        self.assertLess(process_mib("VmHWM") - before, 64)
        simple.SetProperties(target, **sensible)
        self.assertTrue(datasets.leaves(stage.update(0.1)))

    @for_each(("GyreStreamTracerWithCustomSource", "GyreParticlePaths"), ("plane", "image"))
    def test_1e12_seeds(self, name, kind):
        if kind == "plane":
            seeds = self.make(simple.Plane, Origin=[1, 1, 1], Point1=[2, 1, 1], Point2=[1, 2, 1])
            absurd, sensible = ({"XResolution": n, "YResolution": n} for n in (10**6, 2))
        else:
            seeds = self.make(simple.Wavelet)
            absurd, sensible = ({"WholeExtent": [1, n] * 3} for n in (10**4, 2))
        flow = self.make(simple.GenerateTimeSteps, Input=self.flow(), TimeStepValues=[0, 1])
        with Stage(name, flow, SeedSource=seeds) as stage:
            self.check(stage, seeds, absurd, sensible, f"1e\\+12 seeds.*({LIMIT})")

    def test_a_few_seeds_out_of_a_huge_grid_are_no_absurd_request(self):
        grid = self.make(simple.ProgrammableSource, OutputDataSetType="vtkImageData")
        grid.ScriptRequestInformation = HUGE_EXTENT
        grid.Script = "self.GetOutput().SetExtent(1, 2, 1, 2, 1, 2)"
        seeds = self.make(simple.CellCenters, Input=grid)
        with Stage("GyreStreamTracerWithCustomSource", self.flow(), SeedSource=seeds) as stage:
            self.assertEqual(stage.update().GetNumberOfCells(), 2)

    def test_the_longest_line_of_seeds(self):
        with Stage("GyreStreamTracer", self.flow()) as stage:
            line = stage.proxy.SeedType
            line.Point1, line.Point2 = [1, 1, 1], [2, 3, 4]
            self.check(stage, line, {"Resolution": 2**31 - 1}, {"Resolution": 3}, "seeds")

    def test_1e12_particles(self):
        flow = self.make(simple.GenerateTimeSteps, Input=self.flow(), TimeStepValues=[0, 1])
        seeds = self.make(simple.PointSource, Center=[3] * 3, Radius=1, NumberOfPoints=1000)
        with Stage("GyreParticlePaths", flow, SeedSource=seeds, LineType="Streaklines") as stage:
            self.check(
                stage, stage.proxy, {"ReleasesPerStep": 10**9}, {"ReleasesPerStep": 2}, "ReleasesPerStep"
            )

    @for_each(("Tetrahedra", "Polyhedra", "Image"))
    def test_a_resolution_of_1e6(self, cell_type):
        with Stage("GyreTestFlow", CellType=cell_type) as stage:
            self.check(stage, stage.proxy, {"Resolution": 10**6}, {"Resolution": 3}, "Resolution")

    @for_each(
        (
            ("EdgeLength", 1e-30, 0, "EdgeLength"),
            ("TimeStep", 1e-30, 0, "TimeStep"),
            ("NormalSpeed", 1e30, 0, "speeds"),
            ("CurvatureCoefficient", 1e30, 0, "speeds"),
            ("NumberOfFrames", 2 * 10**9, 51, "NumberOfFrames"),
        )
    )
    def test_a_front(self, case):
        name, absurd, sensible, pattern = case
        with Stage("GyreFrontTracking", self.make(simple.Sphere, **BALL), Velocity="Deformation") as stage:
            self.check(stage, stage.proxy, {name: absurd}, {name: sensible}, pattern)
