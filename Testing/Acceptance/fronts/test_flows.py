"""Fronts in flows that are given as data."""

import itertools
import unittest

import numpy as np
from paraview import simple

from contract.common import blocks_of
from cores.test_files import DELTA_WING
from fronts.common import Tracker, tracked
from fronts.surfaces import Surface, sheet, sphere
from fronts.test_normal_motion import union_volume
from streamlines import unsteady
from streamlines.common import rotation, turned, uniform
from support import datasets, lattices, partition
from support.checks import assert_close, for_each
from support.mesh import CELLS, FIELD, POINTS, point_positions
from support.pipeline import read

CENTRE = np.array([0.4, 0.1, 0])
BALL = sphere(2, 0.25, CENTRE)


def image_of(function):
    return datasets.paint(datasets.image((0, 8, 0, 8, 0, 8), (0.25, 0.25, 0.25), (-1, -1, -1)), function)


def polyhedra_of(function):
    return unsteady.box(lattices.polyhedra).painted(function).grid()


def parts_of(function):
    mesh = lattices.mixed(4).moved(lambda x: 2 * x - 1).painted(function)
    return blocks_of(partition.split(mesh, partition.sectors(mesh, 3)))


def stretching(x):
    return x * [0.6, -0.6, 0]


class TestSteady(unittest.TestCase):
    @for_each((image_of, polyhedra_of, parts_of), (POINTS, CELLS))
    def test_points_turn_with_a_rotation(self, build, association):
        front = tracked(BALL, 3, build(rotation), Vectors=[association, FIELD], RemeshInterval=0)
        assert_close(front.points, turned(BALL.points, 3), 1e-4)

    def test_a_stretched_sphere_is_an_ellipsoid_whose_arrays_ride_along(self):
        ball = sphere(3, 0.3)
        arrays = {"Origin": ball.points, "Side": (ball.points[:, 0] > 0).astype(np.int16) * 7 + 1}
        front = tracked(
            Surface(ball.points, ball.triangles, arrays), 1.5, parts_of(stretching), EdgeLength=0.04
        )
        front.check_manifold()
        origins = front.points * np.exp(-1.5 * stretching(np.ones(3)))
        assert_close(np.linalg.norm(origins, axis=1), 0.3, 0.01)
        assert_close(front.arrays["Origin"], origins, 0.02)
        self.assertEqual((front.arrays["Side"].dtype, set(front.arrays["Side"])), (np.int16, {1, 8}))
        away = np.abs(origins[:, 0]) > 0.06
        assert_close(front.arrays["Side"][away], np.where(origins[away, 0] > 0, 8, 1), 0)

    def test_an_open_square_keeps_its_corners_and_rim(self):
        square = sheet(3).moved(lambda x: 0.4 * x - [0.2, 0.2, 0])
        front = tracked(square, 1.5, image_of(stretching), EdgeLength=0.03)
        front.check_manifold(closed=False)
        self.assertEqual(front.euler(), 1)
        assert_close([front.area()], 0.16, 1e-5)
        assert_close(front.points.max(axis=0), 0.2 * np.exp([0.9, -0.9, -np.inf]), 1e-5)
        self.assertTrue(0.01 <= front.lengths().min() <= front.lengths().max() <= 0.03 + 1e-12)

    def test_a_box_keeps_its_edges(self):
        box = lattices.hexahedra(1).moved(lambda x: 0.4 * x - 0.2).grid()
        front = tracked(box, 1, image_of(stretching), EdgeLength=0.05)
        assert_close(np.abs(front.points * np.exp([-0.6, 0.6, 0])).max(axis=1), 0.2, 0.01)
        assert_close([front.volume()], 0.4**3, 0.01)

    def test_a_flow_and_a_normal_speed_add_up(self):
        front = tracked(BALL, 2, image_of(rotation), NormalSpeed=0.05, EdgeLength=0.06)
        assert_close(np.linalg.norm(front.points - turned(CENTRE[None], 2), axis=1), 0.35, 3e-3)

    def test_a_patch_of_dye_in_a_2d_flow(self):
        plane = lattices.triangles(6).moved(lambda x: 2 * x - [1, 1, 0]).painted(rotation).poly_data()
        patch = sheet(4).moved(lambda x: 0.4 * x)
        assert_close(tracked(patch, 2, plane, RemeshInterval=0).points, turned(patch.points, 2), 1e-4)


