"""Single precision keeps a float's digits in each cell, wherever the mesh lies and however thin its cells."""

import unittest

import numpy as np

from cores.common import CELL_TYPES, cube
from extraction.common import (
    CENTRE,
    MASK,
    assert_ends_on_the_cube,
    contour,
    distance,
    inner_jitter,
    resample,
    with_scalar,
)
from meshes.common import overset, painted
from streamlines import unsteady
from streamlines.common import (
    LENGTH,
    OUT_OF_DOMAIN,
    REASON,
    fixed_steps,
    rotation,
    scatter,
    spiral,
    spiral_after,
    trace,
    uniform,
)
from streamlines.test_accuracy import SEEDS
from streamlines.test_boundaries import DRIFT, INLET, boxed, image, rectilinear, two_blocks, volume_seeds
from support import datasets, fields, files, lattices
from support.checks import SINGLE, assert_close, assert_differs, assert_identical, for_each
from support.lines import lines_of
from support.mesh import CELLS, FIELD, POINTS, set_array
from support.pipeline import run
from unsteady.common import cloud, exponential, ftle, log_stretch
from unsteady.test_ftle import NEAR_MIDDLE, linear

IN_SINGLE = {"Precision": "Single"}
FAR = np.array([3e6, -7e6, 5e6])  # A float's step there is half the mesh.


def end_times(found):
    """They stay in double precision, so they show the arithmetic's own error."""
    return found.values("IntegrationTime")[found.last_ids, 0]


def shifted(cell_type, flow, shift, scale=1.0):
    """[-1, 1]^3 with a flow, scaled and then moved."""
    if cell_type == "Image":
        turned = datasets.image((-3, 3) * 3, [scale / 2] * 3, shift, lattices.ROTATION)
        return datasets.paint(turned, lambda x: flow((x - shift) / scale))
    mesh = unsteady.box(cell_type).painted(flow)
    return mesh.moved(lambda x: x * scale + shift).grid()


