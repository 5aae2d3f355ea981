"""Convex point sets, hyper tree grids, warped faces, and cells that have their own points."""

import unittest

import numpy as np
from vtkmodules.vtkCommonDataModel import VTK_CONVEX_POINT_SET, VTK_HEXAHEDRON
from vtkmodules.vtkFiltersHyperTree import vtkHyperTreeGridToUnstructuredGrid
from vtkmodules.vtkFiltersSources import vtkRandomHyperTreeGridSource

from cores.common import cores
from gradient.common import gradient
from meshes.common import LOCATIONS, lattice, painted, unstructured, vortex
from poisson import common as poisson
from streamlines.common import scatter, trace
from support import datasets, fields, lattices
from support.cells import Cell
from support.checks import EXACT, ROUND_OFF, assert_close, assert_differs, for_each
from support.mesh import CELLS, FIELD, POINTS, join, point_positions, set_array
from support.pipeline import run


def as_point_sets(mesh):
    shuffle = np.random.default_rng(0).permutation
    return mesh.with_cells(lambda cell: Cell(VTK_CONVEX_POINT_SET, tuple(int(i) for i in shuffle(cell.ids))))


def warped_inside(mesh):
    inner = (np.abs(mesh.points - 0.5).max(axis=1) < 0.499)[:, None]
    return mesh.moved(lambda x: np.where(inner, lattices.jittered(mesh, 0.02).points, x))


class TestConvexPointSets(unittest.TestCase):
    @for_each((lattices.hexahedra, lattices.tetrahedra, lattices.wedges, lattices.mixed), (False, True))
    def test_they_are_the_polyhedra_that_they_came_from(self, build, is_warped):
        mesh = (warped_inside(build(4)) if is_warped else build(4)).painted(fields.smooth)
        ours, theirs = (each.grid() for each in (as_point_sets(mesh), mesh))
        assert_close(gradient(ours, POINTS, CELLS), gradient(theirs, POINTS, CELLS), ROUND_OFF)
        assert_close(
            gradient(ours, CELLS, Method="Finite Volume"),
            gradient(theirs, CELLS, Method="Finite Volume"),
            1e-9,
        )

    @for_each((lattices.hexahedra, lattices.prisms, lattices.polyhedra, lattices.pyramids))
    def test_they_fill_the_mesh(self, build):
        mesh = build(4).painted(fields.linear)
        grid = as_point_sets(mesh).grid()
        assert_close(gradient(grid, POINTS), fields.JACOBIAN.ravel(), EXACT)
        set_array(grid, POINTS, FIELD, np.tile([1, 0.13, 0.07], (len(mesh.points), 1)))
        assert_close(
            trace(grid, scatter(30, (0.01, 0.1, 0.1), (0.1, 0.8, 0.8))).ends[:, 0], np.ones(30), 1e-6
        )

    def test_cells_that_share_no_point(self):
        mesh = lattices.hexahedra(3).painted(fields.smooth)
        apart = join([as_point_sets(mesh.subset([c])) for c in range(27)])
        assert_close(gradient(apart.grid(), CELLS), gradient(mesh.grid(), CELLS), ROUND_OFF)

    def test_the_hull_of_random_points(self):
        points = np.random.default_rng(3).normal(size=(60, 3))
        points = np.vstack([points, -points])
        grid = unstructured(points, [range(120)], VTK_CONVEX_POINT_SET)
        found = run("GyreVolumeFractions", grid, Shapes="box in 1 0 -9 -9 9 9 9")
        assert_close(datasets.values(found, CELLS, "VolumeFraction_1"), 0.5, 1e-12)