class TestDye(unittest.TestCase):
    def table_of(self, surface, flow, time, **properties):
        with Tracker(surface, flow, EndTime=time, NumberOfFrames=4, **properties) as tracker:
            tracker.at(time).check_manifold(closed=False)
            return tracker.table()

    def test_a_thread_thinner_than_an_edge_keeps_its_volume(self):
        flow, ball = image_of(lambda x: x * [1, -0.5, -0.5]), sphere(2, 0.06)
        table = self.table_of(ball, flow, 2.7, EdgeLength=0.04)
        self.assertEqual(table["Components"].tolist(), [1] * 4)
        assert_close(table["Volume"], table["Volume"][0], 0.1)
        assert_close(table["VolumeFromDivergence"], 0, 1e-4, scale=ball.volume())

    def test_pieces_that_overlap_in_the_input_merge(self):
        pieces = sphere(3, 0.25, [0.15, 0, 0]) + sphere(3, 0.25, [-0.15, 0, 0])
        table = self.table_of(pieces, image_of(rotation), 0.3, EdgeLength=0.06)
        self.assertEqual(table["Components"].tolist(), [2, 1, 1, 1])
        assert_close(table["Volume"][1:], union_volume(0.25, 0.3), 0.02)

    @for_each((("Auto", 2), (0, 2), (1, 1), (True, 1)))
    def test_a_speck_goes_only_where_changes_are_asked_for(self, case):
        setting, pieces = case
        table = self.table_of(
            BALL + sphere(1, 0.02), image_of(rotation), 0.3, EdgeLength=0.06, AllowTopologyChanges=setting
        )
        self.assertEqual(table["Components"][-1], pieces)

    @for_each((image_of, parts_of))
    def test_divergence_explains_the_growth_of_the_closed_pieces(self, build):
        flow = build(lambda x: rotation(x) + x * [0.1, -0.3, 0.5])
        table = self.table_of(BALL + sheet(2).moved(lambda x: 0.3 * x - 0.4), flow, 1, EdgeLength=0.06)
        assert_close(table["VolumeFromDivergence"], table["Volume"][0] * np.expm1(0.3 * table["Time"]), 5e-3)

    def test_it_does_not_explain_the_error_of_flat_triangles(self):
        flow = datasets.paint(
            datasets.image((0, 20, 0, 20, 0, 20), [0.1] * 3, [-1] * 3),
            lambda x: np.outer(x[:, 1] * x[:, 2], [1, 0, 0]),
        )
        corner = Surface(
            0.7 * np.vstack([np.zeros(3), np.eye(3)]), np.array([[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]])
        )
        table = self.table_of(corner.moved(lattices.rotate), flow, 1, RemeshInterval=0)
        error = abs(table["Volume"][-1] - table["Volume"][0])
        self.assertGreater(error, 0.01 * table["Volume"][0])
        assert_close(table["VolumeFromDivergence"], 0, 1e-3, scale=error)

    def test_nor_the_motion_along_the_normals(self):
        table = self.table_of(BALL, image_of(rotation), 1, NormalSpeed=0.05, EdgeLength=0.08)
        assert_close(table["VolumeFromDivergence"], 0, 1e-4, scale=BALL.volume())


