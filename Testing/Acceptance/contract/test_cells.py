"""Point 2: every cell type works, however it is wound, collapsed or embedded."""

import functools
import unittest

import numpy as np
from vtkmodules.util import vtkConstants as vtk
from vtkmodules.vtkCommonDataModel import vtkPlane
from vtkmodules.vtkFiltersCore import vtkCutter
from vtkmodules.vtkFiltersSources import vtkCellTypeSource

from contract.common import check_linear, smooth_mesh
from contract.table import EXACT_MAPS, EXTRACTORS, FILTERS
from support import datasets, fields, lattices
from support.cells import CORNERS, FACES, Cell
from support.checks import EXACT, ROUND_OFF, assert_close, for_each, relative_l2
from support.mesh import CELLS, FIELD, POINTS, Mesh

TILTED_PLANE = fields.across(lattices.ROTATION[:, 2])
MIRRORED = {
    vtk.VTK_TETRA: (0, 2, 1, 3),
    vtk.VTK_HEXAHEDRON: (4, 5, 6, 7, 0, 1, 2, 3),
    vtk.VTK_WEDGE: (0, 2, 1, 3, 5, 4),
    vtk.VTK_PYRAMID: (0, 3, 2, 1, 4),
}
AS_HEXAHEDRON = {
    vtk.VTK_TETRA: (0, 1, 2, 2, 3, 3, 3, 3),
    vtk.VTK_WEDGE: (0, 2, 1, 1, 3, 5, 4, 4),
    vtk.VTK_PYRAMID: (0, 1, 2, 3, 4, 4, 4, 4),
}
# Those that vtkCellTypeSource can make.
HIGHER_ORDER = [kind for kind in CORNERS if kind not in (28, 29, 32, 34)]


def inverted(cell):
    if cell.local_faces:
        return cell._replace(local_faces=tuple(face[::-1] for face in cell.local_faces))
    return cell._replace(ids=tuple(cell.ids[i] for i in MIRRORED[cell.kind]))


def some_inverted(cell):
    return inverted(cell) if sum(cell.ids) % 3 == 0 else cell


def other_wedge_winding(cell):
    return inverted(cell) if cell.kind == vtk.VTK_WEDGE else cell


def as_polyhedron(cell):
    return Cell.polyhedron(cell.faces())


def as_polyhedron_wound_at_random(cell):
    return Cell.polyhedron([face[::-1] if (sum(face) + cell.ids[0]) % 2 else face for face in cell.faces()])


def as_collapsed_hexahedron(cell):
    if cell.kind not in AS_HEXAHEDRON:
        return cell
    return Cell(vtk.VTK_HEXAHEDRON, tuple(cell.ids[i] for i in AS_HEXAHEDRON[cell.kind]))


def united(mesh, chosen):
    """One polyhedron in place of these cells."""
    surface, _ = Mesh(mesh.points, [mesh.cells[index] for index in chosen]).surface()
    return Cell.polyhedron([face.ids for face in surface.cells])


@functools.cache
def higher_order(kind):
    source = vtkCellTypeSource()
    source.SetCellType(kind)
    source.SetCellOrder(2)
    source.SetBlocksDimensions(3, 3, 3)
    source.SetOutputPrecision(source.DOUBLE_PRECISION)
    source.Update()
    return Mesh.of(source.GetOutput()).moved(lattices.rotate).painted(fields.linear)


def with_a_flat_layer():
    def flatten(x):
        return np.column_stack([x[:, :2], np.where(x[:, 2] > 0.5, x[:, 2] - 0.2, x[:, 2])])

    return lattices.hexahedra(5).moved(lambda x: np.round(flatten(x), 12)).painted(fields.linear)


def wavy(x):
    """Bends the unit square into a surface that is curved both ways."""
    return np.column_stack([x[:, :2], 0.3 * np.sin(2 * x[:, 0]) * np.cos(2 * x[:, 1])])


def wavy_normals(x):
    u, v = 2 * x[:, 0], 2 * x[:, 1]
    return np.column_stack([-0.6 * np.cos(u) * np.cos(v), 0.6 * np.sin(u) * np.sin(v), np.ones(len(x))])


