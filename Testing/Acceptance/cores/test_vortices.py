"""Straight vortices, rings and pairs, and flows that hold none."""

import unittest

import numpy as np

from cores.common import CELL_TYPES, LOCATIONS, UNFILTERED, cores, cube, custom, distance_from_axis
from cores.flows import CORE_RADIUS, RING_RADIUS, TILTED, Z, lamb_oseen, ring, tilted_ring, unit, with_noise
from support import datasets, lattices, pipeline
from support.checks import EXACT, assert_close, for_each
from support.lines import length_of
from support.mesh import CELLS, make_points, point_positions

CRITERIA = ("Sujudi-Haimes", "Levy", "Eigen Helicity")
STEP = 2 / 24


class TestLambOseen(unittest.TestCase):
    def check(self, found, axis=Z, through=(0, 0, 0), cells=0.25):
        line = found.line
        self.assertLess(distance_from_axis(line, axis, through).max(), cells * STEP)
        assert_close(np.abs(line[[0, -1]]).max(axis=1), [1, 1], EXACT)
        self.assertGreater((line[-1] - line[0]) @ unit(axis), 1.99, "it runs downstream")
        self.assertEqual(found.warnings, [])

    @for_each(CELL_TYPES, LOCATIONS, (23, 24), (0, 0.25))
    def test_the_source(self, cell_type, association, resolution, jitter):
        options = {"Flow": "Lamb-Oseen", "CellType": cell_type, "Resolution": resolution, "Jitter": jitter}
        self.check(cores(pipeline.run("GyreTestFlow", **options), association))

    @for_each(CRITERIA, CELL_TYPES, LOCATIONS, (TILTED, (1, 1, 1)))
    def test_tilted(self, criterion, cell_type, association, axis):
        data = cube(lambda x: lamb_oseen(x, axis), cell_type, jitter=0.25 * (axis == TILTED))
        self.check(cores(data, association, Criterion=criterion), axis, cells=0.5)

    @for_each(CELL_TYPES, LOCATIONS, (Z, TILTED))
    def test_without_axial_flow(self, cell_type, association, axis):
        self.check(cores(cube(lambda x: lamb_oseen(x, axis, 0), cell_type), association), axis, cells=0.5)

    @for_each(CELL_TYPES, LOCATIONS)
    def test_tiny_speeds(self, cell_type, association):
        slow, plain = (cube(lambda x, f=f: f * lamb_oseen(x, TILTED), cell_type) for f in (1e-8, 1))
        assert_close(cores(slow, association).line, cores(plain, association).line, EXACT)

    @for_each(CELL_TYPES, LOCATIONS, (Z, TILTED))
    def test_noise(self, cell_type, association, axis):
        data = cube(lambda x: with_noise(lamb_oseen(x, axis)), cell_type, jitter=0.25)
        self.check(cores(data, association), axis, cells=0.75)

    @for_each(LOCATIONS)
    def test_noise_on_a_fine_grid(self, association):
        self.check(cores(cube(lambda x: with_noise(lamb_oseen(x)), resolution=64), association))

    @for_each(CELL_TYPES, LOCATIONS)
    def test_cross_flow(self, cell_type, association):
        stream = [5.0, -2.0, 0.5]
        data = cube(lambda x: lamb_oseen(x) + stream, cell_type)
        self.assertIn("ReferenceVelocity", cores(data, association).warnings[0])
        found = cores(data, association, ReferenceVelocity=stream)
        self.check(found)
        assert_close(found.values("Velocity"), np.add(stream, Z), 0.02)

    @for_each(("Tetrahedra", "Image"), LOCATIONS, (5, 10, 30), range(3))
    def test_strong_axial_flow_gives_no_lines_at_the_edge_of_the_swirl(
        self, cell_type, association, speed, seed
    ):
        through = np.random.default_rng(seed).uniform(-0.05, 0.05, 3)
        data = cube(lambda x: lamb_oseen(x, Z, speed, through), cell_type, 20)
        self.check(cores(data, association), Z, through, cells=0.5)

    @for_each(("Tetrahedra", "Hexahedra"), LOCATIONS, (1e-12, 1e-11, 1e-10, 1e-9, 1e-7))
    def test_along_edges_of_a_turned_mesh_with_rounded_values(self, cell_type, association, error):
        # The line then all but lies in the faces around it, and crosses them wherever the errors have it.
        data = cube(lambda x: lattices.rotate(with_noise(lamb_oseen(x), error)), cell_type, 20)
        data.SetPoints(make_points(lattices.rotate(point_positions(data))))
        line = cores(data, association).line @ lattices.ROTATION
        assert_close(line[[0, -1], 2], [-1, 1], EXACT)
        self.assertLess(distance_from_axis(line, Z).max(), 0.25 * STEP)

    def test_a_core_that_lies_in_the_seam_of_two_blocks(self):
        half = datasets.paint(datasets.image((0, 10, -10, 10, -10, 10), (0.1,) * 3), lamb_oseen)
        other = datasets.paint(datasets.image((-10, 0, -10, 10, -10, 10), (0.1,) * 3), lamb_oseen)
        self.check(cores(datasets.multiblock(half, other)))

    def test_against_the_axis_it_runs_the_other_way(self):
        self.check(cores(cube(lambda x: lamb_oseen(x, axial_speed=-1))), (0, 0, -1))

    def test_strength_converges_to_the_angular_speed(self):
        errors = [
            np.abs(
                cores(cube(lamb_oseen, resolution=n)).values("Swirling Strength") * CORE_RADIUS**2 - 1
            ).max()
            for n in (32, 64)
        ]
        self.assertLess(errors[1], 0.3 * errors[0])
        self.assertLess(errors[1], 0.02)

    @for_each(LOCATIONS, (0, 1))
    def test_on_the_collapsed_axis_of_a_cylindrical_grid(self, association, axial_speed):
        def revolve(x):
            angle = 2 * np.pi * (x[:, 1] % 1)
            return np.column_stack([x[:, 0] * np.cos(angle), x[:, 0] * np.sin(angle), 2 * x[:, 2] - 1])

        grid = datasets.structured(revolve(lattices.hexahedra(12).points), (13, 13, 13))
        self.check(cores(datasets.paint(grid, lambda x: lamb_oseen(x, Z, axial_speed)), association))