class TestBoundaries(unittest.TestCase):
    @for_each((image_of, parts_of))
    def test_points_stop_where_they_leave(self, build):
        flow = build(uniform([1, 0.2, 0]))
        times = np.minimum(0.7, 1 - BALL.points[:, 0])
        expected = BALL.points + np.outer(times, [1, 0.2, 0])
        assert_close(tracked(BALL, 0.7, flow, RemeshInterval=0).points, expected, 1e-6)

    def test_a_front_lies_flat_on_the_outlet(self):
        with Tracker(
            BALL, image_of(uniform([1, 0, 0])), EndTime=1.2, NumberOfFrames=7, EdgeLength=0.06
        ) as tracker:
            fronts = dict(tracker.play())
        self.assertLessEqual(max(front.points[:, 0].max() for front in fronts.values()), 1 + 1e-6)
        assert_close([fronts[0.6].volume()], 2 / 3 * np.pi * 0.25**3, 0.04)
        assert_close(fronts[1.2].points[:, 0], 1, 1e-6)
        assert_close([fronts[1.2].area()], 2 * np.pi * 0.25**2, 0.1)

    def test_a_flame_stops_at_the_walls(self):
        front = tracked(sphere(3, 0.7), 0.45, image_of(uniform([0, 0, 0])), NormalSpeed=1, EdgeLength=0.12)
        front.check_manifold()
        self.assertLessEqual(np.abs(front.points).max(), 1 + 1e-6)
        assert_close(
            [front.volume()], 4 / 3 * np.pi * 1.15**3 - 2 * np.pi * 0.15**2 * (3 * 1.15 - 0.15), 0.01
        )

    def test_points_that_start_outside_stay_with_a_warning(self):
        ball = sphere(2, 0.25, np.array([0.9, 0, 0]))
        outside = ball.points[:, 0] > 1
        with Tracker(ball, image_of(uniform([0, 1, 0])), RemeshInterval=0) as tracker:
            front = tracker.at(0.5, warning=f"{outside.sum()} of the front's {len(outside)} points")
        assert_close(front.points - ball.points, np.outer(~outside, [0, 0.5, 0]), 1e-9)


class TestUnsteady(unittest.TestCase):
    def test_points_follow_their_pathlines_from_any_start(self):
        with (
            unsteady.series(lambda time: [unsteady.painted(unsteady.box(), time)]) as reader,
            Tracker(BALL, reader, StartTime=0.2, RemeshInterval=0, NumberOfFrames=5) as tracker,
        ):
            for time in (0.2, 0.9, 1.25, 2, 0.6):
                assert_close(tracker.at(time).points, unsteady.carried(BALL.points, 0.2, time), 1e-4)
            tracker.proxy.UpdatePipelineInformation()
            assert_close(list(tracker.proxy.TimestepValues), np.linspace(0.2, 2, 5), 1e-15)

    def test_each_of_different_meshes_holds_for_the_time_nearest_to_it(self):
        meshes = {0: (unsteady.box(n=3), [0.2, 0, 0]), 1: (unsteady.box(n=4), [0, 0.4, 0])}
        with unsteady.series(
            lambda time: [meshes[time][0].painted(uniform(meshes[time][1]))], (0, 1)
        ) as reader:
            front = tracked(BALL, 1.5, reader, RemeshInterval=0, StartTime=-0.5)
        assert_close(front.points, np.add(BALL.points, [0.2, 0.4, 0]), 1e-9)


class TestDeltaWing(unittest.TestCase):
    def test_a_sphere_ahead_of_it_rolls_up_round_both_pressure_minima(self):
        flow = read(simple.OpenDataFile(str(DELTA_WING)))
        ball = sphere(2, 0.03, np.array([-0.03, 0, -0.025]))
        with Tracker(
            ball, flow, Vectors=[CELLS, "U"], EdgeLength=0.012, EndTime=0.5, NumberOfFrames=3
        ) as tracker:
            front, table = tracker.at(0.5), tracker.table()
        front.check_manifold()
        self.assertEqual((front.pieces(), front.euler()), (1, 2), "it has not torn")
        # The balance is off by 0.07 at this edge length. A front that tears loses half.
        assert_close(table["Volume"] - table["VolumeFromDivergence"], table["Volume"][0], 0.1)
        centres = datasets.leaves(read(simple.CellCenters(Input=simple.OpenDataFile(str(DELTA_WING)))))[0]
        x, pressure = point_positions(centres), datasets.values(centres, POINTS, "p")[:, 0]
        for side, station in itertools.product((-1, 1), (0.35, 0.5)):
            slab = np.flatnonzero((np.abs(x[:, 0] - station) < 0.01) & (side * x[:, 1] > 0))
            offsets = front.points - x[slab[pressure[slab].argmin()]]
            around = offsets[(np.abs(offsets[:, 0]) < 0.02) & (np.hypot(*offsets[:, 1:].T) < 0.05)]
            sectors = np.histogram(np.arctan2(around[:, 2], around[:, 1]), 12, (-np.pi, np.pi))[0]
            self.assertGreater(sectors.min(), 0, f"it surrounds the vortex at x = {station}")
