"""Particles, fronts and cores go on through a periodic pair."""

import unittest

import numpy as np
from paraview import simple

from boundaries.common import WRAPPED
from cores.common import LOCATIONS, cores
from streamlines.common import LENGTH, REASON, uniform
from streamlines.unsteady import paths, series
from support import datasets, lattices
from support.checks import EXACT, assert_close, for_each
from support.lines import length_of, lines_of
from support.mesh import FIELD, POINTS
from support.pipeline import Stage, read, run


def speeding_up(time):
    """A particle has gone time + time^2 / 2 along x."""
    return [lattices.hexahedra(3).painted(uniform([1 + time, 0, 0]))]


class TestMoving(unittest.TestCase):
    @for_each(LOCATIONS)
    def test_pathlines(self, association):
        with (
            series(speeding_up) as reader,
            Stage("GyreBoundaries", reader, PeriodicAxes=[1, 0, 0]) as kinds,
            paths(kinds.proxy, [0.25, 0.5, 0.5], association) as stage,
        ):
            wrapped = lines_of(stage, 2)
            self.assertEqual(wrapped.of_cells(REASON), [WRAPPED] * 4 + [LENGTH])
            assert_close(wrapped.ends[:, 0], [1, 1, 1, 1, 0.25], 1e-6)
            stage.set(PeriodicLines="Unroll")
            assert_close(lines_of(stage, 2).ends, [4.25, 0.5, 0.5], EXACT)

    @for_each(LOCATIONS)
    def test_a_front(self, association):
        ball = read(simple.Sphere(Center=[0.5] * 3, Radius=0.25))
        with (
            series(speeding_up) as reader,
            Stage("GyreBoundaries", reader, PeriodicAxes=[1, 0, 0]) as kinds,
            Stage(
                "GyreFrontTracking", ball, Flow=kinds.proxy, Vectors=[association, FIELD], RemeshInterval=0
            ) as stage,
        ):
            moved = datasets.sites(stage.update(2), POINTS)
        assert_close(
            np.sort(moved, axis=0), np.sort(datasets.sites(ball, POINTS), axis=0) + 4 * np.eye(3)[0], 1e-6
        )

    @for_each(LOCATIONS)
    def test_a_core_is_judged_whole(self, association):
        """It leaves by a corner after two cells, which alone would be under MinimumLength."""

        def oblique(x):
            phase = 2 * np.pi * (x[:, 1] - x[:, 0] - 0.83)
            swirl = np.outer(x[:, 2] - 0.52, [1, -1, 0]) * np.pi + np.outer(np.sin(phase), [0, 0, 1])
            return swirl + np.array([1, 1, 0])

        data = run("GyreBoundaries", lattices.hexahedra(12).painted(oblique).grid(), PeriodicAxes=[1, 1, 0])
        found = cores(data, association)
        self.assertAlmostEqual(sum(map(length_of, found.lines)), np.sqrt(2), delta=0.01)
        assert_close((found.points[:, 1] - found.points[:, 0]) % 1, 0.83, 0.01, scale=1)
