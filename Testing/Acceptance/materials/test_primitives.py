"""The exact method on half-spaces, boxes, polyhedra, spheres and cylinders, against closed forms."""

import itertools
import unittest

import numpy as np

from materials.common import (
    FLAT,
    MIDDLE,
    ROUND,
    SHEETS,
    SOLIDS,
    ball,
    block,
    cap,
    check_total,
    check_totals,
    combined,
    shaken,
)
from support import datasets, lattices, pipeline
from support.checks import assert_close, for_each
from support.materials import fill, line
from support.mesh import CELLS, Mesh

CUBE = block([0, 0, 0], [1, 1, 1])
AXIS = lattices.ROTATION[:, 0]


def cube_share_behind(normal, offsets):
    """Of the unit cube, where normal . x < offset, by inclusion and exclusion (Scardovelli and Zaleski)."""
    corners = np.array(list(itertools.product((0, 1), repeat=3)))
    depths = np.maximum(offsets[:, None] - corners @ normal, 0)
    return depths**3 @ (-1.0) ** corners.sum(axis=1) / (6 * np.prod(normal))


def poly_line(material, surface):
    faces = [i for cell in surface.cells for i in (len(cell.ids), *cell.ids)]
    return line("poly", material, len(surface.points), surface.points, len(surface.cells), faces)


def rod(start, end, radius):
    return np.pi * radius**2 * np.linalg.norm(np.subtract(end, start)), np.add(start, end) / 2


class TestFlatSides(unittest.TestCase):
    def test_each_cube_under_a_plane(self):
        normal, data = np.array([0.3, 0.5, 0.8]), datasets.image((0, 5) * 3, (0.2, 0.2, 0.2))
        offsets = (MIDDLE - (datasets.sites(data, CELLS) - 0.1)) @ normal / 0.2
        found = fill(data, line("halfspace", 1, MIDDLE, normal))
        assert_close(found.fractions[1], cube_share_behind(normal, offsets), 1e-12)

    @for_each(lattices.SOLIDS)
    def test_a_corner_cut_off(self, build):
        legs = np.array([0.9, 0.7, 0.8])
        corner = (np.prod(legs) / 6, legs / 4)
        expected = {1: corner, 0: combined(CUBE, without=[corner])}
        check_totals(shaken(build), line("halfspace", 1, [0.9, 0, 0], 1 / legs), expected)

    @for_each(SOLIDS)
    def test_later_boxes_cover_earlier_ones(self, build):
        first, second = ([0.11, 0.2, 0.13], [0.6, 0.71, 0.58]), ([0.45, 0.4, 0.5], [0.93, 0.77, 0.85])
        hidden = block(second[0], first[1])
        expected = {3: combined(block(*first), without=[hidden]), 7: block(*second)}
        found = check_totals(shaken(build), line("box", 3, *first) + line("box", 7, *second), expected)
        self.assertEqual(found.ids, [0, 3, 7])

    @for_each(SOLIDS)
    def test_out_takes_the_outside(self, build):
        box = [0.11, 0.2, 0.13], [0.6, 0.71, 0.58]
        shapes = "fill 4\n" + line("sphere", 1, [0.9, 0.9, 0.9], 0.1) + line("box", 2, *box, side="out")
        expected = {4: block(*box), 2: combined(CUBE, without=[block(*box)])}
        self.assertFalse(check_totals(shaken(build), shapes, expected).fractions[1].any())

    @for_each(SOLIDS, (0.45, 0.02))
    def test_a_concave_polyhedron(self, build, size):
        cubes = lattices.hexahedra(2).subset([0, 1, 2, 4, 6])
        solid = cubes.moved(lambda x: MIDDLE + size * lattices.rotate(x - 0.5))
        expected = combined(*zip(solid.sizes(), solid.sites(CELLS), strict=True))
        check_totals(shaken(build), poly_line(1, solid.patch()), {1: expected})

    @for_each((lattices.hexahedra, lattices.tetrahedra, lattices.mixed), (0, 1e6))
    def test_a_plane_through_nodes(self, build, shift):
        mesh = build(6).moved(lambda x: x * 0.7 + shift)
        for normal in ([1, 0, 0], [1, -1, 0]):
            found = fill(mesh, line("halfspace", 1, np.full(3, 0.35 + shift), normal))
            heights = np.round((build(6).sites(CELLS) - 0.5) @ normal, 9)
            self.assertEqual(found.fractions[1].tolist(), (0.5 - np.sign(heights) / 2).tolist())
            self.assertEqual(found.values("MaterialCount")[:, 0].tolist(), (1 + (heights == 0)).tolist())

    def test_a_box_on_the_nodes_of_a_single_precision_mesh(self):
        mesh = lattices.hexahedra(10).moved(lambda x: x.astype(np.float32))
        found = fill(mesh, "box in 1  0.1 0.3 0  0.7 0.9 1")
        self.assertEqual((set(found.fractions[1]), found.fractions[1].sum()), ({0, 1}, 360))

    def test_a_hundred_layers_within_one_cell(self):
        tops = 0.5 + 1e-5 * np.arange(100, 0, -1)
        shapes = "".join(
            line("halfspace", m + 1, [0.5, 0.5, top], [0.1, 0.2, 1]) for m, top in enumerate(tops)
        )
        found = fill(lattices.hexahedra(1), shapes)
        assert_close([found.fractions[m][0] for m in range(1, 100)], 1e-5, 1e-9)

    def test_concave_and_inverted_cells(self):
        cubes = shaken(lattices.hexahedra, 2)
        bent = Mesh(cubes.points, [cubes.cells[i] for i in (0, 1, 2, 3, 4, 5, 6)]).surface()[0]
        cell = type(cubes.cells[0]).polyhedron([face.ids[::-1] for face in bent.cells])
        mesh = Mesh(cubes.points, [cell, cubes.cells[7]])
        check_totals(mesh, line("sphere", 1, MIDDLE, 0.3), {1: ball(MIDDLE, 0.3)}, ROUND)