class TestSolids(unittest.TestCase):
    @for_each(FILTERS, lattices.SOLIDS)
    def test_jittered(self, row, build):
        check_linear(self, row, lattices.irregular(build, 4).painted(fields.linear).grid())

    @for_each(FILTERS)
    def test_voxels(self, row):
        check_linear(self, row, Mesh.of(datasets.image()).painted(fields.linear).grid())

    @for_each(FILTERS, (inverted, some_inverted, other_wedge_winding))
    def test_orientation_does_not_show(self, row, restate):
        mesh = smooth_mesh()
        assert_close(row.compute(mesh.with_cells(restate).grid()), row.compute(mesh.grid()), ROUND_OFF)

    @for_each(FILTERS, (lattices.mixed, lattices.prisms))
    def test_winding_of_polyhedron_faces_does_not_show(self, row, build):
        outward, random = map(smooth_mesh(build).with_cells, (as_polyhedron, as_polyhedron_wound_at_random))
        assert_close(row.compute(random.grid()), row.compute(outward.grid()), ROUND_OFF)

    @for_each(FILTERS, (as_polyhedron, as_collapsed_hexahedron))
    def test_the_same_cells_as_another_type(self, row, restate):
        # A stencil may depend on the type, so on the smooth field the two agree only roughly.
        mesh = smooth_mesh(n=8)
        check_linear(self, row, mesh.painted(fields.linear).with_cells(restate).grid())
        restated, plain = row.compute(mesh.with_cells(restate).grid()), row.compute(mesh.grid())
        if row.aim:  # The features' points need not pair up, so each is compared with the nearest.
            plain = plain[np.linalg.norm(restated[:, None] - plain, axis=2).argmin(axis=1)]
        self.assertLess(relative_l2(restated, plain), 0.05)

    @for_each(FILTERS, (2, 3))
    def test_polyhedra_with_many_vertices_on_a_wall(self, row, n):
        # Each cell is 2 x 2 x 2 cubes with their faces kept, as beside a refined region.
        cubes = lattices.irregular(lattices.hexahedra, 2 * n)
        owners = np.floor(lattices.hexahedra(2 * n).sites(CELLS) * n) @ [1, n, n * n]
        cells = [united(cubes, np.flatnonzero(owners == owner)) for owner in range(n**3)]
        check_linear(self, row, Mesh(cubes.points, cells).subset(range(n**3)).painted(fields.linear).grid())

    @for_each(FILTERS, (lattices.hexahedra, lattices.tetrahedra, lattices.wedges, lattices.prisms))
    def test_two_cells_a_side(self, row, build):
        check_linear(self, row, lattices.irregular(build, 2).painted(fields.linear).grid())

    @for_each(FILTERS)
    def test_concave_polyhedra(self, row):
        cubes, cells = lattices.irregular(lattices.hexahedra, 4), []
        for first in (i + 4 * j for j in range(0, 16, 2) for i in (0, 2)):
            cells += [united(cubes, [first, first + 1, first + 4]), cubes.cells[first + 5]]
        check_linear(self, row, Mesh(cubes.points, cells).painted(fields.linear).grid())

    @for_each(FILTERS)
    def test_hexahedra_collapsed_onto_an_axis(self, row):
        def revolve(x):
            angle = 2 * np.pi * (x[:, 1] % 1)
            return np.column_stack([x[:, 0] * np.cos(angle), x[:, 0] * np.sin(angle), x[:, 2]])

        data = datasets.structured(revolve(lattices.hexahedra(6).points), (7, 7, 7))
        check_linear(self, row, datasets.paint(data, fields.linear))

    @for_each(EXACT_MAPS)
    def test_cells_without_volume_spoil_nothing(self, row):
        mesh = with_a_flat_layer()
        result, expected = row.compute(mesh.grid()), row.expected(mesh.grid())
        self.assertTrue(np.isfinite(result).all())
        solid = mesh.sizes() > 1e-12 if row.location == CELLS else slice(None)
        assert_close(result[solid], expected[solid], EXACT)

    @for_each(EXTRACTORS)
    def test_a_feature_crosses_cells_without_volume(self, row):
        check_linear(self, row, with_a_flat_layer().grid())

    @for_each(FILTERS, HIGHER_ORDER)
    def test_higher_order(self, row, kind):
        mesh = higher_order(kind)
        check_linear(self, row, mesh.grid(), None if mesh.cells[0].linear().kind in FACES else TILTED_PLANE)

    @for_each(FILTERS, (lattices.quads, lattices.triangles, lattices.polygons))
    def test_one_cell_thick(self, row, build):
        sheet = lattices.jittered(build(4), 0.03, axes=2)
        mesh = lattices.extruded(sheet, 1, 0.1).moved(lattices.rotate).painted(fields.linear)
        check_linear(self, row, mesh.grid(), layer=TILTED_PLANE)

    @for_each(FILTERS)
    def test_image_one_cell_thick(self, row):
        data = datasets.paint(datasets.image((0, 4, 0, 1, 0, 3)), fields.linear)
        check_linear(self, row, data, layer=fields.across([0, 1, 0]))

    @for_each(EXACT_MAPS)
    def test_a_single_row_of_cells(self, row):
        mesh = Mesh.of(datasets.image((0, 5, 0, 1, 0, 1))).moved(lattices.rotate).painted(fields.linear)
        along = np.outer(lattices.ROTATION[:, 0], lattices.ROTATION[:, 0])
        check_linear(self, row, mesh.grid(), along if row.association == CELLS else None)

    @for_each(FILTERS, (lattices.tetrahedra, lattices.pyramids))
    def test_one_layer_of_cubes_cut_into_cells_spans_space(self, row, build):
        mesh = build(4)
        layer = mesh.subset(np.flatnonzero(mesh.sites(CELLS)[:, 2] < 0.25))
        check_linear(self, row, layer.painted(fields.linear).grid())

    @for_each(EXACT_MAPS)
    def test_a_single_cell(self, row):
        data = lattices.irregular(lattices.hexahedra, 1).painted(fields.linear).grid()
        jacobian = fields.JACOBIAN * (row.association == POINTS)
        assert_close(row.compute(data), row.expected(data, jacobian), EXACT, scale=1)


