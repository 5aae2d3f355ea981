"""Point 1: every kind of dataset works and keeps its structure."""

import unittest

import numpy as np
from vtkmodules.vtkCommonDataModel import vtkUnstructuredGrid

from contract.common import blocks_of, check_linear, large_input, paint_smooth, smooth_mesh
from contract.table import FIELD_FILTERS, FILTERS, MAPS
from support import datasets, fields, lattices, partition
from support.checks import ROUND_OFF, assert_close, for_each
from support.mesh import CELLS, Mesh

STRETCHED = ([0, 0.1, 0.3, 0.6, 1], [0, 0.4, 0.5, 1], [0, 0.2, 0.3, 0.7, 0.8, 1])


def unstructured():
    return smooth_mesh().grid()


def structured():
    return datasets.structured(lattices.irregular(lattices.hexahedra, 4).points, (5, 5, 5))


def left_handed_structured():
    return datasets.structured(lattices.irregular(lattices.hexahedra, 4).points * [-1, 1, 1], (5, 5, 5))


def rectilinear():
    return datasets.rectilinear(*STRETCHED)


def descending_rectilinear():
    return datasets.rectilinear(STRETCHED[0], STRETCHED[1][::-1], STRETCHED[2])


def image():
    return datasets.image()


def rotated_image_off_the_origin():
    return datasets.image((-2, 3, 4, 8, 1, 4), origin=(1, -2, 0.5), direction=lattices.ROTATION)


def mirrored_image():
    return datasets.image(spacing=(0.2, -0.25, 0.3))


def _thirds():
    return [part.grid() for part in partition.split(smooth_mesh(), partition.sectors(smooth_mesh(), 3))]


def nested_multiblock_with_gaps():
    first, second, third = _thirds()
    return datasets.multiblock(first, None, inner=datasets.multiblock(second, vtkUnstructuredGrid(), third))


def partitioned():
    return datasets.partitioned(*_thirds())


def collection():
    first, second, third = _thirds()
    return datasets.collection(near=[first, second], none=[], far=[third])


def structured_beside_unstructured():
    cube = lattices.hexahedra(4)
    steps = np.linspace(0, 1, 5)
    return datasets.multiblock(
        datasets.image((0, 4, 0, 4, 0, 4), (0.25, 0.25, 0.25)),
        datasets.rectilinear([1, 1.2, 1.5, 2], steps, steps),
        datasets.structured(cube.points + np.array([2, 0, 0]), (5, 5, 5)),
        lattices.mixed(4).moved(lambda x: x + np.array([3, 0, 0])).grid(),
    )


def volume_with_a_patch():
    mesh = lattices.irregular(lattices.tetrahedra, 3)
    return datasets.multiblock(volume=mesh.grid(), wall=mesh.patch().poly_data())


def image_with_a_patch():
    return datasets.multiblock(volume=image(), wall=Mesh.of(image()).patch().poly_data())


IMPLICIT = (rectilinear, descending_rectilinear, image, rotated_image_off_the_origin, mirrored_image)
SINGLE_BLOCKS = (unstructured, structured, left_handed_structured, *IMPLICIT)
COMPOSITE = (nested_multiblock_with_gaps, partitioned, collection, structured_beside_unstructured)


class TestDatasets(unittest.TestCase):
    @for_each(FILTERS, (*SINGLE_BLOCKS, *COMPOSITE, volume_with_a_patch, image_with_a_patch))
    def test_linear_field(self, row, build):
        check_linear(self, row, datasets.paint(build(), fields.linear))

    @for_each(FILTERS)
    def test_poly_data(self, row):
        sheet = lattices.jittered(lattices.polygons(4), 0.03, axes=2).painted(fields.linear)
        check_linear(self, row, sheet.poly_data(), fields.across([0, 0, 1]))

    @for_each(FILTERS, range(3), (image, rectilinear, structured))
    def test_flat_structured_data(self, row, axis, kind):
        coordinates = [[0.5] if index == axis else STRETCHED[index] for index in range(3)]
        data = datasets.rectilinear(*coordinates)
        if kind is structured:
            data = datasets.structured(Mesh.of(data).points, data.GetDimensions())
        elif kind is image:
            data = datasets.image(
                [end for index in range(3) for end in ((2, 2) if index == axis else (0, 4))]
            )
        check_linear(self, row, datasets.paint(data, fields.linear), fields.across(np.eye(3)[axis]))

    @for_each(
        FILTERS, (structured, rectilinear, rotated_image_off_the_origin, structured_beside_unstructured)
    )
    def test_the_container_does_not_show(self, row, build):
        data = build()
        field = paint_smooth(data)
        explicit = blocks_of(Mesh.of(leaf).painted(field) for leaf in datasets.leaves(data))
        assert_close(row.compute(data), row.compute(explicit), ROUND_OFF)

    @for_each(FILTERS)
    def test_images_stay_implicit(self, row):
        peaks = {}
        for cell_type in ("Image", "Hexahedra"):
            with row.stage(large_input(40, cell_type)) as stage:
                stage.update()
                peaks[cell_type] = stage.info("LastPeakMemory") * 2**20 / 40**3
        connectivity = 8 * 4
        self.assertLess(peaks["Image"], peaks["Hexahedra"] - connectivity, "bytes a cell")

    @for_each(FIELD_FILTERS)
    def test_a_volume_block_without_the_array_is_left_out_with_a_warning(self, row):
        mesh = smooth_mesh()
        bare = Mesh(mesh.points + np.array([5, 0, 0]), mesh.cells)
        with row.stage(blocks_of([mesh, bare])) as stage:
            messages = stage.attempt()
            result = row.read(datasets.leaves(stage.output)[0])
        self.assertEqual(messages.errors, [])
        self.assertRegex("\n".join(messages.warnings), "Velocity")
        assert_close(result, row.compute(mesh.grid()), ROUND_OFF)

    @for_each(MAPS)
    def test_a_patch_gets_the_result_of_its_cell_or_point(self, row):
        mesh = smooth_mesh()
        surface, cells = mesh.surface()
        faces = range(len(cells))
        data = datasets.multiblock(wall=surface.subset(faces).poly_data(), volume=mesh.grid())
        with row.stage(data) as stage:
            wall, volume = (row.read(leaf) for leaf in datasets.leaves(stage.update()))
        assert_close(volume, row.compute(mesh.grid()), ROUND_OFF)
        assert_close(wall, volume[cells if row.location == CELLS else surface.used_points(faces)], ROUND_OFF)
