"""Isosurfaces and slices, against planes and spheres."""

import unittest

import numpy as np
from vtkmodules.util import vtkConstants as vtk

from extraction.common import (
    CENTRE,
    LOCATIONS,
    NORMAL,
    REFINED,
    SCALAR,
    Surface,
    assert_ends_on_the_cube,
    contour,
    distance,
    height,
    inner_jitter,
    plane,
    section_of_the_cube,
    slice_data,
    with_scalar,
)
from meshes import test_high_order
from meshes.common import box, halves, painted, sliding
from support import datasets, fields, lattices
from support.cells import Cell
from support.checks import EXACT, assert_close, for_each
from support.mesh import CELLS, FIELD, POINTS, Mesh, set_array
from support.pipeline import run

RADIUS = 0.37
GRIDS = {
    "image": lambda n: box((0, 0, 0), (1, 1, 1), [n] * 3),
    "mirrored image": lambda n: datasets.image((0, n) * 3, (-1 / n, 1 / n, 1 / n), (1, 0, 0)),
    "rectilinear": lambda n: datasets.rectilinear(*[np.linspace(0, 1, n + 1) ** 1.2] * 3),
}
CONFORMING = {
    build.__name__: lambda n, build=build: inner_jitter(build, n).grid() for build in lattices.SOLIDS
} | GRIDS
MESHES = CONFORMING | REFINED
SHEETS = (lattices.triangles, lattices.quads, lattices.polygons, lattices.strips)


def check_section(surface, normal=NORMAL, sign=1):
    """It is the whole section of the unit cube, once, and faces one way."""
    assert_close(height(surface.points), 0, EXACT, scale=1)
    assert_close([surface.size()], section_of_the_cube(CENTRE, normal), EXACT)
    assert_close(
        [sign * surface.area_vectors().sum(axis=0) @ normal / np.linalg.norm(normal)], surface.size(), EXACT
    )
    assert_ends_on_the_cube(surface)


