"""Surfaces much finer than the mesh, which pass a cell alone or near another of their sheets."""

import unittest

import numpy as np

from materials.common import SOLIDS, block, box_surface, check_totals, combined, flipped, shaken, triangulated
from support import lattices
from support.checks import assert_close, for_each
from support.materials import fill
from support.mesh import join

LOW, HIGH = np.array([0.11, 0.13, 0.17]), np.array([0.83, 0.79, 0.77])
# Two sheets within one cell, just beyond it, and cells apart.
DISTANCES = (1e-6, 0.02, 0.05, 0.13)


def fine_box(low, high, n=17):
    return triangulated(box_surface(low, high, n))


class TestTwoSheets(unittest.TestCase):
    @for_each(DISTANCES, (lattices.tetrahedra, lattices.polyhedra))
    def test_that_face_the_same_way_unite(self, distance, build):
        surface = join([fine_box(LOW, HIGH), fine_box(LOW + distance, HIGH + distance, 13)])
        union = combined(
            block(LOW, HIGH), block(LOW + distance, HIGH + distance), without=[block(LOW + distance, HIGH)]
        )
        check_totals(shaken(build), "", {1: union}, surfaces=[surface])

    @for_each(DISTANCES[1:], SOLIDS)
    def test_that_face_each_other_bound_a_wall(self, thickness, build):
        cavity = LOW + thickness, HIGH - thickness
        surface = join([fine_box(LOW, HIGH), fine_box(*cavity, 13).with_cells(flipped)])
        wall = combined(block(LOW, HIGH), without=[block(*cavity)])
        check_totals(shaken(build), "", {1: wall}, surfaces=[surface])


class TestOneSheet(unittest.TestCase):
    @for_each(("in", "out"), SOLIDS)
    def test_over_another_shape(self, side, build):
        shapes = f"box in 2  -1 -1 -1  2 2 2\nsurface {side} 1 0\n"
        inside, outside = block(LOW, HIGH), combined(block([0] * 3, [1] * 3), without=[block(LOW, HIGH)])
        expected = {1: inside, 2: outside} if side == "in" else {1: outside, 2: inside}
        check_totals(shaken(build), shapes, expected, surfaces=[fine_box(LOW, HIGH)])

    @for_each((-1, 1))
    def test_a_trace_on_either_side_keeps_its_digits(self, sense):
        depth, mesh = 2.0**-40, lattices.hexahedra(4)
        found = fill(mesh, surfaces=[fine_box([-1, -1, -1], [0.5 + sense * depth, 2, 2], 64)])
        material = 1 if sense > 0 else 0
        cut = np.isclose(mesh.sites("CELLS")[:, 0], 0.5 + sense / 8)
        assert_close(found.fractions[material][cut], np.full(16, 4 * depth), 1e-9)
        centres = mesh.sites("CELLS")[cut] - [sense / 8, 0, 0]
        assert_close(found.centroids(material)[cut], centres, 1e-9)
