"""Core lines run on across ranks, and the first rank gets each one whole."""

import unittest

import numpy as np

from cores.common import LOCATIONS, cores
from cores.flows import tilted_ring
from ranks.common import alone, symmetric
from support import datasets, files, lattices, partition
from support.checks import ROUND_OFF, assert_close, for_each
from support.mesh import CELLS, POINTS
from support.pipeline import rank, rank_count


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
        self.check(found, whole, "Label", "X", "Swirling Strength")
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

    def test_the_decomposed_case(self):
        found = cores(files.openfoam("cavity3D_decomposed"), CELLS, "U", Precision="Double")
        with alone():
            whole = cores(files.openfoam("cavity3D_decomposed"), CELLS, "U", Precision="Double")
        self.check(found, whole, "U", tolerance=1e-9)