class TestPlanes(unittest.TestCase):
    @for_each(MESHES, LOCATIONS)
    def test_a_linear_field_gives_its_plane(self, mesh, location):
        data = with_scalar(painted(MESHES[mesh](4), fields.linear), height, location)
        surface = contour(data, 0, location)
        check_section(surface, sign=-1)
        assert_close(surface.values(FIELD), fields.linear(surface.points), EXACT)
        assert_close(surface.values("Normals"), -NORMAL / np.linalg.norm(NORMAL), EXACT)
        assert_close(surface.values(SCALAR), 0, 0, scale=1)

    @for_each(MESHES)
    def test_a_slice_is_the_exact_section(self, mesh):
        surface = Surface.of(slice_data(painted(MESHES[mesh](4), fields.linear)))
        check_section(surface)
        assert_close(surface.values(FIELD), fields.linear(surface.points), EXACT)

    @for_each(test_high_order.SOLIDS)
    def test_high_order_cells(self, kind):
        data = test_high_order.paint(test_high_order.unit_cube(*kind), fields.linear)
        check_section(contour(test_high_order.paint(data, height, SCALAR), 0), sign=-1)
        surface = Surface.of(slice_data(data))
        check_section(surface)
        assert_close(surface.values(FIELD), fields.linear(surface.points), EXACT)

    @for_each(MESHES, (0, 0.25, 0.5, 1))
    def test_a_slice_through_nodes_or_along_a_side(self, mesh, level):
        surface = Surface.of(slice_data(MESHES[mesh](4), plane((level, 0, 0), (1, 0, 0))))
        assert_close([surface.size(), surface.area_vectors()[:, 0].sum()], 1, EXACT)
        assert_ends_on_the_cube(surface)
        self.assertEqual(len(np.unique(surface.points.round(9), axis=0)), len(surface.points))
        self.assertGreater(surface.area_vectors()[:, 0].min(), 1e-9)

    @for_each(lattices.SOLIDS)
    def test_many_slices_add_up_to_the_volume(self, build):
        """The section is a quadratic spline of the offset, and its knots are among the slices."""
        offsets = np.linspace(-1.5, 1.5, 13)[1:-1] / np.sqrt(3)
        data = slice_data(
            inner_jitter(build, 4).grid(),
            plane([0.5] * 3, (2, 2, 2)),
            SliceOffsetValues=offsets[::-1].tolist(),
        )
        surface = Surface.of(data)
        which = np.abs(
            (surface.points[surface.cells[:, 0]] - 0.5).sum(axis=1)[:, None] / np.sqrt(3) - offsets
        ).argmin(axis=1)
        areas = np.bincount(which, np.linalg.norm(surface.area_vectors(), axis=1))
        assert_close([areas @ np.resize([4, 2], 11) * (offsets[1] - offsets[0]) / 3], 1, EXACT)
        assert_ends_on_the_cube(surface)

    def test_concave_cells(self):
        """A comb, and the cells between its teeth."""
        points = lattices.quads(5).points
        comb = (0, 5, 35, 34, 10, 9, 33, 32, 8, 7, 31, 30)
        sheet = Mesh(points, [Cell(vtk.VTK_POLYGON, ids) for ids in (comb, (7, 8, 32, 31), (9, 10, 34, 33))])
        count = len(points)

        def prism(cell):
            sides = [
                (a, b, b + count, a + count)
                for a, b in zip(cell.ids, (*cell.ids[1:], cell.ids[0]), strict=True)
            ]
            return Cell.polyhedron([cell.ids[::-1], [i + count for i in cell.ids], *sides])

        solid = Mesh(
            np.concatenate([points, points + np.array([0, 0, 1])]), [prism(cell) for cell in sheet.cells]
        ).grid()
        for normal in ((1, -2, 0.5), (0.1, 0.2, 1), (0.05, 1, -0.1), (-0.05, -1, 0.1)):
            surface = Surface.of(slice_data(solid, plane(CENTRE, normal)))
            assert_close([surface.size()], section_of_the_cube(CENTRE, np.array(normal)), EXACT)
            assert_ends_on_the_cube(surface)

    def test_inverted_and_collapsed_cells(self):
        mesh = inner_jitter(lattices.mixed, 4)

        def other_form(cell):
            ids = cell.ids
            if cell.kind == vtk.VTK_WEDGE:
                return Cell(vtk.VTK_HEXAHEDRON, tuple(ids[i] for i in (0, 1, 2, 2, 3, 4, 5, 5)))
            if cell.kind == vtk.VTK_PYRAMID:
                return Cell(vtk.VTK_HEXAHEDRON, (*ids, ids[4], ids[4], ids[4]))
            return Cell(cell.kind, (ids[1], ids[0], *ids[2:])) if cell.kind == vtk.VTK_TETRA else cell

        check_section(Surface.of(slice_data(mesh.with_cells(other_form).grid())))

    def test_faces_that_do_not_match_leave_no_gap_in_a_slice(self):
        surface = Surface.of(slice_data(halves(4, 6, ("hexahedra", "tetrahedra"))))
        assert_close([surface.size()], section_of_the_cube(CENTRE, NORMAL), EXACT)
        rings = Surface.of(slice_data(sliding(48, 2, 42), plane((0, 0, 0.3), (0, 0, 1))))
        polygons = [count / 2 * np.sin(2 * np.pi / count) * size for count, size in ((48, 0.75), (42, 1.25))]
        assert_close([rings.size()], sum(polygons), EXACT)

    def test_whole_polygons_and_whole_cells(self):
        data = painted(GRIDS["image"](4), fields.linear)
        polygons = slice_data(data, plane((0.3, 0, 0), (1, 0, 0)), Triangulatetheslice=0)
        assert_close(Mesh.of(polygons).sizes(), np.full(16, 1 / 16), EXACT)
        centres = Mesh.of(polygons).sites(CELLS) * [0, 1, 1] + [0.375, 0, 0]
        assert_close(datasets.values(polygons, CELLS, FIELD), fields.linear(centres), EXACT)
        crinkled = slice_data(data, plane((0.3, 0, 0), (1, 0, 0)), Crinkleslice=1)
        self.assertEqual(
            (crinkled.GetBounds(), crinkled.GetNumberOfCells(), crinkled.GetNumberOfPoints()),
            ((0.25, 0.5, 0, 1, 0, 1), 96, 50),
        )