def tree_with(function):
    """The unit cube, refined at random by up to two levels."""
    source = vtkRandomHyperTreeGridSource()
    source.SetDimensions(9, 9, 9)
    source.SetOutputBounds(0, 1, 0, 1, 0, 1)
    source.SetMaxDepth(3)
    source.SetSplitFraction(0.2)
    source.Update()
    trees = source.GetHyperTreeGridOutput()
    set_array(trees, CELLS, "row", np.arange(trees.GetGlobalNodeIndexMax() + 1))
    leaves = vtkHyperTreeGridToUnstructuredGrid()
    leaves.SetInputData(trees)
    leaves.Update()
    x = np.zeros((trees.GetGlobalNodeIndexMax() + 1, 3))
    x[datasets.values(leaves.GetOutput(), CELLS, "row")[:, 0]] = (
        point_positions(leaves.GetOutput()).reshape(-1, 8, 3).mean(axis=1)
    )
    for name, each in {"x": lambda x: x, **function}.items():
        set_array(trees, CELLS, name, each(x))
    return trees


class TestHyperTreeGrids(unittest.TestCase):
    @for_each((False, True))
    def test_gradient(self, is_grouped):
        trees = tree_with({FIELD: fields.linear})
        found = gradient(datasets.multiblock(trees) if is_grouped else trees, CELLS)
        self.assertEqual(len(found), trees.GetNumberOfLeaves())
        assert_close(found, fields.JACOBIAN.ravel(), EXACT)

    def test_poisson(self):
        def wave(x):
            return np.sin(np.pi * x).prod(axis=1)

        with poisson.poisson(tree_with({"f": lambda x: -3 * np.pi**2 * wave(x)}), CELLS) as stage:
            output = stage.update()
        assert_close(
            datasets.values(output, CELLS, "Solution")[:, 0], wave(datasets.values(output, CELLS, "x")), 0.03
        )

    def test_cores_and_lines(self):
        trees = tree_with({FIELD: vortex((0.1, 0.05, 1), (0.52, 0.47, 0.5))})
        assert_close(cores(trees, CELLS).line[[0, -1], 2], [0, 1], 1e-6)
        assert_close(
            trace(trees, scatter(20, (0.35, 0.35, 0), (0.6, 0.6, 0.01)), CELLS).ends[:, 2], np.ones(20), 1e-6
        )


def trilinear(x):
    return np.column_stack([1 + x[:, 1] * x[:, 2], 0.1 * x.prod(axis=1), 0.1 * x[:, 0] * x[:, 1]])


class TestWarpedFaces(unittest.TestCase):
    @for_each(("a warped face", "a polyhedron"))
    def test_only_the_cells_around_change(self, change):
        mesh = lattices.hexahedra(6)
        if change == "a polyhedron":
            mesh.cells[0] = Cell.polyhedron(mesh.cells[0].faces())
        else:
            mesh = mesh.moved(lambda x: x + np.outer(np.abs(x).max(axis=1) == 0, [0.06, 0.05, 0.04]))
        grid = mesh.painted(trilinear).grid()
        far, near = (trace(grid, [[0.05, y, y]]) for y in (0.55, 0.08))
        assert_close(far.values(FIELD), trilinear(far.points), ROUND_OFF)
        assert_differs(near.values(FIELD), trilinear(near.points), 1e-5)


class TestOwnPoints(unittest.TestCase):
    @for_each((2, 4), (np.float32, np.float64), LOCATIONS)
    def test_copies_a_few_roundings_apart_are_one(self, roundings, dtype, location):
        points, cubes = lattice(*[np.linspace(0, 1, 9)] * 3)
        exact = points[cubes].reshape(-1, 3)
        rounded = exact.astype(np.float32)
        rounded += np.spacing(rounded) * np.random.default_rng(1).integers(
            0, roundings + 1, exact.shape
        ).astype(np.float32)
        results = []
        for each in (exact, rounded.astype(dtype)):
            grid = unstructured(exact, np.arange(len(exact)).reshape(-1, 8), VTK_HEXAHEDRON)
            painted(
                poisson.with_arrays(grid, location, f=lambda x: 1 + 0 * x[:, 0]), fields.smooth, [location]
            )
            grid.SetPoints(unstructured(each, cubes, VTK_HEXAHEDRON).GetPoints())
            results.append(
                np.column_stack([gradient(grid, location), poisson.solve(grid, location).solution])
            )
        assert_close(*results, 1e-4)
