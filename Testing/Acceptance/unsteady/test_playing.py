"""What the FTLE reads while time plays, and what it does where the time steps end."""

import unittest

import numpy as np
from paraview import simple

import flow_maps
from support.checks import EXACT, assert_close, assert_identical, for_each
from support.mesh import POINTS
from support.pipeline import Stage
from unsteady.common import FtleStage, count_reads, ftle, image, image_series, play_to, results_of

TIMES = np.arange(41) / 4


class TestPlaying(unittest.TestCase):
    def setUp(self):
        grid = image([0, 0, 0], [2, 1, 0], [21, 11, 1])
        self.reader = self.enterContext(image_series(grid, flow_maps.double_gyre, TIMES))

    @for_each(((5, TIMES[:21]), (-5, TIMES[20:])))
    def test_frames_share_their_reading_and_do_not_depend_on_it(self, case):
        duration, frames = case
        with FtleStage(self.reader, IntegrationTime=duration) as stage:
            reads = count_reads(self.reader)
            played = [results_of(play_to(stage, time))[0] for time in frames]
        # Each frame's window has 21 steps.
        self.assertTrue(41 < len(reads) < 6 * len(frames), len(reads))
        for frame in (0, 3, 11, 20):
            assert_identical(played[frame], ftle(self.reader, duration, time=frames[frame])[0])

    def test_a_change_is_not_served_from_the_frames_ahead(self):
        with FtleStage(self.reader, IntegrationTime=5) as stage:
            for time in TIMES[:3]:
                play_to(stage, time)
            stage.set(IntegrationTime=3)
            assert_identical(results_of(play_to(stage, TIMES[3]))[0], ftle(self.reader, 3, time=TIMES[3])[0])

    def test_samples_that_move_are_followed(self):
        contour = simple.Contour(
            Input=(speed := simple.Calculator(Input=self.reader, Function="mag(Velocity)")),
            ContourBy=[POINTS, "Result"],
            Isosurfaces=[0.2],
        )
        with FtleStage(self.reader, samples=contour, IntegrationTime=5) as stage:
            played = [results_of(play_to(stage, time))[0] for time in TIMES[:4]]
        assert_identical(played[3], ftle(self.reader, 5, time=TIMES[3], samples=contour)[0])
        simple.Delete(contour)
        simple.Delete(speed)

    def test_a_window_past_the_last_step_is_cut_short_with_a_warning(self):
        with FtleStage(self.reader, IntegrationTime=5) as stage:
            self.assertRegex(" ".join(stage.attempt(8).warnings), "cover only 2 of IntegrationTime")
            self.assertEqual(stage.info("LastIntegrationTime"), 2)
            assert_identical(results_of(stage.output)[0], ftle(self.reader, 2, time=8)[0])

    def test_the_usual_time_is_half_the_range(self):
        assert_identical(ftle(self.reader, 0, time=1)[0], ftle(self.reader, 5, time=1)[0])


class TestLimits(unittest.TestCase):
    def test_no_time_left_gives_the_rate_of_strain(self):
        grid = image([-1] * 3, [1] * 3, [5] * 3)
        with (
            image_series(grid, lambda x, _: x * [1, 2, -3], [7, 8]) as reader,
            FtleStage(reader, IntegrationTime=-1) as stage,
        ):
            self.assertEqual(len(stage.attempt(7).warnings), 1)
            assert_close(results_of(stage.output)[0][62], 3, 1e-6)

    def test_a_live_solver_is_not_restarted_for_each_step_back(self):
        with Stage("GyreIncompressibleFlow", Resolution=48, EndTime=10, NumberOfFrames=41) as solver:
            steps = []
            solver.algorithm.AddObserver("EndEvent", lambda *_: steps.append(solver.info("LastStepCount")))
            solver.update(10)
            whole = steps.pop()
            times = ftle(solver.proxy, -5, time=10)[2]
        assert_close(times.max(), 5, EXACT)
        self.assertLess(sum(steps), 3 * whole)
