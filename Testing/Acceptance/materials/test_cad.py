"""Slivers and fans give exact fractions, at a cost in proportion to their number."""

import unittest

import numpy as np

from fronts import cad
from materials.common import FLAT, MIDDLE, check_totals, shaken
from support import lattices
from support.checks import assert_close, for_each
from support.cost import assert_linear, cost_of
from support.materials import ShapedStage, fill, line

SCALE = 0.55


def upright(x):
    return SCALE * x + MIDDLE


def slanting(x):
    return upright(lattices.rotate(x))


def slanting_in_single_precision(x):
    return slanting(x).astype(np.float32)


class TestSlivers(unittest.TestCase):
    @for_each(cad.SOLIDS, (upright, slanting))
    def test_the_volume_and_centroid(self, shape, place):
        centroid = place(np.array([[0, 0, -cad.HEIGHT / 4 if shape is cad.cone else 0]]))[0]
        expected = {1: (SCALE**3 * cad.volume_of(shape, 600), centroid)}
        check_totals(shaken(lattices.mixed, 4), "", expected, surfaces=[shape(600).moved(place).poly_data()])

    def test_each_cell_has_its_quarter_of_a_cylinder(self):
        mesh = lattices.hexahedra(2).moved(lambda x: 2 * x - 1)
        found = fill(mesh, surfaces=[cad.cylinder_fanned_from_its_rim(1000).poly_data()])
        assert_close(found.fractions[1], cad.volume_of(cad.cylinder, 1000) / 8, FLAT)

    def test_a_ball_inside_takes_its_share(self):
        shapes = "surface in 1 0\n" + line("sphere", 2, upright(np.array([0.1, 0, 0.3])), 0.15)
        mesh, ball = shaken(lattices.hexahedra, 3), 4 / 3 * np.pi * 0.15**3
        found = fill(mesh, shapes, [cad.cylinder(600).moved(upright).poly_data()])
        volumes = [found.total(material, mesh.sizes())[0] for material in (1, 2)]
        assert_close(volumes, [SCALE**3 * cad.volume_of(cad.cylinder, 600) - ball, ball], FLAT)

    def test_a_flat_mesh_has_the_section(self):
        mesh = shaken(lattices.quads, 3)
        found = fill(
            mesh, surfaces=[cad.cylinder(1000).moved(lambda x: upright(x) - [0, 0, 0.5]).poly_data()]
        )
        assert_close([found.total(1, mesh.sizes())[0]], SCALE**2 * cad.base_area(1000), FLAT)

    @for_each(cad.SOLIDS, (upright, slanting_in_single_precision))
    def test_the_cost(self, shape, place):
        mesh = lattices.hexahedra(3).grid()

        def measure(n):
            with ShapedStage(mesh, surfaces=[shape(n).moved(place).poly_data()]) as stage:
                return cost_of(stage)

        assert_linear(measure, 200)
