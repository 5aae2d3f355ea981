"""Core lines run on across ranks, and the first rank gets each one whole."""

import unittest

import numpy as np

from cores.common import LOCATIONS, cores
from cores.flows import CORE_RADIUS, Z, lamb_oseen, tilted_ring
from ranks.common import alone, gathered, symmetric
from support import datasets, files, lattices, partition
from support.checks import ROUND_OFF, assert_close, for_each
from support.mesh import CELLS, POINTS
from support.pipeline import Stage, rank, rank_count


@symmetric
class TestCores(unittest.TestCase):
    def check(self, found, whole, *arrays, tolerance=ROUND_OFF):
        for name in arrays:
            self.assertTrue(found.output.GetPointData().HasArray(name), "all ranks have the same arrays")
        if rank() != 0:
            self.assertEqual((found.lines, found.warnings), ([], []))
            return
        self.assertEqual(*([ids.tolist() for ids in each.ids] for each in (found, whole)))
        assert_close(found.points, whole.points, tolerance)
        for name in arrays:
            assert_close(found.values(name), whole.values(name), tolerance)

    @for_each(LOCATIONS, (partition.sectors, partition.scattered))
    def test_a_ring_closes(self, association, owners):
        mesh = lattices.irregular(lattices.hexahedra, 14).moved(lambda x: 2 * x - 1)
        mesh = mesh.painted(tilted_ring)
        mesh = mesh.with_array(CELLS, "Label", np.arange(len(mesh.cells))).with_array(
            POINTS, "X", mesh.points
        )
        found = cores(partition.split(mesh, owners(mesh, rank_count()))[rank()].grid(), association)
        with alone():
            whole = cores(mesh.grid(), association)
        self.check(found, whole, "Label", "X", "Swirling Strength", "CoreRadius", "Circulation")
        assert_close(whole.line[0], whole.line[-1], 0)

    @for_each(LOCATIONS)
    def test_a_layer_with_its_centre_where_the_ranks_meet(self, association):
        mesh = lattices.extruded(lattices.quads(8), 1, 0.1).painted(lambda x: np.cross([0, 0, 1], x - 0.5))
        found = cores(
            partition.split(mesh, partition.sectors(mesh, rank_count()))[rank()].grid(), association
        )
        with alone():
            whole = cores(mesh.grid(), association)
        self.check(found, whole)
        self.assertEqual(whole.output.GetNumberOfVerts(), 1)

    def test_a_wall_between_ranks_cuts_the_line(self):
        mesh = lattices.hexahedra(8).painted(lambda x: np.cross([1, 0, 0], x - 0.47))
        halves = partition.split(mesh, (mesh.sites(CELLS)[:, 0] > 0.5).astype(int))
        plate = halves[0].patch(lambda x: np.abs(x[:, 0] - 0.5) < 1e-9).poly_data()
        parts = zip((0, 1, 2), (halves[0].grid(), halves[1].grid(), plate), strict=True)
        found = cores(
            datasets.multiblock(*(part if i % rank_count() == rank() else None for i, part in parts))
        )
        self.assertEqual(len(found.lines), 2 if rank() == 0 else 0)

    def test_a_ring_does_not_reach_through_a_wall_to_another_rank(self):
        """Behind the wall is a fast stream. The rings on the near side cross a seam first."""
        mesh = lattices.extruded(lattices.quads(60), 1, 0.05).moved(lambda x: x * [2, 2, 1] - [1, 1, 0])
        x = mesh.sites(CELLS)[:, 0]
        *near, far = partition.split(mesh, np.digitize(x, [0.1, 0.3]))
        parts = [part.painted(lambda x: lamb_oseen(x, Z, 0, (0.013, -0.021, 0))).grid() for part in near]
        parts.append(far.painted(lambda x: 0 * x + [0, 50, 0]).grid())
        parts.append(near[1].patch(lambda x: abs(x[:, 0] - 0.3) < 1e-6).poly_data())
        found = cores(
            datasets.multiblock(
                *(part if i % rank_count() == rank() else None for i, part in enumerate(parts))
            )
        )
        assert_close(gathered(found.values("CoreRadius")), [1.1209 * CORE_RADIUS], 0.03)

    def test_rings_pass_a_periodic_pair_between_ranks(self):
        """The Taylor-Green vortex at (0.3, 0.3) swirls fastest where J1(sqrt(2) r) peaks."""

        def flow(x):
            a, b = (x[:, :2] - 0.3).T
            return np.column_stack([-np.cos(a) * np.sin(b), np.sin(a) * np.cos(b), 0 * a])

        mesh = lattices.extruded(lattices.quads(48), 1, 0.02).moved(lambda x: 2 * np.pi * x).painted(flow)
        piece = partition.split(mesh, partition.sectors(mesh, rank_count()))[rank()].grid()
        with Stage("GyreBoundaries", piece, PeriodicAxes=[1, 1, 0]) as box:
            radii = gathered(cores(box.proxy).values("CoreRadius"))
        assert_close(radii, np.full(4, 1.8412 / np.sqrt(2)), 0.03)

    def test_the_decomposed_case(self):
        found = cores(files.openfoam("cavity3D_decomposed"), CELLS, "U", Precision="Double")
        with alone():
            whole = cores(files.openfoam("cavity3D_decomposed"), CELLS, "U", Precision="Double")
        self.check(found, whole, "U", tolerance=1e-9)