class TestLowerDimensions(unittest.TestCase):
    @for_each(FILTERS, (lattices.triangles, lattices.quads, lattices.polygons, lattices.strips))
    def test_tilted_plane(self, row, build):
        mesh = lattices.jittered(build(6), 0.02, axes=2).moved(lattices.rotate).painted(fields.linear)
        check_linear(self, row, mesh.grid(), TILTED_PLANE)
        check_linear(self, row, mesh.poly_data(), TILTED_PLANE)

    @for_each(FILTERS)
    def test_pixels(self, row):
        mesh = Mesh.of(datasets.image((0, 4, 0, 4, 0, 0))).painted(fields.linear)
        check_linear(self, row, mesh.grid(), fields.across([0, 0, 1]))

    @for_each(FILTERS)
    def test_winding_of_a_surface_does_not_show(self, row):
        mesh = lattices.triangles(6).moved(wavy).painted(fields.smooth)
        flipped = mesh.with_cells(lambda cell: cell._replace(ids=cell.ids[::-1]) if cell.ids[0] % 3 else cell)
        sign = -1 if row.faces_with_most_cells else 1
        assert_close(sign * row.compute(flipped.poly_data()), row.compute(mesh.poly_data()), ROUND_OFF)

    @for_each(FILTERS)
    def test_slice(self, row):
        plane, cutter = vtkPlane(), vtkCutter()
        plane.SetOrigin(0.5, 0.5, 0.5)
        plane.SetNormal(lattices.ROTATION[:, 2])
        cutter.SetCutFunction(plane)
        cutter.SetOutputPointsPrecision(cutter.DOUBLE_PRECISION)
        cutter.SetInputData(lattices.irregular(lattices.tetrahedra, 4).grid())
        cutter.Update()
        check_linear(self, row, datasets.paint(cutter.GetOutput(), fields.linear), TILTED_PLANE)

    @for_each(EXACT_MAPS, (lattices.triangles, lattices.quads))
    def test_curved_surface_converges_to_the_tangential_result(self, row, build):
        errors = []
        for n in (12, 24):
            mesh = build(n).moved(wavy).painted(fields.linear)
            x = mesh.sites(row.location)
            jacobians = [fields.JACOBIAN @ fields.across(normal) for normal in wavy_normals(x)]
            expected = np.concatenate([row.exact(j, at[None]) for j, at in zip(jacobians, x, strict=True)])
            errors.append(np.abs(row.compute(mesh.poly_data()) - expected).max() / np.abs(expected).max())
        self.assertLess(errors[1], 0.1)  # The normal turns by 0.05 from cell to cell.
        self.assertLess(errors[1], 0.6 * errors[0])

    @for_each(FILTERS)
    def test_faces_lines_and_vertices_in_a_volume_are_not_mesh(self, row):
        volume = lattices.irregular(lattices.tetrahedra, 3)
        strays = [Cell(vtk.VTK_VERTEX, (5,)), Cell(vtk.VTK_LINE, (0, 21)), *volume.surface()[0].cells]
        data = Mesh(volume.points, strays + volume.cells).painted(fields.smooth)
        if row.association == CELLS:  # The faces give boundary values, as a patch's would.
            volume = volume.painted(fields.smooth)
            data.arrays[CELLS, FIELD][:2] = 1e6
            reference = datasets.multiblock(volume.grid(), volume.patch().painted(fields.smooth).poly_data())
        else:
            reference = volume.painted(fields.smooth).grid()
        result = row.compute(data.grid())[len(strays) if row.location == CELLS else 0 :]
        assert_close(result, row.at(row.compute(reference), slice(len(result))), ROUND_OFF)

    @for_each(FILTERS)
    def test_lines_are_the_boundary_of_a_plane(self, row):
        sheet = lattices.jittered(lattices.triangles(4), 0.03, axes=2)
        edge = Mesh(sheet.points[:5], [Cell(vtk.VTK_LINE, (i, i + 1)) for i in range(4)])
        data = datasets.paint(datasets.multiblock(sheet.grid(), edge.poly_data()), fields.linear)
        check_linear(self, row, data, fields.across([0, 0, 1]))