class TestLines(unittest.TestCase):
    @for_each(CELL_TYPES, ("Runge-Kutta 4", "Runge-Kutta 4-5"))
    def test_a_linear_flow(self, cell_type, integrator):
        data = cube(spiral, cell_type, 6, 0.2 * (cell_type != "Image"))
        steps = fixed_steps(0.004, integrator) | {"MaximumStepLength": 0.01, "MinimumStepLength": 0.001}
        found = trace(data, SEEDS, MaximumStreamlineLength=1, **steps, **IN_SINGLE)
        positions, times = spiral_after(SEEDS, 1)
        assert_close(found.ends, positions, SINGLE)
        assert_close(end_times(found), times, SINGLE)
        assert_close(found.values(FIELD), spiral(found.points), SINGLE)
        double = trace(data, SEEDS, MaximumStreamlineLength=1, **steps)
        self.assertEqual(len(found.points), len(double.points))
        assert_differs(end_times(found), end_times(double), 1e-10)

    @for_each((lattices.tetrahedra, lattices.mixed, "Image"), (1e-20, 1e-9, 1, 1e9, 1e20))
    def test_a_moved_mesh_of_any_size(self, cell_type, scale):
        data = shifted(cell_type, spiral, FAR * scale, scale)
        steps = fixed_steps(0.004 * scale)
        found = trace(data, (SEEDS + FAR) * scale, MaximumStreamlineLength=scale, **steps, **IN_SINGLE)
        assert_close(end_times(found) / scale, spiral_after(SEEDS, 1)[1], SINGLE)

    @for_each((1e-25, 1e-12, 1e12, 1e25))
    def test_any_speed(self, speed):
        data = cube(lambda x: speed * spiral(x), "Tetrahedra", 6, 0.2)
        found = trace(data, SEEDS, MaximumStreamlineLength=1, **fixed_steps(0.004), **IN_SINGLE)
        assert_close(end_times(found) * speed, spiral_after(SEEDS, 1)[1], SINGLE)

    def test_steps_far_shorter_than_a_float_can_add(self):
        data = cube(uniform([1, 0, 0]), "Tetrahedra", 6, 0.2)
        found = trace(data, [0.5, 0.1, 0.2], MaximumSteps=2000, **fixed_steps(1e-9), **IN_SINGLE)
        assert_close(found.ends[0, :1], 0.5 + 2e-6, 1e-7)

    @for_each((lattices.tetrahedra, lattices.hexahedra), (1e-2, 1e-4, 1e-6))
    def test_thin_cells_at_a_tilt(self, build, thickness):
        """A shear across the thin side, where a line's speed tells its height."""
        mesh = boxed(build).painted(lambda x: lattices.rotate(np.outer(0.5 + x[:, 2], [1, 0, 0])))
        squash = np.array([1, 1, thickness])
        data = mesh.moved(lambda x: lattices.rotate(x * squash)).grid()
        found = trace(data, lattices.rotate(INLET * squash), **fixed_steps(0.02), **IN_SINGLE)
        assert_close(end_times(found), (1 - INLET[:, 0]) / (0.5 + INLET[:, 2]), 1e-4)

    @for_each(lattices.SOLIDS, (0, 1e-7, 1e-5))
    def test_lines_run_along_a_tilted_boundary(self, build, height):
        mesh = boxed(build).painted(lambda x: lattices.rotate(uniform([1, 0.2, 0])(x))).moved(lattices.rotate)
        seeds = INLET * [1, 0.5, 0] + [0, 0, height]
        found = trace(mesh.grid(), lattices.rotate(seeds), **fixed_steps(0.01), **IN_SINGLE)
        assert_close(end_times(found), 1 - seeds[:, 0], SINGLE)

    @for_each((image, rectilinear))
    def test_lines_end_on_the_side_of_a_grid(self, build):
        found = trace(datasets.paint(build(), uniform(DRIFT)), INLET, **IN_SINGLE)
        self.assertEqual(set(found.of_cells(REASON)), {OUT_OF_DOMAIN})
        assert_close(found.ends, INLET + (1 - INLET[:, :1]) * DRIFT, SINGLE)

    def test_a_flat_image(self):
        data = datasets.paint(datasets.image((-5, 5, -5, 5, 0, 0), (0.2, 0.2, 1)), rotation)
        found = trace(data, [0.5, 0, 0], MaximumStreamlineLength=np.pi, **fixed_steps(0.01), **IN_SINGLE)
        assert_close(found.ends, [0.5, 0, 0], SINGLE, scale=1)

    @for_each((lattices.tetrahedra, lattices.hexahedra, lattices.polyhedra))
    def test_a_seam_lets_lines_through_and_a_baffle_does_not(self, build):
        parts = two_blocks(build, build)
        blocks = [part.grid() for part in parts]
        plate = parts[1].patch(lambda x: np.abs(x[:, 0] - 1) < 1e-9).poly_data()
        for more, end in (((), 2), ((plate,), 1)):
            found = trace(datasets.multiblock(*blocks, *more), INLET, **IN_SINGLE)
            assert_close(found.ends, INLET + (end - INLET[:, :1]) * DRIFT, SINGLE)

    def test_no_line_leaves_a_closed_cavity(self):
        data = files.openfoam("cavity")
        found = trace(data, volume_seeds(data, 200), CELLS, "U", MaximumStreamlineLength=1, **IN_SINGLE)
        self.assertNotIn(OUT_OF_DOMAIN, found.of_cells(REASON))
        self.assertGreater(found.of_cells(REASON).count(LENGTH), 150)

    def test_a_carried_array_of_doubles_keeps_its_digits(self):
        data = cube(spiral, "Tetrahedra", 6, 0.2)
        set_array(data, POINTS, "Clock", 1e9 + datasets.sites(data, POINTS)[:, 0])
        found = trace(data, SEEDS, MaximumStreamlineLength=1, **IN_SINGLE)
        assert_close(found.values("Clock") - 1e9, found.points[:, :1], SINGLE, scale=1)

    def test_shorter_launches_give_the_same_bits(self):
        data = shifted(lattices.mixed, rotation, FAR)
        seeds, steps = FAR + scatter(300, -0.4, 0.4), fixed_steps(0.01) | {"MaximumSteps": 300}
        whole, cut = (
            trace(data, seeds, **steps, **IN_SINGLE, Device="CPU", DeviceMemoryLimit=limit)
            for limit in (0, 1)
        )
        assert_identical(cut.values("IntegrationTime"), whole.values("IntegrationTime"))

    def test_pathlines(self):
        with (
            unsteady.series(lambda time: [unsteady.painted(unsteady.box(), time)]) as reader,
            unsteady.paths(reader, SEEDS, **IN_SINGLE) as stage,
        ):
            assert_close(lines_of(stage, 2).ends, unsteady.carried(SEEDS, 0, 2), SINGLE)


