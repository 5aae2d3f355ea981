"""The FTLE against exact flow maps."""

import unittest

import numpy as np
from paraview import simple

import flow_maps
from cores.common import LOCATIONS
from streamlines import unsteady
from support import datasets, fields, lattices, partition
from support.checks import EXACT, assert_close, for_each
from support.mesh import POINTS, Mesh
from unsteady.common import (
    FtleStage,
    cloud,
    exponential,
    ftle,
    image,
    image_series,
    log_stretch,
    on_image,
    positions_of,
    producer_of,
    results_of,
)

MIDDLE = np.full(3, 0.5)
NEAR_MIDDLE = MIDDLE + np.random.default_rng(0).uniform(-0.1, 0.1, (30, 3))


def linear(x):
    return (x - MIDDLE) @ fields.JACOBIAN.T


def check_linear(results, starts, duration, jacobian=fields.JACOBIAN):
    """A particle that leaves is stretched only until then."""
    exponents, ends, times = results
    deformations = np.array([exponential(jacobian * np.sign(duration) * time) for time in times])
    assert_close(exponents, log_stretch(deformations) / abs(duration), EXACT)
    assert_close(ends, MIDDLE + np.einsum("pij,pj->pi", deformations, starts - MIDDLE), 2e-4)
    assert_close(times.max(), abs(duration), EXACT)


class TestLinearFlows(unittest.TestCase):
    def test_an_unused_point_does_not_set_the_default_time(self):
        mesh = lattices.hexahedra(3)
        mesh = Mesh(np.vstack([mesh.points, [50, 0, 0]]), mesh.cells).painted(lambda x: x * [4, 0, 0])
        with FtleStage(mesh.grid()) as stage:
            stage.update()
            assert_close(stage.info("LastIntegrationTime"), 1 / 8, 1e-6)

    @for_each(lattices.SOLIDS, LOCATIONS, (0.8, -0.8))
    def test_on_every_solid(self, build, association, duration):
        data = lattices.irregular(build, 4).painted(linear).grid()
        results = ftle(data, duration, association, samples=cloud(NEAR_MIDDLE))
        check_linear(results, NEAR_MIDDLE, duration)
        assert_close(results[2], 0.8, EXACT)
        assert_close(
            results[1], MIDDLE + (NEAR_MIDDLE - MIDDLE) @ exponential(fields.JACOBIAN * duration).T, 1e-6
        )

    @for_each(("image", "turned image", "rectilinear", "curvilinear", "blocks"))
    def test_at_the_inputs_own_points(self, kind):
        ticks, mesh = np.linspace(0, 1, 7), lattices.irregular(lattices.mixed, 4)
        grid = image([0] * 3, [1] * 3, [7] * 3)
        data = {
            "image": lambda: grid,
            "turned image": lambda: datasets.image(
                (0, 6) * 3, [0.2] * 3, MIDDLE - lattices.rotate(np.full(3, 0.6)), lattices.ROTATION
            ),
            "rectilinear": lambda: datasets.rectilinear(ticks**1.5, ticks, ticks**0.7),
            "curvilinear": lambda: datasets.structured(
                positions_of(grid) + 0.03 * np.sin(5 * positions_of(grid)[:, ::-1]), [7] * 3
            ),
            "blocks": lambda: datasets.multiblock(
                *(part.grid() for part in partition.split(mesh, partition.sectors(mesh, 3)))
            ),
        }[kind]()
        datasets.paint(data, linear)
        check_linear(ftle(data, 0.5), datasets.sites(data, POINTS), 0.5)

    @for_each((lattices.quads, lattices.triangles, lattices.polygons, "layer"), LOCATIONS)
    def test_a_2d_flow_has_no_third_direction(self, build, association):
        """Its fluid shrinks in both directions, so one across the sheet would be the most stretched."""
        jacobian = np.array([[-1, 0.5, 0], [-0.5, -0.6, 0], [0, 0, 0]])
        mesh = lattices.extruded(lattices.quads(6), 1, 0.1) if build == "layer" else build(6)
        turn = lattices.ROTATION
        mesh = mesh.moved(lambda x: lattices.rotate(x - MIDDLE)).painted(
            lambda x: x @ turn @ jacobian.T @ turn.T
        )
        assert_close(ftle(mesh.grid(), 1, association)[0], log_stretch(exponential(jacobian)[:2, :2]), EXACT)

    def test_the_velocity_across_a_surface_moves_nothing(self):
        data = on_image(image([0, 0, 0], [1, 1, 0], [9, 9, 1]), lambda x: np.outer(x[:, 0], [0, 0, 5]))
        assert_close(ftle(data, 1)[0], 0, EXACT, scale=1)

    def test_a_sphere_that_spins_is_not_stretched(self):
        sphere = simple.Sphere(ThetaResolution=80, PhiResolution=80)
        data = simple.servermanager.Fetch(sphere)
        simple.Delete(sphere)
        datasets.paint(data, lambda x: np.cross([1, 2, 2], x) / 3)
        assert_close(ftle(data, 2 * np.pi)[0], 0, 0.01, scale=1)

    def test_a_slice_shows_the_stretching_across_it_too(self):
        data = on_image(image([0] * 3, [1] * 3, [5] * 3), lambda x: (x - MIDDLE) * [-1, -1, 2])
        with FtleStage(data, IntegrationTime=1) as stage:
            cut = simple.Slice(Input=stage.proxy.Input)
            cut.SliceType.Origin, cut.SliceType.Normal = MIDDLE.tolist(), [0, 0, 1]
            output = stage.update(Samples=cut)
            self.assertTrue(output.IsA("vtkPolyData") and output.GetNumberOfCells() > 0)
            assert_close(results_of(output)[0], 2, EXACT)
        simple.Delete(cut)

    def test_no_stretch_is_too_great(self):
        data = on_image(image([0] * 3, [1] * 3, [5] * 3), lambda x: (x - MIDDLE) * [3, -1, -2])
        for steps in (0, 1):
            assert_close(ftle(data, 1000, samples=cloud([MIDDLE]), NumberOfSteps=steps)[0], 3, EXACT)

    @for_each(LOCATIONS, ((0.2, 1.5), (2, -1.9)))
    def test_one_that_changes_in_time(self, association, window):
        start, duration = window
        seeds = NEAR_MIDDLE - MIDDLE
        with unsteady.series(lambda time: [unsteady.painted(unsteady.box(), time)]) as reader:
            exponents, ends, _ = ftle(reader, duration, association, start, samples=cloud(seeds))
        assert_close(exponents, 0, EXACT, scale=1)
        assert_close(ends, unsteady.carried(seeds, start, start + duration), 1e-5)

    def test_on_a_mesh_that_moves(self):
        def drifting(time):
            return [lattices.irregular(lattices.mixed, 4).moved(lambda x: x + 0.05 * time).painted(linear)]

        with unsteady.series(drifting) as reader:
            check_linear(ftle(reader, 0.8, time=0, samples=cloud(NEAR_MIDDLE)), NEAR_MIDDLE, 0.8)


