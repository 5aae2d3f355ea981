"""Surfaces and samples whose cells lie on several ranks."""

import unittest

import numpy as np

from contract.common import smooth_mesh
from extraction.common import LOCATIONS, MASK, REFINED, SCALAR, Surface, distance, resample, with_scalar
from extraction.test_contract import CUTS
from meshes.common import painted
from ranks.common import alone, gathered, matching, symmetric
from ranks.test_meshes import own_share
from support import datasets, fields, partition
from support.checks import EXACT, assert_close, for_each
from support.mesh import CELLS, FIELD, POINTS
from support.pipeline import rank, rank_count, run


def share_of(mesh, ghosts=False):
    return partition.split(mesh, partition.sectors(mesh, rank_count()), ghosts)[rank()].grid()


def check_piece(test, piece, whole):
    """The pieces of all ranks make up the whole, with its arrays and normals."""
    test.assertEqual(gathered([piece.GetNumberOfCells()]).sum(), len(whole.cells))
    area = Surface.of(piece).size() if piece.GetNumberOfCells() else 0
    assert_close([gathered([area]).sum()], whole.size(), 1e-4)
    own = matching(datasets.sites(piece, POINTS), whole.points)
    for name in [
        each for each in (FIELD, "Normals") if len(own) and whole.data.GetPointData().HasArray(each)
    ]:
        assert_close(datasets.values(piece, POINTS, name), whole.values(name)[own], EXACT)


@symmetric
class TestSurfaces(unittest.TestCase):
    @for_each(CUTS, LOCATIONS, (False, True))
    def test_each_rank_keeps_its_piece(self, cut, location, ghosts):
        mesh = smooth_mesh(n=5)
        with alone():
            whole = cut(mesh.grid(), location)
        piece = cut(share_of(mesh, ghosts), location).data
        check_piece(self, piece, whole)
        self.assertTrue(rank_count() == 1 or piece.GetNumberOfCells() < len(whole.cells))

    @for_each([name for name in REFINED if name != "hanging nodes"], LOCATIONS)
    def test_no_crack_where_the_levels_are_on_different_ranks(self, mesh, location):
        data = with_scalar(painted(REFINED[mesh](8), fields.smooth), distance, location)
        properties = {"ContourBy": [location, SCALAR], "Isosurfaces": [0.27]}
        with alone():
            whole = Surface.of(run("GyreContour", data, **properties))
        self.assertEqual(len(whole.border()), 0)
        check_piece(self, run("GyreContour", own_share(data), **properties), whole)


@symmetric
class TestSamples(unittest.TestCase):
    def setUp(self):
        self.mesh = smooth_mesh(n=5)
        self.mesh = self.mesh.with_array(CELLS, "Row", np.arange(len(self.mesh.cells)))

    def check(self, sampled, expected, rows=slice(None)):
        for name in (FIELD, MASK, "Row"):
            assert_close(
                datasets.values(sampled, POINTS, name), datasets.values(expected, POINTS, name)[rows], EXACT
            )

    def test_each_rank_gets_its_own_points_from_any_rank(self):
        points = 1.2 * np.random.default_rng(rank()).random((300, 3)) - 0.1
        with alone():
            expected = resample(self.mesh.grid(), points)
        self.check(resample(share_of(self.mesh), points), expected)

    def test_an_image_is_split_among_the_ranks(self):
        with alone():
            whole = run("GyreResampleToImage", self.mesh.grid(), SamplingDimensions=[12, 11, 10])
        part = run("GyreResampleToImage", share_of(self.mesh), SamplingDimensions=[12, 11, 10])
        self.assertEqual(gathered([part.GetNumberOfCells()]).sum(), whole.GetNumberOfCells())
        self.check(part, whole, matching(datasets.sites(part, POINTS), datasets.sites(whole, POINTS)))
