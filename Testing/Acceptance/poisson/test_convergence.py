"""How many iterations the solvers take, and what they do when that is too many."""

import unittest

import numpy as np
from paraview import servermanager

from poisson.common import (
    CONDITIONS,
    LOCATIONS,
    TIGHT,
    box,
    grid,
    laplacian,
    lattice,
    manufactured,
    poisson,
    read,
    solve,
    with_arrays,
)
from support import datasets, files, lattices
from support.checks import assert_close, assert_identical, for_each
from support.mesh import CELLS, POINTS, set_array
from support.pipeline import Stage
from support.settings import settings

BOTH = ("Dirichlet", "Neumann")


def with_noise(data, location):
    """A source with every wavelength, and no mean to speak of."""
    count = data.GetNumberOfPoints() if location == POINTS else data.GetNumberOfCells()
    set_array(data, location, "f", np.random.default_rng(3).normal(size=count))
    return data


def iterations(data, location, **properties):
    """To 1e-10. A noisy source may be incompatible, which is no matter here."""
    with poisson(data, location, **properties) as stage:
        stage.attempt()
        residuals = stage.algorithm.GetOutputDataObject(1).GetColumnByName("Residual")
        count = residuals.GetNumberOfTuples() - 1
        return count if residuals.GetValue(count) <= TIGHT else np.inf


def distance(x, centre):
    return np.linalg.norm(x[:, :2] - centre, axis=1)


class TestGrids(unittest.TestCase):
    @for_each((33, 48, 65, 66, 129), LOCATIONS, BOTH)
    def test_cubes(self, side, location, condition):
        self.assertLessEqual(
            iterations(with_noise(box([side] * 3), location), location, BoundaryCondition=condition), 10
        )

    def test_the_largest_cube(self):
        self.assertLessEqual(iterations(with_noise(box([257] * 3), POINTS), POINTS), 10)

    @for_each(((1, 1, 0.01), (1, 100, 1), (100, 1, 1), (1, 10, 100), (1, 1.4, 2)), LOCATIONS, BOTH)
    def test_odd_sizes_and_stretched_cells(self, spacing, location, condition):
        data = with_noise(box([75, 38, 51], np.multiply(spacing, [74, 37, 50])), location)
        self.assertLessEqual(iterations(data, location, BoundaryCondition=condition), 12)

    @for_each(LOCATIONS, BOTH)
    def test_cells_clustered_at_all_walls(self, location, condition):
        data = with_noise(grid([np.tanh(3 * np.linspace(-1, 1, n)) for n in (75, 38, 51)]), location)
        self.assertLessEqual(iterations(data, location, BoundaryCondition=condition), 12)

    @for_each(("ValidMask", "FixedMask"), LOCATIONS, BOTH)
    def test_an_island(self, mask, location, condition):
        data = with_noise(box([257, 200]), location)
        with_arrays(data, location, **{mask: lambda x: (distance(x, 0.4) < 0.2) == (mask == "FixedMask")})
        self.assertLessEqual(iterations(data, location, BoundaryCondition=condition), 14)

    @for_each(LOCATIONS)
    def test_a_maze_of_thin_walls(self, location):
        def is_open(x):
            gap = np.where(x[:, 0] * 4 % 1 < 0.5, x[:, 1] > 0.9, x[:, 1] < 0.1)
            return gap | (np.abs(x[:, 0] * 8 % 1 - 0.5) > 0.02)

        data = with_arrays(with_noise(box([257, 257]), location), location, ValidMask=is_open)
        self.assertLessEqual(iterations(data, location, BoundaryCondition="Neumann"), 45)

    def test_an_image_needs_no_matrix(self):
        with poisson(with_noise(box([65] * 3), POINTS), POINTS) as stage:
            stage.update()
            fields = 2 * 8 if settings.device == "CUDA" else 0  # A GPU keeps the source and the solution.
            self.assertLess(stage.info("HeldMemory") * 2**20 / 65**3 - fields, 7 * 4, "bytes a point")


class TestMeshes(unittest.TestCase):
    @for_each(LOCATIONS)
    def test_jittered_tetrahedra(self, location):
        meshes = [manufactured(lattice("Tetrahedra", n), location) for n in (10, 40)]
        for condition in BOTH:
            few, many = (iterations(mesh, location, **CONDITIONS[condition]) for mesh in meshes)
            self.assertLessEqual(many, 35)
            self.assertLess(many, 1.5 * few)

    @for_each(LOCATIONS)
    def test_a_boundary_layer(self, location):
        mesh = lattices.wedges(16).moved(
            lambda x: np.column_stack([x[:, :2], np.expm1(9 * x[:, 2]) / np.expm1(9)])
        )
        self.assertLessEqual(iterations(with_noise(mesh.grid(), location), location), 25)

    @for_each(("motorBike", "pitzDaily", "cavityPoly"))
    def test_openfoam_meshes(self, case):
        data = files.openfoam(case)
        for location in LOCATIONS:
            with_noise(datasets.leaves(data)[0], location)
            for condition in BOTH:
                self.assertLessEqual(iterations(data, location, BoundaryCondition=condition), 30)

    def test_bad_cells_that_stall_conjugate_gradients(self):
        data = manufactured(lattice("Tetrahedra", 12, jitter=0.5), CELLS)
        self.assertLessEqual(iterations(data, CELLS, **CONDITIONS["mixed"]), 120)


