"""Point 3: any array type and layout, ghosts and blanking, and an input that stays as it was."""

import unittest

import numpy as np
from vtkmodules.util.numpy_support import vtk_to_numpy
from vtkmodules.vtkCommonCore import vtkSOADataArrayTemplate

from contract.common import blocks_of, smooth_blocks, smooth_mesh
from contract.table import EXACT_MAPS, FIELD_FILTERS, FIELD_MAPS, FILTERS, ROWS
from support import datasets, fields, lattices, partition
from support.checks import EXACT, ROUND_OFF, SINGLE, assert_close, assert_identical, for_each
from support.mesh import CELLS, FIELD, POINTS, Mesh, attributes, set_array
from support.partition import GHOSTS, HIDDEN_CELL, HIDDEN_POINT, POISON

SIGNED = (np.int8, np.int16, np.int32, np.int64)
UNSIGNED = (np.uint8, np.uint16, np.uint32, np.uint64)  # No vortex has only positive components.


def with_field(row, change):
    mesh = smooth_mesh()
    return mesh.with_array(row.association, FIELD, change(mesh.arrays[row.association, FIELD])).grid()


def structure_of_arrays(values, name):
    array = vtkSOADataArrayTemplate[values.dtype.name]()
    array.SetName(name)
    array.SetNumberOfComponents(values.shape[1])
    array.SetNumberOfTuples(len(values))
    for index, row in enumerate(values):
        array.SetTuple(index, row.tolist())
    return array


def contents(data):
    """The cells, the points and every array of each leaf, in a form that compares."""
    found = []
    for leaf in datasets.leaves(data):
        mesh = Mesh.of(leaf)
        found += [mesh.cells, mesh.points.tobytes()]
        for arrays in (leaf.GetPointData(), leaf.GetCellData(), leaf.GetFieldData()):
            for array in map(arrays.GetArray, range(arrays.GetNumberOfArrays())):
                found += [array.GetName(), vtk_to_numpy(array).tobytes()]
    return found


def cube_image():
    return datasets.image((0, 6, 0, 6, 0, 6), (1 / 6,) * 3)


def cube_structured():
    return datasets.structured(lattices.irregular(lattices.hexahedra, 6).points, (7, 7, 7))


def cube_unstructured():
    return lattices.irregular(lattices.mixed, 6).grid()


class TestTypes(unittest.TestCase):
    @for_each(FIELD_MAPS, UNSIGNED)
    def test_unsigned_integers_give_double(self, row, kind):
        self.check_integers(row, kind)

    @for_each(FIELD_FILTERS, SIGNED)
    def test_signed_integers_give_double(self, row, kind):
        self.check_integers(row, kind)

    def check_integers(self, row, kind):
        def whole(values):
            top = min(np.iinfo(kind).max, 2**52)  # Past a float's 24 bits, and past the signed type's range.
            return np.floor((values / 2 if np.iinfo(kind).min else (values + 2) / 4) * top)

        result = row.compute(with_field(row, lambda values: whole(values).astype(kind)))
        self.assertEqual(result.dtype, np.float64)
        assert_close(result, row.compute(with_field(row, whole)), ROUND_OFF)

    @for_each(FIELD_FILTERS)
    def test_float_gives_float_unless_double_is_asked(self, row):
        data = with_field(row, lambda values: values.astype(np.float32))
        expected = row.compute(with_field(row, lambda values: values.astype(np.float32).astype(float)))
        single, double = row.compute(data), row.compute(data, Precision="Double")
        self.assertEqual((single.dtype, double.dtype), (np.float32, np.float64))
        assert_close(single, expected, SINGLE)
        assert_close(double, expected, ROUND_OFF)

    @for_each(ROWS)
    def test_double_is_the_default_and_single_can_be_asked(self, row):
        data = smooth_mesh().grid()
        double, single = row.compute(data), row.compute(data, Precision="Single")
        self.assertEqual((single.dtype, double.dtype), (np.float32, np.float64))
        assert_close(single, double, SINGLE)

    @for_each(FIELD_FILTERS, (np.float32, np.float64))
    def test_structure_of_arrays(self, row, kind):
        mesh = smooth_mesh()
        data = mesh.grid()
        values = mesh.arrays[row.association, FIELD].astype(kind)
        attributes(data, row.association).AddArray(structure_of_arrays(values, FIELD))
        data.GetPoints().SetData(structure_of_arrays(mesh.points, "Points"))
        assert_identical(row.compute(data), row.compute(with_field(row, lambda _: values)))

    @for_each(FILTERS)
    def test_float_coordinates(self, row):
        mesh = smooth_mesh().moved(lambda x: x.astype(np.float32))
        assert_close(row.compute(mesh.grid()), row.compute(mesh.moved(np.float64).grid()), ROUND_OFF)

    @for_each(FILTERS, (lattices.tetrahedra, lattices.mixed))
    def test_32_bit_ids(self, row, build):
        narrow, wide = smooth_mesh(build).grid(), smooth_mesh(build).grid()
        self.assertTrue(narrow.GetCells().ConvertTo32BitStorage() and wide.GetCells().ConvertTo64BitStorage())
        assert_identical(row.compute(narrow), row.compute(wide))

    @for_each(FIELD_FILTERS)
    def test_blocks_of_different_types(self, row):
        mesh = smooth_mesh().painted(lambda x: np.round(100 * fields.smooth(x)))
        parts = partition.split(mesh, partition.sectors(mesh, 3))
        expected = row.compute(blocks_of(parts))
        for index, kind in enumerate((np.float32, np.int16)):
            values = parts[index].arrays[row.association, FIELD]
            parts[index] = parts[index].with_array(row.association, FIELD, values.astype(kind))
        assert_close(row.compute(blocks_of(parts), Precision="Double"), expected, ROUND_OFF)

    @for_each(FIELD_FILTERS)
    def test_two_components_are_a_vector_without_z(self, row):
        flat = row.compute(with_field(row, lambda values: values[:, :2]))
        assert_close(flat, row.compute(with_field(row, lambda values: values * [1, 1, 0])), ROUND_OFF)


