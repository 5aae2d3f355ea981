"""Surfaces and meshes one cell thick give one vertex a vortex."""

import unittest

import numpy as np
from paraview import simple
from vtkmodules.util import vtkConstants as vtk

from cores.common import LOCATIONS, cores
from cores.flows import lamb_oseen
from support import datasets, fields, lattices, partition
from support.cells import Cell
from support.checks import EXACT, assert_close, for_each
from support.mesh import CELLS, FIELD, POINTS, Mesh
from support.pipeline import Stage, read, run

SHEETS = (lattices.triangles, lattices.quads, lattices.polygons)
# On a node, on an edge, in the middle of a square, and nowhere special.
PLACES = ((0.5, 0.5, 0), (0.5, 0.5625, 0), (0.5625, 0.5625, 0), (0.437, 0.611, 0))


def spiral(centre):
    return lambda x: (x - centre) @ np.array([[-0.2, -2, 0], [1, -0.1, 0], [0, 0, 0]]).T


class TestCentres(unittest.TestCase):
    def check(self, found, centres, tolerance=EXACT):
        self.assertEqual(
            (found.output.GetNumberOfVerts(), found.output.GetNumberOfLines()), (len(centres), 0)
        )
        assert_close(found.points, centres, tolerance, scale=1)

    @for_each((*SHEETS, lattices.strips), LOCATIONS, PLACES)
    def test_a_plane(self, build, association, centre):
        found = cores(build(8).painted(spiral(centre)).grid(), association)
        self.check(found, [centre])
        assert_close(found.values("Vorticity"), [0, 0, 3], EXACT)
        assert_close(found.values("CoreLength", CELLS), 0, 0, scale=1)

    @for_each(SHEETS, LOCATIONS, PLACES)
    def test_one_cell_thick(self, build, association, centre):
        mesh = lattices.extruded(build(8), 1, 0.3).painted(spiral(centre))
        mesh = mesh.with_array(POINTS, "Height", mesh.points[:, 2])
        found = cores(mesh.grid(), association)
        self.check(found, [np.add(centre, [0, 0, 0.15])])
        assert_close(found.values("Height"), 0.15, EXACT)

    @for_each(LOCATIONS, ("Sujudi-Haimes", "Levy", "Eigen Helicity", "Custom"))
    def test_an_image_with_two_components(self, association, criterion):
        data = datasets.paint(
            datasets.image((0, 8, 0, 8, 0, 0), (0.125,) * 3), lambda x: spiral(PLACES[0])(x)[:, :2]
        )
        self.check(cores(data, association, Criterion=criterion), [PLACES[0]])

    @for_each(LOCATIONS, (0, 0.3))
    def test_a_centre_where_blocks_meet(self, association, height):
        mesh = lattices.extruded(lattices.quads(8), 1, height) if height else lattices.quads(8)
        mesh = mesh.painted(spiral(PLACES[0]))
        quarters = partition.split(mesh, (mesh.sites(CELLS)[:, :2] > 0.5) @ [1, 2])
        found = cores(datasets.multiblock(*(part.grid() for part in quarters)), association)
        self.check(found, [(0.5, 0.5, height / 2)])

    @for_each(LOCATIONS)
    def test_a_pair_comes_strongest_first_and_the_saddle_between_is_no_centre(self, association):
        centres = [(0.75, 0.5, 0), (0.25, 0.5, 0)]

        def pair(x):
            strong, weak = (lamb_oseen(x, axial_speed=0, through=c, radius=0.06) for c in centres)
            return strong + 0.7 * weak

        self.check(cores(lattices.quads(48).painted(pair).grid(), association), centres, 0.015)

    @for_each(LOCATIONS)
    def test_a_slice_through_a_vortex_with_axial_flow_and_a_stream(self, association):
        mesh = lattices.triangles(8).painted(
            lambda x: spiral(PLACES[3])(x) + [3, 1, 0] + x[:, :1] * [0, 0, 4]
        )
        self.check(cores(mesh.poly_data(), association, ReferenceVelocity=[3, 1, 0]), [PLACES[3]])

    @for_each(LOCATIONS)
    def test_the_poles_of_a_spinning_sphere_wound_at_random(self, association):
        box = lattices.hexahedra(8).patch().moved(lambda x: x - 0.5)
        sphere = box.moved(lambda x: x / np.linalg.norm(x, axis=1, keepdims=True))
        sphere = sphere.with_cells(
            lambda cell: cell._replace(ids=cell.ids[::-1]) if cell.ids[0] % 3 else cell
        )
        axis = lattices.ROTATION[:, 0]
        found = cores(sphere.painted(lambda x: np.cross(axis, x)).poly_data(), association)
        self.assertEqual(sorted(np.round(found.points @ axis)), [-1, 1])
        assert_close(np.cross(found.points, axis), 0, 0.01, scale=1)

    @for_each(LOCATIONS)
    def test_a_wedge_that_is_not_taken_for_its_body(self, association):
        def revolve(x):
            angle = np.radians(5) * (x[:, 2] - 0.5)
            return np.column_stack([x[:, 0], x[:, 1] * np.cos(angle), x[:, 1] * np.sin(angle)])

        mesh = lattices.extruded(lattices.quads(8), 1).moved(revolve).painted(spiral(PLACES[3]))
        self.check(cores(run("GyreBoundaries", mesh.grid(), Axisymmetry="Off"), association), [PLACES[3]])

    @for_each(SHEETS, LOCATIONS)
    def test_a_no_slip_cylinder_is_no_vortex(self, build, association):
        def annulus(x):
            radius, angle = 1 + x[:, :1], 2 * np.pi * (x[:, 1:2] % 1)
            return radius * np.column_stack([np.cos(angle), np.sin(angle), 0 * angle])

        def couette(x):
            gap = np.linalg.norm(x, axis=1, keepdims=True) - 1
            return np.cross([0, 0, 1], x) * np.where(gap < 1e-9, 0, gap)

        mesh = build(16).moved(annulus).painted(couette)
        inner = [i for i in range(len(mesh.points)) if i % 17 == 0]
        edges = [Cell(vtk.VTK_LINE, (i, i + 1)) for i in range(16)]
        wall = Mesh(mesh.points[inner], edges).painted(couette)
        self.assertFalse(wall.arrays[CELLS, FIELD].any())
        found = cores(datasets.multiblock(mesh.grid(), wall.poly_data()), association, MinimumStrength=0)
        self.assertEqual(found.lines, [])

    @for_each(LOCATIONS, ((0.3, 0.3, 1), (0.2, 0.1, 1)))
    def test_a_slice_through_nodes_has_slivers_but_one_centre(self, association, normal):
        with Stage("GyreTestFlow", Flow="Lamb-Oseen", Resolution=16) as source:
            cut = simple.Slice(Input=source.proxy)
            cut.SliceType.Origin, cut.SliceType.Normal = (0, 0, 0), normal
            data = read(cut)
        self.check(cores(data, association), [(0, 0, 0)], 0.05)

    def test_lines_have_no_cores(self):
        data = datasets.paint(datasets.image((0, 8, 0, 0, 0, 0)), fields.linear)
        self.assertIn("2D or 3D", cores(data).warnings[0])
