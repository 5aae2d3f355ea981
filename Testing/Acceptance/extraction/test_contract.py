"""The points of the contract, for filters whose cells are not the input's."""

import unittest

import numpy as np

from contract.common import blocks_of, smooth_mesh
from contract.test_renumbering import scattered
from extraction.common import CENTRE, LOCATIONS, NORMAL, Surface, contour, plane, slice_data
from support import lattices, partition
from support.checks import ROUND_OFF, assert_close, assert_identical, for_each
from support.mesh import CELLS, FIELD, POINTS, join
from support.pipeline import Stage


def of_a_scalar(data, location, **properties):
    return contour(data, -0.5, location, **properties)


def of_q(data, location, **properties):
    return contour(data, [], Quantity="Q Criterion", ContourBy=[location, FIELD], **properties)


def sliced(data, _location, **properties):
    return Surface.of(slice_data(data, **properties))


CUTS = (of_a_scalar, of_q, sliced)


def point_rows(surface):
    names = [name for name in (FIELD, "Normals") if surface.data.GetPointData().HasArray(name)]
    rows = np.hstack([surface.points, *map(surface.values, names)])
    return rows[np.argsort(rows[:, :3] @ [1, np.pi, np.e**3])]


def assert_same(surface, expected, tolerance=1e-9):
    assert_close(surface.sorted_triangles(), expected.sorted_triangles(), tolerance)
    assert_close(point_rows(surface), point_rows(expected), tolerance)
    assert_close([len(surface.border())], len(expected.border()), 0)


class TestContract(unittest.TestCase):
    @for_each(CUTS, LOCATIONS)
    def test_partitions_do_not_show(self, cut, location):
        mesh = smooth_mesh(n=5)
        whole = cut(mesh.grid(), location)
        for owners in (partition.sectors(mesh, 3), partition.scattered(mesh, 4)):
            assert_same(cut(blocks_of(partition.split(mesh, owners)), location), whole)
            assert_same(cut(blocks_of(partition.split(mesh, owners, ghosts=True)), location), whole)
            assert_same(cut(join(partition.split(mesh, owners)).grid(), location), whole)

    def test_copies_that_disagree_give_their_mean(self):
        mesh = smooth_mesh(n=5)
        parts = partition.with_disagreeing_copies(partition.split(mesh, partition.sectors(mesh, 3)))
        assert_same(sliced(blocks_of(parts), POINTS), sliced(mesh.grid(), POINTS))

    @for_each(CUTS, LOCATIONS)
    def test_threads_and_devices_do_not_show(self, cut, location):
        data = smooth_mesh(n=8).grid()
        first, second = (cut(data, location, NumberOfThreads=count) for count in (1, 3))
        on_cpu = cut(data, location, Device="CPU")
        for read in (lambda each: each.points, lambda each: each.cells, lambda each: each.values(FIELD)):
            assert_identical(read(first), read(second))
            assert_close(read(first), read(on_cpu), ROUND_OFF)

    @for_each(CUTS, LOCATIONS)
    def test_a_mesh_that_is_renumbered(self, cut, location):
        mesh = smooth_mesh(n=5)
        surface = cut(scattered(mesh).grid(), location)
        expected = cut(mesh.grid(), location)
        assert_same(surface, expected)
        assert_close(
            np.sort(surface.values(FIELD, CELLS), axis=0), np.sort(expected.values(FIELD, CELLS), axis=0), 0
        )

    @for_each(LOCATIONS, ((1e-9, 1e9, 0), (1e9, 1e-9, 0), (1, 1, 1e6)))
    def test_units_do_not_show(self, location, units):
        length, speed, shift = units
        mesh = smooth_mesh(n=5)
        scaled = mesh.moved(lambda x: length * x + shift)
        for place in LOCATIONS:
            scaled = scaled.with_array(place, FIELD, speed * mesh.arrays[place, FIELD])
        pairs = (
            (of_q(scaled.grid(), location), of_q(mesh.grid(), location)),
            (
                sliced(scaled.grid(), location, shape=plane(length * CENTRE + shift, NORMAL)),
                sliced(mesh.grid(), location),
            ),
        )
        for found, expected in pairs:
            assert_close((found.points - shift) / length, expected.points, 1e-6 if shift else 1e-9)
            assert_close(found.values(FIELD) / speed, expected.values(FIELD), 1e-6 if shift else 1e-9)

    def test_blanked_cells_leave_a_hole(self):
        mesh = lattices.hexahedra(4)
        hidden = np.where(mesh.sites(CELLS)[:, 1] < 0.25, partition.HIDDEN_CELL, 0).astype(np.uint8)
        surface = sliced(
            mesh.with_array(CELLS, partition.GHOSTS, hidden).grid(), None, shape=plane(CENTRE, (1, 0, 0))
        )
        assert_close([surface.size()], 0.75, ROUND_OFF)

    def test_the_mesh_is_shared_with_other_filters(self):
        data = smooth_mesh().grid()
        with Stage("GyreGradient", data, ScalarArray=[CELLS, FIELD]) as first:
            first.update()
            for name in ("GyreContour", "GyreSlice", "GyreResampleToImage"):
                with Stage(name, data) as second:
                    second.update(**{"SamplingDimensions": [4] * 3} if "Image" in name else {})
                    self.assertEqual(second.info("LastMeshReused"), 1, name)

    @for_each(("GyreContour", "GyreSlice"))
    def test_the_precision_of_the_points(self, name):
        mesh = smooth_mesh()
        for data, precision, size in (
            (mesh, "Auto", 8),
            (mesh, "Single", 4),
            (mesh.moved(np.float32), "Auto", 4),
        ):
            with Stage(name, data.grid(), Precision=precision) as stage:
                self.assertEqual(stage.update().GetPoints().GetData().GetDataTypeSize(), size)
