"""Flow rates and means through surfaces that cut the mesh."""

import unittest

import numpy as np
from paraview import simple
from vtkmodules.util import vtkConstants as vtk

from loads.common import LOCATIONS, PRESSURE, along, flow_rates, with_flow
from loads.flows import cube, side
from meshes import common as meshes
from meshes.test_high_order import unit_cube
from support import datasets, fields, lattices
from support.cells import Cell
from support.checks import EXACT, assert_close, for_each
from support.mesh import FIELD, POINTS, Mesh, point_positions, set_array
from support.pipeline import Stage, run

ROW = "surface 1"


def polygon(*corners):
    return Mesh(np.array(corners, float), [Cell(vtk.VTK_POLYGON, tuple(range(len(corners))))])


def sheet(x, slope=0.0):
    """It faces along x, and reaches far beyond the unit cube."""
    return polygon(*[(x + slope * (y - 0.5), y, z) for y, z in ((-3, -3), (4, -3), (4, 4), (-3, 4))])


def through(surface, data, location, **properties):
    source = simple.TrivialProducer()
    source.GetClientSideObject().SetOutput(surface.poly_data() if isinstance(surface, Mesh) else surface)
    try:
        return flow_rates(data, location, Surfaces=[source], **properties)[ROW]
    finally:
        simple.Delete(source)


def linear_at(*point):
    return fields.linear(np.array([point], float))[0]