class TestRounds(unittest.TestCase):
    @for_each(lattices.SOLIDS, (0.4, 0.11, 0.02))
    def test_a_sphere(self, build, radius):
        check_totals(shaken(build), line("sphere", 1, MIDDLE, radius), {1: ball(MIDDLE, radius)}, ROUND)

    @for_each(SOLIDS)
    def test_a_sphere_a_thousandth_of_a_cell(self, build):
        check_totals(shaken(build), line("sphere", 1, MIDDLE, 2e-4), {1: ball(MIDDLE, 2e-4)}, 1e-8)

    @for_each(
        SOLIDS, ([0.5, 0.5, 0.5], [0.5, 0.5, 0.375], [0.5, 0.375, 0.375]), (0.125, 0.25, 0.125 * 2**0.5)
    )
    def test_a_sphere_that_touches_nodes_edges_and_faces(self, build, centre, radius):
        check_totals(build(4), line("sphere", 1, centre, radius), {1: ball(centre, radius)}, ROUND)

    def test_each_octant(self):
        mesh = lattices.hexahedra(2)
        found = fill(mesh, "sphere in 1 0.5 0.5 0.5 0.5")
        assert_close(found.fractions[1], np.pi / 6, 1e-14)
        assert_close(found.centroids(1), 0.5 + (mesh.sites(CELLS) - 0.5) * 0.75, 1e-14)

    @for_each(SOLIDS, ((3, 1e-13), (1e3, 1e-11), (1e8, 1e-7)))
    def test_a_sphere_far_larger_than_the_mesh(self, build, case):
        radius, tolerance = case
        nodes, weights = np.polynomial.legendre.leggauss(24)
        x, y = np.meshgrid((nodes + 1) / 2, (nodes + 1) / 2)
        squared = (x - 0.4) ** 2 + (y - 0.55) ** 2
        height = 0.625 - squared / (radius + np.sqrt(radius**2 - squared))
        volume, *moment = (weights @ (height * each) @ weights / 4 for each in (1, x, y, height / 2))
        shapes = line("sphere", 1, [0.4, 0.55, 0.625 - radius], radius)
        found = fill(shaken(build), shapes)
        total, centroid = found.total(1, shaken(build).sizes())
        assert_close([total], [volume], tolerance)
        assert_close([centroid], [np.divide(moment, volume)], 100 * tolerance, scale=1)

    @for_each(SOLIDS, (1, 0.1))
    def test_overlapping_spheres_and_a_plane(self, build, scale):
        large, small, apart = 0.3 * scale, 0.2 * scale, 0.22 * scale
        other = MIDDLE + apart * AXIS
        to_lens = (apart**2 + large**2 - small**2) / (2 * apart)
        lens = [cap(MIDDLE, large, AXIS, to_lens), cap(other, small, -AXIS, apart - to_lens)]
        shapes = line("sphere", 1, MIDDLE, large) + line("sphere", 2, other, small)
        shapes += line("halfspace", 3, MIDDLE - 0.1 * scale * AXIS, AXIS)
        hidden = [*lens, cap(MIDDLE, large, -AXIS, 0.1 * scale)]
        expected = {1: combined(ball(MIDDLE, large), without=hidden), 2: ball(other, small)}
        check_totals(shaken(build), shapes, expected, ROUND)

    @for_each((0.4 / 60, 1e-4))
    def test_sixty_concentric_shells(self, gap):
        radii = 0.44 - gap * np.arange(60)
        shapes = "".join(line("sphere", m + 1, MIDDLE, radius) for m, radius in enumerate(radii))
        shells = [combined(ball(MIDDLE, a), without=[ball(MIDDLE, b)]) for a, b in itertools.pairwise(radii)]
        check_totals(shaken(lattices.tetrahedra, 3), shapes, dict(enumerate(shells, 1)), 1e-10)

    def test_the_outside_of_a_sphere_and_a_repeated_one(self):
        shapes = line("sphere", 5, MIDDLE, 0.3) * 9 + line("sphere", 1, MIDDLE, 0.3)
        shapes += line("sphere", 2, MIDDLE, 0.31, side="out")
        shell = combined(ball(MIDDLE, 0.31), without=[ball(MIDDLE, 0.3)])
        found = check_totals(shaken(lattices.mixed), shapes, {0: shell, 1: ball(MIDDLE, 0.3)}, ROUND)
        self.assertFalse(found.fractions[5].any())

    @for_each(SOLIDS, (0.25, 0.01), (AXIS, [0, 0, 1], [1e-8, 0, 1]))
    def test_a_cylinder(self, build, radius, axis):
        ends = MIDDLE - 0.3 * np.array(axis), MIDDLE + 0.25 * np.array(axis)
        for mesh in (shaken(build), build(4)):
            check_totals(mesh, line("cylinder", 1, *ends, radius), {1: rod(*ends, radius)}, ROUND)

    def test_a_pipe_off_its_axis(self):
        ends = np.array([MIDDLE - 0.3 * AXIS, MIDDLE + 0.25 * AXIS])
        bore = ends + 0.03 * lattices.ROTATION[:, 1]
        shapes = line("cylinder", 1, ends, 0.25) + line("cylinder", 2, bore, 0.22)
        expected = {1: combined(rod(*ends, 0.25), without=[rod(*bore, 0.22)]), 2: rod(*bore, 0.22)}
        check_totals(shaken(lattices.mixed), shapes, expected, 1e-10)

    def test_crossed_cylinders_leave_steinmetz_solid(self):
        shapes = "".join(
            line("cylinder", 1, MIDDLE - axis, MIDDLE + axis, 0.25, side="out")
            for axis in lattices.ROTATION[:2]
        )
        check_totals(shaken(lattices.tetrahedra), shapes, {0: (16 / 3 * 0.25**3, MIDDLE)}, 1e-8)

    def test_a_sphere_with_a_bore_leaves_a_napkin_ring(self):
        shapes = line("sphere", 1, MIDDLE, 0.4) + line("cylinder", 0, MIDDLE - AXIS, MIDDLE + AXIS, 0.2)
        check_totals(shaken(lattices.tetrahedra), shapes, {1: ball(MIDDLE, np.sqrt(0.4**2 - 0.2**2))}, 1e-8)

    def test_a_hundred_thousand_shapes_of_fifty_materials(self):
        rng = np.random.default_rng(0)
        centres = (np.indices((47, 47, 47)).reshape(3, -1).T[:100_000] + 0.5) / 47
        centres, radii = (
            centres + rng.uniform(-0.004, 0.004, centres.shape),
            rng.uniform(0.002, 0.006, 100_000),
        )
        shapes = [
            line("sphere", i % 50 + 1, x, r) if i % 2 else line("box", i % 50 + 1, x - r, x + r)
            for i, (x, r) in enumerate(zip(2 * centres - 1, 2 * radii, strict=True))
        ]
        data = pipeline.run("GyreTestFlow", Flow="Linear", CellType="Image", Resolution=20)
        found, volumes = fill(data, "".join(shapes)), 8 * radii**3 * np.tile([8, 4 / 3 * np.pi], 50_000)
        for m in range(50):
            own = volumes[m::50]
            expected = own.sum(), own @ (2 * centres[m::50] - 1) / own.sum()
            check_total(found, m + 1, 0.1**3, expected, FLAT)


