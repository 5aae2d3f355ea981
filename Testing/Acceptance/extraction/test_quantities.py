"""What GyreContour takes the levels of, what it chooses, and the arrays that surfaces carry."""

import unittest

import numpy as np

from contract.common import check_refused, smooth_mesh
from extraction.common import (
    CENTRE,
    LOCATIONS,
    SCALAR,
    Surface,
    contour,
    height,
    inner_jitter,
    only_in_cells,
    plane,
    resample,
    slice_data,
    with_scalar,
)
from meshes.common import box, painted, vortex
from poisson.common import with_arrays
from support import datasets, fields, files, lattices
from support.checks import EXACT, ROUND_OFF, assert_close, for_each
from support.mesh import CELLS, FIELD, POINTS, set_array
from support.pipeline import Stage, run

CORE = 0.2
# At a distance r from the axis of meshes.common.vortex(), with s = (r / CORE)^2.
CRITERIA = {
    "Q Criterion": lambda s: np.exp(-2 * s) * (1 - 2 * s),
    "Lambda2": lambda s: -np.exp(-2 * s) * (1 - 2 * s),
    "Vorticity Magnitude": lambda s: 2 * np.exp(-s) * (1 - s),
    "Swirling Strength": lambda s: np.exp(-s) * np.sqrt(1 - 2 * s),
    "Liutex": lambda s: 2 * np.exp(-s) * (1 - 2 * s),
    "Omega": lambda s: (1 - s) ** 2 / ((1 - s) ** 2 + s**2 + 0.001 * np.exp(2 * s)),
}


def vortex_tube(n):
    return painted(box((0, 0, 0), (1, 1, 0.2), (n, n, 3), "hexahedra"), vortex((0, 0, 1), CENTRE, CORE))


def radii(surface):
    return np.linalg.norm((surface.points - CENTRE)[:, :2], axis=1)


class TestCriteria(unittest.TestCase):
    @for_each(CRITERIA, LOCATIONS)
    def test_a_vortex_gives_a_cylinder_of_the_exact_radius(self, quantity, location):
        level = CRITERIA[quantity](0.25)
        errors = []
        for n in (40, 80):
            surface = contour(vortex_tube(n), level, Quantity=quantity, ContourBy=[location, FIELD])
            errors.append(np.abs(radii(surface) / (CORE / 2) - 1).max())
        self.assertLess(errors[1], 0.01)
        self.assertGreater(errors[0] / errors[1], 3.3, errors)
        assert_close(surface.values(quantity), level, 0)
        assert_close(surface.values(FIELD), vortex((0, 0, 1), CENTRE, CORE)(surface.points), 1e-2)

    @for_each(LOCATIONS)
    def test_it_is_the_contour_of_the_gradients_result(self, location):
        data = smooth_mesh(n=6).grid()
        gradient = run(
            "GyreGradient", data, ScalarArray=[location, FIELD], ResultLocation="Points", ComputeQCriterion=1
        )
        level = np.median(datasets.values(gradient, POINTS, "Q Criterion")) + 1e-3
        direct = contour(data, level, Quantity="Q Criterion", ContourBy=[location, FIELD])
        assert_close(direct.points, contour(gradient, level, ContourBy=[POINTS, "Q Criterion"]).points, EXACT)

    @for_each(CRITERIA)
    def test_the_chosen_level_shows_the_vortex(self, quantity):
        with Stage("GyreContour", vortex_tube(60), Quantity=quantity) as stage:
            inner = radii(Surface.of(stage.update())).min()
            level = stage.info("LastIsosurface")
        self.assertTrue(0.3 * CORE < inner < CORE, inner)
        assert_close([CRITERIA[quantity]((inner / CORE) ** 2)], level, 0.03, abs(CRITERIA[quantity](0)))

    def test_by_default_a_scalar_is_cut_in_the_middle_of_its_range(self):
        data = with_scalar(
            painted(box((0, 0, 0), (1, 1, 1), [5] * 3), fields.smooth), lambda x: 3 + 4 * x[:, 0]
        )
        with Stage("GyreContour", data) as stage:
            assert_close(Surface.of(stage.update()).points[:, 0], 0.5, EXACT)
            self.assertEqual(stage.info("LastIsosurface"), 5)

    @for_each(("Array", "Magnitude"), LOCATIONS)
    def test_the_magnitude_of_a_vector(self, quantity, location):
        data = painted(
            inner_jitter(lattices.mixed, 4).grid(), lambda x: np.outer(2 + height(x), [0.6, 0, -0.8])
        )
        surface = contour(data, 2, Quantity=quantity, ContourBy=[location, FIELD], ComputeGradients=1)
        assert_close(height(surface.points), 0, EXACT, scale=1)
        assert_close(surface.values("Gradients"), [1, -2, 0.5], EXACT)

    def test_an_empty_surface_says_why(self):
        data = with_scalar(
            painted(box((0, 0, 0), (1, 1, 1), [4] * 3), lambda x: x * [1, -1, 0]), lambda x: 0 * x[:, 0] + 7
        )
        for properties, pattern in (
            ({}, "'Scalar' ranges from 7 to 7, and so is uniform"),
            ({"Quantity": "Magnitude", "Isosurfaces": [9]}, "from 0 to 1.41.*Set Isosurfaces"),
            ({"Quantity": "Q Criterion"}, "no vortex"),
        ):
            with Stage("GyreContour", data, **properties) as stage:
                self.assertRegex("".join(stage.attempt().warnings), pattern)
                self.assertEqual(stage.output.GetNumberOfPoints(), 0)
        with Stage("GyreSlice", data, SliceOffsetValues=[5]) as stage:
            self.assertRegex("".join(stage.attempt().warnings), "crosses no cell")

    def test_what_cannot_work_is_refused(self):
        data = smooth_mesh().grid()
        for properties, pattern in (
            ({"Quantity": "Lambda2", "ContourBy": [POINTS, SCALAR]}, "ContourBy needs a vector"),
            ({"ContourBy": [POINTS, "Absent"]}, "no numeric point array named 'Absent'"),
            ({"Isosurfaces": [1, np.nan]}, "Isosurfaces is nan"),
        ):
            with Stage("GyreContour", data, **properties) as stage:
                check_refused(self, stage, pattern)
        with Stage("GyreSlice", data) as stage:
            stage.proxy.SliceType.Normal = [0, 0, 0]
            check_refused(self, stage, "Normal is zero")


