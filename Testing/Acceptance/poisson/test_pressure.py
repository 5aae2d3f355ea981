"""GyrePressureFromVelocity against exact flows and OpenFOAM."""

import unittest

import numpy as np

from poisson.common import LOCATIONS, box, error, grid, lattice, sites, with_arrays
from poisson.flows import painted, pressure, taylor_green, taylor_green_pressure, worst
from poisson.test_accuracy import stretched, unit_square
from streamlines.unsteady import series
from support import datasets, files, lattices
from support.checks import assert_close, for_each
from support.mesh import CELLS, FIELD, POINTS
from support.pipeline import Stage

WITHIN = 0.02
DENSITY = 998
MESHES = {
    "image": lambda: box([65, 50]),
    "rectilinear": lambda: grid([stretched(80), stretched(70)]),
    "triangles": lambda: unit_square(lattices.triangles, 56),
    "polyhedra": lambda: lattice("Polyhedra", 40),
    "tetrahedra": lambda: lattice("Tetrahedra", 36),
}


class TestSteady(unittest.TestCase):
    @for_each(MESHES)
    def test_three_flows(self, name):
        data = MESHES[name]()
        for location in LOCATIONS:
            x = sites(data, location)
            with self.subTest("Taylor-Green", location=location):
                found = pressure(
                    painted(data, location, taylor_green), location, Density=DENSITY, Viscosity=1
                )
                self.assertLess(worst(found, DENSITY * taylor_green_pressure(x)), WITHIN)
            with self.subTest("Poiseuille", location=location):
                painted(data, location, lambda x: np.outer(x[:, 1] * (1 - x[:, 1]), [4, 0, 0]))
                self.assertLess(worst(pressure(data, location, Viscosity=0.3), -8 * 0.3 * x[:, 0]), WITHIN)
            with self.subTest("rotation about an island", location=location):
                is_valid = np.linalg.norm(x[:, :2] - [0.35, 0.6], axis=1) > 0.15
                painted(
                    data,
                    location,
                    lambda x, ok=is_valid: np.where(ok[:, None], np.cross([0, 0, 3], x - 0.5), 1e3),
                )
                with_arrays(data, location, valid=lambda _, ok=is_valid: ok)
                found = pressure(data, location, Density=DENSITY, ValidMask=[location, "valid"])
                self.assertTrue(np.isnan(found[~is_valid]).all())
                self.assertGreater(np.isfinite(found[is_valid]).mean(), 0.99)
                known = np.isfinite(found)
                self.assertLess(
                    worst(found[known], DENSITY * 4.5 * ((x[known, :2] - 0.5) ** 2).sum(axis=1)), WITHIN / 10
                )

    @for_each(LOCATIONS)
    def test_second_order(self, location):
        def flow(x):  # Not square with the box, so that it crosses the sides.
            return taylor_green(x + 0.1)

        errors = []
        for data in (box([33, 33]), box([65, 65])):
            found = pressure(painted(data, location, flow), location)
            errors.append(
                error(found, taylor_green_pressure(sites(data, location) + 0.1), up_to_a_constant=True)
            )
        self.assertGreater(errors[0] / errors[1], 3.5)

    @for_each(LOCATIONS)
    def test_a_coarse_pipe_in_an_image(self, location):
        """As flow MRI gives it: ten voxels across, and NaN outside."""

        def flow(x):
            speed = 1 - ((x[:, 1:] - 0.5) ** 2).sum(axis=1) / 0.42**2
            return np.where(speed[:, None] > 0, np.outer(speed, [1, 0, 0]), np.nan)

        data = painted(box([30, 13, 13], (4, 1, 1)), location, flow)
        found = pressure(data, location, Viscosity=2)
        known = np.isfinite(found)
        self.assertLess(worst(found[known], -8 / 0.42**2 * sites(data, location)[known, 0]), 1e-6)

    def test_rounded_coordinates_keep_the_schemes_of_a_grid(self):
        mesh = lattices.quads(12).moved(lambda x: lattices.rotate(x) + 3)
        exact, rounded = (
            pressure(painted(each.grid(), CELLS, lambda x: np.sin(3 * x[:, ::-1])), CELLS, Viscosity=0.1)
            for each in (mesh, mesh.moved(lambda x: x.astype(np.float32)))
        )
        self.assertLess(worst(rounded, exact), 1e-3)

    def test_openfoam_cavity(self):
        data = files.openfoam("cavity")
        volume = datasets.leaves(data)[0]
        theirs, x = datasets.values(volume, CELLS, "p")[:, 0], datasets.sites(volume, CELLS)
        found = pressure(data, CELLS, Vectors=[CELLS, "U"], Viscosity=0.01)[: len(theirs)]
        # The pressure is singular where the lid meets the walls.
        away = np.hypot(0.05 - np.abs(x[:, 0] - 0.05), 0.1 - x[:, 1]) > 0.02
        self.assertLess(error(found, theirs, up_to_a_constant=True), 0.12)
        self.assertLess(error(found[away], theirs[away], up_to_a_constant=True), 0.04)


