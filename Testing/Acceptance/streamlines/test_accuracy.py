"""Orders of convergence, exact lines, and agreement with ParaView's tracer."""

import unittest

import numpy as np
from paraview import simple

from cores.common import CELL_TYPES, LOCATIONS, cube
from streamlines.common import (
    LENGTH,
    REASON,
    STAGNATION,
    fixed_steps,
    rotation,
    scatter,
    spiral,
    spiral_after,
    trace,
    uniform,
)
from support import datasets, fields, files, lattices, pipeline
from support.checks import EXACT, assert_close, for_each
from support.lines import Lines, length_of
from support.mesh import FIELD, POINTS

SEEDS = scatter(8, [0.2, 0.2, -0.3], [0.35, 0.35, 0.3])


def spiral_errors(data, **properties):
    found = trace(data, SEEDS, MaximumStreamlineLength=1, **properties)
    positions, times = spiral_after(SEEDS, 1)
    reached = found.values("IntegrationTime")[found.last_ids, 0]
    return np.array([np.abs(found.ends - positions).max(), np.abs(reached - times).max()]), len(found.points)


class TestIntegrators(unittest.TestCase):
    @for_each((("Runge-Kutta 2", 2), ("Runge-Kutta 4", 4)), ("Tetrahedra", "Polyhedra"))
    def test_order_in_position_and_time(self, method, cell_type):
        name, order = method
        data = cube(spiral, cell_type, 6, 0.2)
        errors = [spiral_errors(data, **fixed_steps(1 / count, name))[0] for count in (40, 80, 160)]
        assert_close(-np.diff(np.log2(errors), axis=0), order, 0.15, scale=1)

    def test_the_adaptive_method_follows_its_tolerance(self):
        limits = {**fixed_steps(0.01, "Runge-Kutta 4-5"), "MinimumStepLength": 1e-6, "MaximumStepLength": 1}
        counts = []
        for tolerance in (1e-6, 1e-9, 1e-12):
            errors, points = spiral_errors(cube(spiral), MaximumError=tolerance, **limits)
            counts.append(points / len(SEEDS))
            self.assertLess(errors[0], counts[-1] * tolerance * np.sqrt(12))
        # The error of a step goes with its fifth power.
        assert_close([counts[2] / counts[1]], 1000**0.2, 0.15)

    def test_adaptive_steps_stay_within_their_limits(self):
        limits = {
            **fixed_steps(0.02, "Runge-Kutta 4-5"),
            "MinimumStepLength": 0.01,
            "MaximumStepLength": 0.03,
        }
        for tolerance, limit in ((1e-30, 0.01), (1, 0.03)):
            line = trace(cube(rotation), [0.5, 0, 0], MaximumError=tolerance, MaximumSteps=9, **limits).line
            assert_close(np.linalg.norm(np.diff(line[1:], axis=0), axis=1), limit, 1e-3)

    @for_each(CELL_TYPES, LOCATIONS)
    def test_a_linear_field_is_exact_on_every_cell_type(self, cell_type, association):
        data = cube(spiral, cell_type, 6, 0.2 * (cell_type != "Image"))
        found = trace(data, SEEDS, association, MaximumStreamlineLength=1, **fixed_steps(0.002))
        assert_close(found.ends, spiral_after(SEEDS, 1)[0], EXACT)
        assert_close(found.values(FIELD), spiral(found.points), EXACT)
        assert_close(found.values("Vorticity"), [0, 0, 2], EXACT)

    @for_each(lattices.SOLIDS)
    def test_interpolation_is_continuous_across_faces(self, build):
        mesh = lattices.irregular(build, 3)
        noise = np.random.default_rng(0).uniform(-1, 1, len(mesh.points))
        data = mesh.painted(uniform([1, 0.31, 0.17])).with_array(POINTS, "Noise", noise).grid()
        found = trace(data, scatter(6, 0.1, 0.4), MaximumSteps=20000, **fixed_steps(1e-4))
        # A slope of 100 is several times what these cells can hold, and far less than any jump.
        self.assertLess(max(np.abs(np.diff(found.values("Noise")[ids, 0])).max() for ids in found.ids), 1e-2)


class TestScales(unittest.TestCase):
    @for_each(lattices.SOLIDS)
    def test_an_orbit_closes_far_from_the_origin(self, build):
        mesh = lattices.irregular(build, 4).painted(lambda x: rotation(x - 0.5)).moved(lambda x: x + 1e6)
        seed = 1e6 + np.array([0.75, 0.5, 0.4])
        found = trace(mesh.grid(), seed, MaximumStreamlineLength=np.pi / 2, **fixed_steps(0.002))
        self.assertEqual(found.of_cells(REASON), [LENGTH])
        # Each step rounds the position to the spacing of doubles out there, and all may round the same way.
        assert_close(found.ends, seed, len(found.line) * np.spacing(1e6), scale=1)

    @for_each(LOCATIONS)
    def test_a_slow_flow_has_the_same_lines(self, association):
        fast, slow = (
            trace(cube(lambda x, s=speed: s * spiral(x)), SEEDS, association) for speed in (1, 1e-13)
        )
        assert_close(slow.points, fast.points, EXACT)
        assert_close(slow.values("IntegrationTime") * 1e-13, fast.values("IntegrationTime"), EXACT)

    @for_each(("Runge-Kutta 2", "Runge-Kutta 4", "Runge-Kutta 4-5"))
    def test_a_line_ends_at_a_sink(self, integrator):
        found = trace(cube(lambda x: (0.1 - x) * [1, 1.5, 2]), SEEDS, IntegratorType=integrator)
        self.assertEqual(set(found.of_cells(REASON)), {STAGNATION})
        assert_close(found.ends, 0.1, 1e-4, scale=1)

    def test_a_terminal_speed_is_absolute(self):
        found = trace(cube(lambda x: -x), [0.9, 0, 0], TerminalSpeed=0.25, **fixed_steps(0.1))
        self.assertEqual(found.of_cells(REASON), [STAGNATION])
        assert_close(found.ends, [0.2, 0, 0], EXACT)


