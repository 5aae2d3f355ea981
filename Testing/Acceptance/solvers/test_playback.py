"""What the solvers share: frames, going on, going back, and feeding other filters."""

import unittest

import numpy as np
from paraview import simple

from contract.table import SOLVERS
from solver_run import Solver
from solver_studies import rms
from support import datasets, pipeline
from support.checks import assert_close, assert_identical, for_each
from support.mesh import POINTS
from support.settings import settings

BUBBLE = {"Problem": "Shock Bubble", "Resolution": 24, "EndTime": 0.5}
CASES = (*((row.proxy, row.properties) for row in SOLVERS), ("GyreCompressibleFlow", BUBBLE))


def solver(case):
    return Solver(case[0], settings.device, **case[1] | {"NumberOfFrames": 11})


def state(run):
    return run.points(run.output().GetPointData().GetScalars().GetName())


class TestPlayback(unittest.TestCase):
    @for_each(sorted({row.proxy for row in SOLVERS}))
    def test_the_defaults_play(self, name):
        with Solver(name, settings.device) as run, pipeline.listening() as messages:
            first, later = (state(run.at(time)) for time in run.times[:3:2])
            self.assertTrue(run.output().IsA("vtkImageData"))
        self.assertEqual(messages, pipeline.Messages())
        self.assertGreater(rms(later - first), 0)

    @for_each(CASES)
    def test_a_time_gives_the_same_bits_whatever_came_before(self, case):
        with solver(case) as direct, solver(case) as wandering:
            end = direct.times[-1]
            for share in (0.3, 0.333, 0.4, 0.5, 0.4, 0.9, 0.05, 0.7, 0.8):
                wandering.at(share * end)
            for share in (0.77, 1):
                assert_identical(state(wandering.at(share * end)), state(direct.at(share * end)))
                assert_identical(wandering.history("Steps"), direct.history("Steps"))

    @for_each(CASES)
    def test_playing_goes_on_and_going_back_restarts(self, case):
        with solver(case) as run:
            taken = [run.at(time).info("LastStepCount") for time in run.times]
            self.assertEqual(list(run.history("Steps")), list(np.cumsum(taken)))
            self.assertEqual(list(run.history("Time")), run.times)
            self.assertEqual(run.at(run.times[-3]).info("LastStepCount"), 0)
            self.assertEqual(run.at(run.times[2]).info("LastStepCount"), sum(taken[:3]))

    @for_each(CASES)
    def test_a_sliver_past_a_frame_changes_next_to_nothing(self, case):
        with solver(case) as run:
            frame = run.times[5]
            data = run.at(frame).output().GetPointData()
            names = [data.GetArrayName(i) for i in range(data.GetNumberOfArrays())]
            before = [run.points(name) for name in names]
            run.at(frame * (1 + 1e-8))
            self.assertEqual(run.info("LastStepCount"), 1)
            for name, values in zip(names, before, strict=True):
                assert_close(run.points(name), values, 0.01, np.abs(values).max() + 1e-9)

    def test_a_changed_property_restarts(self):
        with solver(("GyreBurgers", {"Resolution": 32, "Viscosity": 0.01})) as run:
            run.at(0.2)
            run.proxy.Viscosity = 0.02
            with solver(("GyreBurgers", {"Resolution": 32, "Viscosity": 0.02})) as fresh:
                assert_identical(state(run.at(0.3)), state(fresh.at(0.3)))

    def test_times_outside_the_frames_show_the_nearest(self):
        with solver(CASES[0]) as run:
            for time, shown in ((-1, 0), (1e9, run.times[-1])):
                self.assertEqual(run.at(time).history("Time")[-1], shown)

    def test_the_step_factor(self):
        with Solver("GyreVlasovPoisson", settings.device, Resolution=20, EndTime=1, NumberOfFrames=2) as run:
            steps = run.at(1).info("LastStepCount")
            run.proxy.StepFactor = 0.25
            self.assertEqual(run.at(1).info("LastStepCount"), 4 * steps)

    @for_each(
        (
            ("GyreBurgers", {"Viscosity": 1e-5}),
            ("GyrePhaseSeparation", {"CellSize": 4}),
            ("GyreVlasovPoisson", {"Resolution": 8}),
        )
    )
    def test_too_coarse_a_grid_is_pointed_out(self, case):
        with solver(case) as run, pipeline.listening() as messages:
            run.at(0)
        self.assertRegex("".join(messages.warnings), next(iter(case[1])))

    def test_deleting_frees_the_state(self):
        before = sum(pipeline.survey_devices().HeldMemory)
        with solver(CASES[-1]) as run:
            self.assertGreater(run.at(0.1).info("HeldMemory"), before)
        self.assertEqual(sum(pipeline.survey_devices().HeldMemory), before)


class TestDownstream(unittest.TestCase):
    def test_the_cavity_has_one_vortex_where_ghia_found_it(self):
        properties = {"Problem": "Cavity", "Resolution": 32, "ReynoldsNumber": 100, "EndTime": 12}
        with (
            solver(("GyreIncompressibleFlow", properties)) as run,
            pipeline.Stage("GyreVortexCores", run.proxy, VectorField=[POINTS, "Velocity"]) as cores,
        ):
            assert_close(datasets.sites(cores.update(12), POINTS), [[0.6172, 0.7344, 0]], 0.01, 1)

    def test_a_filter_that_looks_ahead_does_not_restart_the_flow(self):
        with (
            solver(("GyreIncompressibleFlow", {"Resolution": 48, "EndTime": 5})) as run,
            pipeline.Stage("GyrePressureFromVelocity", run.proxy, Vectors=[POINTS, "Velocity"]) as pressure,
        ):
            taken = []
            algorithm = run.proxy.GetClientSideObject()
            observer = algorithm.AddObserver("EndEvent", lambda *_: taken.append(run.info("LastStepCount")))
            for time in run.times:
                pressure.proxy.UpdatePipeline(time)
            algorithm.RemoveObserver(observer)
            del algorithm
            self.assertLessEqual(max(taken), 2 * np.diff(run.history("Steps")).max())

    def test_a_slice_of_a_cube(self):
        with solver(("GyrePhaseSeparation", {"Dimension": "3D", "Resolution": 8, "EndTime": 1})) as run:
            layer = simple.ExtractSubset(Input=run.proxy, VOI=[0, 7, 0, 7, 3, 3])
            found = datasets.values(pipeline.read(layer, 0.5), POINTS, "Phase")
            del layer
            assert_identical(found.ravel(), state(run.at(0.5))[3].ravel())