class TestRing(unittest.TestCase):
    @for_each(CELL_TYPES, LOCATIONS, (0, 1), (0, 0.25))
    def test_one_closed_line(self, cell_type, association, swirl, jitter):
        found = cores(cube(lambda x: ring(x, swirl), cell_type, jitter=jitter), association)
        line, ids = found.line, found.ids[0]
        self.assertEqual(ids.tolist(), [*range(len(ids) - 1), 0])
        assert_close(np.hypot(line[:, 0], line[:, 1]), RING_RADIUS, 0.05)
        assert_close(found.values("CoreLength", CELLS), length_of(line), EXACT)
        self.assertGreater(np.cross(line[:-1], line[1:])[:, 2].min(), 0, "once round, with the vorticity")

    @for_each(("Tetrahedra", "Image"), LOCATIONS)
    def test_its_radius_converges(self, cell_type, association):
        errors = []
        for resolution in (20, 40):
            line = cores(cube(tilted_ring, cell_type, resolution), association).line
            errors.append(np.sqrt(np.mean((np.linalg.norm(line, axis=1) - RING_RADIUS) ** 2)))
        self.assertLess(errors[1], 0.35 * errors[0])
        self.assertLess(errors[1], 2e-3)

    def test_a_ring_with_a_weak_stretch_opens_into_one_line(self):
        found = cores(cube(lambda x: ring(x) * (1 + x[:, :1])), MinimumStrength=6)
        self.assertNotEqual(found.ids[0][0], found.ids[0][-1])
        self.assertGreater(found.line[:, 0].min(), -0.9 * RING_RADIUS)
        assert_close(found.line[0], found.line[-1] * [1, -1, 1], 1e-6)


class TestSeveral(unittest.TestCase):
    @for_each(CELL_TYPES, LOCATIONS)
    def test_a_taylor_green_array_on_grid_lines(self, cell_type, association):
        def array(x):
            a, b = np.pi * x[:, 0], np.pi * x[:, 1]
            return np.column_stack([np.sin(a) * np.cos(b), -np.cos(a) * np.sin(b), 0 * a])

        lines = cores(cube(array, cell_type), association).lines
        self.assertEqual(len({tuple(np.sign(line[0, :2])) for line in lines}), 4)
        assert_close([length_of(line) for line in lines], [2] * 4, 0.01)
        assert_close(np.abs(np.concatenate(lines)[:, :2]), 0.5, 0.02)

    @for_each((0.2, 0.04), ("Hexahedra", "Image"))
    def test_two_lines_through_the_same_faces(self, gap, cell_type):
        # The field is bilinear, as the quads are. Both lines lie in one column of cells, 0.25 wide.
        middle = 0.125

        def pair(x):
            a, b = x[:, 0] - middle, x[:, 1] - middle
            return np.column_stack([a - b, a * b - gap**2 / 4, 1 + 0 * a])

        data = cube(pair, cell_type, 8)
        lines = cores(data, Criterion="Levy", PreFilter=0, **UNFILTERED).lines
        self.assertEqual([len(line) for line in lines], [9, 9])
        for line, side in zip(sorted(lines, key=lambda line: line[0, 0]), (-1, 1), strict=True):
            assert_close(line[:, :2], middle + side * gap / 2, EXACT / gap, scale=1)

    @for_each(CELL_TYPES, ("Vorticity", "Acceleration"))
    def test_in_pure_noise_no_line_ends_inside_the_mesh(self, cell_type, second):
        # Nearly every cell then has a root, and many have four or more.
        data = cube(lambda x: np.random.default_rng(1).normal(size=x.shape), cell_type, 16, 0.25)
        found = cores(data, PreFilter=0, **custom("Velocity", second), **UNFILTERED)
        ends = found.points[[end for ids in found.ids if ids[0] != ids[-1] for end in ids[[0, -1]]]]
        self.assertGreater(len(ends), 200)
        assert_close(np.abs(ends).max(axis=1), 1, EXACT)
        self.assertEqual(len(np.unique(np.concatenate(found.ids))), len(found.points))


class TestNoVortex(unittest.TestCase):
    @for_each(CELL_TYPES, LOCATIONS, (np.float64, np.float32), ("linear", "a layer"))
    def test_pure_shear(self, cell_type, association, kind, profile):
        def shear(x):
            height = x @ lattices.ROTATION[:, 1]
            return np.outer(
                height if profile == "linear" else np.tanh(4 * height), lattices.ROTATION[:, 0]
            ).astype(kind)

        found = cores(cube(shear, cell_type, 16, 0.25), association)
        self.assertEqual(found.lines, [])
        self.assertRegex(found.warnings[0], "no swirl.*shear")

    @for_each((0, 1), LOCATIONS)
    def test_rest_and_uniform_flow(self, speed, association):
        found = cores(cube(lambda x: 0 * x + speed, "Mixed", 8, 0.25), association)
        self.assertEqual(found.lines, [])
        self.assertIn("no swirl", found.warnings[0])
        self.assertTrue(found.output.GetPointData().HasArray("Swirling Strength"))

    def test_a_field_without_numbers(self):
        self.assertIn("NaN", cores(cube(lambda x: x * np.nan, resolution=8)).warnings[0])
