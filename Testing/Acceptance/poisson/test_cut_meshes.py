"""What Slice and Clip make of a mesh, and other meshes whose faces do not simply pair up."""

import unittest

import numpy as np
from paraview import simple

from contract.test_cells import higher_order
from poisson.common import LOCATIONS, poisson, solve, with_arrays
from poisson.flows import painted, pressure, worst
from support import datasets, lattices, pipeline
from support.checks import assert_close, for_each
from support.mesh import CELLS, POINTS, Mesh, join, set_array


def cut(factory, plane, normal, origin=(0, 0, 0)):
    source = simple.Wavelet(WholeExtent=[-6, 6] * 3)
    proxy = factory(Input=source)
    getattr(proxy, plane).Normal, getattr(proxy, plane).Origin = normal, origin
    data = pipeline.read(proxy)
    simple.Delete(source)
    return data


def cracked():
    """Hexahedra on one side of a plane, and tetrahedra on the other."""
    cubes, tets = lattices.hexahedra(4), lattices.tetrahedra(4)
    left = [cell for cell, x in zip(cubes.cells, cubes.sites(CELLS), strict=True) if x[0] < 0.5]
    return Mesh(
        cubes.points,
        left + [cell for cell, x in zip(tets.cells, tets.sites(CELLS), strict=True) if x[0] > 0.5],
    ).grid()


def harmonic(data, location):
    return with_arrays(
        with_arrays(data, location, f=lambda x: 0 * x[:, 0]), POINTS, BoundaryValues=lambda x: x[:, 0]
    )


class TestCuts(unittest.TestCase):
    @for_each(((1, 1, 1), (0.3, 0.5, 1), (1, 1, 0)), LOCATIONS)
    def test_a_slice_through_nodes(self, normal, location):
        data = cut(simple.Slice, "SliceType", normal)
        corners = datasets.sites(data, POINTS)[[cell.ids for cell in Mesh.of(data).cells]]
        sizes = np.linalg.norm(np.cross(*(corners[:, k] - corners[:, 0] for k in (1, 2))), axis=1)
        x = datasets.sites(data, POINTS) if location == POINTS else corners.mean(axis=1)
        set_array(data, CELLS, "Centroid", corners.mean(axis=1))
        self.assertLess(sizes.min(), 1e-9)
        solid = sizes > 1e-5 if location == CELLS else slice(None)
        solution = solve(harmonic(data, location), location).solution
        assert_close(solution[solid], x[solid, 0], 1e-5)
        self.assertTrue(np.isfinite(solution).all())
        axis = np.array(normal) / np.linalg.norm(normal)
        found = pressure(painted(data, location, lambda x: np.cross(axis, x)), location)
        self.assertLess(worst(found[solid], (x[solid] ** 2).sum(axis=1) / 2), 0.02)

    def test_a_face_that_is_split_on_one_side_is_no_boundary(self):
        data = with_arrays(cracked(), POINTS, f=lambda x: 0 * x[:, 0])
        with_arrays(
            data, POINTS, BoundaryValues=lambda x: np.where(np.abs(x - 0.5).max(axis=1) < 0.49, 100, x[:, 0])
        )
        assert_close(solve(data).solution, datasets.sites(data, POINTS)[:, 0], 0.02)

    @for_each((1e-4, 1e-2, 0.3), LOCATIONS)
    def test_the_slivers_that_clip_leaves(self, shift, location):
        data = with_arrays(
            cut(simple.Clip, "ClipType", (1, 1, 1), (shift, 0, 0)), location, f=lambda x: 1 + 0 * x[:, 0]
        )
        solution = solve(data, location).solution
        self.assertLess(solution.max(), -0.01 * solution.min())

    def test_cell_data_crosses_a_face_that_is_split_on_one_side(self):
        data = cracked()
        assert_close(solve(harmonic(data, CELLS), CELLS).solution, datasets.sites(data, CELLS)[:, 0], 1e-3)

    def test_cell_data_warns_of_three_cells_on_a_face(self):
        sheets = [
            lattices.quads(4).moved(
                lambda x, a=a: np.outer(x[:, 0], [np.cos(a), 0, np.sin(a)]) + x * [0, 1, 0]
            )
            for a in (0, 2, 4)
        ]
        producer = simple.TrivialProducer()
        producer.GetClientSideObject().SetOutput(join(sheets).poly_data())
        data = pipeline.read(simple.Clean(Input=producer))
        simple.Delete(producer)
        with poisson(harmonic(data, CELLS), CELLS) as stage:
            self.assertRegex(stage.attempt().warnings[0], "faces inside the mesh do not match")

    @for_each((24, 25))
    def test_higher_order_nodes_on_a_wall_have_its_value(self, kind):
        data = higher_order(kind).grid()
        x = (datasets.sites(data, POINTS) @ lattices.ROTATION).round(9)
        on_wall = ((x == x.min(axis=0)) | (x == x.max(axis=0))).any(axis=1)
        solution = solve(with_arrays(data, POINTS, f=lambda x: 1 + 0 * x[:, 0])).solution
        assert_close(solution[on_wall], 0, 1e-9, scale=np.abs(solution).max())
