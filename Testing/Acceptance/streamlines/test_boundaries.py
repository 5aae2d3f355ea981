"""Outlets, interfaces, gaps, baffles, walls, and seeds in awkward places."""

import itertools
import unittest

import numpy as np
from vtkmodules.vtkCommonDataModel import vtkStaticCellLocator

from cores.common import LOCATIONS
from streamlines.common import (
    LENGTH,
    NOT_A_NUMBER,
    OUT_OF_DOMAIN,
    REASON,
    STAGNATION,
    fixed_steps,
    rotation,
    scatter,
    trace,
    uniform,
)
from support import datasets, files, lattices
from support.checks import EXACT, assert_close, for_each
from support.mesh import CELLS, FIELD, POINTS, join, set_array
from support.partition import GHOSTS, HIDDEN_CELL

INTEGRATORS = ("Runge-Kutta 2", "Runge-Kutta 4", "Runge-Kutta 4-5")
DRIFT = np.array([1, 0.05, -0.03])
INLET = scatter(100, [0, 0.1, 0.2], [0.1, 0.8, 0.9])


def boxed(build, n=4):
    """Irregular inside, and still the unit cube."""
    straight, bent = build(n), lattices.irregular(build, n)
    return bent.moved(lambda x: np.where(straight.points % 1 == 0, straight.points, x))


def image():
    return datasets.image((0, 5, 0, 4, 0, 4), (0.2, 0.25, 0.25))


def rectilinear():
    return datasets.rectilinear([0, 0.1, 0.5, 1], [1, 0.7, 0], [0, 0.3, 0.4, 1])


def structured():
    return datasets.structured(boxed(lattices.hexahedra).points, (5, 5, 5))


def two_blocks(fine=lattices.hexahedra, coarse=lattices.hexahedra, gap=0.0):
    """Cells of 1/8 up to x = 1, and of 1/2 behind the gap."""
    parts = fine(8), coarse(2).moved(lambda x: x + np.array([1 + gap, 0, 0]))
    return [part.painted(uniform(DRIFT)) for part in parts]


def check_ends(test, found, seeds, x):
    """Every line ran with the drift from its seed to this plane."""
    test.assertEqual(found.of_cells(REASON), [OUT_OF_DOMAIN] * len(seeds))
    times = x - seeds[:, :1]
    assert_close(found.ends, seeds + times * DRIFT, 1e-9, scale=1)
    assert_close(found.values("IntegrationTime")[found.last_ids], times, 1e-9, scale=1)


class TestOutlet(unittest.TestCase):
    @for_each(lattices.SOLIDS, INTEGRATORS, LOCATIONS)
    def test_lines_end_on_it(self, build, integrator, association):
        data = boxed(build).painted(uniform(DRIFT)).grid()
        check_ends(self, trace(data, INLET, association, IntegratorType=integrator), INLET, 1)

    @for_each((image, rectilinear, structured), LOCATIONS)
    def test_structured_data(self, build, association):
        check_ends(self, trace(datasets.paint(build(), uniform(DRIFT)), INLET, association), INLET, 1)

    @for_each((lattices.triangles, lattices.quads, lattices.polygons, lattices.strips))
    def test_a_plane(self, build):
        seeds = INLET * [1, 1, 0]
        found = trace(build(4).painted(uniform(DRIFT)).poly_data(), seeds)
        assert_close(found.ends, seeds + (1 - seeds[:, :1]) * DRIFT * [1, 1, 0], 1e-9, scale=1)

    def test_a_step_that_ends_on_it_gives_no_second_point(self):
        line = trace(datasets.paint(image(), uniform([1, 0, 0])), [0, 0.5, 0.5], **fixed_steps(0.25)).line
        assert_close(line[:, 0], np.linspace(0, 1, 5), EXACT)

    def test_a_step_longer_than_the_mesh(self):
        data = boxed(lattices.mixed).painted(uniform(DRIFT)).grid()
        check_ends(self, trace(data, INLET, **fixed_steps(3)), INLET, 1)

    @for_each(lattices.SOLIDS, (np.float64, np.float32))
    def test_lines_run_along_a_tilted_boundary(self, build, kind):
        mesh = boxed(build).painted(lambda x: lattices.rotate(uniform([1, 0.2, 0])(x)).astype(kind))
        seeds = INLET * [1, 0.5, 0]
        found = trace(mesh.moved(lambda x: lattices.rotate(x).astype(kind)).grid(), lattices.rotate(seeds))
        assert_close((found.ends @ lattices.ROTATION)[:, 0], np.ones(len(seeds)), 1e-6)

    def test_blanked_cells_are_solid(self):
        data = datasets.paint(image(), uniform(DRIFT))
        set_array(data, CELLS, GHOSTS, (np.arange(80) % 5 == 3).astype(np.uint8) * HIDDEN_CELL)
        check_ends(self, trace(data, INLET), INLET, 0.6)

    def test_a_line_ends_where_the_velocity_is_not_a_number(self):
        # Wide enough that the hole is a body, and no dropout.
        wide = datasets.image((0, 5, 0, 16, 0, 4), (0.2, 1 / 16, 0.25))
        data = datasets.paint(wide, lambda x: np.where(x[:, :1] > 0.7, np.nan, DRIFT))
        found = trace(data, INLET)
        self.assertEqual(set(found.of_cells(REASON)), {NOT_A_NUMBER})
        assert_close(found.ends[:, 0], 0.6, 1e-4)


