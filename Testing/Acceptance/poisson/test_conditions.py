"""Boundary conditions, masks, and regions in which nothing is fixed."""

import unittest

import numpy as np
from paraview import simple

from contract.common import check_refused
from poisson.common import (
    CONDITIONS,
    LOCATIONS,
    box,
    error,
    exact,
    gradient,
    lattice,
    manufactured,
    poisson,
    read,
    sites,
    solve,
    with_arrays,
)
from support import datasets, lattices, pipeline
from support.checks import assert_close, assert_identical, for_each
from support.mesh import CELLS, POINTS, Mesh, set_array
from support.partition import GHOSTS, HIDDEN_CELL, original_ids, sectors, split

AGREE = 1e-8


def ones(x):
    return np.ones(len(x))


def wave(x):
    return np.cos(np.pi * x[:, 0])


class TestFloatingRegions(unittest.TestCase):
    @for_each(LOCATIONS, ("one grid", "blocks"))
    def test_each_has_zero_mean_and_loses_its_own_constant(self, location, container):
        def source(x):
            return np.where(x[:, 0] < 1.5, 3, -0.5) - np.pi**2 * wave(x)

        if container == "blocks":
            square = lattices.quads(32)
            data = datasets.multiblock(square.grid(), square.moved(lambda x: x + np.array([2, 0, 0])).grid())
        else:
            data = with_arrays(
                box([97, 33], (3, 1)), location, ValidMask=lambda x: np.abs(x[:, 0] - 1.5) > 0.5 - 1e-9
            )
        with poisson(with_arrays(data, location, f=source), location, BoundaryCondition="Neumann") as stage:
            messages, solved = stage.attempt(), read(stage, location)
        self.assertRegex(messages.warnings[0], "incompatible.* 3 was removed.* 2 regions")
        assert_close(solved.removed, [3, -0.5], 1e-12)
        x = datasets.sites(data, location)
        in_gap = np.abs(x[:, 0] - 1.5) < 0.5 - 1e-9
        self.assertTrue(np.isnan(solved.solution[in_gap]).all())
        assert_close(solved.solution[~in_gap], wave(x)[~in_gap], 1e-3)

    @for_each(LOCATIONS)
    def test_a_region_with_a_fixed_value_keeps_its_source(self, location):
        data = with_arrays(
            box([31, 5], (3, 1)), location, f=ones, ValidMask=lambda x: np.abs(x[:, 0] - 1.5) > 0.49
        )
        with_arrays(data, POINTS, FixedMask=lambda x: x[:, 0] == 0)
        with poisson(data, location, BoundaryCondition="Neumann") as stage:
            stage.attempt()
            solved, x = read(stage, location), sites(data, location)[:, 0]
        assert_close(solved.removed, [1], 1e-12)
        assert_close(solved.solution[x < 1], (x**2 / 2 - x)[x < 1], 3e-3)
        assert_close(solved.solution[x > 2], 0, 1e-9, scale=1)

    @for_each(LOCATIONS)
    def test_the_mean_is_by_volume(self, location):
        data = with_arrays(
            datasets.rectilinear(np.linspace(0, 1, 41) ** 2, [0, 1, 2], [0]),
            location,
            f=lambda x: -(np.pi**2) * wave(x),
        )
        assert_close(
            solve(data, location, BoundaryCondition="Neumann").solution, wave(sites(data, location)), 3e-3
        )

    @for_each(LOCATIONS)
    def test_a_source_that_the_flux_balances_is_kept(self, location):
        data = with_arrays(lattice("Polyhedra", 6), location, f=lambda x: 3 * ones(x))
        solved = solve(with_arrays(data, POINTS, slope=lambda x: x), location, **CONDITIONS["Neumann"])
        assert_close(solved.removed, [0], 1e-12, scale=1)

    def test_nothing_is_reported_where_all_is_held(self):
        self.assertEqual(len(solve(with_arrays(box([5, 5]), POINTS, f=ones)).removed), 0)


