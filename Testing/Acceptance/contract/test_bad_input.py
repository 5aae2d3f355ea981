"""Point 7: bad input gets a clear error, and the next valid update works."""

import unittest

import numpy as np
from vtkmodules.util import vtkConstants as vtk
from vtkmodules.util.numpy_support import vtk_to_numpy
from vtkmodules.vtkCommonCore import vtkStringArray
from vtkmodules.vtkCommonDataModel import vtkImageData, vtkPolyData, vtkStructuredGrid, vtkUnstructuredGrid

from contract.common import check_refused, smooth_mesh
from contract.table import EXTRACTORS, FIELD_FILTERS, FIELD_MAPS, FILTERS, MAPS, ROWS
from support import datasets, fields, lattices
from support.cells import Cell
from support.checks import ROUND_OFF, assert_close, assert_identical, for_each
from support.mesh import FIELD, POINTS, Mesh, attributes
from support.pipeline import Stage
from support.settings import settings
from support.storage import face_arrays, has_face_lists

# The last is a valid id once it is narrowed to 32 bits.
BAD_IDS = (-1, 10**6, 2**32 + 1)
# Which of a polyhedron's numbers to overwrite, and with what.
BAD_FACES = {
    "too many faces": ("face count", 10**6),
    "negative face count": ("face count", -3),
    "face too long": ("face length", 10**6),
    "negative face length": ("face length", -2),
    "point out of range": ("point", 10**6),
    "negative point": ("point", -1),
    "another cell's point": ("point", 124),
}
EMPTY = (vtkUnstructuredGrid, vtkPolyData, vtkImageData, vtkStructuredGrid, datasets.multiblock)


def only_empty_blocks():
    return datasets.multiblock(None, vtkUnstructuredGrid())


def empty_grid_with_arrays():
    return smooth_mesh().subset([]).grid()


class TestErrors(unittest.TestCase):
    def check_recovers(self, row, pattern, data=None, **properties):
        """A good update, a bad one with this data or these properties, and the good one again."""
        with row.stage(smooth_mesh().grid()) as stage:
            expected = row.read(stage.update())
            good = {name: stage.proxy.GetProperty(name).GetData() for name in properties}
            if row.selector in good:
                good |= row.select(FIELD)
            if data is not None:
                stage.feed(data)
            stage.set(**properties)
            check_refused(self, stage, pattern)
            if data is not None:
                stage.feed(smooth_mesh().grid())
            assert_identical(row.read(stage.update(**good)), expected)

    @for_each(FIELD_FILTERS)
    def test_missing_array(self, row):
        self.check_recovers(row, "Absent", **row.select("Absent"))

    @for_each(FIELD_FILTERS)
    def test_a_smaller_image_after_an_error(self, row):
        # VTK's executive remembers the extent that was asked of an update that failed.
        small = datasets.paint(datasets.image(), fields.smooth)
        expected = row.compute(small)
        with row.stage(datasets.image((0, 9) * 3)) as stage:
            check_refused(self, stage, FIELD)
            stage.feed(small)
            assert_identical(row.read(stage.update()), expected)

    @for_each(FIELD_FILTERS, (-1, 1))
    def test_array_of_the_wrong_size(self, row, surplus):
        values = smooth_mesh().arrays[row.association, FIELD]
        wrong = smooth_mesh().with_array(
            row.association, FIELD, np.resize(values, (len(values) + surplus, 3))
        )
        self.check_recovers(row, FIELD, wrong.grid())

    @for_each(FIELD_FILTERS)
    def test_array_of_text(self, row):
        data, text = smooth_mesh().grid(), vtkStringArray()
        text.SetName(FIELD)
        text.SetNumberOfValues(len(smooth_mesh().sites(row.association)))
        attributes(data, row.association).AddArray(text)
        self.check_recovers(row, FIELD, data)

    @for_each(FILTERS, (lattices.tetrahedra, lattices.mixed), BAD_IDS)
    def test_point_id_out_of_range(self, row, build, bad_id):
        data = smooth_mesh(build).grid()
        vtk_to_numpy(data.GetCells().GetConnectivityArray())[2] = bad_id
        self.check_recovers(row, "point", data)

    @for_each(FILTERS)
    def test_cell_with_too_few_points(self, row):
        mesh = smooth_mesh(lattices.hexahedra)
        cells = [*mesh.cells[:-1], Cell(vtk.VTK_HEXAHEDRON, mesh.cells[-1].ids[:5])]
        self.check_recovers(row, "point", Mesh(mesh.points, cells, mesh.arrays).grid())

    @for_each(FILTERS)
    def test_structured_grid_with_too_few_points(self, row):
        data = datasets.paint(datasets.structured(lattices.hexahedra(3).points, (4, 4, 4)), fields.smooth)
        data.SetDimensions(4, 4, 40)
        self.check_recovers(row, f"point|{FIELD}", data)

    @for_each(FILTERS, BAD_FACES)
    def test_broken_face_stream(self, row, fault):
        data = smooth_mesh(lattices.polyhedra).grid()
        number, value = BAD_FACES[fault]
        arrays = [vtk_to_numpy(array) for array in face_arrays(data)]
        if has_face_lists(data):
            places = {"face count": (0, 1), "face length": (2, 1), "point": (3, 0)}
        else:
            places = {"face count": (1, 0), "face length": (1, 1), "point": (1, 2)}
        arrays[places[number][0]][places[number][1]] = value
        self.check_recovers(row, "face|polyhedr", data)

    @for_each(ROWS)
    def test_impossible_options(self, row):
        self.assertTrue(row.impossible, "the row names no impossible option")
        for properties, pattern in row.impossible:
            with self.subTest(**properties):
                self.check_recovers(row, pattern, **properties)

    @for_each(FILTERS)
    def test_negative_merge_tolerance(self, row):
        self.check_recovers(row, "MergeTolerance", MergeTolerance=-1.0)

    @unittest.skipIf(settings.has_gpu, "a GPU is present")
    @for_each(ROWS)
    def test_cuda_without_a_gpu(self, row):
        self.check_recovers(row, "(?s:CUDA.*(CPU|Auto))", Device="CUDA")