class TestWalls(unittest.TestCase):
    def test_a_cell_field_meets_a_wall_at_its_value(self):
        """The cell next to the wall has 1, and the wall 0. So half of that lies between them."""
        mesh = lattices.hexahedra(4)
        wall = mesh.patch(lambda x: x[:, 2] < 1e-9)
        data = datasets.multiblock(
            fluid=mesh.with_array(CELLS, SCALAR, np.ones(64)).grid(),
            wall=wall.with_array(CELLS, SCALAR, np.zeros(16)).poly_data(),
        )
        surface = contour(data, 0.5, CELLS)
        assert_close([surface.area_vectors()[:, 2].sum()], -1, EXACT)
        self.assertTrue(((surface.points[:, 2] > 0) & (surface.points[:, 2] < 0.25)).all())
        cut = Surface.of(slice_data(data, plane((0.3, 0, 0), (1, 0, 0)), SmoothCellData=1))
        assert_close(cut.values(SCALAR)[cut.points[:, 2] == 0], 0, 0, scale=1)

    @for_each((False, True))
    def test_the_cavity_has_its_lids_speed_and_no_slip(self, patches):
        data = only_in_cells(files.openfoam("cavity", patches=patches))
        cut = Surface.of(slice_data(data, plane((0.052, 0, 0), (1, 0, 0)), SmoothCellData=1))
        velocity, y = cut.values("U"), cut.points[:, 1]
        assert_close(velocity[y == y.max()], [1, 0, 0], 1e-3)
        assert_close(velocity[y == 0], 0, 0, scale=1)
        # No cell is this fast.
        fast = contour(data, 0.95, ContourBy=[CELLS, "U"])
        self.assertGreater(np.ptp(fast.points[:, 0]), 0.08)
        self.assertGreater(fast.points[:, 1].min(), 0.0975)