class TestMasks(unittest.TestCase):
    @for_each(LOCATIONS, CONDITIONS, ("mask", "NaN", "blanking"))
    def test_a_hole_in_an_image_is_as_cells_taken_away(self, location, condition, kind):
        image = manufactured(box([14, 11, 9]), location)
        mesh = Mesh.of(image).with_cells(
            lambda cell: cell._replace(kind=12, ids=tuple(cell.ids[i] for i in (0, 1, 3, 2, 4, 5, 7, 6)))
        )
        is_valid = np.linalg.norm(sites(image, location) - [0.6, 0.5, 0.2], axis=1) > 0.3
        is_kept = (
            is_valid
            if location == CELLS
            else np.array([is_valid[list(cell.ids)].all() for cell in mesh.cells])
        )
        rest = manufactured(split(mesh, (~is_kept).astype(int))[0].grid(), location)
        if kind == "mask":
            set_array(image, location, "ValidMask", is_valid.astype(np.uint8))
        elif kind == "NaN":
            set_array(
                image, location, "f", np.where(is_valid, datasets.values(image, location, "f")[:, 0], np.nan)
            )
        else:
            set_array(image, CELLS, GHOSTS, np.where(is_kept, 0, HIDDEN_CELL).astype(np.uint8))
        whole, cut = (solve(data, location, **CONDITIONS[condition]).solution for data in (image, rest))
        assert_close(whole[original_ids(rest, location)], cut, AGREE)

    @for_each(("Image", "Hexahedra"), LOCATIONS, ("Dirichlet", "Neumann"))
    def test_values_held_inside(self, mesh, location, condition):
        data = manufactured(box([21] * 3) if mesh == "Image" else lattice(mesh, 20), location)
        with_arrays(data, location, g=exact, FixedMask=lambda x: np.linalg.norm(x - 0.5, axis=1) < 0.2)
        solution = solve(data, location, **CONDITIONS[condition] | CONDITIONS["Dirichlet"]).solution
        held, expected = datasets.values(data, location, "FixedMask")[:, 0] > 0, exact(sites(data, location))
        assert_identical(solution[held], expected[held])
        self.assertLess(error(solution, expected), 0.02)

    @for_each(LOCATIONS)
    def test_all_masked_and_all_fixed(self, location):
        data = with_arrays(box([6, 5]), location, f=ones, none=lambda x: 0 * ones(x), g=exact)
        with poisson(data, location, ValidMask=[location, "none"]) as stage:
            self.assertRegex(stage.attempt().warnings[0], "Every cell is masked")
            self.assertTrue(np.isnan(read(stage, location).solution).all())
        held = solve(data, location, FixedMask=[location, "f"], BoundaryValues=[location, "g"])
        assert_identical(held.solution, exact(sites(data, location)))


class TestArraysElsewhere(unittest.TestCase):
    @for_each(LOCATIONS)
    def test_cells_held_at_the_values_of_their_corners(self, mask_location):
        data = with_arrays(
            with_arrays(box([11, 11]), CELLS, f=ones), POINTS, BoundaryValues=lambda x: 5 + x[:, 0]
        )
        with_arrays(data, mask_location, FixedMask=lambda x: np.abs(x[:, :2] - 0.5).max(axis=1) < 0.11)
        x = sites(data, CELLS)
        held = np.abs(x[:, :2] - 0.5).max(axis=1) < 0.11
        assert_close(solve(data, CELLS).solution[held], 5 + x[held, 0], 1e-14)

    @for_each((0, 1))
    def test_a_seam_takes_the_values_of_the_block_that_has_them(self, carrier):
        blocks = [
            datasets.image(extent, (0.25, 0.25, 1)) for extent in ((0, 4, 0, 4, 0, 0), (4, 8, 0, 4, 0, 0))
        ]
        with_arrays(
            blocks[carrier], POINTS, FixedMask=lambda x: x[:, 0] == 1, BoundaryValues=lambda x: 5 * ones(x)
        )
        data = with_arrays(datasets.multiblock(*blocks), POINTS, f=lambda x: 0 * ones(x))
        assert_close(solve(data, BoundaryCondition="Neumann").solution, 5, AGREE)

    def test_point_values_on_a_boundary_block_alone_are_refused(self):
        mesh = lattices.hexahedra(3)
        skin = with_arrays(mesh.patch().poly_data(), POINTS, BoundaryValues=ones)
        with poisson(datasets.multiblock(with_arrays(mesh.grid(), POINTS, f=ones), skin), POINTS) as stage:
            check_refused(self, stage, "boundary blocks only")


