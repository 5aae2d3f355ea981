"""Walls, openings, periodic pairs and axes make no ridges in the FTLE."""

import unittest

import numpy as np
from paraview import simple

import flow_maps
from boundaries.common import opened
from cores.common import LOCATIONS
from support import datasets, lattices
from support.checks import EXACT, assert_close, for_each
from support.lines import lines_of
from support.mesh import CELLS, POINTS
from support.pipeline import SeededStage, Stage
from unsteady.common import cloud, ftle, image, on_image, positions_of


def in_shear(strain):
    """The logarithm of the stretch."""
    return np.arcsinh(abs(strain) / 2)


class TestExactFlows(unittest.TestCase):
    @for_each(LOCATIONS, (1, -1))
    def test_a_stream_through_openings_is_not_stretched(self, association, duration):
        data = lattices.irregular(lattices.mixed, 4).painted(lambda x: 0 * x + [0.6, 0.2, 0.1]).grid()
        exponents, _, times = ftle(data, duration, association)
        assert_close(exponents, 0, EXACT, scale=1)
        self.assertTrue(0.1 < (times < 1).mean() < 0.95)

    def test_a_rotation_that_grazes_the_boundary_is_not_stretched(self):
        data = on_image(image([-1, -1, 0], [1, 1, 0], [21, 21, 1]), lambda x: np.cross([0, 0, 1], x))
        assert_close(ftle(data, 10)[0], 0, EXACT, scale=1)

    @for_each(LOCATIONS)
    def test_a_wall_has_only_its_shear(self, association):
        mesh = lattices.hexahedra(6).painted(lambda x: np.outer(x[:, 1], [3, 0, 0]))
        data = datasets.multiblock(
            fluid=mesh.grid(), wall=mesh.patch(lambda x: x[:, 1] < 1e-9).painted(lambda x: 0 * x).poly_data()
        )
        exponents, _, times = ftle(data, 2, association)
        assert_close(exponents, in_shear(3 * times) / 2, EXACT)
        assert_close(times[datasets.sites(data, POINTS)[:, 1] == 0], 2, EXACT)

    def test_two_streams_on_either_side_of_a_thin_plate_make_no_ridge(self):
        halves = [
            on_image(
                image([0, low, 0], [4, high, 0], [9, 5, 1]), lambda x, speed=speed: 0 * x + [speed, 0, 0]
            )
            for low, high, speed in ((-1, -0.01, 1), (0.01, 1, -1))
        ]
        samples = image([1, -0.95, 0], [3, 0.95, 0], [5, 20, 1])
        assert_close(ftle(datasets.multiblock(*halves), 1, samples=samples)[0], 0, EXACT, scale=1)

    @for_each((2, -2))
    def test_a_periodic_box_has_no_seam(self, duration):
        def drifting(x, _time=0):
            return flow_maps.cellular(x) / 2 + [3, 2.5, -2]

        grid = image([0] * 3, [2 * np.pi] * 3, [41] * 3)
        starts = positions_of(grid)[::97]
        with Stage("GyreBoundaries", on_image(grid, drifting), PeriodicAxes=[1, 1, 1]) as periodic:
            exponents, ends, times = ftle(periodic.proxy, duration, samples=cloud(starts))
        assert_close(times, 2, EXACT)
        assert_close(ends, flow_maps.flow_map(drifting, starts, 0, duration), 0.02, scale=1)
        assert_close(exponents, flow_maps.ftle(drifting, starts, 0, duration), 0.01, scale=1)

    @for_each(LOCATIONS)
    def test_a_meridional_mesh_is_its_body_of_revolution(self, association):
        """Burgers' strain, with a rigid swirl. Backward, the greatest stretch is that of the radius."""
        data = image([0, -1, 0], [1, 1, 0], [9, 9, 1])
        datasets.paint(data, lambda x: x * [-0.5, 1, 0] + np.cross([0, 2, 0], x))
        starts = np.array([[0.3, 0.1, 0], [0.1, -0.2, 0.2]])
        with Stage("GyreBoundaries", data, Axisymmetry="Y") as body:
            exponents, ends, _ = ftle(body.proxy, -1, association, samples=cloud(starts))
        turned = (starts[:, 2] + 1j * starts[:, 0]) * np.exp(0.5 - 2j)
        assert_close(exponents, 0.5, 2e-3)
        assert_close(ends, np.column_stack([turned.imag, starts[:, 1] / np.e, turned.real]), 1e-5)


class TestCases(unittest.TestCase):
    def test_no_particle_leaves_the_periodic_channel(self):
        with opened("periodicChannel") as reader:
            time = np.atleast_1d(reader.TimestepValues)[-1]
            reader.UpdatePipeline(time)
            frozen = simple.ForceTime(Input=reader, ForcedTime=time, IgnorePipelineTime=1)
            with Stage("GyreFTLE", frozen, Vectors=[CELLS, "U"]) as stage:
                output = stage.update()
                span = stage.info("LastIntegrationTime")
            simple.Delete(frozen)
        assert_close(datasets.values(output, POINTS, "TimeInMesh"), span, 1e-6)

    @for_each(LOCATIONS)
    def test_backward_ridges_lie_along_the_cylinders_streaklines(self, association):
        shoulders = [[0.1, side * 0.52, 0] for side in (1, -1)]
        with opened("cylinderWake") as reader:
            end, velocity = reader.TimestepValues[-1], {"Vectors": [association, "U"]}
            with SeededStage(
                "GyreParticlePaths",
                reader,
                Seeds=shoulders,
                LineType="Streaklines",
                ReleasesPerStep=3,
                **velocity,
            ) as stage:
                dye = lines_of(stage, end)
            is_chosen = (dye.points[:, 0] > 2) & (dye.values("IntegrationTime")[:, 0] < 9)
            on_dye = dye.points[is_chosen]
            wake = positions_of(image([2, -2.5, 0], [on_dye[:, 0].max(), 2.5, 0], [60, 40, 1]))
            exponents = ftle(reader, -10, time=end, samples=cloud([*on_dye, *wake]), **velocity)[0]
        self.assertGreater(len(on_dye), 40)
        # By length, since the particles crowd in the vortices, where nothing is stretched.
        lengths = np.concatenate([np.linalg.norm(np.gradient(line, axis=0), axis=1) for line in dye.lines])
        # The ridges are the top tenth of the wake, so chance would put a tenth of the dye on them.
        is_on_ridge = exponents[: len(on_dye)] > np.percentile(exponents[len(on_dye) :], 90)
        self.assertGreater(np.average(is_on_ridge, weights=lengths[is_chosen]), 0.8)
