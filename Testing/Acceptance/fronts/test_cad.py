"""Slivers and fans keep their shape, and cost in proportion to their number."""

import unittest

import numpy as np

from fronts import cad
from fronts.common import Tracker, curved, tracked
from fronts.surfaces import Surface, uv_sphere
from fronts.test_time import check_same
from support import lattices
from support.checks import assert_close, for_each
from support.cost import assert_linear, cost_of
from support.pipeline import Stage


def shuffled(surface):
    order = np.random.default_rng(0).permutation(len(surface.points))
    return Surface(surface.points[order], order.argsort()[surface.triangles])


def cost_of_front(surface, time=0, **properties):
    with Tracker(surface, NormalSpeed=0.01, **properties) as tracker:
        return cost_of(tracker, time)


class TestFronts(unittest.TestCase):
    @for_each(cad.SOLIDS)
    def test_the_first_frame_has_the_shape(self, shape):
        edge = 0.06
        # Bisection alone would pass the limit a hundredfold.
        front = tracked(shape(2000), 0, NormalSpeed=0.01, EdgeLength=edge, MaximumTriangles=50000)
        front.check_manifold()
        self.assertEqual(front.euler(), 2)
        self.assertLessEqual(front.lengths().max(), edge * (1 + 1e-9))
        assert_close([front.volume()], cad.volume_of(shape, 2000), 4e-3)
        radii, z = np.hypot(*front.points[:, :2].T), front.points[:, 2]
        wall = cad.RADIUS * (0.5 - z / cad.HEIGHT if shape is cad.cone else 1)
        misses = np.maximum(radii - wall, np.abs(z) - cad.HEIGHT / 2)
        # Near its tip the cone is hardly wider than an edge, whose middle lies this far inside it.
        sagitta = wall - np.sqrt(np.maximum(wall**2 - edge**2 / 4, 0))
        np.testing.assert_array_less(misses, 0.1 * edge)
        np.testing.assert_array_less(-misses, np.maximum(0.1 * edge, sagitta))

    def test_an_open_fan_keeps_its_rim(self):
        front = tracked(cad.disc(2000), 0, NormalSpeed=0.01, EdgeLength=0.05)
        front.check_manifold(closed=False)
        assert_close(np.linalg.norm(front.points[front.rim()[:, 0]], axis=1), cad.RADIUS, 1e-3)
        assert_close([front.area()], cad.base_area(2000), 2e-3)
        self.assertTrue((front.normals()[:, 2] > 0).all())

    def test_changes_that_share_a_hub_give_the_same_bits_at_any_thread_count(self):
        one, many = (
            tracked(cad.cone(5000), 0, NormalSpeed=0.01, EdgeLength=0.1, NumberOfThreads=n) for n in (1, 5)
        )
        check_same(many, one)

    def test_a_bore_is_a_cavity_without_remeshing_too(self):
        outer = cad.cylinder(200).moved(lattices.rotate)
        with Tracker(outer + outer.moved(lambda x: x / 2), RemeshInterval=0) as tracker:
            tracker.at(0)
            assert_close(tracker.table()["Volume"], 7 / 8 * cad.volume_of(cad.cylinder, 200), 1e-12)

    @for_each(cad.SOLIDS)
    def test_the_cost_of_the_first_frame(self, shape):
        assert_linear(lambda n: cost_of_front(shape(n).moved(lattices.rotate), EdgeLength=0.1), 500)

    def test_the_cost_where_the_edge_length_follows_the_input(self):
        assert_linear(lambda n: cost_of_front(cad.cylinder(n)), 2000)

    def test_the_cost_of_curvature_flow_at_a_hub(self):
        flow = {"CurvatureCoefficient": 1e-9, "RemeshInterval": 0, "NumberOfFrames": 2, "EndTime": 0.01}
        assert_linear(lambda n: cost_of_front(cad.disc(n), 0.01, **flow), 1000)


class TestPoles(unittest.TestCase):
    def test_a_globe_with_a_thousand_meridians(self):
        assert_close(curved(uv_sphere(1000, 40))["Mean_Curvature"], 1, 0.01)

    @for_each((cad.disc, cad.cone))
    def test_the_cost_of_the_curvature(self, shape):
        def measure(n):
            with Stage("GyreSurfaceCurvature", shuffled(shape(n)).poly_data()) as stage:
                return cost_of(stage)

        assert_linear(measure, 1000)