class TestGhostsAndBlanking(unittest.TestCase):
    @for_each(FILTERS)
    def test_ghosts_without_an_owner_count_as_mesh(self, row):
        mesh = smooth_mesh()
        part = partition.split(mesh, partition.sectors(mesh, 3), ghosts=True)[1]
        plain = Mesh(part.points, part.cells).painted(fields.smooth)
        assert_close(row.compute(part.grid()), row.compute(plain.grid()), ROUND_OFF)

    @for_each(FILTERS)
    def test_the_owner_overrules_a_stale_ghost_cell(self, row):
        data = smooth_blocks(ghosts=True)
        expected = row.compute(data)
        for leaf in datasets.leaves(data):
            ghost = datasets.values(leaf, CELLS, GHOSTS) != 0
            set_array(leaf, CELLS, FIELD, np.where(ghost, POISON, datasets.values(leaf, CELLS, FIELD)))
        assert_close(row.compute(data), expected, ROUND_OFF)

    @for_each(FILTERS, (cube_image, cube_structured, cube_unstructured))
    def test_blanked_cells_are_a_hole(self, row, build):
        data = datasets.paint(build(), fields.smooth)
        mesh = Mesh.of(data).painted(fields.smooth)
        hidden = np.abs(mesh.sites(CELLS) - 0.5).max(axis=1) < 1 / 6
        kept = {CELLS: np.flatnonzero(~hidden), POINTS: mesh.used_points(np.flatnonzero(~hidden))}
        for location, indices in kept.items():
            values = np.full_like(mesh.arrays[location, FIELD], np.nan)
            values[indices] = mesh.arrays[location, FIELD][indices]
            set_array(data, location, FIELD, values)
        set_array(data, CELLS, GHOSTS, (hidden * HIDDEN_CELL).astype(np.uint8))
        result = row.compute(data)
        assert_close(
            row.at(result, kept[row.location]), row.compute(mesh.subset(kept[CELLS]).grid()), ROUND_OFF
        )
        if row.location == CELLS:
            self.assertTrue(np.isin(result[hidden], result[~hidden]).all())

    @for_each(EXACT_MAPS, (cube_image, cube_structured))
    def test_a_blanked_point_blanks_its_cells(self, row, build):
        data = datasets.paint(build(), fields.linear)
        expected, centre = row.expected(data), data.GetNumberOfPoints() // 2
        hidden = {
            POINTS: np.arange(data.GetNumberOfPoints()) == centre,
            CELLS: np.array([centre in cell.ids for cell in Mesh.of(data).cells]),
        }
        for location, mask in hidden.items():
            vtk_to_numpy(attributes(data, location).GetArray(FIELD))[mask] = POISON
        set_array(data, POINTS, GHOSTS, (hidden[POINTS] * HIDDEN_POINT).astype(np.uint8))
        visible = ~hidden[row.location]
        assert_close(row.compute(data)[visible], expected[visible], EXACT)

    @for_each(FILTERS)
    def test_an_unused_point_changes_nothing(self, row):
        mesh = smooth_mesh()
        extra = Mesh(np.vstack([mesh.points, [0.4, 0.4, 0.4]]), mesh.cells).painted(fields.smooth)
        extra.arrays[POINTS, FIELD][-1] = POISON
        expected = row.compute(mesh.grid())
        assert_close(row.at(row.compute(extra.grid()), slice(len(expected))), expected, ROUND_OFF)


class TestInput(unittest.TestCase):
    @for_each(FILTERS)
    def test_input_is_not_modified_and_its_arrays_pass_through(self, row):
        mesh = smooth_mesh()
        parts = partition.with_disagreeing_copies(partition.split(mesh, partition.sectors(mesh, 3)))
        for data in (mesh.grid(), blocks_of(parts), datasets.paint(cube_image(), fields.smooth)):
            before = contents(data)
            with row.stage(data) as stage:
                output = stage.update()
            self.assertTrue(contents(data) == before, "the input changed")
            for location in () if row.aim else (POINTS, CELLS):
                if (location, FIELD) != (row.location, row.result):
                    assert_identical(*(datasets.values(each, location, FIELD) for each in (output, data)))