class TestInterfaces(unittest.TestCase):
    @for_each(lattices.SOLIDS, ("one block", "two blocks"), LOCATIONS)
    def test_all_lines_cross_hanging_nodes_both_ways(self, build, layout, association):
        parts = two_blocks(build, build)
        data = (
            join(parts).grid() if layout == "one block" else datasets.multiblock(*(p.grid() for p in parts))
        )
        check_ends(self, trace(data, INLET, association), INLET, 2)
        outlet = INLET + 1.8 * DRIFT
        check_ends(self, trace(data, outlet, association, IntegrationDirection="BACKWARD"), outlet, 0)

    def test_a_baffle_between_images(self):
        left, right = image(), datasets.image((0, 2, 0, 2, 0, 2), (0.5,) * 3, (1, 0, 0))
        plate = two_blocks()[1].patch(lambda x: np.abs(x[:, 0] - 1) < 1e-9).poly_data()
        blocks = [datasets.paint(block, uniform(DRIFT)) for block in (left, right)]
        check_ends(self, trace(datasets.multiblock(*blocks), INLET), INLET, 2)
        check_ends(self, trace(datasets.multiblock(*blocks, plate), INLET), INLET, 1)

    def test_from_an_image_to_tetrahedra(self):
        blocks = datasets.paint(image(), uniform(DRIFT)), two_blocks(coarse=lattices.tetrahedra)[1].grid()
        check_ends(self, trace(datasets.multiblock(*blocks), INLET), INLET, 2)

    @for_each(lattices.SOLIDS, INTEGRATORS)
    def test_none_crosses_a_gap_of_a_hundredth_of_a_cell(self, build, integrator):
        data = join(two_blocks(build, build, gap=0.01 / 8)).grid()
        check_ends(self, trace(data, INLET, IntegratorType=integrator), INLET, 1)

    @for_each((0.2, 0.002))
    def test_a_wider_tolerance_bridges_it(self, step):
        data = join(two_blocks(gap=0.01 / 8)).grid()
        found = trace(
            data,
            INLET,
            GapTolerance=0.02,
            IntegratorType="Runge-Kutta 4",
            InitialStepLength=step,
            MaximumSteps=9999,
        )
        assert_close(found.ends, INLET + (2 + 0.01 / 8 - INLET[:, :1]) * DRIFT, 1e-9, scale=1)

    def test_blocks_stand_alone_without_merging(self):
        check_ends(self, trace(join(two_blocks()).grid(), INLET, MergePoints=0), INLET, 1)

    @for_each((0, 1), ("FORWARD", "BACKWARD"))
    def test_a_baffle_on_either_side_stops_lines_and_an_interface_does_not(self, side, direction):
        parts = two_blocks()
        plate = parts[side].patch(lambda x: np.abs(x[:, 0] - 1) < 1e-9).poly_data()
        data = datasets.multiblock(*(part.grid() for part in parts), plate=plate)
        seeds, far = (INLET, 2) if direction == "FORWARD" else (INLET + 1.8 * DRIFT, 0)
        check_ends(self, trace(data, seeds, IntegrationDirection=direction), seeds, 1)
        check_ends(
            self, trace(data, seeds, IntegrationDirection=direction, InterfaceBlocks=["plate"]), seeds, far
        )