class TestUnsteady(unittest.TestCase):
    TIMES = (0, 0.5, 1.25, 2)

    def pressures(self, mesh_at, location, times=TIMES, **properties):
        """A uniform flow along x whose speed is the time squared, at each time step."""

        def parts_at(time):
            return [mesh_at(time).painted(lambda x: np.tile([time**2, 0.0, 0.0], (len(x), 1)))]

        with (
            series(parts_at, times) as reader,
            Stage(
                "GyrePressureFromVelocity", reader, Vectors=[location, FIELD], Density=3, **properties
            ) as stage,
        ):
            for time in times:
                messages = stage.attempt(time)
                assert_close(datasets.values(stage.output, location, FIELD), [time**2, 0, 0], 0, scale=1)
                yield time, messages, datasets.values(stage.output, location, "Pressure")[:, 0]

    @for_each(LOCATIONS)
    def test_the_time_derivative_is_of_second_order(self, location):
        mesh = lattices.hexahedra(4)
        for time, messages, found in self.pressures(lambda _: mesh, location):
            self.assertEqual(messages.errors + messages.warnings, [])
            assert_close(found, -3 * 2 * time * (mesh.sites(location)[:, 0] - 0.5), 1e-7, scale=1)

    def test_without_a_time_the_input_stays_at_its_own(self):
        mesh = lattices.quads(4)
        with (
            series(
                lambda time: [mesh.painted(lambda x: np.tile([time**2, 0.0, 0.0], (len(x), 1)))], self.TIMES
            ) as reader,
            Stage("GyrePressureFromVelocity", reader, Vectors=[POINTS, FIELD]) as stage,
        ):
            reader.UpdatePipeline(1.25)
            stage.algorithm.SetInputConnection(reader.GetClientSideObject().GetOutputPort())
            stage.algorithm.Update()
            assert_close(datasets.values(stage.output, POINTS, FIELD), [1.25**2, 0, 0], 0, scale=1)

    def test_two_steps(self):
        mesh = lattices.quads(4)
        for _, _, found in self.pressures(lambda _: mesh, POINTS, (1, 3)):
            assert_close(found, -3 * 4 * (mesh.points[:, 0] - 0.5), 1e-7)

    @for_each(LOCATIONS, ("NaN", POINTS, CELLS, "no array"), ("ValidMask", "IBlank"))
    def test_a_hole_in_the_next_step_leaves_a_difference_from_the_last(self, location, kind, marks):
        mesh = lattices.quads(6)

        def parts_at(time):
            def flow(x):
                is_spoiled = (time == 2) & (x[:, :1] > 0.51)
                return np.where(is_spoiled, np.nan if kind == "NaN" else 99, [time, 0.0, 0.0])

            if time < 2 or kind == "NaN":
                return [mesh.painted(flow)]
            if kind == "no array":
                return [mesh]
            return [mesh.painted(flow).with_array(kind, marks, 1.0 * (mesh.sites(kind)[:, 0] < 0.51))]

        with (
            series(parts_at, (0, 1, 2)) as reader,
            Stage("GyrePressureFromVelocity", reader, Vectors=[location, FIELD]) as stage,
        ):
            assert_close(
                datasets.values(stage.update(1), location, "Pressure")[:, 0],
                0.5 - mesh.sites(location)[:, 0],
                1e-7,
            )

    def test_it_can_be_left_out(self):
        for _, _, found in self.pressures(lambda _: lattices.quads(4), POINTS, IncludeTimeDerivative=0):
            assert_close(found, 0, 0, scale=1)

    @for_each(LOCATIONS, (lattices.quads, lattices.mixed, lattices.polyhedra))
    def test_a_mesh_may_move_through_the_flow(self, location, build):
        """The shear u = t^2 + y has p = -2 t x. A node that rises sees u grow faster than the fluid does."""
        mesh = build(4) if build is lattices.quads else lattices.irregular(build, 4)

        def mesh_at(time):
            return mesh.moved(lambda x: x @ [[1, 0.1 * time**2, 0], [0, 1 + 0.3 * time, 0], [0, 0, 1]] + time)

        def parts_at(time):
            return [mesh_at(time).painted(lambda x: np.outer(time**2 + x[:, 1], [1, 0, 0]))]

        with (
            series(parts_at, self.TIMES) as reader,
            Stage("GyrePressureFromVelocity", reader, Vectors=[location, FIELD]) as stage,
        ):
            for time in self.TIMES:
                found = datasets.values(stage.update(time), location, "Pressure")[:, 0]
                exact = -2 * time * mesh_at(time).sites(location)[:, 0]
                assert_close(found - found.mean(), exact - exact.mean(), 1e-6, scale=1)

    @for_each(LOCATIONS, (0, 0.05))
    def test_a_turning_mesh_needs_no_rotating_frame_and_ignores_one(self, location, frame_rate):
        """A uniform flow that turns with the mesh has du/dt = W x u."""
        mesh, rate = lattices.hexahedra(4), 0.05

        def parts_at(time):
            cos, sin = np.cos(rate * (time - 1)), np.sin(rate * (time - 1))
            turned = mesh.moved(lambda x: x @ [[cos, sin, 0], [-sin, cos, 0], [0, 0, 1]])
            return [turned.painted(lambda x: np.tile([cos, sin, 0], (len(x), 1)))]

        with (
            series(parts_at, (0, 1, 2)) as reader,
            Stage("GyreBoundaries", reader, RotationRate=[0, 0, frame_rate]) as rotor,
            Stage("GyrePressureFromVelocity", rotor.proxy, Vectors=[location, FIELD]) as stage,
        ):
            found = datasets.values(stage.update(1), location, "Pressure")[:, 0]
        assert_close(found, -rate * (mesh.sites(location)[:, 1] - 0.5), 1e-3)

    def test_one_point_that_moves_is_seen(self):
        """The steady shear u = y has no pressure, however a node of a large mesh moves in it."""
        mesh = lattices.quads(100)
        is_moving = np.arange(len(mesh.points)) == 5101

        def parts_at(time):
            moved = mesh.moved(lambda x: x + np.outer(is_moving, [0, 0.002 * time, 0]))
            return [moved.painted(lambda x: np.outer(x[:, 1], [1, 0, 0]))]

        with (
            series(parts_at, (0, 1, 2)) as reader,
            Stage("GyrePressureFromVelocity", reader, Vectors=[POINTS, FIELD]) as stage,
        ):
            assert_close(datasets.values(stage.update(1), POINTS, "Pressure"), 0, 1e-12, scale=1)

    def test_a_mesh_whose_cells_change_gives_a_warning(self):
        for _, messages, found in self.pressures(lambda time: lattices.quads(4 + int(4 * time)), POINTS):
            self.assertRegex(messages.warnings[0], "mesh changes")
            assert_close(found, 0, 0, scale=1)
