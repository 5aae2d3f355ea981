"""Curvatures against those of spheres, tori and cylinders, on good and bad meshes."""

import unittest

import numpy as np
from paraview import simple
from vtkmodules.util import vtkConstants as vtk

from fronts.common import STENCILS, curved
from fronts.surfaces import Surface, sheet, sphere, torus, torus_curvatures, uv_sphere
from support import datasets, lattices
from support.cells import Cell
from support.checks import ROUND_OFF, assert_close, for_each
from support.mesh import POINTS, Mesh
from support.pipeline import read, run

MEAN = "Mean_Curvature"


def orders(errors):
    return np.log2(np.divide(errors[:-1], errors[1:]))


def of_data(data, name=MEAN, **properties):
    return datasets.values(run("GyreSurfaceCurvature", data, **properties), POINTS, name)


def rolled(x):
    """The unit square, about a third of the way round a cylinder of radius 0.5."""
    return np.column_stack([0.5 * np.cos(2 * x[:, 0]), 0.5 * np.sin(2 * x[:, 0]), x[:, 1]])


class TestConvergence(unittest.TestCase):
    @for_each(STENCILS)
    def test_a_sphere_at_second_order(self, stencil):
        exact = {MEAN: 2, "Gauss_Curvature": 4, "Minimum_Curvature": 2, "Maximum_Curvature": 2}
        found = [curved(sphere(level, 0.5), stencil) for level in (3, 4, 5)]
        errors = {
            name: [np.abs(one[name] / value - 1).max() for one in found] for name, value in exact.items()
        }
        self.assertGreater(orders(errors[MEAN]).min(), 1.8)
        self.assertGreater(orders(errors["Gauss_Curvature"]).min(), 1.8)
        for name in exact:
            self.assertLess(errors[name][-1], 3e-3, name)
        assert_close(found[-1]["Normals"], sphere(5).points, 1e-4)

    @for_each(STENCILS, ((0, 1.8, 64), (0.25, 0.9, 32)))
    def test_a_torus_at_second_order_and_at_first_when_irregular(self, stencil, case):
        jitter, order, coarsest = case
        errors = []
        for n in (coarsest, 2 * coarsest, 4 * coarsest):
            surface = torus(n, jitter)
            low, high = torus_curvatures(surface.points)
            exact = {MEAN: (low + high) / 2, "Minimum_Curvature": low, "Maximum_Curvature": high}
            found = curved(surface, stencil)
            errors.append([np.abs(found[name] - values).mean() for name, values in exact.items()])
        self.assertGreater(orders(errors).min(), order)
        for name, values in exact.items():
            assert_close(found[name], values, 0.03 * (32 / coarsest) ** 2, scale=1)
        assert_close(found["Gauss_Curvature"], low * high, 0.015 * (32 / coarsest) ** 2)

    def test_a_solid_torus_as_one_o_grid_at_second_order_everywhere(self):
        errors = []
        for n in (40, 80):
            axis, tube, r = np.mgrid[
                0 : 2 * np.pi : 2j * n + 1j, 0 : 2 * np.pi : 1j * n + 1j, 0:0.3:3j
            ].reshape(3, -1)
            reach = 1 + r * np.cos(tube)
            points = np.column_stack([reach * np.cos(axis), reach * np.sin(axis), r * np.sin(tube)])
            found = of_data(datasets.structured(points, (3, n + 1, 2 * n + 1)), "Gauss_Curvature")[:, 0]
            errors.append(np.abs(found - np.where(r == 0.3, np.cos(tube) / (0.3 * reach), 0)).max())
        self.assertGreater(orders(errors)[0], 1.8)
        self.assertLess(errors[1], 0.04)

    @for_each(STENCILS)
    def test_paraviews_sphere_is_within_a_percent_at_its_poles_too(self, stencil):
        data = read(simple.Sphere(Radius=0.5, ThetaResolution=128, PhiResolution=64))
        assert_close(of_data(data, Stencil=stencil), 2, 0.01)

    def test_single_precision_points_stop_converging_unless_the_fit_widens(self):
        def errors(kind, stencil):
            surfaces = (sphere(level, 0.15, 5).moved(lambda x: x.astype(kind)) for level in (4, 6))
            return [np.abs(0.15 * curved(surface, stencil)[MEAN] - 1).max() for surface in surfaces]

        for stencil in STENCILS:
            self.assertGreater(orders(errors(np.float64, stencil))[0], 3.6)
        self.assertLess(orders(errors(np.float32, "One And A Half Ring"))[0], 0)
        self.assertLess(max(errors(np.float32, "Two Ring")), 0.01)


class TestRims(unittest.TestCase):
    @for_each(STENCILS)
    def test_a_ragged_cap(self, stencil):
        whole = sphere(5)
        assert_close(curved(whole.where(whole.centres()[:, 2] > 0.2), stencil)[MEAN], 1, 3e-3)

    @for_each(STENCILS)
    def test_a_cylinder_to_its_corners(self, stencil):
        found = curved(sheet(40).moved(rolled), stencil)
        assert_close(found["Maximum_Curvature"], 2, 0.02)
        assert_close(found["Minimum_Curvature"], 0, 0.02, scale=2)

    def test_an_open_surface_keeps_the_winding_of_most_of_its_area(self):
        surface = sheet(12).moved(rolled)
        few = np.arange(len(surface.triangles)) % 4 == 0
        assert_close(curved(surface.reversed(few))[MEAN], 1, 0.1)
        assert_close(curved(surface.reversed(~few))[MEAN], -1, 0.1)

    def test_a_strip_one_cell_wide_bends_only_along_itself(self):
        strip = sheet(40).where(sheet(40).centres()[:, 1] < 1 / 40).moved(rolled)
        found = curved(strip)
        assert_close(found["Maximum_Curvature"], 2, 0.05)
        assert_close(found["Minimum_Curvature"], 0, 0.05, scale=2)

    def test_one_triangle_is_flat(self):
        found = curved(sheet(1).where([0]).moved(lattices.rotate))
        assert_close(found["Normals"], lattices.rotate(np.array([[0, 0, 1.0]])), ROUND_OFF)
        assert_close(found[MEAN], 0, 1e-9, scale=1)