class TestRelaxation(unittest.TestCase):
    def test_the_rates_of_theory(self):
        """Young's, for 32 intervals a side."""
        data = with_arrays(box([33, 33]), POINTS, f=lambda x: 1 + 0 * x[:, 0])
        jacobi, sor = (
            solve(data, Solver=name, MaximumIterations=6000).residuals for name in ("Jacobi", "SOR")
        )
        self.assertAlmostEqual((jacobi[1100] / jacobi[1000]) ** 0.01, np.cos(np.pi / 32), places=5)
        self.assertAlmostEqual(
            (sor[120] / sor[80]) ** (1 / 40), 2 / (1 + np.sin(np.pi / 32)) - 1, delta=0.012
        )

    @for_each(("SOR", "Jacobi"), ("Image", "Mixed"), LOCATIONS, ("Neumann", "mixed"))
    def test_they_reach_the_same_solution(self, solver, mesh, location, condition):
        data = manufactured(box([8, 7, 6]) if mesh == "Image" else lattice(mesh, 5), location)
        relaxed = solve(data, location, Solver=solver, MaximumIterations=40000, **CONDITIONS[condition])
        assert_close(relaxed.solution, solve(data, location, **CONDITIONS[condition]).solution, 1e-7)


class TestStopping(unittest.TestCase):
    @for_each(("Multigrid", "SOR", "Jacobi"))
    def test_missing_the_tolerance_is_a_warning_with_the_residual(self, solver):
        with poisson(with_noise(box([20, 20]), POINTS), POINTS, Solver=solver, MaximumIterations=2) as stage:
            messages, solved = stage.attempt(), read(stage, POINTS)
        self.assertEqual((messages.errors, solved.iterations), ([], 2))
        self.assertRegex(messages.warnings[0], f"residual is {solved.residuals[-1]:.6g} .*MaximumIterations")

    @for_each(("Image", "Polyhedra"), LOCATIONS, BOTH)
    def test_a_tolerance_below_round_off_stops_there(self, mesh, location, condition):
        data = manufactured(box([30] * 3) if mesh == "Image" else lattice(mesh, 12), location)
        with poisson(data, location, Tolerance=0, **CONDITIONS[condition]) as stage:
            messages, solved = stage.attempt(), read(stage, location)
        self.assertRegex(messages.warnings[0], "stopped falling")
        self.assertLess(solved.residuals[-1], 1e-12)
        self.assertLess(solved.iterations, 60)

    @for_each(LOCATIONS)
    def test_a_solve_that_cannot_converge_is_an_error(self, location):
        tangled = manufactured(lattices.jittered(lattices.hexahedra(8), 1).grid(), location)
        with poisson(tangled, location) as stage:
            self.assertRegex(stage.attempt().errors[0], "^The solve does not converge.*tangled cells")
            self.assertEqual(stage.output.GetNumberOfCells(), 0)

    def test_no_source_takes_no_iteration(self):
        solved = solve(with_arrays(box([9, 9]), POINTS, f=lambda x: 0 * x[:, 0]))
        self.assertEqual((solved.residuals.tolist(), np.abs(solved.solution).max()), ([0], 0))

    def test_the_table(self):
        with poisson(with_noise(box([20, 20]), POINTS), POINTS) as stage:
            stage.update()
            table = stage.algorithm.GetOutputDataObject(1)
            self.assertEqual([table.GetColumnName(i) for i in range(2)], ["Iteration", "Residual"])
            rows = range(table.GetNumberOfRows())
            self.assertEqual([table.GetValue(row, 0).ToInt() for row in rows], list(rows))


class TestViews(unittest.TestCase):
    def test_the_table_prefers_a_chart(self):
        with poisson(with_noise(box([9, 9]), POINTS), POINTS) as stage:
            stage.update()
            controller = servermanager.vtkSMParaViewPipelineControllerWithRendering()
            views = [controller.GetPreferredViewType(stage.proxy.SMProxy, port) for port in (0, 1)]
        self.assertEqual(views, [None, "XYChartView"])


class TestReuse(unittest.TestCase):
    @for_each(("Image", "Mixed"), LOCATIONS)
    def test_the_hierarchy_stays_until_the_problem_changes(self, mesh, location):
        data = manufactured(box([12, 9, 10]) if mesh == "Image" else lattice(mesh, 7), location)
        with_arrays(data, location, other=lambda x: x[:, 0] * laplacian(x), holes=lambda x: x[:, 1] < 0.7)
        changes = (
            ({}, 0),
            ({"SourceArray": [location, "other"]}, 1),
            ({"BoundaryValues": [POINTS, "g"]}, 1),
            ({"BoundaryCondition": "Neumann", "FixedMask": [POINTS, "side"]}, 0),
            ({"BoundaryCondition": "Dirichlet", "FixedMask": [POINTS, "None"]}, 1),
            ({"ValidMask": [location, "holes"]}, 0),
        )
        results, settings = [], {}
        with poisson(data, location) as stage:
            for change, is_reused in changes:
                stage.update(**change)
                self.assertEqual(stage.info("LastHierarchyReused"), is_reused, change)
                results.append(read(stage, location).solution)
        for (change, _), result in zip(changes, results, strict=True):
            settings |= change
            assert_identical(np.nan_to_num(result), np.nan_to_num(solve(data, location, **settings).solution))

    def test_the_filters_share_it(self):
        data = lattice("Hexahedra", 6)
        with (
            Stage("GyrePressureFromVelocity", data) as first,
            Stage("GyreHelmholtzDecomposition", data) as second,
        ):
            for stage in (first, second):
                stage.update(Vectors=[CELLS, "Velocity"])
            self.assertEqual([stage.info("LastHierarchyReused") for stage in (first, second)], [0, 1])
