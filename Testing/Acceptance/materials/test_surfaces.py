"""Surfaces as people have them give the solid that they stand for."""

import unittest

import numpy as np
from paraview import simple
from vtkmodules.util import vtkConstants as vtk
from vtkmodules.vtkFiltersCore import vtkStripper

from materials.common import (
    FLAT,
    MIDDLE,
    SOLIDS,
    ball,
    block,
    box_surface,
    cap,
    check_total,
    check_totals,
    combined,
    enclosed,
    flipped,
    globe,
    shaken,
    triangulated,
)
from support import datasets, lattices, partition, pipeline
from support.cells import Cell
from support.checks import for_each
from support.materials import fill, line
from support.mesh import Mesh, join
from support.settings import settings

OUTER = [0.11, 0.13, 0.17], [0.83, 0.89, 0.87]
INNER = [0.3, 0.35, 0.4], [0.6, 0.62, 0.71]
BESIDE = [0.5, 0.55, 0.6], [0.95, 0.93, 0.97]
BUMPY = globe(MIDDLE, 0.33, ripple=0.3)


def unwelded(surface):
    return join([surface.subset([i]) for i in range(len(surface.cells))])


def cracked(surface):
    return lattices.jittered(unwelded(surface), 1e-13)


def inside_out(surface):
    return surface.with_cells(flipped)


def wound_at_random(surface):
    turns = np.random.default_rng(0).integers(2, size=len(surface.cells))
    return Mesh(surface.points, [flipped(c) if t else c for c, t in zip(surface.cells, turns, strict=True)])


def unwelded_and_wound_at_random(surface):
    return unwelded(wound_at_random(surface))


def with_zero_area_triangles(surface):
    """One collapsed, and one that closes the crack where an edge is split on one side."""
    (a, b, c), middle = surface.cells[0].ids, len(surface.points)
    extra = [(a, middle, c), (middle, b, c), (a, b, middle), (a, a, b)]
    points = np.vstack([surface.points, surface.points[[a, b]].mean(axis=0)])
    return Mesh(points, [Cell(vtk.VTK_TRIANGLE, ids) for ids in extra] + surface.cells[1:])


def repeated(surface):
    return join([surface, surface])


def double_sided(surface):
    return join([surface, inside_out(surface)])


def with_a_few_repeats(surface):
    return Mesh(surface.points, [*surface.cells, surface.cells[7], flipped(surface.cells[90])])


def as_strips(surface):
    stripper = vtkStripper()
    stripper.SetInputData(surface.poly_data())
    stripper.Update()
    return stripper.GetOutput()


def in_blocks(surface):
    count = len(surface.cells)
    return datasets.multiblock(
        surface.subset(range(0, count, 2)).grid(), surface.subset(range(1, count, 2)).poly_data()
    )


RESTATEMENTS = (
    unwelded,
    cracked,
    inside_out,
    wound_at_random,
    unwelded_and_wound_at_random,
    with_zero_area_triangles,
    repeated,
    double_sided,
    with_a_few_repeats,
    as_strips,
    in_blocks,
)


def read_surface(name):
    return Mesh.of(pipeline.read(simple.OpenDataFile(settings.data_file(f"surfaces/{name}"))))


def around(surface, build, n=8):
    low, size = surface.points.min(axis=0), np.ptp(surface.points, axis=0)
    return shaken(build, n).moved(lambda x: low + size * (1.1 * x - 0.05))


