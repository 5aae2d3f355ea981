"""Vortices keep their ids, and their events are found."""

import unittest

import numpy as np

from boundaries.common import opened
from cores.common import LOCATIONS
from cores.flows import lamb_oseen
from support import datasets
from support.checks import assert_close, for_each
from support.lines import Lines
from support.mesh import CELLS, POINTS
from support.pipeline import Stage
from unsteady.common import count_reads, events_of, image, image_series, play_to, table_of

PLANE = image([-1, -1, 0], [1, 1, 0], [81, 81, 1])
SLAB = image([-1, -1, 0], [1, 1, 0.4], [61, 61, 9])
GRIDS = {"2D": PLANE, "3D": SLAB}
TIMES = np.linspace(0, 1, 21)


def vortex(x, at, strength=1.0):
    return 0.01 * strength * lamb_oseen(x, axial_speed=0, through=(*at, 0), radius=0.12)


def approaching(x, time):
    offset = 0.4 * (1 - time) * np.array([np.cos(time), np.sin(time)])
    return vortex(x, offset + 0.003) + vortex(x, 0.003 - offset, 0.9)


def street(x, time):
    """In a step each moves further than its own size, and the two swap their order of strength."""
    return (
        np.array([12, 0, 0])
        + vortex(x, (12 * time - 0.7, 0.3), 1 + 4 * time)
        + vortex(x, (12 * time - 0.6, -0.3), 1.2)
    )


def tracked(reader, time, **properties):
    with Stage("GyreVortexTracks", reader, **properties) as stage:
        stage.update(time)
        return table_of(stage)


class TestEvents(unittest.TestCase):
    @for_each(GRIDS)
    def test_two_that_merge_give_one_event(self, grid):
        with image_series(GRIDS[grid], approaching, TIMES) as reader:
            table = tracked(reader, 1)
        ((event, survivor, other),) = events_of(table)
        self.assertEqual((event, {survivor, other}), ("Merge", {0, 1}))
        assert_close(table["Circulation"][-1], 1.9 * 0.7153 * 2 * np.pi * 0.01, 0.03)

    @for_each(GRIDS)
    def test_one_that_splits_gives_one_event(self, grid):
        with image_series(GRIDS[grid], lambda x, time: approaching(x, 1 - time), TIMES) as reader:
            self.assertEqual(events_of(tracked(reader, 1)), [("Split", 1, 0)])

    @for_each(GRIDS)
    def test_a_birth_and_an_end(self, grid):
        def flow(x, time):
            return vortex(x, (-0.5, 0.01)) + vortex(x, (0.5, 0.01), -float(0.28 < time < 0.62))

        with image_series(GRIDS[grid], flow, TIMES) as reader:
            table = tracked(reader, 1)
        self.assertEqual(events_of(table), [("Birth", 1, -1), ("End", 1, -1)])
        assert_close(table["Time"][table["Event"] != ""], [0.3, 0.6], 1e-12)

    def test_one_that_is_missed_for_a_step_keeps_its_id(self):
        def flow(x, time):
            return vortex(x, (-0.5, 0.01)) + vortex(x, (0.5, 0.01), float(time != 0.5))

        with image_series(PLANE, flow, TIMES) as reader:
            table = tracked(reader, 1)
        self.assertEqual((events_of(table), set(table["TrackId"])), ([], {0, 1}))

    def test_opposite_ones_never_merge(self):
        def flow(x, time):
            return vortex(x, (0.01, 0.01), 1 if time < 0.5 else -1)

        with image_series(PLANE, flow, TIMES) as reader:
            self.assertEqual(events_of(tracked(reader, 1)), [("End", 0, -1), ("Birth", 1, -1)])