class TestBadMeshes(unittest.TestCase):
    SURFACE = torus(16, 0.2)

    @for_each(STENCILS)
    def test_unwelded_and_wound_at_random(self, stencil):
        chosen = np.random.default_rng(1).random(len(self.SURFACE.triangles)) < 0.7
        spoiled = self.SURFACE.reversed(chosen)
        expected, found = curved(self.SURFACE, stencil), curved(spoiled.unwelded(), stencil)
        for name in (MEAN, "Gauss_Curvature", "Normals"):
            assert_close(found[name], expected[name][spoiled.triangles.ravel()], ROUND_OFF)

    def test_each_closed_piece_faces_outward_however_small(self):
        pieces = sphere(3).reversed() + sphere(3, 1e-6, 3).reversed() + sphere(3, 2, -5)
        assert_close(curved(pieces)[MEAN] * np.repeat([1, 1e-6, 2], len(sphere(3).points)), 1, 0.02)

    def test_repeated_and_collapsed_triangles_do_not_show(self):
        triangles = self.SURFACE.triangles
        extra = np.concatenate([triangles, triangles[::3, ::-1], triangles[:9, [0, 1, 1]]])
        assert_close(curved(Surface(self.SURFACE.points, extra))[MEAN], curved(self.SURFACE)[MEAN], ROUND_OFF)

    def test_a_fin_on_a_sphere_does_not_show(self):
        ball = sphere(3)
        a, b = ball.triangles[0, :2]
        points, fin = np.vstack([ball.points, 2 * ball.points[a]]), [a, b, len(ball.points)]
        for triangles in ([ball.triangles, fin], [fin, ball.triangles]):
            assert_close(curved(Surface(points, np.vstack(triangles)))[MEAN][:-1], 1, 0.02)

    def test_a_band_with_one_side(self):
        def twisted(x):
            turn, across = 2 * np.pi * x[:, 0], 0.4 * (x[:, 1] - 0.5)
            reach = 1 + across * np.cos(turn / 2)
            return np.column_stack([reach * np.cos(turn), reach * np.sin(turn), across * np.sin(turn / 2)])

        flat = sheet(128, 8)
        found = curved(flat.moved(twisted))["Gauss_Curvature"]
        # A ruled surface that twists by half a radian a unit of length.
        assert_close(found[flat.points[:, 1] == 0.5], -0.25, 0.1)

    def test_nan_spoils_only_the_stencils_that_hold_it(self):
        points = sphere(4).points
        far = np.linalg.norm(points - points[100], axis=1) > 0.3
        points[100] = np.nan
        assert_close(curved(Surface(points, sphere(4).triangles))[MEAN][far], 1, 0.01)

    def test_the_poles_of_a_structured_globe(self):
        down, around = np.mgrid[0 : np.pi : 33j, 0 : 2 * np.pi : 65j].reshape(2, -1)
        points = np.column_stack([np.sin(down) * np.cos(around), np.sin(down) * np.sin(around), np.cos(down)])
        assert_close(of_data(datasets.structured(points, (65, 33, 1))), 1, 0.01)


class TestCells(unittest.TestCase):
    @for_each((lattices.quads, lattices.polygons, lattices.strips))
    def test_polygons_and_strips(self, build):
        found = of_data(build(24).moved(rolled).poly_data())
        assert_close(np.abs(found), 1, 0.05)

    def test_a_concave_polygon_is_not_folded(self):
        outline = np.array([[0, 0], [4, 0], [4, 3], [3, 3], [3, 1], [2, 1], [1, 1], [1, 3], [0, 3.0]])
        comb = Mesh(np.column_stack([outline, np.zeros(9)]), [Cell(vtk.VTK_POLYGON, tuple(range(9)))])
        assert_close(of_data(comb.poly_data(), "Normals"), [0, 0, 1], ROUND_OFF)

    def test_the_middle_nodes_of_quadratic_triangles(self):
        coarse, fine = sphere(3), sphere(4)
        nodes = np.column_stack([coarse.triangles, fine.triangles[3::4]])
        mesh = Mesh(fine.points, [Cell(vtk.VTK_QUADRATIC_TRIANGLE, tuple(ids)) for ids in nodes.tolist()])
        assert_close(of_data(mesh.grid()), 1, 0.02)

    def test_solids_have_it_on_their_boundary(self):
        def inflated(x):
            return (
                x
                * np.abs(x).max(axis=1, keepdims=True)
                / np.maximum(np.linalg.norm(x, axis=1, keepdims=True), 1e-30)
            )

        ball = lattices.hexahedra(12).moved(lambda x: inflated(2 * x - 1))
        assert_close(of_data(ball.grid())[:, 0], np.linalg.norm(ball.points, axis=1) > 0.999, 0.06)

    def test_the_inputs_arrays_stay(self):
        ball = uv_sphere(8, 6)
        marked = Surface(ball.points, ball.triangles, {"Height": ball.points[:, 2], "Normals": -ball.points})
        found = curved(marked)
        assert_close(found["Height"], ball.points[:, 2], 0)
        assert_close(found["Normals"], ball.points, 0.03)
