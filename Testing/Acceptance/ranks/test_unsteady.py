"""The FTLE, the size of cores and their tracks do not depend on the ranks."""

import unittest

import numpy as np

from cores.common import LOCATIONS, cores
from cores.flows import TILTED, lamb_oseen, with_noise
from ranks.common import alone, symmetric
from streamlines.unsteady import series
from support import lattices, partition
from support.checks import assert_close, for_each
from support.mesh import POINTS
from support.pipeline import Stage, rank, rank_count
from unsteady.common import cloud, ftle, table_of

CUBE = lattices.irregular(lattices.mixed, 6).moved(lambda x: 2 * x - 1)


def swirling(x, time=0):
    return 0.2 * lamb_oseen(x, TILTED, 1 + time, radius=0.5)


def split(mesh, owners=partition.sectors):
    return partition.split(mesh, owners(mesh, rank_count()))


@symmetric
class TestRanks(unittest.TestCase):
    @for_each(LOCATIONS, (partition.sectors, partition.scattered), (3, -3))
    def test_the_ftle_at_the_meshs_points(self, association, owners, duration):
        mesh = CUBE.painted(swirling)
        own = split(mesh, owners)[rank()].grid()
        found = ftle(own, duration, association)
        with alone():
            whole = ftle(mesh.grid(), duration, association)
        for part, expected in zip(found, whole, strict=True):
            assert_close(part, expected[partition.original_ids(own, POINTS)], 1e-8, scale=1)

    def test_the_ftle_in_time_at_samples_of_one_rank(self):
        seeds = np.random.default_rng(0).uniform(-0.8, 0.8, (50, 3))
        with series(lambda time: split(CUBE.painted(lambda x: swirling(x, time)))) as reader:
            found = ftle(reader, -1.5, time=2, samples=cloud(seeds if rank() == 0 else seeds[:1]))
        with alone(), series(lambda time: [CUBE.painted(lambda x: swirling(x, time))]) as reader:
            whole = ftle(reader, -1.5, time=2, samples=cloud(seeds))
        assert_close(found[0], whole[0][: len(found[0])], 1e-8, scale=1)

    @for_each(LOCATIONS, (partition.sectors, partition.scattered))
    def test_a_noisy_ridge_and_its_size(self, association, owners):
        mesh = lattices.irregular(lattices.hexahedra, 14).moved(lambda x: 2 * x - 1)
        mesh = mesh.painted(lambda x: with_noise(swirling(x)))
        found = cores(split(mesh, owners)[rank()].grid(), association, Criterion="Swirl Ridge")
        with alone():
            whole = cores(mesh.grid(), association, Criterion="Swirl Ridge")
        self.assertEqual((len(found.lines), len(whole.lines)), (int(rank() == 0), 1))
        for name in ("CoreRadius", "Circulation") if rank() == 0 else ():
            assert_close(found.values(name), whole.values(name), 1e-8)

    def test_tracks(self):
        def painted(time):
            sheet = lattices.quads(30).moved(lambda x: 2 * x - [1, 1, 0])
            return sheet.painted(
                lambda x: (
                    np.array([0.4, 0, 0]) + lamb_oseen(x, axial_speed=0, through=(0.4 * time - 0.41, 0.02, 0))
                )
            )

        def follow(parts_at):
            with series(parts_at) as reader, Stage("GyreVortexTracks", reader) as stage:
                stage.update(2)
                return table_of(stage)

        found = follow(lambda time: split(painted(time)))
        with alone():
            whole = follow(lambda time: [painted(time)])
        self.assertEqual(found["TrackId"].tolist(), [0] * 4 * (rank() == 0))
        for name in ("Position", "Circulation") if rank() == 0 else ():
            assert_close(found[name], whole[name], 1e-8)
