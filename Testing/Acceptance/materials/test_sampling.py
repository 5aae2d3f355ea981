"""Sampling converges to the exact method, and repeats."""

import unittest

import numpy as np

from materials.common import MIDDLE, SOLIDS, globe, shaken
from support import datasets, lattices, partition
from support.checks import assert_close, assert_differs, assert_identical, for_each
from support.materials import ShapedStage, fill, line

SCENES = {
    "sphere": (line("sphere", 1, MIDDLE, 0.37), ()),
    "surface": ("", (globe(MIDDLE, 0.33, ripple=0.3),)),
    "all kinds": (
        line("halfspace", 2, MIDDLE, [1, 2, 3])
        + line("cylinder", 1, [0, 0.1, 0.2], [0.8, 0.9, 0.7], 0.2)
        + line("box", 3, [0.1, 0.1, -1], [0.9, 0.95, 0.9], side="out")
        + "surface in 1 0\n"
        + line("sphere", 2, [0.7, 0.3, 0.1], 0.2),
        (globe([0.3, 0.6, 0.1], 0.25, 6, 8),),
    ),
}


def sample(data, scene, count, **properties):
    return fill(data, *SCENES[scene], Method="Sampling", SamplesPerCell=count, **properties)


def errors(found, exact):
    """The root mean squares, over the mixed cells, of the errors in material 1's fraction and moment."""
    mixed = (exact.fractions[1] > 0) & (exact.fractions[1] < 1)
    off = exact.fractions[1][:, None] * (found.centroids(1) - exact.centroids(1))
    return [np.sqrt((each[mixed] ** 2).mean()) for each in (found.fractions[1] - exact.fractions[1], off)]


class TestSampling(unittest.TestCase):
    @for_each((*SOLIDS, lattices.polygons), SCENES)
    def test_converges_faster_than_random_points(self, build, scene):
        mesh = shaken(build, 4).moved(lambda x: x + np.array([0, 0, 0.3]) * (build is lattices.polygons))
        exact = fill(mesh, *SCENES[scene])
        coarse, fine = (errors(sample(mesh, scene, count), exact) for count in (1000, 64_000))
        for order in np.log(np.divide(coarse, fine)) / np.log(64):
            self.assertGreater(order, 0.55)
        self.assertLess(fine[0], 1e-3)

    def test_a_cell_with_many_triangles(self):
        mesh, surfaces = shaken(lattices.tetrahedra, 2), [globe(MIDDLE, 0.4, 40, 60)]
        found, exact = fill(mesh, surfaces=surfaces, Method="Sampling"), fill(mesh, surfaces=surfaces)
        self.assertLess(errors(found, exact)[0], 1e-3)

    @for_each(SCENES)
    def test_the_same_on_any_device_and_partition(self, scene):
        mesh = shaken(lattices.mixed, 4)
        whole = sample(mesh, scene, 3001, Device="CPU", NumberOfThreads=1)
        parts = datasets.multiblock(
            *(part.grid() for part in partition.split(mesh, partition.scattered(mesh, 3)))
        )
        found, order = sample(parts, scene, 3001), partition.original_ids(parts, "CELLS")
        assert_close(found.fractions[1], whole.fractions[1][order], 1e-14)
        assert_close(found.centroids(1), whole.centroids(1)[order], 1e-12)

    def test_the_seed_shifts_the_pattern(self):
        first, again, other = (
            sample(shaken(lattices.mixed), "sphere", 200, RandomSeed=seed) for seed in (3, 3, -4)
        )
        assert_identical(again.fractions[1], first.fractions[1])
        assert_differs(other.fractions[1], first.fractions[1])

    @for_each((1, 7, 1025))
    def test_only_mixed_cells_are_sampled(self, count):
        shapes = "halfspace in 1  0.6 0 0  1 0 0"
        with ShapedStage(
            lattices.hexahedra(4).grid(), shapes, Method="Sampling", SamplesPerCell=count
        ) as stage:
            counts = datasets.values(stage.update(), "CELLS", "VolumeFraction_1") * count
            self.assertEqual(stage.info("LastSampleCount"), 16 * count)
        assert_close(counts, np.round(counts), 1e-12)
