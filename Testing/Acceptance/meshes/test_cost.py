"""Ten times the size costs at most 15 times, where one cell or one point grows with the mesh."""

import functools
import math
import unittest

import numpy as np
from vtkmodules.vtkCommonCore import vtkIdList
from vtkmodules.vtkCommonDataModel import VTK_POLYHEDRON, VTK_TETRA, VTK_TRIANGLE, vtkUnstructuredGrid

from meshes.common import LOCATIONS, lattice, unstructured, vortex
from poisson import common as poisson
from support import datasets
from support.checks import assert_close, for_each
from support.cost import assert_linear, cost_of
from support.mesh import CELLS, FIELD, POINTS, make_points, point_positions, set_array
from support.pipeline import Stage

FLOW = vortex((0.1, 0.2, 1), (0.31, 0.42, 0), 2)
FILTERS = {
    "gradient": ("GyreGradient", {"ScalarArray": [POINTS, FIELD]}),
    "cores": ("GyreVortexCores", {"VectorField": [POINTS, FIELD], "MinimumLength": 0}),
    "pressure of points": ("GyrePressureFromVelocity", {"Vectors": [POINTS, FIELD]}),
    "pressure of cells": ("GyrePressureFromVelocity", {"Vectors": [CELLS, FIELD]}),
}


def with_flow(grid, centres):
    set_array(grid, POINTS, FIELD, FLOW(point_positions(grid)))
    set_array(grid, CELLS, FIELD, FLOW(centres))
    set_array(grid, CELLS, "Centroid", centres)
    return grid


def many_faces(m, n=3):
    """The unit cube in n^3 polyhedra of 6 m^2 quads each."""
    points = lattice(*[np.linspace(0, 1, n * m + 1)] * 3)[0]
    ids, cells = np.arange(len(points)).reshape([n * m + 1] * 3), []
    for corner in np.ndindex(n, n, n):
        cube = ids[tuple(slice(i * m, i * m + m + 1) for i in corner)]
        sides = [np.take(cube, end, axis) for axis in range(3) for end in (0, -1)]
        quads = [np.stack([s[:-1, :-1], s[:-1, 1:], s[1:, 1:], s[1:, :-1]], -1).reshape(-1, 4) for s in sides]
        cells.append(
            np.vstack([each[:, ::way] for each, way in zip(quads, (-1, 1, 1, -1, -1, 1), strict=True)])
        )
    used, cells = np.unique(cells, return_inverse=True)
    cells, grid = cells.reshape(n**3, -1, 4), vtkUnstructuredGrid()
    grid.SetPoints(make_points(points[used]))
    for faces in cells:
        stream = vtkIdList()
        for entry in [len(faces), *np.column_stack([np.full(len(faces), 4), faces]).ravel()]:
            stream.InsertNextId(int(entry))
        grid.InsertNextCell(VTK_POLYHEDRON, stream)
    return with_flow(grid, points[used][cells].mean(axis=(1, 2)))


def fan(count, is_solid):
    """Triangles about one point, or tetrahedra about one edge."""
    angles, i = np.linspace(0, 2 * np.pi, count, endpoint=False), np.arange(count)
    points = np.vstack(
        [np.column_stack([np.cos(angles), np.sin(angles), 0 * angles]), [[0, 0, -is_solid], [0, 0, 1]]]
    )
    cells = np.column_stack([0 * i + count, i, (i + 1) % count, 0 * i + count + 1])[:, : 3 + is_solid]
    return with_flow(
        unstructured(points, cells, VTK_TETRA if is_solid else VTK_TRIANGLE), points[cells].mean(axis=1)
    )


# The smaller size, and a mesh of about that many faces on a cell's side, or cells around a point.
MESHES = {
    "polyhedra": (10, lambda size: many_faces(math.isqrt(size))),
    "a pole": (2000, lambda size: fan(size, False)),
    "an axis": (2000, lambda size: fan(size, True)),
}


class TestCost(unittest.TestCase):
    @for_each(MESHES)
    def test_growth(self, kind):
        small, build = MESHES[kind]
        build = functools.cache(build)

        def measure(label, size):
            name, properties = FILTERS[label]
            # A side has a square number of faces, so its cost is scaled to the size that was asked for.
            scale = size / math.isqrt(size) ** 2 if kind == "polyhedra" else 1
            with Stage(name, build(size), **properties) as stage:
                return tuple(scale * each for each in cost_of(stage))

        for label in FILTERS:
            with self.subTest(filter=label):
                assert_linear(functools.partial(measure, label), small)


class TestManyFaces(unittest.TestCase):
    @for_each(LOCATIONS)
    def test_a_linear_field_solves_exactly(self, location):
        grid = poisson.with_arrays(many_faces(4), location, f=lambda x: 0 * x[:, 0])
        poisson.with_arrays(grid, POINTS, g=lambda x: x @ [1, -2, 3])
        solved = poisson.solve(grid, location, BoundaryValues=[POINTS, "g"])
        assert_close(solved.solution, poisson.sites(grid, location) @ [1, -2, 3], 1e-8)

    def test_poisson_is_of_second_order(self):
        errors = []
        for n in (3, 6):
            grid = poisson.manufactured(many_faces(4, n), POINTS)
            solved = poisson.solve(grid, **poisson.CONDITIONS["mixed"])
            errors.append(poisson.error(solved.solution, poisson.exact(datasets.sites(grid, POINTS))))
        self.assertGreater(errors[0] / errors[1], 3.3, errors)
