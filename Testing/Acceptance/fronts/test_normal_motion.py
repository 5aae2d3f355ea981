"""Motion along the normals, and the merging and splitting that it leads to."""

import unittest

import numpy as np

from fronts.common import Tracker, tracked
from fronts.surfaces import TORUS_RADIUS, TUBE_RADIUS, Surface, dumbbell, sheet, sphere, torus, uv_sphere
from support import lattices
from support.checks import assert_close, for_each
from support.mesh import CELLS


def radius_after(radius, a, b, time, steps=2000):
    """Solves dr/dt = a - b / r by the midpoint rule."""
    for _ in range(steps):
        radius += time / steps * (a - b / (radius + time / steps / 2 * (a - b / radius)))
    return radius


def radii(front, centre=0):
    return np.linalg.norm(front.points - centre, axis=1)


def union_volume(radius, distance):
    lens = np.pi * (4 * radius + distance) * max(2 * radius - distance, 0) ** 2 / 12
    return 8 / 3 * np.pi * radius**3 - lens


class TestLaws(unittest.TestCase):
    @for_each(((0.1, 1e-4, 1, 2e-4), (0, 0.01, 0.6, 5e-3), (0.1, 0.02, 0.5, 5e-3), (-0.1, 0, 1, 1e-3)))
    def test_a_sphere_follows_its_law(self, case):
        a, b, time, tolerance = case
        front = tracked(uv_sphere(32, 17, 0.15), time, NormalSpeed=a, CurvatureCoefficient=b, EdgeLength=0.02)
        radius = radius_after(0.15, a, b, time)
        assert_close(radii(front), radius, tolerance)
        assert_close(front.arrays["Mean_Curvature"], 1 / radius, 0.15)

    def test_the_error_falls_with_the_square_of_the_edge(self):
        fronts = [tracked(sphere(4), 0.1, CurvatureCoefficient=1, EdgeLength=dx) for dx in (0.6, 0.3, 0.15)]
        errors = [abs(radii(front).mean() - 0.8**0.5) for front in fronts]
        self.assertGreater(np.log2(errors[0] / errors[2]) / 2, 1.5, errors)

    @for_each(({"TimeStep": 1}, {"RemeshInterval": 0}))
    def test_it_stays_stable_with_long_steps_and_with_thin_triangles(self, properties):
        front = tracked(uv_sphere(24, 16), 0.2, CurvatureCoefficient=1, EdgeLength=0.25, **properties)
        assert_close(radii(front), 0.6**0.5, 0.03)

    def test_a_ripple_decays_at_its_rate_up_to_an_open_rim(self):
        def rippled(x):
            return x + np.outer(0.005 * np.cos(2 * np.pi * x[:, 0]), [0, 0, 1])

        front = tracked(sheet(24).moved(rippled), 0.03, CurvatureCoefficient=1, EdgeLength=0.07)
        front.check_manifold(closed=False)
        decayed = 0.005 * np.exp(-0.03 * (2 * np.pi) ** 2 / 2) * np.cos(2 * np.pi * front.points[:, 0])
        assert_close(front.points[:, 2], decayed, 0.15)

    def test_the_order_of_the_points_does_not_show_at_a_rim(self):
        ring = torus(12, 0.2)
        half = ring.where(ring.centres()[:, 0] > 0)
        backwards = Surface(half.points[::-1], len(half.points) - 1 - half.triangles)
        found, expected = (
            tracked(one, 0.02, CurvatureCoefficient=1, RemeshInterval=0) for one in (backwards, half)
        )
        assert_close(found.points[::-1], expected.points, 1e-12)

    def test_an_open_cap_grows(self):
        whole = uv_sphere(32, 16)
        cap = whole.where(whole.centres()[:, 2] > 0)
        with Tracker(cap, NormalSpeed=1, EdgeLength=0.15, NumberOfFrames=21, EndTime=0.5) as tracker:
            front = dict(tracker.play(closed=False))[0.5]
        assert_close(radii(front), 1.5, 3e-3)
        assert_close([front.area()], 2 * np.pi * 1.5**2, 0.02)

    @for_each(((0.3, 0, 1), (0.6, 0, -1), (0.2, 1, 1)))
    def test_an_open_flame_forms_cusps_and_does_not_pass_through_itself(self, case):
        height, waves_along_y, speed = case

        def wavy(x):
            rise = speed * height * np.cos(2 * np.pi * x[:, 0]) * np.cos(2 * np.pi * waves_along_y * x[:, 1])
            return x + np.outer(rise, [0, 0, 1])

        front = tracked(sheet(32).moved(wavy), 0.6, NormalSpeed=speed, EdgeLength=0.05)
        front.check_manifold(closed=False)
        self.assertTrue((front.normals()[:, 2] > 0).all())
        # By Huygens' principle, each point is as far from the start as the front has gone.
        start = sheet(120).moved(wavy).points
        distances = [np.linalg.norm(start - point, axis=1).min() for point in front.points[::5]]
        assert_close(distances, 0.6, 0.5, scale=0.05)

    def test_a_growing_cube_gets_round_edges(self):
        front = tracked(lattices.hexahedra(1).grid(), 0.3, NormalSpeed=1, EdgeLength=0.08)
        assert_close([front.volume()], 1 + 6 * 0.3 + 3 * np.pi * 0.3**2 + 4 / 3 * np.pi * 0.3**3, 0.02)


