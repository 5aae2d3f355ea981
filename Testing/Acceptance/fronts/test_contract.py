"""What every filter promises, for one whose output is neither the input's mesh nor a feature of its field."""

import re
import time
import unittest

import numpy as np
from vtkmodules.util import vtkConstants as vtk

from contract.common import blocks_of, check_refused
from contract.test_progress import watching
from fronts.common import Tracker, tracked
from fronts.surfaces import Surface, sphere, torus
from fronts.test_flows import image_of, stretching
from fronts.test_time import BALL, DEFORMED, check_same
from streamlines.common import rotation, turned, uniform
from support import datasets, partition
from support.cells import Cell
from support.checks import assert_close, for_each
from support.mesh import POINTS, Mesh
from support.settings import settings

PAIR = torus(10, 0.2).moved(lambda x: 0.1 * x + 0.35) + sphere(2, 0.08, np.array([0.35, 0.36, 0.48]))
MERGING = {"Velocity": "Shear", "NormalSpeed": 0.2, "CurvatureCoefficient": 5e-4, "EdgeLength": 0.025}


class TestSameAnswer(unittest.TestCase):
    def test_any_thread_count_gives_the_same_bits(self):
        fronts = [tracked(PAIR, 0.3, NumberOfThreads=count, **MERGING) for count in (1, 2, 5)]
        self.assertEqual(fronts[0].pieces(), 1)
        check_same(fronts[1], fronts[0])
        check_same(fronts[2], fronts[0])

    @for_each(("blocks", "blocks with ghosts", "unwelded and inside out"))
    def test_how_the_surface_is_stored_does_not_show(self, form):
        mesh = Mesh.of(PAIR.poly_data())
        data = PAIR.reversed().unwelded()
        if form.startswith("blocks"):
            data = blocks_of(partition.split(mesh, partition.scattered(mesh, 3), "ghosts" in form))
        check_same(tracked(data, 0.3, **MERGING), tracked(PAIR, 0.3, **MERGING))

    @for_each(((1e-9, 1e9, 0), (1e9, 1e-9, 0), (1, 1, 1e6)))
    def test_units_do_not_show(self, case):
        def measures(length, speed, shift):
            flow = image_of(lambda x: speed * stretching(x))
            flow.SetSpacing(np.full(3, 0.25 * length))
            flow.SetOrigin(np.full(3, shift - length))
            motion = {"NormalSpeed": 0.2 * speed, "CurvatureCoefficient": 5e-4 * speed * length}
            front = tracked(PAIR.moved(lambda x: x * length + shift), 0.3 * length / speed, flow, **motion)
            return [front.area() / length**2, front.volume() / length**3, front.pieces()]

        assert_close(np.divide(measures(*case), measures(1, 1, 0)), 1, 3e-3)

    @unittest.skipUnless(settings.device == "CUDA", "runs with --device CUDA")
    @for_each((MERGING, DEFORMED))
    def test_the_cpu_agrees(self, properties):
        on_gpu, on_cpu = (tracked(PAIR, 0.3, Device=device, **properties) for device in ("CUDA", "CPU"))
        assert_close([on_gpu.area() / on_cpu.area(), on_gpu.volume() / on_cpu.volume()], 1, 3e-3)