class TestClosedSurfaces(unittest.TestCase):
    @for_each(lattices.SOLIDS)
    def test_a_concave_surface(self, build):
        check_totals(shaken(build), "", {1: enclosed(BUMPY)}, surfaces=[BUMPY])

    @for_each(RESTATEMENTS)
    def test_restated(self, restate):
        check_totals(shaken(lattices.tetrahedra), "", {1: enclosed(BUMPY)}, surfaces=[restate(BUMPY)])

    @for_each((0.4, 0.02))
    def test_thousands_of_triangles_in_a_cell_and_hundreds_at_a_point(self, radius):
        surface = globe(MIDDLE, radius, 20, 300)
        check_totals(shaken(lattices.tetrahedra, 2), "", {1: enclosed(surface)}, surfaces=[surface])

    @for_each(SOLIDS)
    def test_facets_far_larger_than_cells(self, build):
        legs = np.array([0.9, 0.7, 0.8])
        corners = np.vstack([np.full(3, -100), -100 + np.diag(legs) * (1 + 100 * (1 / legs).sum())])
        surface = Mesh(corners, [Cell(vtk.VTK_TETRA, (0, 1, 2, 3))]).patch()
        check_totals(shaken(build), "", {1: (np.prod(legs) / 6, legs / 4)}, surfaces=[surface])

    @for_each((lattices.tetrahedra, lattices.hexahedra, lattices.mixed), (1, 4))
    def test_quads_on_the_mesh_s_own_faces(self, build, n):
        found = fill(build(8), surfaces=[box_surface([0.25, 0, 0.5], [0.75, 0.5, 1], n)])
        self.assertEqual(set(found.fractions[1]), {0, 1})
        check_total(found, 1, build(8).sizes(), block([0.25, 0, 0.5], [0.75, 0.5, 1]), FLAT)

    def test_a_volume_gives_its_outer_faces(self):
        volume = lattices.mixed(2).moved(lambda x: OUTER[0] + x * np.subtract(OUTER[1], OUTER[0]))
        check_totals(shaken(lattices.tetrahedra), "", {1: block(*OUTER)}, surfaces=[volume.grid()])

    def test_a_volume_in_blocks_with_its_patch(self):
        volume = lattices.hexahedra(4).moved(lambda x: OUTER[0] + x * np.subtract(OUTER[1], OUTER[0]))
        blocks = [part.grid() for part in partition.split(volume, partition.sectors(volume, 4))]
        data = datasets.multiblock(*blocks, volume.patch().poly_data())
        check_totals(shaken(lattices.tetrahedra), "", {1: block(*OUTER)}, surfaces=[data])

    def test_surfaces_are_materials_in_order(self):
        expected = {1: combined(block(*OUTER), without=[block(BESIDE[0], OUTER[1])]), 2: block(*BESIDE)}
        check_totals(
            shaken(lattices.mixed), "", expected, surfaces=[box_surface(*OUTER), box_surface(*BESIDE, 5)]
        )

    def test_a_surface_among_other_shapes(self):
        centre = np.array([0.5, 0.5, 0.8])
        shapes = "surface in 4 1\n" + line("sphere", 2, centre, 0.15) + "surface out 9 0\n"
        dome = cap(centre, 0.15, [0, 0, 1], 0.07)
        expected = {
            2: combined(ball(centre, 0.15), without=[dome]),
            9: combined(block([0] * 3, [1] * 3), without=[block(*OUTER)]),
        }
        check_totals(
            shaken(lattices.mixed), shapes, expected, surfaces=[box_surface(*OUTER), box_surface(*INNER)]
        )

    def test_a_section_by_a_flat_mesh(self):
        surface = triangulated(box_surface([0.2, 0.3, -1], [0.7, 0.9, 2], 7))
        check_totals(shaken(lattices.polygons), "", {1: (0.3, np.array([0.45, 0.6, 0]))}, surfaces=[surface])

    @for_each((0, 0.7), (-1, 1), ("Exact", "Sampling"), ("surface", "box"))
    def test_a_lid_in_the_plane_of_a_flat_mesh(self, level, height, method, kind):
        mesh = shaken(lattices.quads).moved(lambda x: x + np.array([0, 0, np.float32(level)]))
        box = [0.2, 0.3, level + min(height, 0)], [0.7, 0.9, level + max(height, 0)]
        shapes, surfaces = ("", [box_surface(*box)]) if kind == "surface" else (line("box", 1, *box), [])
        expected = {1: (0.3, np.array([0.45, 0.6, np.float32(level)]))}
        check_totals(mesh, shapes, expected, FLAT if method == "Exact" else 1e-3, surfaces, Method=method)

    @for_each(("blob.stl", "flange.stl"), (lattices.tetrahedra, lattices.hexahedra, lattices.polyhedra))
    def test_real_files(self, name, build):
        surface = read_surface(name)
        check_totals(around(surface, build), "", {1: enclosed(surface)}, surfaces=[surface])