class TestSeeds(unittest.TestCase):
    @for_each((*lattices.SOLIDS, image), ((1, 0, 0), (1, 1, 0), (1, 1, 1), tuple(DRIFT)))
    def test_on_shared_faces_edges_and_nodes(self, build, velocity):
        data = datasets.paint(image() if build is image else build(4).grid(), uniform(velocity))
        seeds = np.array(list(itertools.product((0.25, 0.375, 0.4, 0.5), repeat=3)))
        found = trace(data, seeds, IntegrationDirection="BOTH")
        self.assertEqual(found.of_cells("SeedIds"), [*range(len(seeds))] * 2)
        assert_close([line[0] for line in found.lines], np.vstack([seeds, seeds]), 0)
        assert_close(np.abs(found.ends - 0.5).max(axis=1), 0.5, 1e-9)

    def test_on_a_seam(self):
        seeds = INLET * [0, 1, 1] + [1, 0, 0]
        found = trace(join(two_blocks()).grid(), seeds, IntegrationDirection="BOTH")
        assert_close(found.ends[:, 0], np.repeat([2, 0], len(seeds)), 1e-9)

    def test_outside_seeds_are_counted_once(self):
        seeds = [[2, 0, 0], [0.5, 0.5, 0.5], [np.nan, 0, 0], [0.5, 0.5, 1.001]]
        found = trace(datasets.paint(image(), uniform(DRIFT)), seeds, IntegrationDirection="BOTH")
        self.assertEqual(found.warnings, ["3 of 4 seeds lie outside the mesh."])
        self.assertEqual(found.of_cells("SeedIds"), [1, 1])

    @for_each((([5, 5, 5], DRIFT, "move the seeds into it"), ([0.5] * 3, (0, 0, 0), "velocity is zero")))
    def test_no_line_at_all_says_why(self, case):
        seed, velocity, why = case
        found = trace(datasets.paint(image(), uniform(velocity)), seed)
        self.assertEqual((found.lines, len(found.warnings)), ([], 1))
        self.assertIn(why, found.warnings[0])


def volume_seeds(data, count):
    """In cells all over the mesh, so that many lie close to walls."""
    centres = datasets.values(datasets.leaves(data)[0], CELLS, "C").astype(float)
    return centres[np.random.default_rng(0).choice(len(centres), count, replace=False)]


