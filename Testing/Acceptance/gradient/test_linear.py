"""Linear fields are exact in every cell and at every point, walls and corners included."""

import unittest

import numpy as np

from gradient.common import EXACT_METHODS, FINITE_VOLUME, METHODS, gradient, gradient_stage
from support import datasets, fields, lattices, pipeline
from support.checks import EXACT, ROUND_OFF, assert_close, assert_differs, for_each
from support.mesh import CELLS, FIELD, POINTS, attributes

LOCATIONS = (POINTS, CELLS)
EXPECTED = fields.JACOBIAN.ravel()


class TestLinear(unittest.TestCase):
    def check_every_location(self, data, association, method, expected=EXPECTED):
        with gradient_stage(data, association, Method=method) as stage:
            for choice, location in (("Same As Input", association), ("Cells", CELLS), ("Points", POINTS)):
                with self.subTest(choice):
                    output = stage.update(ResultLocation=choice)
                    assert_close(datasets.values(output, location, "Gradient"), expected, EXACT)
                    elsewhere = attributes(output, POINTS if location == CELLS else CELLS)
                    self.assertFalse(elsewhere.HasArray("Gradient"))

    @for_each(lattices.SOLIDS, LOCATIONS, EXACT_METHODS)
    def test_jittered(self, build, association, method):
        self.check_every_location(
            lattices.irregular(build, 5).painted(fields.linear).grid(), association, method
        )

    @for_each(("Tetrahedra", "Hexahedra", "Mixed", "Polyhedra"), LOCATIONS, EXACT_METHODS)
    def test_the_sources_meshes_at_full_jitter(self, cell_type, association, method):
        data = pipeline.run("GyreTestFlow", Flow="Linear", CellType=cell_type, Resolution=8, Jitter=0.3)
        self.check_every_location(data, association, method, [1, -1, 0, 1, 0, 1, 0, 1, 0])

    @for_each(LOCATIONS, METHODS)
    def test_graded_orthogonal_grid(self, association, method):
        # Here Finite Volume's faces lie between the centroids, so it is exact too.
        data = datasets.rectilinear(*(np.geomspace(1, end, 6) for end in (2, 30, 1000)))
        self.check_every_location(datasets.paint(data, fields.linear), association, method)

    @for_each(lattices.SOLIDS, LOCATIONS, METHODS)
    def test_a_constant_has_no_gradient(self, build, association, method):
        data = lattices.irregular(build, 3).painted(lambda x: 0 * x + fields.OFFSET).grid()
        assert_close(gradient(data, association, Method=method), 0, ROUND_OFF, scale=1)

    @for_each(LOCATIONS, EXACT_METHODS, (1, 3, 6, 9))
    def test_any_number_of_components(self, association, method, count):
        mesh = lattices.irregular(lattices.mixed, 4)
        slopes = np.random.default_rng(count).normal(size=(count, 3))
        data = mesh.with_array(association, FIELD, mesh.sites(association) @ slopes.T).grid()
        self.check_every_location(data, association, method, slopes.ravel())

    @for_each(LOCATIONS, METHODS, (1, 6, 9))
    def test_components_are_independent(self, association, method, count):
        mesh = lattices.irregular(lattices.mixed, 4).painted(fields.smooth)
        order = np.arange(count) * 2 % 3
        wide = mesh.with_array(association, FIELD, mesh.arrays[association, FIELD][:, order])
        expected = gradient(mesh.grid(), association, Method=method).reshape(-1, 3, 3)[:, order]
        assert_close(
            gradient(wide.grid(), association, Method=method), expected.reshape(-1, 3 * count), ROUND_OFF
        )

    @for_each(LOCATIONS, EXACT_METHODS)
    def test_two_components_give_nine(self, association, method):
        data = lattices.triangles(4).painted(lambda x: fields.linear(x)[:, :2]).grid()
        self.check_every_location(data, association, method, np.pad(fields.JACOBIAN[:2, :2], (0, 1)).ravel())


class TestMethods(unittest.TestCase):
    @for_each(LOCATIONS)
    def test_finite_volume_on_point_data_is_green_gauss(self, location):
        data = lattices.irregular(lattices.mixed, 4).painted(fields.smooth).grid()
        results = {method: gradient(data, POINTS, location, Method=method) for method in METHODS}
        assert_close(results[FINITE_VOLUME], results["Green-Gauss"], ROUND_OFF)

    def test_the_methods_are_different_methods(self):
        data = lattices.irregular(lattices.mixed, 4).painted(fields.smooth).grid()
        green_gauss, least_squares, finite_volume = (gradient(data, CELLS, Method=name) for name in METHODS)
        assert_close(gradient(data, CELLS), green_gauss, 0)
        assert_differs(least_squares, green_gauss)
        assert_differs(finite_volume, green_gauss)

    @for_each(METHODS)
    def test_a_tetrahedron_has_its_interpolants_gradient(self, method):
        mesh = lattices.irregular(lattices.tetrahedra, 4).painted(fields.smooth)
        ids = np.array([cell.ids for cell in mesh.cells])
        x, u = mesh.points[ids], mesh.arrays[POINTS, FIELD][ids]
        expected = np.linalg.solve(x[:, 1:] - x[:, :1], u[:, 1:] - u[:, :1]).transpose(0, 2, 1)
        assert_close(gradient(mesh.grid(), POINTS, CELLS, Method=method), expected.reshape(-1, 9), ROUND_OFF)