class TestSpheres(unittest.TestCase):
    @for_each(MESHES, LOCATIONS)
    def test_the_area_converges_at_second_order(self, mesh, location):
        errors = []
        for n in (8, 16):
            surface = contour(
                with_scalar(MESHES[mesh](n), lambda x: -distance(x), location), -RADIUS, location
            )
            self.assertEqual((len(surface.border()), surface.euler_characteristic()), (0, 2))
            self.assertGreater(surface.volume(), 0)
            errors.append(abs(surface.size() / (4 * np.pi * RADIUS**2) - 1))
        self.assertGreater(errors[0] / errors[1], 3.3, errors)
        self.assertGreater(
            (surface.values("Normals") * (surface.points - CENTRE)).sum(axis=1).min(), 0.9 * RADIUS
        )

    @for_each(lattices.SOLIDS, (1, -1))
    def test_the_level_on_nodes(self, build, sign):
        """Thirty points of the lattice lie on each sphere."""
        data = with_scalar(build(12).grid(), lambda x: sign * ((12 * x - 6) ** 2).sum(axis=1).round(6))
        for level in (9, 25):
            surface = contour(data, sign * level)
            self.assertEqual((len(surface.border()), surface.euler_characteristic()), (0, 2))
            self.assertEqual(len(np.unique(surface.points.round(9), axis=0)), len(surface.points))
            self.assertGreater(np.linalg.norm(surface.area_vectors(), axis=1).min(), 1e-9)
            assert_close([-sign * surface.volume()], 4 / 3 * np.pi * (level / 144) ** 1.5, 1.2 / level)

    @for_each(MESHES, ("reals", "integers"))
    def test_noise_gives_a_closed_manifold(self, mesh, kind):
        """It has every ambiguous case. With integers, a third of the nodes lie on the level."""

        def noise(x):
            values = 3 * (np.sin(x.round(9) @ [127.1, 311.7, 74.7]) * 437.585 % 1)
            return np.where(
                np.abs(x - 0.5).max(axis=1) < 0.499, np.floor(values) if kind == "integers" else values, 0
            )

        surface = contour(with_scalar(MESHES[mesh](8), noise), 1)
        self.assertEqual(len(surface.border()), 0)
        self.assertGreater(surface.volume(), 0)
        self.assertTrue(np.isfinite(surface.values("Normals")).all())

    def test_several_levels_stay_apart(self):
        data = with_scalar(CONFORMING["mixed"](8), distance)
        together = contour(data, [0.3, 0.2, 0.21, 0.3])
        apart = [contour(data, level) for level in (0.2, 0.21, 0.3)]
        self.assertEqual((len(together.border()), together.euler_characteristic()), (0, 6))
        assert_close([together.size()], sum(each.size() for each in apart), 1e-12)
        self.assertEqual(sorted(set(together.values(SCALAR)[:, 0])), [0.2, 0.21, 0.3])

    def test_slices_with_a_sphere_and_a_cylinder(self):
        data = CONFORMING["image"](40)
        ball = Surface.of(slice_data(data, {"kind": "Sphere", "Center": CENTRE, "Radius": RADIUS}))
        assert_close([ball.volume()], 4 / 3 * np.pi * RADIUS**3, 5e-3)
        axis = np.array([0.1, -0.2, 1])
        pipe = Surface.of(
            slice_data(data, {"kind": "Cylinder", "Center": CENTRE, "Radius": 0.25, "Axis": axis})
        )
        assert_close(
            np.linalg.norm(np.cross(pipe.points - CENTRE, axis), axis=1), 0.25 * np.linalg.norm(axis), 2e-3
        )
        assert_close([pipe.size()], 2 * np.pi * 0.25 * np.linalg.norm(axis), 2e-3)


class TestLowerDimensions(unittest.TestCase):
    @for_each(SHEETS, LOCATIONS)
    def test_a_sheet_gives_lines(self, build, location):
        data = with_scalar(build(8).poly_data(), lambda x: x[:, 0] - 0.5 * x[:, 1], location)
        for lines in (
            contour(data, 0.3, location),
            Surface.of(slice_data(data, plane((0.3, 0, 0), (2, -1, 0)))),
        ):
            assert_close([lines.size()], np.hypot(1, 0.5), EXACT)
            assert_close(np.sort(lines.border(), axis=0), [[0.3, 0, 0], [0.8, 1, 0]], EXACT)

    def test_a_circle_across_refinement_levels(self):
        blocks = [box((x, 0, 0), (x + 0.5, 1, 0), (n, 2 * n, 0)) for x, n in ((0, 16), (0.5, 64))]
        circle = contour(
            with_scalar(datasets.multiblock(*blocks), lambda x: distance(x + np.array([0, 0, CENTRE[2]]))),
            RADIUS,
        )
        self.assertEqual(len(circle.border()), 0)
        assert_close([circle.size()], 2 * np.pi * RADIUS, 1e-3)

    def test_a_line_gives_points(self):
        line = datasets.image((0, 10, 0, 0, 0, 0), (0.1, 1, 1))
        set_array(line, POINTS, SCALAR, np.abs(np.arange(11.0) - 4))
        found = run("GyreContour", line, Isosurfaces=[2, 4.5])
        self.assertEqual(found.GetNumberOfVerts(), 3)
        assert_close(np.sort(datasets.sites(found, POINTS)[:, 0]), [0.2, 0.6, 0.85], EXACT)
