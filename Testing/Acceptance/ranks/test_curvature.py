"""Each rank finds the curvature of its own piece, and gets what the whole surface gives."""

import unittest

import numpy as np

from fronts.common import STENCILS
from fronts.surfaces import Surface, sheet, sphere, torus, uv_sphere
from ranks.common import alone, symmetric
from support import datasets, partition
from support.checks import assert_close, for_each
from support.mesh import POINTS, Mesh
from support.pipeline import rank, rank_count, run

ARRAYS = ("Normals", "Mean_Curvature", "Gauss_Curvature")
CUTS = (partition.sectors, partition.scattered)


def noisy(surface, size=2e-3):
    noise = np.random.default_rng(1).uniform(-size, size, surface.points.shape)
    return surface.moved(lambda x: x + noise)


def tumbled(surface):
    """With two in five of its triangles reversed."""
    return surface.reversed(np.random.default_rng(2).random(len(surface.triangles)) < 0.4)


def rough_ring():
    return tumbled(torus(12, 0.2))


def noisy_ball():
    return tumbled(noisy(sphere(4)))


def noisy_cap():
    ball = noisy(sphere(4))
    return tumbled(ball.where(ball.centres()[:, 2] > 0.2)).reversed()


def nested_balls():
    """The windows on one reach the other, and each has the hubs of two fans."""
    return noisy(uv_sphere(40, 20)) + noisy(uv_sphere(40, 20, 1.05)).reversed()


def finned_sheet():
    """Three triangles meet at each edge along its middle."""
    base = sheet(12).moved(lambda x: x + np.outer(0.3 * np.sin(3 * x[:, 1]), [0, 0, 1]))
    middle = np.flatnonzero(np.isclose(base.points[:, 0], np.median(base.points[:, 0])))
    tips = len(base.points) + np.arange(len(middle))
    fin = np.c_[middle[:-1], middle[1:], tips[1:], middle[:-1], tips[1:], tips[:-1]].reshape(-1, 3)
    return Surface(np.r_[base.points, base.points[middle] + [0.02, 0, 0.1]], np.r_[base.triangles, fin])


@symmetric
class TestCurvature(unittest.TestCase):
    def check(self, surface, cut, ghosts=False, **properties):
        mesh = partition.numbered(Mesh.of(surface.poly_data()))
        part = partition.split(mesh, cut(mesh, rank_count()), ghosts)[rank()]
        found = run("GyreSurfaceCurvature", part.grid(), **properties)
        with alone():
            whole = run("GyreSurfaceCurvature", mesh.grid(), **properties)
        rows = partition.original_ids(found, POINTS)
        for name in ARRAYS if len(rows) else ():
            assert_close(
                datasets.values(found, POINTS, name), datasets.values(whole, POINTS, name)[rows], 1e-9
            )

    @for_each((rough_ring, noisy_ball, noisy_cap, nested_balls), CUTS)
    def test_surfaces(self, make, cut):
        self.check(make(), cut)

    def test_a_fin(self):
        self.check(finned_sheet(), partition.sectors)

    @for_each(STENCILS, (False, True))
    def test_stencils_and_ghost_cells(self, stencil, ghosts):
        self.check(rough_ring(), partition.sectors, ghosts, Stencil=stencil)

    def test_one_rank_has_it_all(self):
        self.check(noisy_ball(), lambda mesh, count: np.full(len(mesh.cells), count - 1))