class TestComponents(unittest.TestCase):
    def check(self, components, expected):
        check_totals(shaken(lattices.tetrahedra), "", {1: expected}, surfaces=[join(components)])

    @for_each((unwelded, inside_out, wound_at_random))
    def test_overlapping_ones_unite(self, restate):
        union = combined(block(*OUTER), block(*BESIDE), without=[block(BESIDE[0], OUTER[1])])
        self.check([box_surface(*OUTER), restate(box_surface(*BESIDE, 2))], union)

    @for_each(
        ([0.5, 0.2, 0.2], [0.5, 0.5, 0.2], [0.5, 0.5, 0.5], [0.5, 0.3, 0.3]),
        (unwelded, inside_out, triangulated),
    )
    def test_touching_ones_unite(self, low, restate):
        first, second = ([0.2, 0.2, 0.2], [0.5, 0.5, 0.5]), (low, np.where(np.equal(low, 0.2), 0.5, 0.8))
        surfaces = [box_surface(*first), restate(box_surface(*second))]
        self.check(surfaces, combined(block(*first), block(*second)))

    @for_each((unwelded, inside_out, wound_at_random))
    def test_a_cavity_with_an_island(self, restate):
        island = [0.4, 0.4, 0.5], [0.5, 0.5, 0.6]
        shells = [box_surface(*OUTER, 4), inside_out(box_surface(*INNER, 4)), box_surface(*island, 4)]
        self.check([restate(join(shells))], combined(block(*OUTER), block(*island), without=[block(*INNER)]))

    @for_each((unwelded, inside_out, triangulated))
    def test_overlapping_ones_that_share_an_outer_face(self, restate):
        short, long = ([0.1, 0.2, 0.3], [0.5, 0.6, 0.7]), ([0.1, 0.2, 0.3], [0.9, 0.6, 0.7])
        self.check([restate(join([box_surface(*short), box_surface(*long)]))], block(*long))

    def test_a_part_buried_in_another(self):
        self.check([box_surface(*OUTER), box_surface(*INNER)], block(*OUTER))

    def test_the_shark_agrees_with_solid_angles(self):
        shark = read_surface("greatWhite.stl")
        mesh = around(shark, lattices.hexahedra, 14)
        found = fill(mesh, surfaces=[shark])
        pure = np.flatnonzero(found.values("MaterialCount") == 1)
        pure = np.r_[pure[found.fractions[1][pure] == 1], pure[::10]]
        corners = shark.points[np.array([cell.ids for cell in shark.cells]).T]
        self.assertGreater(found.fractions[1][pure].sum(), 5)
        for cell, point in zip(pure, mesh.sites("CELLS")[pure], strict=True):
            a, b, c = (corners - point) / np.linalg.norm(corners - point, axis=2, keepdims=True)
            angles = np.arctan2((a * np.cross(b, c)).sum(1), 1 + (a * b + b * c + c * a).sum(1))
            self.assertEqual(found.fractions[1][cell], abs(angles.sum()) > np.pi)
        other = around(shark, lattices.tetrahedra, 5)
        check_totals(other, "", {1: found.total(1, mesh.sizes())}, surfaces=[shark])

    def test_the_shark_has_its_volume_in_any_winding(self):
        """A defect makes its surface non-orientable."""
        shark = read_surface("greatWhite.stl")
        mesh = around(shark, lattices.hexahedra, 6)
        volume, _ = fill(mesh, surfaces=[wound_at_random(shark)]).total(1, mesh.sizes())
        self.assertAlmostEqual(volume / enclosed(shark)[0], 1, delta=1e-3)