class TestTopology(unittest.TestCase):
    OFFSET = np.array([0.16, 0.12, 0])
    PAIR = uv_sphere(32, 17, 0.15, OFFSET) + uv_sphere(32, 17, 0.15, -OFFSET)

    @for_each((0, 1e-4))
    def test_two_growing_spheres_merge(self, b):
        properties = {"NormalSpeed": 0.1, "CurvatureCoefficient": b, "EndTime": 1.2, "NumberOfFrames": 7}
        with Tracker(self.PAIR, EdgeLength=0.03, **properties) as tracker:
            for time, front in tracker.play():
                radius = radius_after(0.15, 0.1, b, time)
                assert_close([front.volume()], union_volume(radius, 0.4), 0.01)
                self.assertEqual((front.pieces(), front.euler()), (2, 4) if radius < 0.2 else (1, 2))
            self.assertEqual(tracker.table()["Components"].tolist(), [2, 2, 2, 1, 1, 1, 1])
        # Only the crease was rebuilt.
        misses = np.minimum(radii(front, self.OFFSET), radii(front, -self.OFFSET)) - radius
        assert_close(misses[np.abs(front.points @ self.OFFSET) > 0.02], 0, 1e-3, scale=radius)
        assert_close(misses, 0, 0.5, scale=0.03)

    def test_with_changes_off_they_pass_through_each_other(self):
        front = tracked(self.PAIR, 1, NormalSpeed=0.1, EdgeLength=0.04, AllowTopologyChanges=0)
        self.assertEqual(front.pieces(), 2)
        assert_close([front.volume()], union_volume(0.25, 1), 0.015)

    def test_a_dumbbell_splits_in_two(self):
        with Tracker(
            dumbbell(), CurvatureCoefficient=1, EndTime=0.04, NumberOfFrames=9, EdgeLength=0.08
        ) as tracker:
            shapes = {time: (front.pieces(), front.euler()) for time, front in tracker.play()}
        # A cylinder of the neck's radius closes at 0.0196.
        self.assertEqual(shapes, {time: (1, 2) if time < 0.018 else (2, 4) for time in shapes})

    def test_a_growing_torus_closes_its_hole(self):
        front = tracked(torus(24), 0.9, NormalSpeed=1, EdgeLength=0.15)
        front.check_manifold()
        self.assertEqual((front.pieces(), front.euler()), (1, 2))
        reach = np.hypot(np.hypot(*front.points[:, :2].T) - TORUS_RADIUS, front.points[:, 2])
        assert_close(reach, TUBE_RADIUS + 0.9, 0.5, scale=0.15)

    def test_many_spheres_grow_into_their_union(self):
        centres = np.random.default_rng(5).uniform(0, 1, (12, 3))
        crowd = sum((sphere(2, 0.1, centre) for centre in centres[1:]), sphere(2, 0.1, centres[0]))
        with Tracker(crowd, NormalSpeed=1, EndTime=0.25, NumberOfFrames=6, EdgeLength=0.06) as tracker:
            front = dict(tracker.play())[0.25]
        samples = np.mgrid[0:80, 0:80, 0:80].reshape(3, -1).T * 0.0225 - 0.4
        inside = np.any([np.linalg.norm(samples - centre, axis=1) < 0.35 for centre in centres], axis=0)
        assert_close([front.volume()], inside.sum() * 0.0225**3, 0.01)

    @for_each(({"NormalSpeed": -1}, {"CurvatureCoefficient": 0.2}))
    def test_a_piece_that_shrinks_away_goes(self, motion):
        pair = sphere(2, 0.2) + sphere(3, 0.6, 1)
        with Tracker(pair, EdgeLength=0.1, EndTime=1.2, NumberOfFrames=5, **motion) as tracker:
            front = tracker.at(0.3)
            self.assertEqual(front.pieces(), 1)
            self.assertLess(radii(front, 1).max(), 0.6)
            self.assertEqual(len(tracker.at(1.2, warning="vanished").points), 0)
            self.assertEqual(tracker.table()["Volume"][-1], 0)

    def test_solids_that_touch_along_an_edge_are_closed_and_grow_together(self):
        cubes = lattices.hexahedra(2)
        centres = cubes.sites(CELLS)
        touching = cubes.subset(np.flatnonzero((centres[:, 0] < 0.5) == (centres[:, 1] < 0.5)))
        with Tracker(
            touching.grid(), NormalSpeed=1, EdgeLength=0.1, EndTime=0.1, NumberOfFrames=2
        ) as tracker:
            start, end = (front for _, front in tracker.play())
        assert_close([start.volume()], 0.5, 1e-3)
        self.assertEqual((start.pieces(), end.pieces(), end.euler()), (2, 1, 2))

    def test_a_sphere_within_a_sphere_is_a_cavity(self):
        with Tracker(
            sphere(3) + sphere(3, 0.5), NormalSpeed=1, EdgeLength=0.15, EndTime=0.6, NumberOfFrames=4
        ) as tracker:
            assert_close([tracker.at(0.2).volume()], 4 / 3 * np.pi * (1.2**3 - 0.3**3), 0.01)
            assert_close(radii(tracker.at(0.6)), 1.6, 2e-3)

    def test_a_sheet_thinner_than_an_edge_stays_closed(self):
        with Tracker(
            sphere(3, 0.15, 0.35),
            Velocity="Deformation",
            EdgeLength=1 / 40,
            NumberOfFrames=7,
            AllowTopologyChanges=1,
        ) as tracker:
            volumes = [front.volume() for _, front in tracker.play()]
        assert_close(volumes, 4 / 3 * np.pi * 0.15**3, 0.1)