class TestFaces(unittest.TestCase):
    @for_each(CONDITIONS)
    def test_boundary_blocks_come_before_the_points(self, condition):
        mesh = lattices.tetrahedra(5)
        volume, skin = manufactured(mesh.grid(), CELLS), mesh.patch().poly_data()
        with_arrays(
            volume,
            POINTS,
            g=lambda x: x @ [1, 2, 3],
            slope=lambda x: x * [0, 1, -1] + 1,
            side=lambda x: x[:, 0] == 0,
        )
        with_arrays(volume, CELLS, f=lambda x: 0 * ones(x))
        from_points = solve(volume, CELLS, **CONDITIONS[condition]).solution
        with_arrays(volume, POINTS, g=exact, slope=gradient, side=ones)
        with_arrays(
            skin,
            CELLS,
            g=lambda x: x @ [1, 2, 3],
            slope=lambda x: x * [0, 1, -1] + 1,
            side=lambda x: x[:, 0] < 1e-9,
        )
        from_blocks = solve(datasets.multiblock(volume, skin), CELLS, **CONDITIONS[condition]).solution
        assert_close(from_blocks[: len(from_points)], from_points, AGREE)

    @for_each(LOCATIONS, CONDITIONS, ("Image", "Hexahedra"))
    def test_one_layer_is_two_dimensional(self, location, condition, kind):
        layer = (
            box([10, 10, 2], (1, 1, 0.05))
            if kind == "Image"
            else lattices.extruded(lattices.quads(9), 1, 0.05).grid()
        )
        flat = manufactured(box([10, 10]), location, 2)
        for where, name in ((location, "f"), (POINTS, "g"), (POINTS, "slope"), (POINTS, "side")):
            set_array(
                layer,
                where,
                name,
                np.tile(datasets.values(flat, where, name), (2 if where == POINTS else 1, 1)),
            )
        expected, actual = (solve(data, location, **CONDITIONS[condition]).solution for data in (flat, layer))
        assert_close(actual, np.resize(expected, len(actual)), AGREE)

    @for_each(LOCATIONS, CONDITIONS)
    def test_blocks_do_not_show(self, location, condition):
        mesh = lattices.mixed(6)
        parts = datasets.multiblock(*(part.grid() for part in split(mesh, sectors(mesh, 4), ghosts=True)))
        whole, blocks = (
            solve(manufactured(data, location), location, **CONDITIONS[condition])
            for data in (mesh.grid(), parts)
        )
        assert_close(blocks.solution, whole.solution[original_ids(parts, location)], AGREE)

    @for_each(LOCATIONS)
    def test_a_line(self, location):
        data = with_arrays(
            datasets.image((0, 0, 0, 50, 0, 0), (1, 0.02, 1)), location, f=lambda x: 2 * ones(x)
        )
        y = datasets.sites(data, location)[:, 1]
        assert_close(solve(data, location).solution, y * (y - 1), 5e-4)


class TestProperties(unittest.TestCase):
    def test_defaults(self):
        source = simple.Wavelet()
        source.UpdatePipeline()
        with pipeline.Stage("GyrePoisson", source) as stage:
            for name in ("BoundaryValues", "FixedMask", "BoundaryGradient", "ValidMask"):
                self.assertEqual(getattr(stage.proxy, name)[1], "None", name)
            self.assertEqual(
                (stage.proxy.Tolerance, stage.proxy.BoundaryCondition, stage.proxy.Solver),
                (1e-8, "Dirichlet", "Multigrid"),
            )
            solution = datasets.values(stage.update(), POINTS, "Solution")
        simple.Delete(source)
        self.assertEqual((solution.dtype, solution.max()), (np.float32, 0))

    def test_an_array_by_its_name_alone(self):
        data = manufactured(box([8, 8]), POINTS)
        assert_identical(
            solve(data, BoundaryValues="g").solution, solve(data, **CONDITIONS["Dirichlet"]).solution
        )

    @for_each(
        (
            ({"SourceArray": [POINTS, "slope"]}, "SourceArray needs one component"),
            ({"BoundaryGradient": [POINTS, "g"]}, "BoundaryGradient needs a vector"),
            ({"FixedMask": [POINTS, "absent"]}, "'absent'.*FixedMask"),
            ({"BoundaryValues": [POINTS, "bad"]}, "boundary data is NaN"),
        )
    )
    def test_refused(self, case):
        data = with_arrays(manufactured(box([8, 8]), POINTS), POINTS, bad=lambda x: np.nan * ones(x))
        with poisson(data, POINTS, **case[0]) as stage:
            check_refused(self, stage, case[1])
