"""Kinds that come from geometry and values alone."""

import unittest

import numpy as np

from boundaries.common import UNKNOWN, count_kinds, in_mesh
from contract import walls
from contract.table import FIELD_MAPS
from cores.common import LOCATIONS, cores
from gradient.common import EXACT_METHODS
from streamlines.common import trace, uniform
from support import datasets, fields, lattices, partition
from support.checks import EXACT, ROUND_OFF, assert_close, for_each
from support.mesh import CELLS, FIELD, POINTS, join
from support.pipeline import run


def helix(x):
    return np.column_stack([1 + 0 * x[:, 0], 0.53 - x[:, 2], x[:, 1] - 0.52])


def with_surface(flow, *on_surface):
    """Two cubes, and for each function a surface between them that carries it."""
    mesh, owners = walls.two_cubes()
    surface = walls.wall_of(partition.split(mesh, owners)[0])
    return datasets.multiblock(
        mesh.painted(flow).grid(), *(surface.painted(each).poly_data() for each in on_surface)
    )


class TestSurfaces(unittest.TestCase):
    @for_each(LOCATIONS, (1, 2))
    def test_one_that_the_flow_crosses_is_not_seen(self, association, sides):
        data = with_surface(helix, *[helix] * sides)
        self.assertAlmostEqual(trace(data, [0.1, 0.5, 0.5], association).ends[0, 0], 2)
        self.assertAlmostEqual(np.ptp(cores(data, association, MinimumLength=0).line[:, 0]), 2)

    @for_each(((uniform([0, 0, 0]),), (uniform([0, 1, 0]),), (uniform([1, 0, 0]), uniform([0.1, 0, 0]))))
    def test_a_baffle_ends_lines(self, on_surface):
        self.assertLess(trace(with_surface(helix, *on_surface), [0.1, 0.5, 0.5], CELLS).ends[0, 0], 1 + EXACT)

    @for_each(((uniform([0, 0, 0]), 1), (helix, 2)))
    def test_one_block_may_hold_the_mesh_its_outside_and_a_surface(self, case):
        mesh, owners = walls.two_cubes()
        inner = walls.wall_of(partition.split(mesh, owners)[0]).painted(case[0])
        data = join([mesh.painted(helix), mesh.patch().painted(helix), inner]).grid()
        self.assertAlmostEqual(trace(data, [0.1, 0.5, 0.5], CELLS).ends[0, 0], case[1], delta=0.05)
        self.assertEqual(count_kinds(data)[UNKNOWN], 96 + 32 * (case[1] == 1))

    @for_each(EXACT_METHODS)
    def test_a_patch_that_copies_its_cells_holds_no_value(self, method):
        mesh = lattices.hexahedra(4).painted(fields.linear)
        surface, owners = mesh.surface()
        patch = surface.with_array(CELLS, FIELD, mesh.arrays[CELLS, FIELD][owners]).poly_data()
        data = datasets.multiblock(mesh.grid(), patch)
        output = run("GyreGradient", data, ScalarArray=[CELLS, FIELD], Method=method)
        assert_close(in_mesh(output, "Gradient"), fields.JACOBIAN.ravel(), EXACT)


class TestZones(unittest.TestCase):
    @for_each(FIELD_MAPS)
    def test_one_that_repeats_cells_is_not_more_mesh(self, row):
        mesh = lattices.irregular(lattices.mixed, 4).painted(fields.smooth)
        zone = partition.numbered(mesh).subset(np.flatnonzero(mesh.sites(CELLS)[:, 0] < 0.6)).grid()
        expected = row.compute(mesh.grid())
        both = np.vstack([expected[partition.original_ids(zone, row.location)], expected])
        assert_close(row.compute(datasets.multiblock(zone, mesh.grid())), both, ROUND_OFF)


class TestWallFunctions(unittest.TestCase):
    @for_each((lattices.hexahedra, lattices.tetrahedra, lattices.wedges))
    def test_an_unresolved_wall_layer_drives_no_pressure(self, build):
        def plug(x):
            return np.outer(np.abs(x[:, 1] - 0.5) < 0.5 - 1e-9, [1.0, 0, 0])

        mesh = lattices.jittered(build(6), 0.03, axes=1).moved(lambda x: x * [10, 1, 1]).painted(plug)
        wall = mesh.patch(lambda x: np.abs(x[:, 1] - 0.5) > 0.499).painted(plug).poly_data()
        output = run(
            "GyrePressureFromVelocity", datasets.multiblock(mesh.grid(), wall), Vectors=[CELLS, FIELD]
        )
        assert_close(in_mesh(output, "Pressure"), 0, EXACT, scale=1)


class TestFrames(unittest.TestCase):
    RATE = np.array([0.0, 0.0, 2.0])

    def in_frame(self, flow):
        mesh = lattices.hexahedra(8).moved(lambda x: x - 0.5).painted(flow)
        return run("GyreBoundaries", mesh.grid(), RotationRate=self.RATE.tolist())

    @for_each(LOCATIONS)
    def test_a_flow_that_is_steady_in_the_frame_accelerates(self, association):
        """A uniform stream that turns with the frame has du/dt = W x u."""
        data = self.in_frame(uniform([1, 0, 0]))
        output = run("GyrePressureFromVelocity", data, Vectors=[association, FIELD], Tolerance=1e-12)
        assert_close(
            in_mesh(output, "Pressure", association), -2 * datasets.sites(data, association)[:, 1:2], EXACT
        )

    @for_each(LOCATIONS)
    def test_a_core_is_found_where_the_rotor_sees_it(self, association):
        data = self.in_frame(
            lambda x: np.cross(self.RATE, x) + np.cross([0, 0, 1], x - [0.2, 0.1, 0]) + [0, 0, 1]
        )
        assert_close(cores(data, association, Frame="Relative").line[:, :2], [0.2, 0.1], EXACT)
        assert_close(cores(data, association).line[:, :2], np.array([0.2, 0.1]) / 3, EXACT)
        self.assertEqual(cores(data, POINTS, Frame="Relative").warnings, [])