class TestCarriedArrays(unittest.TestCase):
    @for_each(("GyreContour", "GyreSlice"))
    def test_every_type_and_width(self, name):
        mesh = inner_jitter(lattices.mixed, 4)
        data = with_scalar(mesh.grid(), lambda x: x[:, 0])
        wide = np.arange(len(mesh.points)) + (2**62 + 1)
        set_array(data, POINTS, "Wide", wide)
        set_array(data, POINTS, "Tensor", np.tile(fields.linear(mesh.points), 3).astype(np.float32))
        set_array(data, CELLS, "Cell", np.arange(len(mesh.cells), dtype=np.int16))
        set_array(data, CELLS, "Centroid", mesh.sites(CELLS))
        surface = Surface.of(run(name, data))
        self.assertEqual([surface.values(each).dtype for each in ("Wide", "Tensor")], [np.int64, np.float32])
        assert_close(surface.values("Tensor"), np.tile(fields.linear(surface.points), 3), 1e-6)
        nearest = mesh.points[surface.values("Wide")[:, 0] - wide[0]]
        self.assertLess(np.linalg.norm(nearest - surface.points, axis=1).max(), 0.22)
        cells = surface.values("Cell", CELLS)[:, 0]
        assert_close(surface.values("Centroid", CELLS), mesh.sites(CELLS)[cells], 0)
        for triangle, cell in zip(surface.points[surface.cells], cells, strict=True):
            corners = mesh.points[list(mesh.cells[cell].ids)]
            self.assertTrue(
                ((triangle >= corners.min(axis=0) - 1e-12) & (triangle <= corners.max(axis=0) + 1e-12)).all()
            )

    @for_each((1, 2, 3, 4))
    def test_smooth_cell_data_is_exact_for_a_linear_field(self, width):
        def field(x):
            return np.tile(fields.linear(x), 2)[:, :width]

        mesh = inner_jitter(lattices.mixed, 4)
        data = mesh.with_array(CELLS, FIELD, field(mesh.sites(CELLS))).grid()
        surface = Surface.of(slice_data(data, SmoothCellData=1))
        assert_close(surface.values(FIELD), field(surface.points), EXACT)
        self.assertEqual(len(surface.values(FIELD, CELLS)), len(surface.cells))

    def test_an_array_without_the_flows_symmetry_is_left_as_it_is(self):
        data = with_scalar(painted(box((0, 0, 0), (1, 1, 1), [4] * 3), fields.linear), height)
        surface = Surface.of(slice_data(run("GyreBoundaries", data, PeriodicAxes=[1, 1, 1])))
        assert_close(surface.values(FIELD), fields.linear(surface.points), ROUND_OFF)

    def test_nor_is_it_changed_where_it_is_contoured(self):
        data = with_scalar(painted(box((0, 0, 0), (1, 1, 1), [4] * 3), fields.linear), lambda x: x[:, 0])
        surface = contour(run("GyreBoundaries", data, PeriodicAxes=[1, 1, 1]), 0.1)
        assert_close(surface.points[:, 0], 0.1, EXACT)
        assert_close([surface.size()], 1, EXACT)

    @for_each(LOCATIONS)
    def test_an_array_that_a_block_lacks_is_nan_there(self, location):
        solid, fluid = (with_scalar(box((x, 0, 0), (x + 1, 1, 1), [4] * 3), height) for x in (0, 2))
        data = datasets.multiblock(solid, with_arrays(fluid, location, Flow=fields.linear))
        cut = Surface.of(slice_data(data, plane((0, 0, 0.4), (0, 0, 1)), SmoothCellData=1))
        sampled = resample(data, cut.points, CellData="Smooth")
        in_fluid = cut.points[:, 0] > 1.5
        for values in (cut.values("Flow"), datasets.values(sampled, POINTS, "Flow")):
            assert_close(values[in_fluid], fields.linear(cut.points[in_fluid]), EXACT)
            self.assertEqual(np.isnan(values).all(axis=1).tolist(), (~in_fluid).tolist())
        if location == CELLS:
            self.assertEqual(np.isnan(cut.values("Flow", CELLS)).mean(), 0.5)

    def test_nan_spoils_only_its_cells(self):
        data = with_scalar(
            box((0, 0, 0), (1, 1, 1), [4] * 3),
            lambda x: np.where(np.abs(x - 0.5).max(axis=1) < 0.1, np.nan, x[:, 0]),
        )
        assert_close([contour(data, 0.4).size()], 0.75, EXACT)
