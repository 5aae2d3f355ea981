"""GyreFrontTracking as a time source."""

import unittest

import numpy as np
from paraview import simple

from fronts.common import Tracker
from fronts.surfaces import sphere
from streamlines import unsteady
from support.checks import assert_close, assert_identical, for_each
from support.mesh import FIELD

BALL = sphere(2, 0.15, 0.35)
DEFORMED = {"Velocity": "Deformation", "EdgeLength": 0.04, "EndTime": 1, "NumberOfFrames": 5}


def check_same(found, expected):
    assert_identical(found.points, expected.points)
    assert_identical(found.triangles, expected.triangles)


class TestPlaying(unittest.TestCase):
    def check_any_order(self, *arguments, **properties):
        def fresh(time):
            with Tracker(*arguments, **properties) as tracker:
                return tracker.at(time), tracker.table()

        with Tracker(*arguments, **properties) as tracker:
            for time in (0.1, 0.25, 0.61, 0.62, 1, 0.62, 0):
                front, table = fresh(time)
                check_same(tracker.at(time), front)
                assert_identical(tracker.table()["Area"], table["Area"])

    @for_each(({}, {"NormalSpeed": 0.05, "CurvatureCoefficient": 1e-3}))
    def test_the_front_is_the_same_whatever_was_asked_before(self, motion):
        self.check_any_order(BALL, **DEFORMED | motion)

    def test_the_same_in_an_unsteady_flow(self):
        with unsteady.series(lambda time: [unsteady.painted(unsteady.box(n=2), time)]) as reader:
            self.check_any_order(BALL, reader, EdgeLength=0.06, NumberOfFrames=4)

    def test_a_surface_from_the_flows_own_reader_is_taken_at_the_start(self):
        with unsteady.series(lambda time: [unsteady.painted(unsteady.box(), time)]) as reader:
            level = simple.Calculator(Input=reader, Function="mag(coords) - 0.1 * Clock")
            surface = simple.Contour(Input=level, ContourBy=["POINTS", "Result"], Isosurfaces=[0.5])
            flow = simple.PassArrays(Input=reader, PointDataArrays=[FIELD])
            with Tracker(surface, flow, RemeshInterval=0, NumberOfFrames=3) as tracker:
                late, start = tracker.at(1.25), tracker.at(0)
            for proxy in (surface, level, flow):
                simple.Delete(proxy)
        assert_close(start.arrays["Clock"], 0, 0, scale=1)
        assert_close(late.points, unsteady.carried(start.points, 0, 1.25), 1e-4)

    def test_playing_forward_takes_no_step_twice(self):
        with Tracker(BALL, TimeStep=0.025, **DEFORMED) as tracker:
            steps = [
                (tracker.at(time), tracker.info("LastStepCount"))[1] for time in (0.25, 0.5, 0.61, 1, 0.5)
            ]
        # The way to 0.61 ends with a part of a step, which is not kept.
        self.assertEqual(steps, [10, 10, 5, 16, 20])

    def test_an_edit_starts_afresh(self):
        with Tracker(BALL, NormalSpeed=0.1, EdgeLength=0.04) as tracker:
            tracker.at(0.5)
            tracker.set(NormalSpeed=0.2)
            assert_close(np.linalg.norm(tracker.at(0.6).points - 0.35, axis=1), 0.27, 5e-3)
            tracker.feed(sphere(2, 0.1).poly_data())
            assert_close(np.linalg.norm(tracker.at(0.7).points, axis=1), 0.24, 5e-3)


class TestFrames(unittest.TestCase):
    @for_each(
        (
            ({"Velocity": "Shear", "Period": 2}, 0, 2),
            ({"StartTime": 4}, 4, 5),
            ({"StartTime": -2}, -2, 0),
            ({"StartTime": 1, "EndTime": 7}, 1, 7),
        )
    )
    def test_the_times_on_offer(self, case):
        properties, start, end = case
        with Tracker(BALL, NumberOfFrames=5, **properties) as tracker:
            tracker.proxy.UpdatePipelineInformation()
            self.assertEqual(list(tracker.proxy.TimestepValues), np.linspace(start, end, 5).tolist())

    def test_only_an_end_that_was_set_holds_the_front(self):
        def radius_at(time, **properties):
            with Tracker(
                sphere(3), NormalSpeed=0.1, StartTime=1, NumberOfFrames=2, EdgeLength=0.3, **properties
            ) as tracker:
                return np.linalg.norm(tracker.at(time).points, axis=1).mean()

        assert_close([radius_at(0), radius_at(4, EndTime=2), radius_at(4)], [1, 1.1, 1.3], 1e-3)

    def test_a_time_far_past_an_automatic_end_gives_the_last_frame(self):
        with Tracker(sphere(3), NormalSpeed=0.1, NumberOfFrames=2, EdgeLength=0.3) as tracker:
            assert_close(np.linalg.norm(tracker.at(283, warning="Set EndTime").points, axis=1), 1.1, 1e-3)

    def test_the_table_has_each_frame_so_far_and_the_time_asked_for(self):
        with Tracker(BALL, **DEFORMED) as tracker:
            fronts = [tracker.at(time) for time in (0, 0.25, 0.5, 0.6)]
            table = tracker.table()
        self.assertEqual(table["Time"].tolist(), [0, 0.25, 0.5, 0.6])
        assert_close(table["Area"], [front.area() for front in fronts], 1e-12)
        assert_close(table["Volume"], [front.volume() for front in fronts], 1e-12)
        self.assertEqual(table["Triangles"].tolist(), [len(front.triangles) for front in fronts])
        self.assertEqual(table["Components"].tolist(), [1] * 4)

    def test_a_filter_on_the_table_alone_gets_its_time(self):
        with Tracker(BALL, **DEFORMED) as tracker:
            tracker.at(0.25)
            passed = simple.PassArrays(Input=simple.OutputPort(tracker.proxy, 1))
            passed.UpdatePipeline(0.75)
            rows = passed.GetDataInformation().GetNumberOfRows()
            simple.Delete(passed)
        self.assertEqual(rows, 4)

    def test_open_pieces_have_area_and_no_volume(self):
        with Tracker(
            BALL + BALL.where(BALL.centres()[:, 0] > 0.35).moved(lambda x: x + 1), RemeshInterval=0
        ) as tracker:
            front, table = tracker.at(0), tracker.table()
        assert_close(
            [table[name][0] for name in ("Area", "Volume", "Components")],
            [front.area(), BALL.volume(), 2],
            1e-12,
        )