class TestTwoDimensions(unittest.TestCase):
    OUTLINE = np.array([[0.1, 0.1], [0.9, 0.1], [0.9, 0.3], [0.3, 0.3], [0.3, 0.8], [0.1, 0.8]])

    @for_each(SHEETS, (0.3, 0.01))
    def test_a_circle(self, build, radius):
        expected = {1: (np.pi * radius**2, np.array([0.51, 0.47, 0]))}
        check_totals(shaken(build), line("circle", 1, MIDDLE[:2], radius), expected, ROUND)

    @for_each(SHEETS, (1, -1), (0, 0.1))
    def test_a_polygon_a_box_and_a_half_plane(self, build, winding, thickness):
        if thickness and build is lattices.strips:
            return
        mesh = lattices.extruded(shaken(build), 1, thickness) if thickness else shaken(build)
        shapes = line("poly", 1, 6, self.OUTLINE[::winding]) + "box in 2 0.2 0.25 0.6 0.5\n"
        shapes += "halfspace in 3 1 0.6 -1 -1"

        def area(x0, y0, x1, y1):
            return (x1 - x0) * (y1 - y0) * (thickness or 1), np.array([x0 + x1, y0 + y1, thickness]) / 2

        hidden = [area(0.2, 0.25, 0.6, 0.3), area(0.2, 0.3, 0.3, 0.5)]
        expected = {
            1: combined(area(0.1, 0.1, 0.9, 0.3), area(0.1, 0.3, 0.3, 0.8), without=hidden),
            2: area(0.2, 0.25, 0.6, 0.5),
            3: (0.08 * (thickness or 1), np.array([2.6 / 3, 2.6 / 3, thickness / 2])),
        }
        check_totals(mesh, shapes, expected)

    def test_overlapping_circles(self):
        shapes = "circle in 1 0.35 0.5 0.3\ncircle in 2 0.65 0.5 0.3"
        found = fill(shaken(lattices.polygons), shapes)
        lens = 0.3**2 * (2 * np.pi / 3 - np.sqrt(3) / 2)
        assert_close([found.total(1, shaken(lattices.polygons).sizes())[0]], np.pi * 0.3**2 - lens, ROUND)

    def test_a_tilted_sheet_through_solids(self):
        mesh, middle = shaken(lattices.polygons).moved(lattices.rotate), lattices.rotate(MIDDLE * [1, 1, 0])
        along, _, up = lattices.ROTATION.T
        check_totals(mesh, line("sphere", 1, middle + 0.3 * up, 0.5), {1: (np.pi * 0.4**2, middle)}, ROUND)
        slanted = 0.8 * up + 0.6 * along
        shapes = line("cylinder", 1, middle - slanted, middle + slanted, 0.2)
        check_totals(mesh, shapes, {1: (np.pi * 0.2**2 / 0.8, middle)}, ROUND)
        shapes = line("cylinder", 1, middle + 0.12 * up - 0.3 * along, middle + 0.12 * up + 0.3 * along, 0.2)
        check_totals(mesh, shapes, {1: (0.6 * 2 * 0.16, middle)}, ROUND)