def stock_lines(data, seeds, array, **properties):
    producer, source = simple.TrivialProducer(), simple.PolyLineSource(Points=seeds.ravel().tolist())
    producer.GetClientSideObject().SetOutput(data)
    stock = simple.StreamTracerWithCustomSource(
        Input=producer,
        SeedSource=source,
        Vectors=[POINTS, array],
        IntegrationDirection="FORWARD",
        **properties,
    )
    lines = Lines(pipeline.read(stock), [])
    simple.Delete(source)
    simple.Delete(producer)
    return lines


class TestAgainstParaView(unittest.TestCase):
    """Tolerances are shares of the mesh's size. ParaView's points are floats, and its time is first order."""

    def compare(self, data, seeds, array, step, tolerance):
        options = {**fixed_steps(step), "MaximumStreamlineLength": 400 * step}
        ours, theirs = trace(data, seeds, array=array, **options), stock_lines(data, seeds, array, **options)
        size = np.ptp(datasets.sites(data, POINTS), axis=0).max()
        self.assertEqual(ours.of_cells("SeedIds"), theirs.of_cells("SeedIds"))
        self.assertGreater(len(theirs.points), 200 * len(seeds))
        shared = [(a[: len(b) - 1], b[:-1]) for a, b in zip(ours.ids, theirs.ids, strict=True)]
        mine, stock = (np.concatenate(each) for each in zip(*shared, strict=True))
        assert_close(ours.points[mine], theirs.points[stock], tolerance, scale=size)
        assert_close(ours.values(array)[mine], theirs.values(array)[stock], 10 * tolerance)
        assert_close(ours.values("IntegrationTime")[mine], theirs.values("IntegrationTime")[stock], 1e-2)
        return ours, theirs, mine, stock

    @for_each(("Tetrahedra", "Hexahedra", "Image"))
    def test_abc_flow(self, cell_type):
        data = pipeline.run("GyreTestFlow", Flow="ABC", CellType=cell_type, Resolution=24)
        ours, theirs, mine, stock = self.compare(data, scatter(20, 2, 4), FIELD, 0.005, 1e-5)
        # ParaView's vorticity is the cell's, and Gyre's is interpolated between the points.
        for name in ("AngularVelocity", "Rotation"):
            assert_close(ours.values(name)[mine], theirs.values(name)[stock], 0.15)

    def test_disk_out_ref(self):
        data = datasets.leaves(files.public("disk_out_ref.ex2"))[0]
        ours, theirs, mine, stock = self.compare(data, scatter(20, [-3, -3, 2], [3, 3, 8]), "V", 0.01, 1e-5)
        assert_close(ours.values("Temp")[mine], theirs.values("Temp")[stock], 1e-4)


class TestSurfaces(unittest.TestCase):
    @for_each((lattices.triangles, lattices.quads, lattices.polygons, lattices.strips), LOCATIONS)
    def test_a_tilted_plane_ignores_the_velocity_across_it(self, build, association):
        mesh = lattices.jittered(build(6), 0.02, axes=2).painted(
            lambda x: lattices.rotate(spiral(x - [0.5, 0.5, 0]) + np.array([0, 0, 3]))
        )
        seeds = SEEDS * [0.5, 0.5, 0]
        found = trace(
            mesh.moved(lambda x: lattices.rotate(x - [0.5, 0.5, 0])).poly_data(),
            lattices.rotate(seeds + np.array([0, 0, 0.01])),
            association,
            MaximumStreamlineLength=0.5,
            **fixed_steps(0.001),
        )
        assert_close(found.ends, lattices.rotate(spiral_after(seeds, 0.5)[0]), EXACT)

    @for_each((lattices.triangles, lattices.quads), (1, -1))
    def test_lines_go_round_a_cylinder_and_through_its_seam(self, build, handedness):
        def rolled(x):
            angle = handedness * 2 * np.pi * x[:, 0]
            return np.column_stack([np.cos(angle), np.sin(angle), x[:, 1]])

        data = build(24).moved(rolled).painted(rotation).poly_data()
        line = trace(data, [np.cos(1), np.sin(1), 0.37], MaximumStreamlineLength=20).line
        assert_close(line[:, 2], 0.37, EXACT)
        assert_close(np.hypot(line[:, 0], line[:, 1]), 1, 1.001 - np.cos(np.pi / 24))
        assert_close([length_of(line)], 20, 0.01)

    @for_each(range(3))
    def test_flat_images(self, axis):
        extent = np.roll([0, 8, 0, 8, 0, 0], 2 * axis).tolist()
        origin = np.roll([-1, -1, 0], axis)
        data = datasets.image(extent, (0.25,) * 3, origin)
        datasets.paint(
            data, lambda x: np.roll(spiral(np.roll(x, -axis, 1)) + fields.OFFSET * [0, 0, 1], axis, 1)
        )
        seeds = SEEDS * [1, 1, 0]
        found = trace(data, np.roll(seeds, axis, 1), MaximumStreamlineLength=1, **fixed_steps(0.002))
        assert_close(found.ends, np.roll(spiral_after(seeds, 1)[0], axis, 1), EXACT)
