"""Faces that do not match: hanging nodes, refinement levels and sliding interfaces."""

import unittest

import numpy as np
from paraview import simple
from vtkmodules.vtkCommonDataModel import VTK_HEXAHEDRON

from cores.common import cores, distance_from_axis
from gradient.common import EXACT_METHODS, METHODS, gradient
from meshes.common import (
    LOCATIONS,
    amr,
    appended,
    box,
    halves,
    lattice,
    painted,
    poisson_error,
    ring,
    sites,
    sliding,
    unstructured,
    vortex,
)
from poisson import common as poisson
from streamlines.common import LENGTH, REASON, rotation, scatter, trace, uniform
from support import datasets, fields
from support.checks import EXACT, assert_close, for_each
from support.lattices import ROTATION, rotate
from support.lines import length_of
from support.mesh import CELLS, FIELD, POINTS, Mesh, make_points, point_positions, set_array
from support.pipeline import Stage, read, run

CUBES = {
    "2:1": lambda n: halves(n, 2 * n),
    "4:1": lambda n: halves(n, 4 * n),
    "hanging nodes": lambda n: appended(halves(n, 2 * n, ("hexahedra", "hexahedra"))),
    "tetrahedra 3:2": lambda n: halves(n, 3 * n // 2, ("hexahedra", "tetrahedra")),
    "levels": amr,
}
MESHES = {**CUBES, "sliding": lambda n: sliding(6 * n, n // 2, 5 * n)}


def is_live(data, location):
    """Blanked rows only show a neighbour's result."""
    x = sites(data, location)
    is_coarse = np.arange(len(x)) < len(sites(datasets.leaves(data)[0], location))
    return ~(is_coarse & (np.abs(x - 0.5).max(axis=1) < 0.25) & bool(data.IsA("vtkOverlappingAMR")))


def slope(x):
    return x @ [1.0, -2.0, 0.5] + 0.3


class TestLinearFields(unittest.TestCase):
    @for_each(MESHES, LOCATIONS, EXACT_METHODS)
    def test_gradient(self, mesh, association, method):
        data = painted(MESHES[mesh](4), fields.linear)
        for location in LOCATIONS:
            assert_close(gradient(data, association, location, Method=method), fields.JACOBIAN.ravel(), EXACT)

    def test_finite_volume(self):
        found = gradient(painted(halves(4, 16), fields.linear), CELLS, Method=METHODS[-1])
        assert_close(found, fields.JACOBIAN.ravel(), EXACT)

    @for_each(MESHES, LOCATIONS)
    def test_poisson(self, mesh, location):
        """It is held on the outside only, so a side that is cut off would be left flat."""
        data = poisson.with_arrays(MESHES[mesh](4), location, f=lambda x: 0 * x[:, 0])
        poisson.with_arrays(data, POINTS, g=lambda x: slope(x) + 5 * self.is_on_interface(mesh, x))
        solved, live = poisson.solve(data, location, BoundaryValues=[POINTS, "g"]), is_live(data, location)
        assert_close(solved.solution[live], slope(sites(data, location))[live], 1e-8)

    @staticmethod
    def is_on_interface(mesh, x):
        if mesh == "sliding":
            return (np.abs(np.hypot(x[:, 0], x[:, 1]) - 1) < 1e-9) & (np.abs(x[:, 2] - 0.5) < 0.49)
        return np.abs(x - 0.5).max(axis=1) < 0.49

    @for_each(("2:1", "4:1", "hanging nodes", "levels"))
    def test_a_rotation_has_its_pressure_and_no_potential(self, mesh):
        data = painted(MESHES[mesh](8), lambda x: np.cross([1, 2, 2], x - 0.52) / 3)
        live, x = is_live(data, CELLS), sites(data, CELLS)
        pressure = datasets.values(
            run("GyrePressureFromVelocity", data, Vectors=[CELLS, FIELD], Tolerance=1e-11), CELLS, "Pressure"
        )
        expected = distance_from_axis(x, [1, 2, 2], [0.52] * 3) ** 2 / 2
        self.assertLess(np.ptp((pressure[:, 0] - expected)[live]), 1e-8)
        parts = run("GyreHelmholtzDecomposition", data, Vectors=[CELLS, FIELD], ThroughFlow="Solenoidal")
        self.assertLess(np.abs(datasets.values(parts, CELLS, "Irrotational")).max(), 1e-8)


class TestAccuracy(unittest.TestCase):
    @for_each(MESHES, LOCATIONS, ("Dirichlet", "Neumann"))
    def test_poisson_is_of_second_order(self, mesh, location, condition):
        errors = []
        for n in (4, 8) if mesh == "4:1" else (8, 16):
            data = MESHES[mesh](n)
            errors.append(
                poisson_error(data, location, condition, where=lambda _, d=data: is_live(d, location))
            )
        self.assertGreater(errors[0] / errors[1], 3.3, errors)

    @for_each(LOCATIONS)
    def test_a_plane_sliding_interface_is_of_second_order(self, location):
        errors = [poisson_error(sliding(n, 0, n * 5 // 6), location, dimension=2) for n in (48, 96)]
        self.assertGreater(errors[0] / errors[1], 3.3, errors)

    def test_a_plane_across_a_round_duct(self):
        """The two sides' walls are different polygons, which leaves strips uncovered."""

        def duct(n, around, low):
            r, angle, z = lattice(
                np.linspace(0.5, 1, n + 1), np.arange(around + 1), low + np.linspace(0, 0.5, n + 1)
            )[0].T
            angle = angle % around * 2 * np.pi / around
            return datasets.structured(
                np.column_stack([r * np.cos(angle), r * np.sin(angle), z]), (n + 1, around + 1, n + 1)
            )

        def wave(x, radial=np.sin):
            return radial(2 * np.pi * (np.hypot(x[:, 0], x[:, 1]) - 0.5)) * np.sin(np.pi * x[:, 2])

        def source(x):
            return -5 * np.pi**2 * wave(x) + 2 * np.pi * wave(x, np.cos) / np.hypot(x[:, 0], x[:, 1])

        errors = []
        for n in (8, 16):
            data = poisson.with_arrays(
                datasets.multiblock(duct(n, 6 * n, 0), duct(n, 5 * n, 0.5)), POINTS, f=source
            )
            errors.append(np.abs(poisson.solve(data).solution - wave(sites(data, POINTS))).max())
        self.assertLess(errors[1], min(0.002, errors[0] / 3.3), errors)

    @for_each(LOCATIONS)
    def test_a_slanted_plane_with_six_digits(self, location):
        data = appended(halves(8, 16, ("hexahedra", "hexahedra")))
        data.GetCellData().Initialize()
        data.SetPoints(make_points((rotate(point_positions(data)) + 11).round(4).astype(np.float32)))

        def wave(x):
            return np.sin(np.pi * (x - 11) @ ROTATION).prod(axis=1)

        poisson.with_arrays(data, location, f=lambda x: -3 * np.pi**2 * wave(x))
        assert_close(poisson.solve(data, location).solution, wave(sites(data, location)), 0.015)

    @for_each(("2:1", "4:1", "tetrahedra 3:2"))
    def test_what_leaves_one_side_enters_the_other(self, mesh):
        """Sources that balance leave nothing to remove."""
        data = poisson.with_arrays(
            MESHES[mesh](4), CELLS, f=lambda x: np.where(x[:, 0] < 0.5, 1, -1) * (1 + x[:, 1])
        )
        poisson.with_arrays(data, POINTS, g=lambda x: 0 * x[:, 0], side=lambda x: x[:, 0] < 1e-9)
        solved = poisson.solve(
            data,
            CELLS,
            **{
                **poisson.CONDITIONS["Dirichlet"],
                "BoundaryCondition": "Neumann",
                "FixedMask": [POINTS, "side"],
            },
        )
        # So nothing flows out through the held side, and the first cells average zero.
        first = sites(data, CELLS)[:, 0] < 0.2
        self.assertLess(abs(solved.solution[first].mean()), 1e-9 * np.ptp(solved.solution))

    @for_each(("2:1", "4:1", "hanging nodes"))
    def test_the_gradient_at_the_interface_takes_both_sides(self, mesh):
        """Of x squared. From one side the error is the cell's width: 1/8 on the coarse one."""
        data = painted(MESHES[mesh](8), lambda x: x[:, :1] ** 2)
        # Cell data must halve that.
        for location, bound in ((POINTS, 1e-9), (CELLS, 1 / 16)):
            x = sites(data, location)[:, 0]
            near = np.abs(x - 0.5) < 0.1
            self.assertLess(np.abs(gradient(data, location)[:, 0] - 2 * x)[near].max(), bound)


class TestLines(unittest.TestCase):
    @for_each(CUBES, LOCATIONS)
    def test_a_vortex_is_one_core(self, mesh, association):
        axis, through = (1, 0.21, 0.13), (0.5, 0.52, 0.47)
        line = cores(painted(CUBES[mesh](12), vortex(axis, through)), association).line
        assert_close(line[[0, -1], 0], [0, 1], 1e-6)
        self.assertLess(distance_from_axis(line, axis, through).max(), 0.02)

    @for_each(LOCATIONS)
    def test_a_vortex_through_a_sliding_interface_is_one_core(self, association):
        flow = vortex((1, 0.1, 0.05), (1, 0.07, 0.52))
        found = cores(painted(sliding(60, 10, 50), flow), association)
        (line,) = (each for each in found.lines if each[0, 0] > 0)
        assert_close(np.hypot(*line[[0, -1], :2].T), [0.5, 1.5], 0.01)
        self.assertLess(length_of(line), 1.02)

    @for_each(((6, 7), (16, 16), (64, 64), (256, 256), (20, 130)), (0, 2))
    def test_no_line_stops_on_a_sliding_interface(self, counts, layers):
        data = painted(sliding(counts[0], layers, counts[1]), lambda x: rotation(x) + x * [1, 1, 0], [POINTS])
        angles = np.linspace(0, 2 * np.pi, 200)
        seeds = np.column_stack([0.7 * np.cos(angles), 0.7 * np.sin(angles), 0.2 * layers + 0 * angles])
        ends = trace(data, seeds).ends
        self.assertEqual(len(ends), 200)
        self.assertGreater(np.hypot(*ends[:, :2].T).min(), 1.5 * np.cos(np.pi / counts[1]) - 1e-3)

    @for_each((0, 2))
    def test_a_seed_between_the_facets_starts(self, layers):
        data = painted(sliding(12, layers, 10), lambda x: x * [1, 1, 0], [POINTS])
        angles = np.linspace(0, 2 * np.pi, 200)
        seeds = np.column_stack([0.98 * np.cos(angles), 0.98 * np.sin(angles), 0.2 * layers + 0 * angles])
        self.assertEqual(np.count_nonzero(np.hypot(*trace(data, seeds).ends[:, :2].T) > 1.4), 200)

    def test_a_fill_value_stops_no_other_line(self):
        grid = painted(
            box((0, 0, 0), (1, 1, 1), (6, 6, 6)),
            lambda x: np.where(x.max(axis=1)[:, None] > 0, [1, 0, 0], 1e20),
        )
        assert_close(trace(grid, [[0.1, 0.7, 0.7]]).ends, [1, 0.7, 0.7], 1e-9)

    def test_a_front_crosses_a_sliding_interface(self):
        ball = read(simple.Sphere(Center=[0.75, 0, 0.5], Radius=0.1, ThetaResolution=16, PhiResolution=16))
        flow = painted(sliding(24, 2, 20), uniform([1, 0, 0]), [POINTS])
        with (
            Stage("GyreBoundaries", flow) as source,
            Stage(
                "GyreFrontTracking", ball, Flow=source.proxy, Vectors=[POINTS, FIELD], EndTime=0.5
            ) as stage,
        ):
            assert_close(
                np.linalg.norm(point_positions(stage.update(0.5)) - [1.25, 0, 0.5], axis=1), 0.1, 1e-3
            )

    def test_lines_pass_between_levels(self):
        lines = trace(
            painted(amr(8, 3), uniform([1, 0.1, 0]), [CELLS]),
            scatter(50, (0, 0.3, 0.3), (0.1, 0.6, 0.7)),
            CELLS,
            MaximumStreamlineLength=0.85,
        )
        self.assertEqual(set(lines.of_cells(REASON)), {LENGTH})


class TestSolids(unittest.TestCase):
    """Nothing crosses what the solver did not."""

    @staticmethod
    def count_regions(data):
        poisson.with_arrays(data, CELLS, f=lambda x: 0 * x[:, 0])
        return len(poisson.solve(data, CELLS, BoundaryCondition="Neumann").removed)

    @for_each((1e-5, 1e-3))
    def test_a_flat_gap(self, gap):
        self.assertEqual(self.count_regions(halves(4, 6)), 1)
        self.assertEqual(self.count_regions(halves(4, 6, gap=gap)), 2)

    @for_each(((0, 5e-4), (1 / 3, 0.01)))
    def test_a_curved_gap(self, case):
        """The sag is 0.002. Facets that are in line tell a far thinner gap."""
        turn, gap = case
        data = datasets.multiblock(ring(0.5, 1, 48, turn, 2), ring(1 + gap, 1.5, 48, 0, 2))
        self.assertEqual(self.count_regions(data), 2)
        ends = trace(
            painted(data, lambda x: x * [1, 1, 0], [POINTS]), scatter(20, (0.5, 0.1, 0.2), (0.7, 0.5, 0.8))
        ).ends
        self.assertLess(np.hypot(*ends[:, :2].T).max(), 1 + 1e-9)

    @for_each((0.01, 0.003), (10, 13))
    def test_a_thin_plate_with_bevels(self, thickness, faces_below):
        def side(sign, faces):
            chord = np.linspace(thickness / 2, 1 - thickness / 2, faces + 1)
            points, cells = lattice([-0.2, 0, *chord, 1, 1.2], np.linspace(0, 1, 9), np.linspace(0, 0.3, 3))
            wall = np.clip(np.minimum(points[:, 0], 1 - points[:, 0]), 0, thickness / 2)
            points[:, 1] = sign * (wall + (1 - wall) * points[:, 1])
            return unstructured(points, cells, VTK_HEXAHEDRON)

        data = painted(
            appended(datasets.multiblock(side(1, 10), side(-1, faces_below))), uniform([0, 1, 0]), [POINTS]
        )
        self.assertLess(trace(data, scatter(100, (0.02, -0.5, 0.1), (0.98, -0.4, 0.2))).ends[:, 1].max(), 0)

    @for_each((("wall", 2), ("interface", 1)))
    def test_a_named_surface(self, case):
        name, regions = case
        left, right = datasets.leaves(halves(4, 6, ("hexahedra", "hexahedra")))
        sides = {
            f"{name}{i}": Mesh.of(block).patch(lambda x: np.abs(x[:, 0] - 0.5) < 1e-9).grid()
            for i, block in enumerate((left, right))
        }
        data = datasets.multiblock(left, right, **sides)
        with Stage(
            "GyreBoundaries",
            poisson.with_arrays(data, CELLS, f=lambda x: 0 * x[:, 0]),
            **{"Walls" if regions == 2 else "Interior": [f"{name}*"]},
        ) as kinds:
            self.assertEqual(
                len(poisson.solve(kinds.proxy, CELLS, BoundaryCondition="Neumann").removed), regions
            )

    @for_each(LOCATIONS)
    def test_a_face_that_is_half_covered(self, location):
        """A step in the wall, whose corner lies inside a coarse face."""
        data = datasets.multiblock(
            box((0, 0, 0), (0.5, 1, 1), (2, 3, 3)), box((0.5, 0, 0), (1, 0.5, 1), (4, 4, 5))
        )
        poisson.with_arrays(data, location, f=lambda x: 0 * x[:, 0])
        for leaf in datasets.leaves(data):
            set_array(leaf, POINTS, "slope", np.tile([1.0, -2.0, 0.5], (leaf.GetNumberOfPoints(), 1)))
        solved = poisson.solve(data, location, **poisson.CONDITIONS["Neumann"])
        self.assertLess(np.ptp(solved.solution - slope(sites(data, location))), 1e-8)


class TestPeriodicSides(unittest.TestCase):
    @for_each(LOCATIONS)
    def test_sides_that_are_meshed_differently(self, location):
        def wave(x):
            return np.sin(2 * np.pi * x[:, 0] + 1) * np.cos(np.pi * x[:, 1])

        errors = []
        for n in (8, 16):
            data = poisson.with_arrays(halves(n, 3 * n // 2), location, f=lambda x: -5 * np.pi**2 * wave(x))
            with Stage("GyreBoundaries", data, PeriodicAxes=[1, 0, 0]) as kinds:
                solved = poisson.solve(kinds.proxy, location, BoundaryCondition="Neumann")
            errors.append(poisson.error(solved.solution, wave(sites(data, location)), True))
        self.assertGreater(errors[0] / errors[1], 3.3, errors)
