"""Cells that overlap count once, and blanked ones show a neighbour's result."""

import unittest

import numpy as np
from vtkmodules.vtkCommonDataModel import vtkUniformGrid
from vtkmodules.vtkFiltersCore import vtkCellDataToPointData

from cores.common import cores, distance_from_axis
from gradient.common import gradient, gradient_stage
from meshes.common import LOCATIONS, amr, appended, box, overset, painted, poisson_error, ring, sites, vortex
from poisson import common as poisson
from streamlines.common import rotation, scatter, trace
from support import datasets, fields
from support.checks import EXACT, ROUND_OFF, assert_close, for_each
from support.mesh import CELLS, FIELD, POINTS, set_array

AXIS, THROUGH = (0.08, -0.11, 1), (0.51, 0.48, 0.5)


def with_halo(shape, width):
    """The unit cube in two blocks, each with this many layers of the other's cells."""
    reach = (4 + width) / 8
    counts = (4 + width, 8, 8)
    return datasets.multiblock(
        box((0, 0, 0), (reach, 1, 1), counts, shape), box((1 - reach, 0, 0), (1, 1, 1), counts, shape)
    )


REPEATS = {
    "images with halos": ("image", lambda: with_halo("image", 1)),
    "tetrahedra with halos": ("tetrahedra", lambda: with_halo("tetrahedra", 2)),
    "halos in one block": ("hexahedra", lambda: appended(with_halo("hexahedra", 1))),
    "twice": ("tetrahedra", lambda: with_halo("tetrahedra", 4)),
    "twice in one block": ("hexahedra", lambda: appended(with_halo("hexahedra", 4))),
}


def matching(positions, candidates):
    index = {tuple(np.round(x, 9) + 0.0): i for i, x in enumerate(candidates)}
    return [index[tuple(np.round(x, 9) + 0.0)] for x in positions]


class TestRepeatedCells(unittest.TestCase):
    @for_each(REPEATS, LOCATIONS)
    def test_they_give_the_undivided_result(self, case, location):
        shape, build = REPEATS[case]
        meshes = [
            poisson.manufactured(painted(data, vortex(AXIS, THROUGH)), location)
            for data in (build(), box((0, 0, 0), (1, 1, 1), (8, 8, 8), shape))
        ]
        rows = matching(*(sites(data, location) for data in meshes))
        assert_close(gradient(meshes[0], location), gradient(meshes[1], location)[rows], ROUND_OFF)
        ours, whole = (
            poisson.solve(data, location, **poisson.CONDITIONS["mixed"]).solution for data in meshes
        )
        assert_close(ours, whole[rows], 1e-8)
        assert_close(*(cores(data, location).line for data in meshes), 1e-8)

    def test_a_sheet_twice_in_one_block(self):
        sheet = box((0, 0, 0), (1, 1, 0), (8, 8, 0))
        twice, once = (
            poisson.with_arrays(
                appended(datasets.multiblock(*[sheet] * n)), CELLS, f=lambda x: 1 + 0 * x[:, 0]
            )
            for n in (2, 1)
        )
        assert_close(
            poisson.solve(twice, CELLS).solution, np.tile(poisson.solve(once, CELLS).solution, 2), 1e-8
        )

    def test_a_round_mesh_twice(self):
        data = painted(
            datasets.multiblock(ring(0.5, 1.5, 36, 0, 6), ring(0.5, 1.5, 36, 0, 6)),
            vortex(AXIS, (1, 0.03, 0.5)),
        )
        self.assertEqual(len(cores(data).lines), 1)


class TestLevels(unittest.TestCase):
    @for_each(LOCATIONS, (2, 4))
    def test_blanking_makes_no_difference(self, location, ratio):
        meshes = [
            poisson.manufactured(
                painted(amr(8, 3 if ratio == 2 else 2, ratio, blanked), fields.smooth), location
            )
            for blanked in (False, True)
        ]
        finest = slice(-len(sites(datasets.leaves(meshes[0])[-1], location)), None)
        assert_close(*(gradient(data, location)[finest] for data in meshes), ROUND_OFF)
        assert_close(
            *(poisson.solve(data, location, **poisson.CONDITIONS["Dirichlet"]).solution for data in meshes),
            1e-8,
        )

    def test_a_level_that_covers_all(self):
        data = painted(
            datasets.multiblock(*(box((0, 0, 0), (1, 1, 1), [n] * 3) for n in (6, 12))), vortex(AXIS, THROUGH)
        )
        assert_close(cores(data).line, cores(datasets.leaves(data)[1]).line, 1e-9)


