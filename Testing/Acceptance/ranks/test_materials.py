"""Surfaces may lie on any ranks, and fractions and interfaces are the same as on one."""

import unittest

import numpy as np

from materials.common import FLAT, MIDDLE, enclosed, globe, shaken
from materials.test_reconstruction import METHODS, PAPER, Rebuilt
from ranks.common import alone, gathered, symmetric
from support import lattices, partition
from support.checks import assert_close, for_each
from support.materials import fill
from support.mesh import CELLS, Mesh
from support.pipeline import rank, rank_count

MESH = shaken(lattices.mixed, 4)


def my_part(ghosts=False):
    return partition.split(MESH, partition.scattered(MESH, rank_count()), ghosts)[rank()]


@symmetric
class TestMaterials(unittest.TestCase):
    @for_each(("on every rank", "shared out", "on the last rank"))
    def test_where_the_surface_lies_does_not_show(self, layout):
        surface = globe(MIDDLE, 0.33, ripple=0.3)
        every = range(len(surface.cells))
        own = {"on every rank": every, "shared out": every[rank() :: rank_count()]}.get(
            layout, every if rank() == rank_count() - 1 else []
        )
        found = fill(my_part(), surfaces=[surface.subset(own)])
        assert_close([gathered([found.fractions[1] @ my_part().sizes()]).sum()], enclosed(surface)[0], FLAT)

    def test_samples_are_the_same(self):
        options = {"Method": "Sampling", "SamplesPerCell": 2000}
        found = fill(my_part(), PAPER, **options)
        with alone():
            whole = fill(MESH, PAPER, **options)
        assert_close(
            found.fractions[2], whole.fractions[2][my_part().arrays[CELLS, partition.ORIGINAL_IDS]], 1e-14
        )

    @for_each(METHODS, (False, True))
    def test_pieces_are_the_same(self, method, ghosts):
        def centroids(rebuilt, cells):
            keys = 4 * cells[rebuilt.of_pieces("OriginalCellId")] + rebuilt.of_pieces("Material")
            return np.column_stack([keys, Mesh.of(rebuilt.pieces).sites(CELLS)])

        part = my_part(ghosts)
        rebuilt = Rebuilt(fill(part, PAPER).output, method)
        found = gathered(centroids(rebuilt, part.arrays[CELLS, partition.ORIGINAL_IDS])).reshape(-1, 4)
        with alone():
            whole = centroids(Rebuilt(fill(MESH, PAPER).output, method), np.arange(len(MESH.cells)))
        assert_close(found[found[:, 0].argsort()], whole[whole[:, 0].argsort()], 1e-8, scale=1)
