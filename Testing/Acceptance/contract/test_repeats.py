"""Point 6, on one device: a run repeats bit for bit at any thread count."""

import functools
import os
import unittest
from unittest import mock

from contract.common import large_input, smooth_blocks
from contract.table import FILTERS, PROFILES, SOURCES
from support.checks import assert_identical, for_each

THREADS = (1, 2, 3, 7, 7)


@functools.cache
def blocks_with_ghosts():
    return smooth_blocks(8, ghosts=True)


@functools.cache
def blocks():
    return smooth_blocks(10)


def tetrahedra():
    return large_input(20)


def polyhedra():
    return large_input(20, "Polyhedra")


def image():
    return large_input(32, "Image")


class TestRepeats(unittest.TestCase):
    def check(self, row, data=None, **properties):
        # A fresh proxy each time, so that the mesh's adjacency is built again too.
        first, *others = (row.compute(data, NumberOfThreads=count, **properties) for count in THREADS)
        for other in others:
            assert_identical(other, first)

    @for_each(FILTERS, (blocks, blocks_with_ghosts, tetrahedra, polyhedra, image))
    def test_filters(self, row, build):
        self.check(row, build())

    @for_each(PROFILES["GyreGradient"].rows[:3], ("Tetrahedra", "Hexahedra"))
    def test_a_cpu_without_avx2_gives_the_same_bits(self, row, cell_type):
        data = large_input(20, cell_type)
        with mock.patch.dict(os.environ, GYRE_NO_AVX2="1"):
            plain = row.compute(data)
        assert_identical(plain, row.compute(data))

    @for_each(SOURCES)
    def test_sources(self, row):
        self.check(row, **row.large)

    @for_each(FILTERS)
    def test_a_cached_mesh_gives_the_same_bits(self, row):
        with row.stage(blocks()) as stage:
            assert_identical(row.read(stage.update()), row.read(stage.update()))