class TestOverset(unittest.TestCase):
    @for_each(LOCATIONS, (True, False), ((0.51, 0.48, 0.5), (0.3, 0.42, 0.5)))
    def test_a_vortex_is_one_core(self, association, hole, through):
        line = cores(painted(overset(20, hole), vortex(AXIS, through)), association).line
        assert_close(line[[0, -1], 2], [0, 1], 1e-6)
        self.assertGreater(np.diff(line[:, 2]).min(), -1e-3)
        self.assertLess(distance_from_axis(line, AXIS, through).max(), 0.01)

    @for_each(LOCATIONS)
    def test_lines_pass_through(self, association):
        data = painted(overset(20), vortex((0, 0, 1), THROUGH))
        assert_close(
            trace(data, scatter(100, (0.2, 0.2, 0), (0.8, 0.8, 0.01)), association).ends[:, 2],
            np.ones(100),
            1e-6,
        )

    @for_each(LOCATIONS)
    def test_a_linear_field(self, location):
        assert_close(gradient(painted(overset(10), fields.linear), location), fields.JACOBIAN.ravel(), EXACT)

    @for_each(LOCATIONS, ("Dirichlet", "Neumann"))
    def test_poisson_converges(self, location, condition):
        """At about first order, as any overlap that shrinks with the cells (Chesshire and Henshaw, 1990)."""
        errors = []
        for n in (20, 40):
            data = overset(n)
            x, count = sites(data, location), len(sites(datasets.leaves(data)[0], location))
            is_live = (np.arange(len(x)) >= count) | (np.abs(x - 0.5).max(axis=1) > 0.36)
            errors.append(poisson_error(data, location, condition, where=lambda _, kept=is_live: kept))
        self.assertLess(errors[1], min(0.005, errors[0] / 1.6), errors)


class TestBlanks(unittest.TestCase):
    @for_each(((POINTS, "IBlank", 0), (CELLS, "iblank_cell", 0), (CELLS, "cellTypes", 2)))
    def test_a_solvers_holes(self, marks):
        """They hold whatever was left there."""
        location, name, value = marks
        grid = painted(box((0, 0, 0), (1, 1, 1), (8, 8, 8), "hexahedra"), fields.linear)
        is_hole = np.abs(sites(grid, location) - 0.5).max(axis=1) < 0.2
        set_array(
            grid, location, FIELD, np.where(is_hole[:, None], 1e6, datasets.values(grid, location, FIELD))
        )
        set_array(grid, location, name, np.where(is_hole, value, 1))
        set_array(grid, CELLS, "zoneID", np.zeros(512))
        assert_close(gradient(grid, location), fields.JACOBIAN.ravel(), EXACT)

    @for_each(LOCATIONS)
    def test_they_spoil_neither_ranges_nor_means(self, location):
        grid = vtkUniformGrid()
        grid.DeepCopy(painted(box((0, 0, 0), (1, 1, 1), (8, 8, 8)), rotation))
        for cell in np.flatnonzero(np.abs(sites(grid, CELLS) - 0.5).max(axis=1) < 0.25):
            grid.BlankCell(int(cell))
        with gradient_stage(grid, location, ComputeVorticity=1) as stage:
            assert_close(datasets.values(stage.update(), location, "Vorticity"), [0, 0, 2], EXACT)
            means = vtkCellDataToPointData()
            means.SetInputData(stage.output)
            means.Update()
            shown = np.abs(sites(grid, POINTS) - 0.5).max(axis=1) >= 0.25
            assert_close(datasets.values(means.GetOutput(), POINTS, "Vorticity")[shown], [0, 0, 2], EXACT)

    @for_each(LOCATIONS)
    def test_under_a_finer_level_they_show_it(self, location):
        data = painted(amr(16), fields.smooth)
        x = sites(data, location)
        inner = np.abs(x - 0.5).max(axis=1) < 0.24
        assert_close(
            gradient(data, location)[inner],
            fields.smooth_gradient(x)[inner],
            0.06 if location == CELLS else 0.002,
        )