class TestSections(unittest.TestCase):
    @for_each(lattices.SOLIDS, LOCATIONS)
    def test_a_linear_flow_is_exact(self, build, location):
        """Also in the faces of cells, and on both sides of the mesh."""
        mesh = cube(build, 4)
        data = datasets.multiblock(
            fluid=mesh.painted(fields.linear).grid(), skin=mesh.patch().painted(fields.linear).poly_data()
        )
        for x, slope in ((0.4, 0.3), (0.5, 0), (0, 0), (1, 0)):
            row = through(sheet(x, slope), data, location, Density=3)
            rate = linear_at(x, 0.5, 0.5) @ [1, -slope, 0]
            assert_close([row["Area"]], np.hypot(1, slope), EXACT)
            assert_close([row["FlowRate"], row["MassFlowRate"]], [rate, 3 * rate], EXACT)
            assert_close(row[f"{FIELD} (area mean)"], linear_at(x, 0.5, 0.5), EXACT)

    @for_each((lattices.hexahedra, lattices.tetrahedra), LOCATIONS, (0, 0.25, 0.5, 1))
    def test_a_plane_through_the_faces_counts_once(self, build, location, x):
        data = build(4).painted(lambda x: along(0, np.ones(len(x)))).grid()
        assert_close([through(sheet(x), data, location)["FlowRate"]], 1, EXACT)
        assert_close([through(sheet(x).moved(lambda x: x[::-1]), data, location)["FlowRate"]], -1, EXACT)

    def test_a_float_plane_on_the_boundary(self):
        data = lattices.tetrahedra(3).moved(lambda x: 0.3 * x).painted(np.ones_like).grid()
        assert_close([through(sheet(0.3).moved(np.float32), data, POINTS)["Area"]], 0.09, 1e-6)

    @for_each(LOCATIONS)
    def test_the_mean_by_flux(self, location):
        data = with_flow(lattices.hexahedra(3), lambda x: along(0, x[:, 1]), lambda x: x[:, 1]).grid()
        row = through(sheet(0.4), data, location)
        assert_close([row[f"{PRESSURE} (area mean)"], row[f"{PRESSURE} (flux mean)"]], [1 / 2, 2 / 3], EXACT)

    @for_each(LOCATIONS)
    def test_a_closed_surface_gives_the_divergence(self, location):
        box = lattices.hexahedra(1).patch().moved(lambda x: 0.5 + 0.4 * lattices.rotate(x - 0.5))
        row = through(box, cube(lattices.mixed, 6).painted(fields.linear).grid(), location)
        assert_close([row["FlowRate"], row["Area"]], [np.trace(fields.JACOBIAN) * 0.4**3, 6 * 0.4**2], EXACT)

    @for_each(("Slice", "GyreSlice"), LOCATIONS)
    def test_a_slice_of_the_same_mesh(self, name, location):
        data = cube(lattices.mixed, 4).painted(fields.linear).grid()
        source = simple.TrivialProducer()
        source.GetClientSideObject().SetOutput(data)
        cut = getattr(simple, name)(Input=source)
        cut.SliceType.Origin, cut.SliceType.Normal = [0.45, 0.5, 0.5], [1, 0.1, 0]
        row = flow_rates(source, location, Surfaces=[cut])[ROW]
        simple.Delete(cut)
        simple.Delete(source)
        assert_close(row["Normal"], np.array([1, 0.1, 0]) / np.hypot(1, 0.1), 1e-6)
        assert_close([row["FlowRate"]], linear_at(0.45, 0.5, 0.5) @ [1, 0.1, 0], 1e-6)

    @for_each((lattices.triangles, lattices.polygons), LOCATIONS, (0.37, 0.5, 0))
    def test_a_2d_mesh_takes_a_plane_or_a_line(self, build, location, x):
        data = build(6).painted(lambda x: along(0, 1 + 2 * x[:, 1])).grid()
        line = Mesh(np.array([[x, -1, 0], [x, 0.4, 0], [x, 2, 0]]), [Cell(vtk.VTK_POLY_LINE, (0, 1, 2))])
        # Edges of this plane lie in the mesh.
        divided = lattices.quads(2).moved(
            lambda p: np.column_stack([p[:, 2] + x, 4 * p[:, 0] - 2, 4 * p[:, 1] - 2])
        )
        for surface in (sheet(x), divided, line):
            row = through(surface, data, location)
            assert_close([row["Area"], row["FlowRate"]], [1, 2], 1e-9 if location == POINTS else 1e-2)

    @for_each((meshes.amr, meshes.overset), LOCATIONS)
    def test_covered_cells_count_once(self, build, location):
        row = through(sheet(0.47), meshes.painted(build(8), np.ones_like), location)
        assert_close([row["Area"]], 1, EXACT if build is meshes.amr else 0.15)

    def test_high_order_cells_use_their_polynomial(self):
        grid = unit_cube("QUADRATIC_TETRA", 2)
        y = point_positions(grid)[:, 1]
        set_array(grid, POINTS, FIELD, along(0, 6 * y * (1 - y)))
        assert_close([through(sheet(0.4, 0.2), grid, POINTS)["FlowRate"]], 1, EXACT)

    @for_each(LOCATIONS)
    def test_a_named_surface_inside_the_flow(self, location):
        mesh = lattices.hexahedra(4)
        inner = side(mesh, 0, 1).moved(lambda x: x * [0.5, 1, 1])
        data = datasets.multiblock(
            fluid=mesh.painted(np.ones_like).grid(), probe=inner.painted(np.ones_like).poly_data()
        )
        for each in (data, run("GyreBoundaries", data, Interior=["probe"])):
            rows = flow_rates(each, location, Patches=["probe"])
            assert_close([rows["probe"]["Area"], rows["probe"]["FlowRate"]], 1, EXACT)

    def test_a_surface_that_misses_says_so(self):
        plane = simple.Plane(Origin=[5, 0, 0], Point1=[5, 1, 0], Point2=[5, 0, 1])
        self.addCleanup(simple.Delete, plane)
        with Stage(
            "GyreFlowRates", lattices.hexahedra(2).painted(np.ones_like).grid(), Surfaces=[plane]
        ) as stage:
            self.assertRegex(stage.attempt().warnings[0], "'surface 1' does not cut the mesh")

    def test_a_line_cannot_cut_a_solid(self):
        line = simple.Line()
        self.addCleanup(simple.Delete, line)
        with Stage(
            "GyreFlowRates", lattices.hexahedra(2).painted(np.ones_like).grid(), Surfaces=[line]
        ) as stage:
            self.assertRegex(stage.attempt().errors[0], "only lines")