class TestIds(unittest.TestCase):
    @for_each(GRIDS)
    def test_fast_vortices_keep_theirs(self, grid):
        times = np.linspace(0, 0.1, 4)
        with image_series(GRIDS[grid], street, times) as reader, Stage("GyreVortexTracks", reader) as stage:
            cores = stage.update(0.1)
            table, paths = table_of(stage), Lines(stage.algorithm.GetOutputDataObject(1), [])
            upper = table["TrackId"][table["Position"][:, 1] > 0]
            self.assertEqual((events_of(table), len(upper), len(set(upper))), ([], 4, 1))
            for location in (POINTS, CELLS):
                is_upper = (
                    datasets.sites(cores, location)[:, 1] > 0
                    if location == POINTS
                    else [line[0, 1] > 0 for line in Lines(cores, []).lines]
                )
                np.testing.assert_equal(
                    datasets.values(cores, location, "TrackId")[:, 0] == upper[0], is_upper
                )
            path = paths.lines[paths.of_cells("TrackId").index(upper[0])]
            assert_close(path[:, :2], np.column_stack([12 * times - 0.7, np.full(4, 0.3)]), 0.01)

    def test_a_periodic_face_is_passed(self):
        def flow(x, time):
            return np.array([1, 0, 0]) + sum(
                vortex(x, (time + 0.513 + 2 * copy, 0.01)) for copy in range(-20, 21)
            )

        def periodic(x, time):
            return flow(np.where(x == [1, 9, 9], x - [2, 0, 0], x), time)

        with (
            image_series(PLANE, periodic, TIMES) as reader,
            Stage("GyreBoundaries", reader, PeriodicAxes=[1, 0, 0]) as box,
            Stage("GyreVortexTracks", box.proxy) as stage,
        ):
            stage.update(1)
            table = table_of(stage)
            self.assertEqual(stage.algorithm.GetOutputDataObject(1).GetNumberOfLines(), 2)
        self.assertEqual(table["TrackId"].tolist(), [0] * 21)
        assert_close(table["CoreRadius"], 1.1209 * 0.12, 0.03)

    def test_going_back_gives_the_same_and_reads_one_step(self):
        with image_series(PLANE, approaching, TIMES) as reader, Stage("GyreVortexTracks", reader) as stage:
            reads, seen = count_reads(reader), {}
            for time in TIMES:
                seen[time] = datasets.values(play_to(stage, time), CELLS, "TrackId"), table_of(stage)
            self.assertLessEqual(len(reads), len(TIMES))
            for time in TIMES[[15, 2, 19, 0]]:
                reads.clear()
                np.testing.assert_equal(
                    datasets.values(play_to(stage, time), CELLS, "TrackId"), seen[time][0]
                )
                self.assertEqual(len(reads), 1)
                np.testing.assert_equal(table_of(stage), seen[time][1])
            np.testing.assert_equal(tracked(reader, TIMES[17]), seen[TIMES[17]][1])

    def test_tracks_begin_at_the_start_time(self):
        with image_series(PLANE, approaching, TIMES[:8]) as reader:
            assert_close(np.unique(tracked(reader, TIMES[6], StartTime=TIMES[4])["Time"]), TIMES[4:7], 0)
            assert_close(np.unique(tracked(reader, TIMES[2], StartTime=TIMES[4])["Time"]), TIMES[2], 0)


class TestCylinder(unittest.TestCase):
    @for_each((None, *LOCATIONS))
    def test_each_shed_vortex_has_one_id_and_they_give_the_strouhal_number(self, association):
        with opened("cylinderWake") as reader:
            times = np.array(reader.TimestepValues)
            table = tracked(reader, times[-1], **({"VectorField": [association, "U"]} if association else {}))
        crossings = {1: [], -1: []}
        for track in np.unique(table["TrackId"]):
            rows = table["TrackId"] == track
            when, x, turn = (
                table["Time"][rows],
                table["Position"][rows, 0],
                np.sign(table["Circulation"][rows]),
            )
            self.assertTrue(when[0] == times[0] or x[0] < 1.5, "born behind the cylinder")
            self.assertTrue(when[-1] == times[-1] or x[-1] > 17, "ends at the outlet")
            self.assertEqual((len(when), len(set(turn))), (round((when[-1] - when[0]) / 0.3) + 1, 1))
            if x[0] < 4 < x[-1]:
                crossings[turn[0]].append(np.interp(4, x, when))
        self.assertEqual({event for event, *_ in events_of(table)}, {"Birth", "End"})
        periods = np.concatenate([np.diff(sorted(each)) for each in crossings.values()])
        assert_close(1 / periods, [0.162, 0.162], 0.03)
