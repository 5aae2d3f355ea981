"""Point 10: an unchanged mesh is reused, a changed one never, and deleting the filters frees it."""

import unittest

import numpy as np
from vtkmodules.util.numpy_support import vtk_to_numpy
from vtkmodules.vtkCommonDataModel import vtkNonOverlappingAMR, vtkUniformGrid

from contract import walls
from contract.common import blocks_of, large_input, smooth_blocks, smooth_mesh
from contract.table import FIELD_FILTERS, FIELD_MAPS, FILTERS, PROXIES
from support import datasets, fields, lattices
from support.cells import Cell
from support.checks import EXACT, ROUND_OFF, assert_close, assert_differs, assert_identical, for_each
from support.mesh import CELLS, FIELD, POINTS, Mesh, attributes, set_array
from support.partition import GHOSTS, HIDDEN_CELL, POISON
from support.pipeline import Stage
from support.settings import settings
from support.storage import face_arrays


def unstructured():
    return smooth_mesh().grid()


def image():
    return datasets.paint(datasets.image(), fields.smooth)


def overwrite(array, source):
    vtk_to_numpy(array)[:] = vtk_to_numpy(source)
    array.Modified()


# Each of these returns data, and a function that changes its mesh in place while all sizes stay the same.


def one_point_moves():
    data = smooth_mesh(n=8).grid()

    def change():
        vtk_to_numpy(data.GetPoints().GetData())[311] += 0.01
        data.GetPoints().Modified()

    return data, change


def cells_are_reordered():
    mesh = smooth_mesh(lattices.tetrahedra)
    data, other = mesh.grid(), Mesh(mesh.points, mesh.cells[::-1]).grid()
    return data, lambda: overwrite(*(grid.GetCells().GetConnectivityArray() for grid in (data, other)))


def only_polyhedron_faces_change():
    def cut_faces(turn):
        def cut(cell):
            quads = [np.roll(face, turn - np.argmin(face)).tolist() for face in cell.faces()]
            return Cell.polyhedron([half for a, b, c, d in quads for half in ((a, b, c), (a, c, d))])

        return smooth_mesh(lattices.hexahedra).with_cells(cut).grid()

    data = cut_faces(0)
    return data, lambda: overwrite(face_arrays(data)[-1], face_arrays(cut_faces(1))[-1])


def a_cell_is_blanked():
    data = smooth_mesh().with_array(CELLS, GHOSTS, np.zeros(len(smooth_mesh().cells), np.uint8)).grid()

    def change():
        data.GetCellData().GetArray(GHOSTS).SetValue(0, HIDDEN_CELL)
        data.GetCellData().GetArray(GHOSTS).Modified()

    return data, change


def image_spacing_changes():
    data = image()
    return data, lambda: data.SetSpacing(0.2, 0.25, 0.4)


def image_turns():
    data = image()
    return data, lambda: data.SetDirectionMatrix(lattices.ROTATION.ravel())


def a_grid_line_moves():
    data = datasets.paint(datasets.rectilinear(*[[0, 0.3, 0.5, 1]] * 3), fields.smooth)

    def change():
        data.GetYCoordinates().SetTuple1(1, 0.2)
        data.GetYCoordinates().Modified()

    return data, change


CHANGES = (
    one_point_moves,
    cells_are_reordered,
    only_polyhedron_faces_change,
    a_cell_is_blanked,
    image_spacing_changes,
    image_turns,
    a_grid_line_moves,
)


def in_multiblocks(grid):
    root = datasets.multiblock(datasets.multiblock(grid))
    return root, root.GetBlock(0)


def in_a_collection(grid):
    root = datasets.collection(part=[grid])
    return root, root.GetPartitionedDataSet(0)


NESTINGS = (in_multiblocks, in_a_collection)


class TestReuse(unittest.TestCase):
    @for_each(FIELD_FILTERS, (unstructured, smooth_blocks, image))
    def test_new_values_on_the_same_mesh(self, row, build):
        data = build()
        with row.stage(data) as stage:
            first = row.read(stage.update())
            self.assertEqual(stage.info("LastMeshReused"), 0)
            for leaf in datasets.leaves(data):
                array = attributes(leaf, row.association).GetArray(FIELD)
                vtk_to_numpy(array)[:] *= 2
                array.Modified()
            stage.feed(data)
            assert_close(row.read(stage.update()), first * 2**row.speed_power, ROUND_OFF)
            self.assertEqual(stage.info("LastMeshReused"), 1)

    @for_each(FILTERS, (unstructured, smooth_blocks))
    def test_an_equal_mesh_in_new_arrays(self, row, build):
        with row.stage(build()) as stage:
            first = row.read(stage.update())
            stage.feed(build())
            assert_identical(row.read(stage.update()), first)
            self.assertEqual(stage.info("LastMeshReused"), 1)

    @for_each(FILTERS)
    def test_the_same_blocks_under_a_new_root(self, row):
        blocks = datasets.leaves(smooth_blocks())
        with row.stage(datasets.multiblock(*blocks)) as stage:
            first = row.read(stage.update())
            stage.feed(datasets.multiblock(*blocks))
            assert_identical(row.read(stage.update()), first)
            self.assertEqual(stage.info("LastMeshReused"), 1)

    @for_each(FILTERS)
    def test_an_edited_property(self, row):
        with row.stage(unstructured()) as stage:
            stage.update()
            self.assertEqual(row.read(stage.update(Precision="Single")).dtype, np.float32)
            self.assertEqual(stage.info("LastMeshReused"), 1)

    @for_each(FILTERS)
    def test_another_filter_on_the_same_mesh(self, row):
        data = smooth_blocks()
        expected = row.compute(data)
        for other in FILTERS:
            with self.subTest(after=str(other)), other.stage(data) as first, row.stage(data) as second:
                first.update()
                assert_identical(row.read(second.update()), expected)
                self.assertEqual(second.info("LastMeshReused"), 1)