class TestFtle(unittest.TestCase):
    @for_each((lattices.tetrahedra, lattices.mixed, "Image"), (0, 1), (0.1, -0.1))
    def test_a_linear_flow(self, cell_type, shift, duration):
        data = shifted(cell_type, lambda x: linear(x + 0.5), shift * FAR)
        samples = cloud(NEAR_MIDDLE - 0.5 + shift * FAR)
        exponents, _, times = ftle(data, duration, samples=samples, NumberOfSteps=40, **IN_SINGLE)
        assert_close(times, abs(duration), SINGLE)
        exact = log_stretch(exponential(fields.JACOBIAN * duration)) / abs(duration)
        # Each of the steps rounds a deformation near 1, and the exponent is divided by the time.
        assert_close(exponents, exact, 1e-7 * 40 / abs(duration), scale=1)

    def test_a_stretch_beyond_the_range_of_a_float(self):
        """Along the axis of a saddle, which is a line of the grid, so that no rounding leads off it."""
        data = cube(lambda x: x * [1, -1, 0] + [0, 0, 1e-3], "Image", 2)
        assert_close(ftle(data, 200, samples=cloud([[0, 0, 0.1]]), **IN_SINGLE)[0], 1, 1e-5)

    @for_each(("Tetrahedra", "Polyhedra", "Image"))
    def test_it_follows_double_precision_out_of_the_mesh(self, cell_type):
        data = cube(fields.smooth, cell_type, 6, 0.2 * (cell_type != "Image"))
        double, single = (ftle(data, 0.5, NumberOfSteps=30, **more) for more in ({}, IN_SINGLE))
        for actual, expected in zip(single, double, strict=True):
            assert_close(actual, expected, 1e-5)
        assert_differs(single[1], double[1].astype(np.float32), 1e-9)


class TestResampling(unittest.TestCase):
    @for_each((lattices.tetrahedra, lattices.hexahedra, lattices.polyhedra), (0, 1))
    def test_an_image_with_points_on_and_beyond_the_boundary(self, build, shift):
        data = inner_jitter(build, 4).painted(fields.linear).moved(lambda x: x + shift * FAR).grid()
        bounds = np.column_stack([shift * FAR - 0.125, shift * FAR + 1.125]).ravel().tolist()
        sampled = run(
            "GyreResampleToImage",
            data,
            UseInputBounds=0,
            SamplingBounds=bounds,
            SamplingDimensions=[21, 41, 11],
            **IN_SINGLE,
        )
        sites = datasets.sites(sampled, POINTS) - shift * FAR
        is_inside = (np.abs(sites - 0.5) <= 0.5).all(axis=1)
        assert_close(datasets.values(sampled, POINTS, MASK)[:, 0], is_inside, 0)
        values = datasets.values(sampled, POINTS, FIELD)
        assert_close(values[is_inside], fields.linear(sites[is_inside]), SINGLE)

    @for_each((*CELL_TYPES, "overset"))
    def test_scattered_points(self, cell_type):
        if cell_type == "overset":
            data = painted(overset(10), fields.linear)
        else:
            data = cube(fields.linear, cell_type, 6, 0.2 * (cell_type != "Image"))
        places = np.cumsum(scatter(500, 0, 1 / 300), axis=0)
        values = datasets.values(resample(data, places, **IN_SINGLE), POINTS, FIELD)
        assert_close(values, fields.linear(places), SINGLE)
        assert_differs(values, fields.linear(places).astype(np.float32), 1e-9)


class TestContours(unittest.TestCase):
    @for_each((lattices.tetrahedra, lattices.hexahedra, lattices.polyhedra), (1e-15, 1, 1e15))
    def test_a_sphere_is_closed_and_its_normals_point_inwards(self, build, scale):
        mesh = inner_jitter(build, 10).moved(lambda x: (x + FAR) * scale)
        data = with_scalar(mesh.grid(), lambda x: distance(x / scale - FAR))
        single, double = (
            contour(data, 0.4, OutputPointsPrecision="Double", **more) for more in (IN_SINGLE, {})
        )
        self.assertEqual(single.euler_characteristic(), 2)
        assert_close(single.points, double.points, 0)
        assert_close([single.size() / scale**2], 4 * np.pi * 0.4**2, 0.03)
        assert_close(single.values("Normals"), double.values("Normals"), 1e-5)
        assert_close(single.values("Normals"), (CENTRE - (single.points / scale - FAR)) / 0.4, 0.25)

    def test_a_plane_has_no_crack(self):
        data = with_scalar(inner_jitter(lattices.mixed, 4).grid(), lambda x: x[:, 0] + x[:, 1])
        surface = contour(data, 1, OutputPointsPrecision="Double", **IN_SINGLE)
        assert_ends_on_the_cube(surface)
        assert_close([surface.size()], np.sqrt(2), SINGLE)
