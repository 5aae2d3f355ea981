"""Swirl Ridge finds vortices that travel, and rings measure them."""

import unittest

import numpy as np

from cores.common import CELL_TYPES, LOCATIONS, cores, cube, distance_from_axis
from cores.flows import CORE_RADIUS, RING_RADIUS, TILTED, Z, lamb_oseen, tilted_ring, with_noise
from support import datasets, lattices
from support.checks import assert_close, for_each
from support.mesh import POINTS
from support.pipeline import Stage

RIDGE = {"Criterion": "Swirl Ridge"}
THROUGH = np.array([0.013, -0.021, 0])
PEAK_RADIUS, CIRCULATION = 1.1209 * CORE_RADIUS, 0.7153 * 2 * np.pi
STREAM = 10 * CIRCULATION / (2 * np.pi * PEAK_RADIUS) * np.array([0.8, 0.6, 0])


def travelling(axis, noise=0.0, sense=1):
    return lambda x: with_noise(sense * lamb_oseen(x, axis, 0, THROUGH), noise) + STREAM


def plane(flow, n=80):
    data = datasets.image((0, n, 0, n, 0, 0), (2 / n, 2 / n, 1), (-1, -1, 0))
    datasets.paint(data, flow)
    return data


def check_size(found, circulation=CIRCULATION):
    assert_close(found.values("CoreRadius"), PEAK_RADIUS, 0.03)
    assert_close(found.values("Circulation"), circulation, 0.03)


class TestTravellingVortex(unittest.TestCase):
    @for_each((Z, TILTED), (0, 0.03))
    def test_one_core_of_the_right_size(self, axis, noise):
        found = cores(cube(travelling(axis, noise), resolution=56), **RIDGE)
        self.assertLess(distance_from_axis(found.line, axis, THROUGH).max(), 0.25 * CORE_RADIUS)
        assert_close(np.ptp(found.line[:, 2]), 2, 1e-6)
        check_size(found)

    @for_each(CELL_TYPES, LOCATIONS)
    def test_on_every_cell_type(self, cell_type, association):
        found = cores(
            cube(travelling(TILTED), cell_type, 44, 0.1 * (cell_type != "Image")), association, **RIDGE
        )
        self.assertLess(distance_from_axis(found.line, TILTED, THROUGH).max(), 0.25 * CORE_RADIUS)
        check_size(found)

    @for_each((1, -1), (0, 0.03))
    def test_in_a_plane_the_circulation_has_a_sign(self, sense, noise):
        found = cores(plane(travelling(Z, noise, sense)), **RIDGE)
        assert_close(found.line, [THROUGH], 0.1, scale=CORE_RADIUS)
        check_size(found, sense * CIRCULATION)

    def test_the_observers_speed_does_not_matter(self):
        still, moving = (
            cores(cube(lambda x, s=s: tilted_ring(x) + s * STREAM, resolution=40), **RIDGE) for s in (0, 1)
        )
        assert_close(np.linalg.norm(still.line, axis=1), RING_RADIUS, 0.05)
        assert_close(still.line[0], still.line[-1], 0)
        assert_close(np.sort(moving.points, axis=0), np.sort(still.points, axis=0), 1e-6)

    def test_a_core_in_rigid_rotation_has_one_centre(self):
        def rankine(x):
            around = np.cross(Z, x - THROUGH)
            return around / np.maximum((around**2).sum(axis=1, keepdims=True), 0.3**2) + STREAM

        found = cores(plane(rankine), **RIDGE)
        assert_close(found.line, [THROUGH], 0.1, scale=0.3)
        assert_close(found.values("CoreRadius"), 0.3, 0.05)
        assert_close(found.values("Circulation"), 2 * np.pi, 0.05)

    def test_a_wavy_shear_layer_is_no_row_of_vortices(self):
        def layer(x):
            slope = 0.06 * np.cos(6 * x[:, :1])
            return np.tanh((x[:, 1:2] - 0.01 * np.sin(6 * x[:, :1])) / 0.1) * np.hstack(
                [1 + 0 * slope, slope, 0 * slope]
            )

        self.assertRegex(" ".join(cores(plane(layer), **RIDGE).warnings), "MinimumRoundness")
        self.assertGreater(len(cores(plane(layer), MinimumRoundness=0, **RIDGE).lines), 0)


class TestRings(unittest.TestCase):
    def test_every_criterion_measures_unless_told_not_to(self):
        data = cube(lambda x: lamb_oseen(x, TILTED, 3, THROUGH), resolution=44)
        check_size(cores(data))
        self.assertFalse(cores(data, MeasureCores=0).output.GetPointData().HasArray("CoreRadius"))

    def test_the_size_follows_a_vortex_that_widens(self):
        def cone(x):
            return lamb_oseen(x, Z, 0, THROUGH, CORE_RADIUS * (1 + 0.3 * x[:, 2:]))

        found = cores(cube(cone, resolution=56), **RIDGE)
        assert_close(found.values("CoreRadius")[:, 0] / (1 + 0.3 * found.points[:, 2]), PEAK_RADIUS, 0.03)

    def test_a_ring_does_not_reach_through_a_wall(self):
        """Behind the wall is a fast stream."""
        mesh = lattices.extruded(lattices.quads(60), 1, 0.05).moved(lambda x: x * [2, 2, 1] - [1, 1, 0])
        is_near = mesh.sites("CELLS")[:, 0] < 0.3
        near = mesh.subset(np.flatnonzero(is_near)).painted(lambda x: lamb_oseen(x, Z, 0, THROUGH))
        far = mesh.subset(np.flatnonzero(~is_near)).painted(lambda x: 0 * x + [0, 50, 0])
        wall = near.patch(lambda x: abs(x[:, 0] - 0.3) < 1e-6).poly_data()
        with Stage(
            "GyreBoundaries", datasets.multiblock(near=near.grid(), far=far.grid(), wall=wall), Walls=["wall"]
        ) as walled:
            check_size(cores(walled.proxy))

    def test_on_the_axis_of_a_meridional_mesh(self):
        data = datasets.image((0, 40, 0, 20, 0, 0), (0.025, 0.05, 1))
        datasets.paint(data, lambda x: lamb_oseen(x, (0, 1, 0)))
        with Stage("GyreBoundaries", data, Axisymmetry="Y") as body:
            check_size(cores(body.proxy, POINTS))