class TestNeverStale(unittest.TestCase):
    @for_each(FILTERS, CHANGES)
    def test_change_in_place(self, row, scenario):
        changed, change = scenario()
        change()
        expected = row.compute(changed)
        data, change = scenario()
        with row.stage(data) as stage:
            stage.update()
            change()
            stage.feed(data)
            assert_identical(row.read(stage.update()), expected)
            self.assertEqual(stage.info("LastMeshReused"), 0)

    @for_each(NESTINGS, ("root", "inner node"))
    def test_only_a_collection_is_marked(self, nest, marked):
        grid = lattices.hexahedra(3).painted(fields.linear).grid()
        root, inner = nest(grid)
        with Stage("GyreGradient", root, ScalarArray=[POINTS, FIELD]) as stage:
            stage.update()
            vtk_to_numpy(grid.GetPoints().GetData())[:] *= 2
            (root if marked == "root" else inner).Modified()
            stage.feed(root)
            gradient = datasets.values(stage.update(), POINTS, "Gradient")
        assert_close(gradient, fields.JACOBIAN.ravel() / 2, EXACT)

    def test_only_an_amr_root_is_marked(self):
        grid, root = vtkUniformGrid(), vtkNonOverlappingAMR()
        grid.ShallowCopy(datasets.paint(datasets.image(), fields.linear))
        set_array(grid, CELLS, GHOSTS, np.zeros(grid.GetNumberOfCells(), np.uint8))
        root.Initialize(1, [1])
        root.SetDataSet(0, 0, grid)
        with Stage("GyreGradient", root, ScalarArray=[CELLS, FIELD]) as stage:
            stage.attempt()
            vtk_to_numpy(grid.GetCellData().GetArray(GHOSTS))[0] = HIDDEN_CELL
            vtk_to_numpy(grid.GetCellData().GetArray(FIELD))[0] = POISON
            root.Modified()
            stage.feed(root)
            stage.attempt()
            gradient = datasets.values(stage.output.GetDataSet(0, 0), CELLS, "Gradient")
        assert_close(gradient[1:], fields.JACOBIAN.ravel(), EXACT)

    @for_each(FIELD_MAPS)
    def test_options_that_change_the_topology(self, row):
        left, right = walls.sides_with_a_jump()
        right = right.moved(lambda x: x + 1e-8)
        data = datasets.multiblock(blocks_of([left, right]), wall=walls.wall_of(left).poly_data())
        crossed = {"InterfaceBlocks": ["wall"], "MergePoints": 1, "MergeTolerance": 1e-6}
        merged = row.compute(data, **crossed)
        for option in ({"InterfaceBlocks": []}, {"MergePoints": 0}, {"MergeTolerance": 1e-10}):
            with self.subTest(**option):
                apart = row.compute(data, **crossed | option)
                assert_differs(apart, merged, 0.1)
                with row.stage(data, **crossed) as stage:
                    stage.update()
                    assert_identical(row.read(stage.update(**option)), apart)
                    assert_identical(row.read(stage.update(**crossed)), merged)


def result_mib(output, data):
    """Of the arrays that the output has and the data has not."""
    added = [
        array
        for location in (POINTS, CELLS)
        for array in map(
            attributes(output, location).GetArray, range(attributes(output, location).GetNumberOfArrays())
        )
        if array is not attributes(data, location).GetArray(array.GetName())
    ]
    return sum(vtk_to_numpy(array).nbytes for array in added) / 2**20


class TestMemory(unittest.TestCase):
    def held(self):
        with PROXIES[0].stage(unstructured()) as idle:
            return idle.info("HeldMemory")

    @for_each(FILTERS)
    def test_the_last_filter_to_go_frees_the_mesh(self, row):
        data = large_input(20)
        self.assertEqual(self.held(), 0)
        with row.stage(data) as first:
            first.update()
            alone = self.held()
            with row.stage(data) as second:
                second.update()
                # A GPU also keeps the second filter's results.
                results = result_mib(second.output, data) if settings.device == "CUDA" else 0
                self.assertLessEqual(self.held(), alone + results, "the mesh is shared")
            self.assertEqual(self.held(), alone)
        self.assertGreater(alone, 0)
        self.assertEqual(self.held(), 0)

    @for_each(FILTERS)
    def test_a_moving_mesh_does_not_pile_up(self, row):
        data, held = large_input(20), []
        with row.stage(data) as stage:
            for _ in range(6):
                vtk_to_numpy(data.GetPoints().GetData())[:] += 0.5
                data.GetPoints().Modified()
                stage.feed(data)
                stage.update()
                held.append(self.held())
        self.assertLessEqual(held[-1], 1.1 * held[0])
