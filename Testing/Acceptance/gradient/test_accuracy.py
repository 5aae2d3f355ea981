"""Smooth fields converge at the documented orders, and boundary layers are resolved."""

import functools
import unittest

import numpy as np

from gradient.common import EXACT_METHODS, METHODS, gradient
from support import datasets, fields, lattices
from support.checks import EXACT, ROUND_OFF, assert_close, for_each
from support.mesh import CELLS, FIELD, POINTS

LOCATIONS = (POINTS, CELLS)
# Slack for grids that are not yet asymptotic. A lost order costs a whole 1.
FIRST, SECOND = 0.8, 1.8


def uniform(n):
    return lattices.hexahedra(n)


def stretched(n):
    return lattices.hexahedra(n).moved(lambda x: np.expm1(x) / np.expm1(1))


@functools.cache
def sample(build, n, jitter):
    """The dataset, and for each location the exact gradient and the distance to the wall in cells."""
    mesh = (lattices.irregular(build, n) if jitter else build(n)).painted(fields.smooth)
    lattice = build(n) if jitter else uniform(n)
    exact = {location: fields.smooth_gradient(mesh.sites(location)) for location in LOCATIONS}
    depth = {
        location: n * (0.5 - np.abs(lattice.sites(location) - 0.5).max(axis=1)) for location in LOCATIONS
    }
    return mesh.grid(), exact, depth


def errors(build, n, jitter, association, location, method):
    data, exact, depth = sample(build, n, jitter)
    result = gradient(data, association, location, Method=method)
    return np.linalg.norm(result - exact[location], axis=1), depth[location]


def order(coarse, fine):
    return np.log2(np.sqrt(np.mean(coarse**2) / np.mean(fine**2)))


class TestOrder(unittest.TestCase):
    @for_each((uniform, stretched), LOCATIONS, LOCATIONS, METHODS)
    def test_hexahedra(self, build, association, location, method):
        coarse, coarse_depth = errors(build, 8, False, association, location, method)
        fine, fine_depth = errors(build, 16, False, association, location, method)
        self.assertGreater(order(coarse[coarse_depth > 1.99], fine[fine_depth > 3.99]), SECOND, "inside")
        self.assertGreater(np.log2(coarse.max() / fine.max()), FIRST, "in the worst cell")

    @for_each(lattices.SOLIDS, LOCATIONS, LOCATIONS, EXACT_METHODS)
    def test_irregular_meshes(self, build, association, location, method):
        coarse, coarse_depth = errors(build, 6, True, association, location, method)
        fine, fine_depth = errors(build, 12, True, association, location, method)
        self.assertGreater(order(coarse, fine), FIRST, "overall")
        self.assertGreater(order(coarse[coarse_depth < 0.99], fine[fine_depth < 0.99]), FIRST, "at walls")
        self.assertLess(fine.max(), 0.5, "the gradient's norm is about 2")

    @for_each(METHODS, LOCATIONS)
    def test_images_give_central_differences(self, method, association):
        data = datasets.paint(datasets.image((0, 7, 0, 6, 0, 5)), fields.smooth)
        shape = np.array(data.GetDimensions()[::-1]) - (association == CELLS)
        values = datasets.values(data, association, FIELD).reshape(*shape, 3)
        slopes = np.gradient(values, *data.GetSpacing()[::-1], axis=(0, 1, 2))
        expected = np.stack(slopes[::-1], axis=-1)[1:-1, 1:-1, 1:-1].reshape(-1, 9)
        result = (
            gradient(data, association, Method=method).reshape(*shape, 9)[1:-1, 1:-1, 1:-1].reshape(-1, 9)
        )
        if method == "Finite Volume" or (method, association) == ("Green-Gauss", POINTS):
            assert_close(result, expected, ROUND_OFF)
        else:  # A wider stencil may differ from them by a term in h^2.
            assert_close(result, expected, max(data.GetSpacing()) ** 2)


CELLS_A_SIDE, STEP = 10, np.radians(2)
THICKNESS = CELLS_A_SIDE * STEP / 1000


def around_a_cylinder(x):
    """Cells 1000 times longer than thick on a unit cylinder. Each bulges by four times its thickness."""
    radius, angle = 1 + THICKNESS * x[:, 0], CELLS_A_SIDE * STEP * x[:, 1]
    return np.column_stack([radius * np.cos(angle), radius * np.sin(angle), CELLS_A_SIDE * STEP * x[:, 2]])


def wedges_on_the_wall(n):
    """Triangles on the wall x = 0, stacked away from it, as a mesher's prism layers are."""
    return lattices.wedges(n).moved(lambda x: x[:, [2, 0, 1]])


class TestCurvedBoundaryLayer(unittest.TestCase):
    @for_each(
        (lattices.hexahedra, wedges_on_the_wall, lattices.tetrahedra), LOCATIONS, LOCATIONS, EXACT_METHODS
    )
    def test_linear_field(self, build, association, location, method):
        mesh = build(CELLS_A_SIDE).moved(around_a_cylinder).moved(lattices.rotate).painted(fields.linear)
        assert_close(
            gradient(mesh.grid(), association, location, Method=method), fields.JACOBIAN.ravel(), EXACT
        )

    @for_each((lattices.hexahedra, wedges_on_the_wall), LOCATIONS, LOCATIONS, METHODS)
    def test_shear_profile(self, build, association, location, method):
        # The classic failure: a fit that trusts the far neighbours along the wall loses most of the shear.
        mesh = build(CELLS_A_SIDE).moved(around_a_cylinder)
        data = mesh.painted(lambda x: np.hypot(x[:, 0], x[:, 1]) - 1).grid()
        radial = mesh.sites(location) * [1, 1, 0]
        expected = radial / np.linalg.norm(radial, axis=1, keepdims=True)
        assert_close(gradient(data, association, location, Method=method), expected, 0.05)
