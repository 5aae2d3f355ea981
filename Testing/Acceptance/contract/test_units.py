"""Point 5: units and position do not show."""

import unittest

import numpy as np

from contract.common import blocks_of, smooth_mesh
from contract.table import FILTERS
from support import datasets, fields, lattices, partition
from support.checks import ROUND_OFF, assert_close, for_each
from support.mesh import CELLS, FIELD, POINTS, set_array

SCALES = ((1e-9, 1), (1e9, 1), (1, 1e-9), (1, 1e9), (1e-9, 1e9), (1e9, 1e-9))


def blocks_with_a_patch(length, shift):
    mesh = smooth_mesh()
    parts = [*partition.split(mesh, partition.sectors(mesh, 3)), mesh.patch().painted(fields.smooth)]
    return blocks_of(part.moved(lambda x: x * length + shift) for part in parts)


def one_cell_thick(length, shift):
    mesh = lattices.extruded(lattices.triangles(4), 1, 0.1).moved(lattices.rotate).painted(fields.smooth)
    return mesh.moved(lambda x: x * length + shift).grid()


def surface(length, shift):
    mesh = lattices.jittered(lattices.quads(5), 0.03).painted(fields.smooth)
    return mesh.moved(lambda x: x * length + shift).poly_data()


def image(length, shift):
    data = datasets.paint(datasets.image(), fields.smooth)
    data.SetSpacing(np.array(data.GetSpacing()) * length)
    data.SetOrigin(shift, shift, shift)
    return data


BUILDERS = (blocks_with_a_patch, one_cell_thick, surface, image)


def faster(data, speed):
    for leaf in datasets.leaves(data):
        for location in (POINTS, CELLS):
            set_array(leaf, location, FIELD, datasets.values(leaf, location, FIELD) * speed)
    return data


class TestUnits(unittest.TestCase):
    @for_each(FILTERS, BUILDERS)
    def test_scaling(self, row, build):
        with row.stage(build(1, 0)) as stage:
            expected = row.read(stage.update())
            for length, speed in SCALES:
                with self.subTest(length=length, speed=speed):
                    stage.feed(faster(build(length, 0), speed))
                    factor = length**row.length_power * speed**row.speed_power
                    assert_close(row.read(stage.update()), expected * factor, ROUND_OFF)

    @for_each(FILTERS, BUILDERS)
    def test_far_from_the_origin(self, row, build):
        # The move rounds coordinates by 1e-10, which is 1e-9 of a small cell. Floats would lose the cells.
        assert_close(row.compute(build(1, 1e6)), row.compute(build(1, 0)), 1e-7)
