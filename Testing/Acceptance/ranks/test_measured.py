"""Holes and outliers on the seams between ranks change nothing."""

import unittest

import numpy as np

from measured.common import CLEANER, flows
from ranks.common import alone, symmetric
from support import datasets, lattices
from support.checks import assert_close, for_each
from support.mesh import CELLS, FIELD, POINTS
from support.partition import original_ids, scattered, sectors, split
from support.pipeline import rank, rank_count, run


@symmetric
class TestSpoiledVortex(unittest.TestCase):
    @for_each((POINTS, CELLS), (sectors, scattered), (False, True))
    def test_same_as_on_one_rank(self, location, owners, ghosts):
        mesh = lattices.quads(32).moved(lambda x: 32 * x)
        x = mesh.sites(location)
        velocity = flows.spoiled(flows.lamb_oseen(x, [15.3, 16.6], 5), 0)[0]
        is_lost = np.hypot(x[:, 0] - 16, x[:, 1] - 16) < 3
        velocity[is_lost] = np.random.default_rng(0).uniform(-1, 1, (is_lost.sum(), 3)) * [1, 1, 0]
        velocity[(np.abs(x[:, 1] - 6) < 2) & (x[:, 0] > 8)] = np.nan
        mesh = mesh.with_array(location, FIELD, velocity)
        piece = split(mesh, owners(mesh, rank_count()), ghosts)[rank()].grid()
        for proxy, result, properties in (
            (CLEANER, FIELD, {"Vectors": [location, FIELD], "Smoothing": -1}),
            ("GyreGradient", "Gradient", {"ScalarArray": [location, FIELD]}),
            ("GyrePressureFromVelocity", "Pressure", {"Vectors": [location, FIELD], "Tolerance": 1e-11}),
        ):
            found = datasets.values(run(proxy, piece, **properties), location, result)
            with alone():
                whole = datasets.values(run(proxy, mesh.grid(), **properties), location, result)
            expected = whole[original_ids(piece, location)]
            assert_close(*(np.nan_to_num(each, nan=9) for each in (found, expected)), 1e-6, scale=1)