class TestDoubleGyre(unittest.TestCase):
    def test_it_converges_to_the_published_values(self):
        points = np.array([[0.5, 0.5, 0], [1, 0.5, 0], [1.5, 0.25, 0]])
        published = [0.1633024, 0.0691409, 0.1310391]
        assert_close(flow_maps.ftle(flow_maps.double_gyre, points, 0, 15, 2), published, 1e-6)
        errors = []
        for n in (40, 80, 160):
            grid = image([0, 0, 0], [2, 1, 0], [2 * n + 1, n + 1, 1])
            with image_series(grid, flow_maps.double_gyre, np.linspace(0, 15, n + 1)) as reader:
                errors.append(abs(ftle(reader, 15, time=0, samples=cloud(points))[0] - published).max())
        self.assertLess(errors[2], 1e-3, errors)
        self.assertGreater(errors[0] / errors[2], 10, errors)

    def test_backward_over_the_whole_field(self):
        samples = image([0, 0, 0], [2, 1, 0], [41, 21, 1])
        grid = image([0, 0, 0], [2, 1, 0], [201, 101, 1])
        with image_series(grid, flow_maps.double_gyre, np.linspace(0, 10, 81)) as reader:
            exponents = ftle(reader, -8, time=10, samples=samples)[0]
        errors = abs(exponents - flow_maps.ftle(flow_maps.double_gyre, positions_of(samples), 10, -8, 2))
        self.assertLess(np.median(errors), 5e-4)
        self.assertLess(errors.max(), 0.03)


class TestSamples(unittest.TestCase):
    def setUp(self):
        self.data = lattices.irregular(lattices.mixed, 4).painted(linear).grid()

    def test_an_image_keeps_its_lattice_and_hides_what_is_outside(self):
        samples = image([0.4, 0.4, 0.5], [1.6, 0.6, 0.5], [4, 3, 1])
        with FtleStage(self.data, samples=samples, IntegrationTime=0.1) as stage:
            output = stage.update()
        self.assertEqual((output.GetDimensions(), output.GetOrigin()), ((4, 3, 1), (0.4, 0.4, 0.5)))
        is_inside = (positions_of(samples)[:, 0] < 1).tolist()
        self.assertEqual(np.isfinite(results_of(output)[0]).tolist(), is_inside)
        self.assertEqual([bool(output.IsPointVisible(each)) for each in range(12)], is_inside)

    def test_they_may_be_connected_and_taken_away(self):
        samples = producer_of(cloud(NEAR_MIDDLE))
        with FtleStage(self.data, IntegrationTime=0.1) as stage:
            kinds = [stage.update(Samples=each).GetClassName() for each in (None, samples, None)]
        simple.Delete(samples)
        self.assertEqual(kinds, ["vtkUnstructuredGrid", "vtkPolyData", "vtkUnstructuredGrid"])

    def test_a_warning_says_when_all_are_outside(self):
        with FtleStage(self.data, samples=cloud(NEAR_MIDDLE + 5)) as stage:
            self.assertRegex(" ".join(stage.attempt().warnings), "no point of Samples lies in the mesh")

    def test_the_usual_time_of_a_steady_flow_crosses_half_the_mesh(self):
        data = on_image(image([0] * 3, [6, 1, 1], [4] * 3), lambda x: np.tile([2.0, 0, 0], (len(x), 1)))
        with FtleStage(data) as stage:
            stage.update()
            assert_close(stage.info("LastIntegrationTime"), 1.5, EXACT)

    def test_a_velocity_that_is_no_number_spoils_only_its_own_cells(self):
        grid = image([0] * 3, [1] * 3, [11] * 3)
        data = on_image(grid, lambda x: np.where(x[:, :1] > 0.85, np.nan, [1.0, 0, 0]))
        exponents = ftle(data, 1)[0]
        assert_close(exponents[positions_of(grid)[:, 0] < 0.65], 0, EXACT, scale=1)
        self.assertTrue(np.isnan(exponents[positions_of(grid)[:, 0] > 0.85]).all())