class TestBadInput(unittest.TestCase):
    @for_each(
        (
            {"EdgeLength": -1},
            {"TimeStep": -1},
            {"CurvatureCoefficient": -1},
            {"NormalSpeed": np.inf},
            {"Period": 0},
            {"StartTime": np.nan},
            {"EndTime": -1},
            {"NumberOfFrames": 0},
            {"RemeshInterval": -1},
            {"MaximumTriangles": 0},
            {"AllowTopologyChanges": 3},
        )
    )
    def test_an_impossible_option_is_named_and_the_next_update_works(self, wrong):
        (name,) = wrong
        with Tracker(BALL, **DEFORMED) as tracker:
            expected, right = tracker.at(0), tracker.proxy.GetProperty(name).GetData()
            tracker.set(**wrong)
            check_refused(self, tracker, name)
            tracker.set(**{name: right})
            check_same(tracker.at(0), expected)

    def test_runaway_growth_stops_at_the_limit(self):
        with Tracker(BALL, MaximumTriangles=2000, **DEFORMED) as tracker:
            self.assertLess(len(tracker.at(0.25).triangles), 2000)
            self.assertRegex(tracker.attempt(1).errors[0], "more than 2000 triangles.*Raise EdgeLength")
            self.assertEqual(datasets.leaves(tracker.output), [])
            tracker.set(MaximumTriangles=20000)
            self.assertGreater(len(tracker.at(1).triangles), 2000)

    def test_too_fine_an_edge_or_step_is_refused_at_once(self):
        with Tracker(BALL, NormalSpeed=1, EdgeLength=1e-9) as tracker:
            check_refused(self, tracker, "MaximumTriangles")
            self.assertLess(tracker.info("HeldMemory"), 1)
            tracker.set(EdgeLength=0.05, TimeStep=1e-15)
            self.assertRegex(tracker.attempt(1).errors[0], "steps.*TimeStep")
            tracker.set(TimeStep=0.1, CurvatureCoefficient=1e20)
            self.assertRegex(tracker.attempt(1).errors[0], "steps.*speeds")

    def test_a_point_that_is_not_a_number(self):
        points = BALL.points.copy()
        points[7] = np.nan
        with Tracker(Surface(points, BALL.triangles)) as tracker:
            check_refused(self, tracker, "not finite")

    def test_nan_in_the_flow_stops_only_the_points_that_meet_it(self):
        flow = image_of(lambda x: np.where(x[:, :1] > 0.6, np.nan, [0, 0, 1.0]))
        ball = sphere(2, 0.3, 0.36)
        moves = tracked(ball, 0.2, flow, RemeshInterval=0).points - ball.points
        assert_close(moves[:, 2], 0.2 * (ball.points[:, 0] < 0.5), 1e-9)

    @for_each(((1e7, 0), (1e10, 0), (1e20, 0), (-1e38, 0.1)))
    def test_a_huge_velocity_at_the_front_is_refused_at_once(self, case):
        value, step = case
        flow = image_of(lambda x: np.where((x == 0.25).all(axis=1, keepdims=True), value, rotation(x)))
        with Tracker(BALL, flow, EdgeLength=0.1, NumberOfFrames=3, TimeStep=step) as tracker:
            start = time.process_time()
            errors = tracker.attempt(1).errors
            self.assertLess(time.process_time() - start, 10)
        self.assertRegex(errors[0], f"top speed is {re.escape(f'{abs(value):g}')}.*Threshold")

    def test_a_huge_velocity_elsewhere_does_not_show(self):
        flow = image_of(lambda x: np.where((x == -0.75).all(axis=1, keepdims=True), 1e20, rotation(x)))
        assert_close(tracked(BALL, 1, flow, RemeshInterval=0).points, turned(BALL.points, 1), 1e-4)

    @for_each((0, 1))
    def test_a_step_through_very_many_cells_is_finished(self, step):
        flow = datasets.image((0, 600, 0, 1, 0, 1), (1, 1, 1))
        datasets.paint(flow, uniform([550, 0, 0]))
        ball = sphere(0, 0.15, 0.35)
        front = tracked(ball, 1, flow, RemeshInterval=0, NumberOfFrames=2, TimeStep=step)
        assert_close(front.points, np.add(ball.points, [550, 0, 0]), 1e-12)

    def test_a_flow_without_the_array_or_without_cells(self):
        with Tracker(BALL, image_of(stretching), Vectors=[POINTS, "Absent"]) as tracker:
            check_refused(self, tracker, "Absent")
        with Tracker(BALL, Mesh(np.empty((0, 3)), []).grid()) as tracker:
            check_refused(self, tracker, "Flow has no")

    def test_what_is_no_surface(self):
        with Tracker(Mesh(np.empty((0, 3)), []).poly_data()) as tracker:
            self.assertEqual(len(tracker.at(1).points), 0)
            tracker.feed(Mesh(np.eye(3), [Cell(vtk.VTK_POLY_LINE, (0, 1, 2))]).poly_data())
            check_refused(self, tracker, "only lines")
            tracker.feed(Surface(np.outer([0, 1, 2.0], [1, 0, 0]), np.array([[0, 1, 2]])).poly_data())
            tracker.at(1, warning="no area")

    def test_a_front_that_nothing_moves_says_so(self):
        with Tracker(BALL, RemeshInterval=0) as tracker:
            check_same(tracker.at(1, warning="Nothing moves"), BALL)


class TestLongWork(unittest.TestCase):
    def test_progress_rises_and_abort_leaves_nothing_stale(self):
        with Tracker(BALL, **DEFORMED) as tracker:
            with watching(tracker) as reports:
                expected = tracker.at(1)
            self.assertGreater(len(set(reports)), 2)
            self.assertEqual(reports, sorted(reports))
            with watching(tracker, abort=True):
                self.assertEqual(tracker.attempt(1).errors, [])
            self.assertEqual(datasets.leaves(tracker.output), [])
            check_same(Surface.of(tracker.update(1)), expected)

    def test_the_front_stays_on_the_device_until_its_filter_goes(self):
        with Tracker(BALL) as observer:
            before = observer.info("HeldMemory")
            with Tracker(BALL, image_of(stretching), EdgeLength=0.005) as tracker:
                triangles = len(tracker.at(0.02).triangles)
                self.assertGreater(observer.info("HeldMemory") - before, 24 * triangles / 2**20)
            del tracker
            self.assertEqual(observer.info("HeldMemory"), before)
