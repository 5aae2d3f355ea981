"""Lines, particles, fronts and cores go on through a periodic pair."""

import unittest

import numpy as np
from paraview import simple

from boundaries.common import WRAPPED
from contract import models
from cores.common import LOCATIONS, cores
from streamlines.common import LENGTH, REASON, rotation, trace, turned, uniform
from streamlines.unsteady import paths, series
from support import datasets, lattices
from support.checks import EXACT, assert_close, for_each
from support.lines import length_of, lines_of
from support.mesh import CELLS, FIELD, POINTS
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


def single(mesh):
    """As OpenFOAM's reader gives it."""
    return mesh.moved(lambda x: x.astype(np.float32))


class TestEdges(unittest.TestCase):
    @for_each(([1, 1, 0], [1, 1, 1]), LOCATIONS)
    def test_a_line_through_an_edge_or_a_corner(self, velocity, association):
        mesh = lattices.hexahedra(4).painted(uniform(velocity))
        data = run("GyreBoundaries", mesh.grid(), PeriodicAxes=[1, 1, 1])
        length = 3 * np.linalg.norm(velocity)
        found = trace(data, [0.5] * 3, association, MaximumStreamlineLength=length, PeriodicLines="Unroll")
        assert_close(found.ends, 0.5 + 3 * np.array(velocity), EXACT)

    @for_each(("Walls", "Symmetry"))
    def test_a_line_along_a_side(self, kind):
        mesh = single(lattices.hexahedra(4).moved(lambda x: 0.7 * x + 0.1)).painted(uniform([1, 0, 0]))
        data = datasets.multiblock(
            mesh.grid(), sides=mesh.patch(lambda x: np.abs(x[:, 0] - 0.45) < 0.3).poly_data()
        )
        seeds = np.float32([[0.3, 0.1, 0.4], [0.3, 0.8, 0.1], [0.3, 0.8, 0.62]])
        data = run("GyreBoundaries", data, PeriodicAxes=[1, 0, 0], **{kind: ["sides"]})
        found = trace(data, seeds, CELLS, MaximumStreamlineLength=3, PeriodicLines="Unroll")
        assert_close(found.ends, seeds + 3 * np.eye(3)[0], 1e-6)

    @for_each((0.1, 0.3, 1), LOCATIONS)
    def test_a_line_along_a_wedges_axis(self, narrowing, association):
        part = models.wedge().part.moved(lambda x: turned(x * [1, narrowing, 1], 0.3) + 0.2)
        mesh = single(part).painted(lambda x: rotation(x - 0.2) + 0.3 * np.eye(3)[2])
        assert_close(trace(mesh.grid(), np.float32([0.2, 0.2, 0.3]), association).ends, [0.2, 0.2, 1.2], 1e-3)

    def test_sides_that_are_meshed_differently_are_coupled(self):
        mesh = lattices.quads(20).moved(lambda x: x + 0.02 * x[:, :1] * np.sin(np.pi * x[:, 1:2]) * [0, 1, 0])
        data = mesh.painted(uniform([1, 0, 0])).grid()
        with (
            Stage("GyreBoundaries", data, PeriodicAxes=[1, 0, 0]) as kinds,
            Stage("GyreHelmholtzDecomposition", kinds.proxy, Vectors=[CELLS, FIELD]) as stage,
        ):
            assert_close(datasets.values(stage.update(), CELLS, "Irrotational"), 0, 1e-6, scale=1)
