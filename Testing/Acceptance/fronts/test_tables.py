"""The deformation and shear tests of Bo and Grove at their two small sizes. The benchmark has all four."""

import unittest

import numpy as np

from fronts.common import Tracker, tracked
from fronts.surfaces import sphere, uv_sphere
from support.checks import assert_close, for_each

RADIUS = 0.15
CENTRES = {"Deformation": (0.35, 0.35, 0.35), "Shear": (0.5, 0.75, 0.5)}
STRETCH = {"Deformation": 4.12, "Shear": 2.51}
# The largest and the mean error of the radius, and the error of the volume, by 1 / dx.
PRINTED = {
    "Deformation": {32: (6.361e-2, 8.938e-3, 2.985e-2), 64: (2.188e-2, 1.509e-3, 5.288e-3)},
    "Shear": {32: (1.721e-1, 2.748e-2, 6.402e-2), 64: (4.816e-2, 5.906e-3, 1.884e-2)},
}


def smallest_angles(surface):
    """In degrees, for each triangle."""
    lengths = np.sort(surface.lengths().reshape(-1, 3), axis=1)
    return np.degrees(np.arcsin(np.linalg.norm(surface.normals(), axis=1) / (lengths[:, 1] * lengths[:, 2])))


class TestTables(unittest.TestCase):
    @for_each(CENTRES, (32, 64))
    def test_no_error_is_above_the_printed_one(self, field, n):
        ball = uv_sphere(n, n // 2 + 1, RADIUS, np.array(CENTRES[field]))
        self.assertEqual(len(ball.triangles), n * n)
        with Tracker(ball, Velocity=field, EdgeLength=1 / n, NumberOfFrames=7) as tracker:
            fronts = dict(tracker.play())
        for front in fronts.values():
            lengths = n * front.lengths()
            self.assertLessEqual(lengths.max(), 1 + 1e-9)
            self.assertGreater(lengths.min(), 0.15)
            self.assertGreater((lengths >= 1 / 3).mean(), 0.97)
            self.assertGreater((smallest_angles(front) >= 15).mean(), 0.97)
            self.assertEqual(front.euler(), 2)
        misses = np.abs(np.linalg.norm(fronts[3].points - CENTRES[field], axis=1) / RADIUS - 1)
        errors = (misses.max(), misses.mean(), abs(fronts[3].volume() / fronts[0].volume() - 1))
        self.assertTrue(np.less_equal(errors, PRINTED[field][n]).all(), errors)
        assert_close([fronts[1.5].area() / fronts[0].area()], STRETCH[field], 0.02)

    @for_each(CENTRES)
    def test_without_remeshing_each_point_comes_back(self, field):
        ball = sphere(3, RADIUS, np.array(CENTRES[field]))
        front = tracked(ball, 2, Velocity=field, Period=2, RemeshInterval=0)
        assert_close(front.points, ball.points, 7e-6, scale=RADIUS)
        assert_close(front.triangles, ball.triangles, 0)

    def test_the_steps_are_of_fourth_order(self):
        ball = sphere(1, RADIUS, 0.35)
        ends = [
            tracked(ball, 0.8, Velocity="Deformation", RemeshInterval=0, TimeStep=0.04 / k).points
            for k in (1, 2, 4)
        ]
        coarse, fine = np.abs(np.diff(ends, axis=0)).max(axis=(1, 2))
        self.assertGreater(np.log2(coarse / fine), 3.7)

    def test_single_precision_is_enough_for_a_given_velocity(self):
        ball = uv_sphere(32, 17, RADIUS, np.array(CENTRES["Shear"])).moved(lambda x: x.astype(np.float32))
        front = tracked(ball, 3, Velocity="Shear", EdgeLength=1 / 32, Precision="Single")
        self.assertEqual(front.arrays["Normals"].dtype, np.float32)
        assert_close(np.linalg.norm(front.points - CENTRES["Shear"], axis=1), RADIUS, PRINTED["Shear"][32][0])