class TestNothing(unittest.TestCase):
    @for_each(FILTERS, (*EMPTY, only_empty_blocks, empty_grid_with_arrays))
    def test_empty_input_gives_empty_output_in_silence(self, row, build):
        with row.stage(build()) as stage:
            self.assertEqual(datasets.leaves(stage.update()), [])

    @for_each(FILTERS)
    def test_a_point_cloud_says_why_it_has_no_result(self, row):
        points = smooth_mesh().points
        cloud = Mesh(points, [Cell(vtk.VTK_VERTEX, (i,)) for i in range(len(points))]).painted(fields.smooth)
        with row.stage(cloud.poly_data()) as stage:
            messages = stage.attempt()
        self.assertRegex("\n".join(messages.errors + messages.warnings), "(?i)cell")


class TestNotANumber(unittest.TestCase):
    def check_local(self, row, mesh, spoiled, where):
        result, clean = row.compute(spoiled.grid()), row.compute(mesh.grid())
        far = np.abs(mesh.sites(row.location) - where).max(axis=1) > 3.5 / 8
        # To an elliptic solve the bad value is a small hole, which moves the whole solution a little.
        assert_close(result[far], clean[far], ROUND_OFF if row.is_local else 0.02)
        return result

    @for_each(FIELD_MAPS, (np.nan, np.inf))
    def test_in_the_field(self, row, value):
        mesh = smooth_mesh(n=8)
        x = mesh.sites(row.association)
        index = np.abs(x - 0.25).sum(axis=1).argmin()
        values = mesh.arrays[row.association, FIELD].copy()
        values[index] = value
        result = self.check_local(row, mesh, mesh.with_array(row.association, FIELD, values), x[index])
        is_bridged = row.bridges or row.location != row.association
        self.assertEqual(np.isfinite(result).all(), is_bridged, "whether the bad value was bridged")

    @for_each(MAPS)
    def test_in_a_coordinate(self, row):
        mesh = smooth_mesh(n=8)
        points = mesh.points.copy()
        points[1, 1] = np.nan
        self.check_local(row, mesh, mesh.moved(lambda _: points), mesh.sites(POINTS)[1])

    @for_each(EXTRACTORS, (np.nan, np.inf), ("value", "coordinate"))
    def test_away_from_a_feature(self, row, value, where):
        mesh = smooth_mesh(n=8)
        values, points = mesh.arrays[row.association, FIELD].copy(), mesh.points.copy()
        spoiled = values if where == "value" else points
        spoiled[
            np.abs(mesh.sites(row.association if where == "value" else POINTS) - [1, 0, 0]).sum(1).argmin()
        ] = value
        data = mesh.with_array(row.association, FIELD, values).moved(lambda _: points).grid()
        with row.stage(mesh.grid()) as stage:
            expected = row.read(stage.update())
            Stage.feed(stage, data)  # Any seeds stay where they are.
            assert_close(row.read(stage.update()), expected, ROUND_OFF)
