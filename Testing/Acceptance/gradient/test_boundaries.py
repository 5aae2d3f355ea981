"""Values on boundary blocks."""

import unittest

import numpy as np

from contract import walls
from gradient.common import EXACT_METHODS, FINITE_VOLUME, METHODS, gradient
from support import datasets, fields, lattices
from support.cells import face_users
from support.checks import EXACT, ROUND_OFF, assert_close, for_each
from support.mesh import CELLS, FIELD, POINTS, join


def with_patches(volume, *patches):
    return datasets.multiblock(volume.grid(), *(patch.poly_data() for patch in patches))


def floor_of(mesh):
    return mesh.patch(lambda x: x[:, 2] < 1e-9)


class TestBoundaryValues(unittest.TestCase):
    @for_each(lattices.SOLIDS, EXACT_METHODS, (POINTS, CELLS))
    def test_linear_field_stays_exact(self, build, method, location):
        # Walls stay flat, where a face's centroid means one thing only.
        flat = build(4)
        free = (flat.points > 0) & (flat.points < 1)
        mesh = flat.moved(lambda x: np.where(free, lattices.irregular(build, 4).points, x)).painted(
            fields.linear
        )
        for patch in (mesh.patch(), floor_of(mesh)):
            data = with_patches(mesh, patch.painted(fields.linear))
            assert_close(gradient(data, CELLS, location, Method=method), fields.JACOBIAN.ravel(), EXACT)

    @for_each(METHODS)
    def test_a_wall_at_rest_shears_the_cells_on_it(self, method):
        mesh = lattices.hexahedra(6).painted(np.ones_like)
        data = with_patches(mesh, floor_of(mesh).painted(np.zeros_like))
        result = gradient(data, CELLS, Method=method)[: len(mesh.cells)].reshape(6, 6, 6, 3, 3)
        shear = result[0, 1:-1, 1:-1, :, 2] / 6
        # A drop of 1 over the cell (Gauss) or over half of it; less for a fit through both sides.
        self.assertGreater(shear.min(), 0.3)
        self.assertLess(shear.max(), 2 + EXACT)
        if method == FINITE_VOLUME:
            assert_close(shear, 1, EXACT)
        assert_close(result[3:], 0, ROUND_OFF, scale=1)

    @for_each(METHODS, (POINTS, CELLS))
    def test_ignored_when_off_and_for_point_data(self, method, association):
        mesh = lattices.irregular(lattices.mixed, 4).painted(fields.smooth)
        data = with_patches(mesh, mesh.patch().painted(lambda x: x + 1e3))
        expected = gradient(mesh.grid(), association, Method=method)
        result = gradient(data, association, Method=method, UseBoundaryValues=int(association == POINTS))
        assert_close(result[: len(expected)], expected, ROUND_OFF)

    @for_each(METHODS)
    def test_they_give_the_derivative_across_a_single_layer(self, method):
        mesh = lattices.extruded(lattices.quads(4), 1, 0.1).painted(fields.linear)
        data = with_patches(mesh, mesh.patch().painted(fields.linear))
        assert_close(gradient(data, CELLS, Method=method), fields.JACOBIAN.ravel(), EXACT)

    @for_each(METHODS, ("doubled", "shared"))
    def test_each_side_of_a_baffle_has_its_own(self, method, points):
        # As in OpenFOAM, each patch's faces point out of their cells.
        left, right = walls.sides_with_a_jump()
        mesh = join([left, right]) if points == "doubled" else walls.shared_points_with_a_jump()
        covers = walls.wall_of(left).painted(fields.linear), walls.wall_of(right).painted(walls.right_field)
        on_right = mesh.sites(CELLS)[:, :1] > 1
        expected = fields.JACOBIAN.ravel() + on_right * walls.KINK.ravel()
        for patches in (covers, covers[::-1]):
            result = gradient(with_patches(mesh, *patches), CELLS, Method=method)
            assert_close(result[: len(expected)], expected, EXACT)

    def test_finite_volume_is_gauss_linear(self):
        mesh = lattices.irregular(lattices.tetrahedra, 3).painted(fields.smooth)
        data = with_patches(mesh, mesh.patch().painted(fields.smooth))
        centres, values = mesh.sites(CELLS), mesh.arrays[CELLS, FIELD]
        sums, users = np.zeros((len(centres), 3, 3)), face_users(mesh.cells)
        for index, cell in enumerate(mesh.cells):
            for face in cell.faces():
                a, b, c = mesh.points[list(face)]
                area, middle = np.cross(b - a, c - a) / 2, (a + b + c) / 3
                value = fields.smooth(middle)
                for other in {user for user, _ in users[frozenset(face)]} - {index}:
                    weight = area @ (centres[other] - middle) / (area @ (centres[other] - centres[index]))
                    value = weight * values[index] + (1 - weight) * values[other]
                sums[index] += np.outer(value, area)
        expected = sums.reshape(-1, 9) / mesh.sizes()[:, None]
        assert_close(gradient(data, CELLS, Method=FINITE_VOLUME)[: len(expected)], expected, ROUND_OFF)