class TestWalls(unittest.TestCase):
    @for_each(("cavity", "cavityPoly"), LOCATIONS)
    def test_no_line_leaves_a_closed_cavity(self, case, association):
        data = files.openfoam(case)
        found = trace(
            data, volume_seeds(data, 400), association, "U", MaximumStreamlineLength=1, MaximumSteps=9999
        )
        reasons = found.of_cells(REASON)
        self.assertEqual((len(reasons), reasons.count(OUT_OF_DOMAIN)), (400, 0))
        self.assertGreater(reasons.count(LENGTH), 380)

    def test_wall_values_are_what_keeps_them_in(self):
        data = files.openfoam("cavity")
        found = trace(
            data, volume_seeds(data, 400), CELLS, "U", MaximumStreamlineLength=1, UseBoundaryValues=0
        )
        self.assertIn(OUT_OF_DOMAIN, found.of_cells(REASON))

    def test_lines_past_the_motorbike_reach_the_outlet(self):
        data = files.openfoam("motorBike")
        seeds = scatter(400, [-1, -0.4, 0.1], [-1, 0.4, 1.4])
        found = trace(data, seeds, CELLS, "U", MaximumSteps=20000)
        left = np.array(found.of_cells(REASON)) == OUT_OF_DOMAIN
        assert_close(found.ends[left, 0], 15, 1e-9)
        # The others stagnate in crevices that are one cell wide, where every point lies on a wall.
        self.assertGreater(left.mean(), 0.95)

    def test_a_line_that_is_caught_at_a_wall_ends(self):
        """Without the patches, these come within a thousandth of a cell of the bike."""
        volume = files.openfoam("motorBike", patches=False).GetBlock(0)
        seeds = [
            [-0.942538934, -0.009690092, 0.339699981],
            [-0.983098739, -0.003046702, 0.347999204],
            [-0.619577868, 0.011780418, 0.252948833],
        ]
        found = trace(volume, seeds, POINTS, "U", IntegratorType="Runge-Kutta 4", MaximumSteps=500)
        self.assertEqual(found.of_cells(REASON), [STAGNATION] * len(seeds))
        self.assertLess(len(found.points), 60 * len(seeds))

    @for_each(INTEGRATORS)
    def test_no_line_stands_still_at_a_thin_solid(self, integrator):
        """Without the patches, the flow of the cells runs into edges that pass for gaps."""
        volume = files.openfoam("motorBike", patches=False).GetBlock(0)
        seeds = scatter(1000, [-1, -0.1, 0.2], [-0.4, 0.1, 0.8])
        found = trace(volume, seeds, CELLS, "U", IntegratorType=integrator, MaximumSteps=2000)
        self.assertLessEqual(set(found.of_cells(REASON)), {OUT_OF_DOMAIN, STAGNATION})
        self.assertTrue(all(np.diff(line, axis=0).any(axis=1).all() for line in found.lines))

    @for_each((POINTS, CELLS))
    def test_no_line_leaps_a_thin_solid(self, location):
        """Without the patches, its rough walls look like a sliding interface with a wide gap."""
        volume = files.openfoam("motorBike", patches=False).GetBlock(0)
        seeds = [
            [-0.925375351, -0.06976913, 0.642566313],
            [-0.658059387, -0.073089799, 0.647553911],
            [-0.494717673, 0.094255851, 0.70029255],
            [-0.473809183, -0.040629484, 0.473376334],
            [-0.569021523, 0.083580814, 0.672523737],
            [-0.737706125, -0.012209612, 0.432620376],
        ]
        for line in trace(
            volume, seeds, location, "U", IntegratorType="Runge-Kutta 4", MaximumSteps=100
        ).lines:
            steps = np.linalg.norm(np.diff(line, axis=0), axis=1)
            # A step is a fifth of a cell, and cells at most double from one to the next.
            self.assertEqual(np.flatnonzero(steps[1:] > np.maximum(2.5 * steps[:-1], 0.05)).tolist(), [])

    def test_a_line_that_grazes_a_thin_shell_skips_no_cells(self):
        """Without the patches, the fairing's warped faces look like an interface with a wide gap."""
        volume = files.openfoam("motorBike", patches=False).GetBlock(0)
        seeds = [
            [-0.635492682, -0.051869754, 0.499311805],
            [-0.762331486, -0.054664627, 0.508553207],
            [-0.456987590, -0.053298630, 0.509089530],
            [-0.432062477, -0.061356694, 0.575259209],
            [-0.458282560, -0.033151567, 0.451796561],
        ]
        locator = vtkStaticCellLocator()
        locator.SetDataSet(volume)
        locator.BuildLocator()
        for line in trace(volume, seeds, CELLS, "U", MaximumSteps=70).lines:
            cells = np.array([locator.FindCell(point) for point in line[:-1]])
            diagonals = np.sqrt([volume.GetCell(cell).GetLength2() for cell in cells[cells >= 0]])
            steps = np.linalg.norm(np.diff(line, axis=0), axis=1)[cells >= 0]
            self.assertLess((steps / diagonals).max(), 1)

    def test_a_line_that_grazes_the_boundary_goes_on(self):
        data = boxed(lattices.polyhedra).painted(lambda x: rotation(x - 0.5)).grid()
        found = trace(
            data, [0.999, 0.5, 0.5], POINTS, FIELD, MaximumStreamlineLength=np.pi * 0.998, **fixed_steps(0.1)
        )
        self.assertEqual(found.of_cells(REASON), [LENGTH])
        assert_close(found.ends, [0.999, 0.5, 0.5], 1e-4)
