"""The CPU sorts a large mesh whose numbering is scattered. No result may show it."""

import functools
import os
import tempfile
import unittest
from unittest import mock

import numpy as np

from contract.common import blocks_of, smooth_mesh
from contract.seeded import BallStage, FilledStage
from contract.table import EXTRACTORS, FILTERS, PROFILES
from reliability.draws import shuffled
from support import datasets, fields, lattices, partition
from support.checks import ROUND_OFF, assert_close, for_each
from support.mesh import CELLS, FIELD, POINTS, Mesh, join
from support.pipeline import run
from support.settings import settings

# Smaller meshes are never sorted. Points that no cell uses reach that size cheaply.
UNUSED_POINTS = 2**14
ROW = "Row"


def _numbered_through(parts):
    for location in (POINTS, CELLS):
        sizes = [len(part.points if location == POINTS else part.cells) for part in parts]
        parts = [
            part.with_array(location, ROW, start + np.arange(size))
            for part, start, size in zip(parts, np.cumsum([0, *sizes]), sizes, strict=False)
        ]
    return parts


def scattered(part):
    rng = np.random.default_rng(1)
    places = part.points.mean(axis=0) + rng.uniform(-0.01, 0.01, (UNUSED_POINTS, 3))
    arrays = {
        key: np.full((UNUSED_POINTS * (key[0] == POINTS), *values.shape[1:]), -(key[1] == ROW), values.dtype)
        for key, values in part.arrays.items()
    }
    return shuffled(rng, join([part, Mesh(places, [], arrays)]))


def _twins(parts):
    """The same blocks in order, and with the first one scattered."""
    first, *others = _numbered_through(parts)
    return blocks_of([first, *others]), blocks_of([scattered(first), *others])


@functools.cache
def tetrahedra():
    return _twins([smooth_mesh(lattices.tetrahedra, 9)])


@functools.cache
def mixed_with_ghosts_and_a_wall():
    mesh = smooth_mesh(n=11)
    wall = partition.numbered(mesh.patch(lambda x: x[:, 0] < 0.3).painted(fields.smooth))
    return _twins([*partition.split(mesh, (partition.sectors(mesh, 5) == 0).astype(int), ghosts=True), wall])


@functools.cache
def curved_triangles():
    flat = lattices.jittered(lattices.triangles(48), 0.002, axes=2)
    return _twins([flat.moved(lambda x: x + 0.2 * np.sin(x[:, [2, 2, 0]]) ** 2).painted(fields.smooth)])


SOLID_TWINS = (tetrahedra, mixed_with_ghosts_and_a_wall)
TWINS = (*SOLID_TWINS, curved_triangles)


def rows_of(data, location):
    return datasets.values(data, location, ROW)[:, 0].astype(int)


def by_row(output, location, name):
    rows = rows_of(output, location)
    return datasets.values(output, location, name)[np.argsort(rows)[(rows < 0).sum() :]]


def steps_of(data):
    with tempfile.TemporaryFile("w+") as log, mock.patch.dict(os.environ, GYRE_PROFILE="1"):
        stderr = os.dup(2)
        os.dup2(log.fileno(), 2)
        try:
            PROFILES["GyreGradient"].sample.compute(data)
        finally:
            os.dup2(stderr, 2)
            os.close(stderr)
        log.seek(0)
        return log.read()


class TestRenumbering(unittest.TestCase):
    @unittest.skipUnless(settings.device == "CPU", "a GPU takes a mesh as it comes")
    @for_each(TWINS)
    def test_only_the_scattered_twin_is_sorted(self, twins):
        ordered, scattered = twins()
        self.assertNotIn("sort cells", steps_of(ordered))
        self.assertIn("sort cells", steps_of(scattered))

    @for_each(FILTERS, TWINS)
    def test_results(self, row, twins):
        def result(data):
            with row.stage(data) as stage:
                output = stage.update()
            return row.read(output) if row.aim else by_row(output, row.location, row.result)

        ordered, scattered = twins()
        assert_close(result(scattered), result(ordered), 10 * ROUND_OFF)

    @for_each(EXTRACTORS)
    def test_lines_take_the_arrays_of_their_cells(self, row):
        def cells_passed(data):
            for block in datasets.leaves(data := datasets.copy_of(data)):
                block.GetPointData().RemoveArray(ROW)
            with row.stage(data) as stage:
                return rows_of(stage.update(), POINTS).tolist()

        ordered, scattered = tetrahedra()
        self.assertEqual(cells_passed(scattered), cells_passed(ordered))

    @for_each(TWINS)
    def test_every_array_of_the_fractions(self, twins):
        def arrays(data):
            with BallStage("GyreVolumeFractions", data) as stage:
                output = stage.update()
            return np.hstack(
                [by_row(output, CELLS, name) for name in ("Centroid_1", "MaterialCount", "DominantMaterial")]
            )

        ordered, scattered = twins()
        assert_close(arrays(scattered), arrays(ordered), 1e-8)

    @for_each(SOLID_TWINS)
    def test_pieces_fill_their_cells_and_keep_the_inputs_order(self, twins):
        data = twins()[1]
        with FilledStage("GyreInterfaceReconstruction", data) as stage:
            output = stage.update()
        block = Mesh.of(datasets.leaves(data)[0])
        pieces = Mesh.of(output)
        np.testing.assert_allclose(pieces.points[: len(block.points)], block.points, atol=1e-12)
        is_in_block = datasets.values(output, CELLS, "OriginalBlockId")[:, 0] == 1
        cells = datasets.values(output, CELLS, "OriginalCellId")[is_in_block, 0].astype(int)
        moments = np.zeros((len(block.cells), 3))
        np.add.at(moments, cells, (pieces.sizes()[:, None] * pieces.sites(CELLS))[is_in_block])
        used = np.unique(cells)
        assert_close(moments[used], (block.sizes()[:, None] * block.sites(CELLS))[used], 1e-8)
        self.assertGreater(len(cells), len(used))
        self.assertTrue((np.diff(cells[: len(used) // 2]) > 0).all())

    def test_a_front_starts_with_the_inputs_points_in_their_order(self):
        data = tetrahedra()[1]
        front = run("GyreFrontTracking", data, NormalSpeed=0.1, RemeshInterval=0)
        block = Mesh.of(datasets.leaves(data)[0])
        surface, _ = block.surface()
        on_surface = surface.used_points(range(len(surface.cells)))
        assert_close(datasets.sites(front, POINTS), block.points[on_surface], ROUND_OFF)
        assert_close(
            datasets.values(front, POINTS, FIELD), datasets.values(data, POINTS, FIELD)[on_surface], 0
        )