class TestHoles(unittest.TestCase):
    @for_each((unwelded, wound_at_random))
    def test_missing_triangles_are_counted_and_capped(self, restate):
        holed = Mesh(BUMPY.points, [cell for i, cell in enumerate(BUMPY.cells) if i not in (40, 200)])
        found = check_totals(
            shaken(lattices.mixed), "", {1: enclosed(BUMPY)}, surfaces=[restate(holed)], warns=True
        )
        self.assertRegex("".join(found.warnings), "Surface 0 has 6 open edges")

    def check_repaired(self, surface, expected, tolerance):
        mesh = shaken(lattices.hexahedra, 8)
        found = check_totals(mesh, "", {1: expected}, tolerance, [surface], warns=True)
        self.assertRegex("".join(found.warnings), "open edges")
        deep = np.abs(mesh.sites("CELLS") - 0.5).max(axis=1) < 0.1
        self.assertEqual(found.fractions[1][deep].tolist(), [1] * 8)

    def test_patches_that_have_drifted_apart(self):
        whole = globe(np.full(3, 0.5), 0.4, 24, 48)
        octants = np.sign(whole.sites("CELLS") - 0.5)
        patches = [
            whole.subset(np.flatnonzero((octants == side).all(axis=1))).moved(
                lambda x, side=side: x + 1e-3 * side
            )
            for side in np.unique(octants, axis=0)
        ]
        # The gaps add three discs, 0.002 thick.
        self.check_repaired(
            join(patches), (enclosed(whole)[0] + 0.006 * np.pi * 0.4**2, np.full(3, 0.5)), 2e-3
        )

    def test_a_slit_around_most_of_a_sphere(self):
        whole = globe(np.full(3, 0.5), 0.4, 49, 96)
        x = whole.sites("CELLS") - 0.5
        self.check_repaired(
            whole.subset(np.flatnonzero((np.abs(x[:, 2]) > 0.01) | (x[:, 0] > 0.35))), enclosed(whole), 2e-3
        )

    def test_a_hole_on_a_seam_of_hanging_nodes(self):
        sides = [triangulated(box_surface(*OUTER, n)) for n in (3, 4, 7)]
        walls = [
            side.subset(
                np.flatnonzero(
                    np.isclose(side.sites("CELLS")[:, [axis]], np.array(OUTER)[:, axis]).any(axis=1)
                )
            )
            for axis, side in enumerate(sides)
        ]
        walls[2] = walls[2].subset(range(1, len(walls[2].cells)))
        self.check_repaired(join(walls), block(*OUTER), 1e-3)

    def test_the_propeller_tip(self):
        tip = read_surface("propellerTip.obj")
        first, second = around(tip, lattices.tetrahedra), around(tip, lattices.hexahedra, 5)
        found = fill(first, surfaces=[tip], warns=True)
        self.assertRegex("".join(found.warnings), "136 open edges")
        check_totals(second, "", {1: found.total(1, first.sizes())}, surfaces=[tip], warns=True)
        # The hole is the flat top, so cones from there add nothing to it. They count twice where the surface
        # cuts itself, which is a thin layer under a fourteenth of its triangles.
        a, b, c = (tip.points - [0, 0.049, 0])[np.array([cell.ids for cell in tip.cells]).T]
        share = found.total(1, first.sizes())[0] / ((a * np.cross(b, c)).sum() / 6)
        self.assertTrue(0.999 < share <= 1, share)

    @for_each((lattices.quads(3), Mesh(np.empty((0, 3)), [])))
    def test_a_surface_without_volume_says_so(self, surface):
        found = fill(shaken(lattices.tetrahedra), surfaces=[surface], warns=True)
        self.assertRegex("".join(found.warnings), "Surface 0 encloses no volume")
        self.assertFalse(found.fractions[1].any())
