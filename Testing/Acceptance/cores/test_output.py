"""The thresholds, the order of the cores, and the input's arrays along them."""

import unittest

import numpy as np
from paraview import simple
from vtkmodules.util.numpy_support import vtk_to_numpy

from cores.common import CELL_TYPES, LOCATIONS, cores, cube
from cores.flows import TILTED, lamb_oseen
from support import datasets, fields, lattices, partition, pipeline
from support.checks import EXACT, ROUND_OFF, assert_close, for_each
from support.lines import length_of
from support.mesh import CELLS, FIELD, POINTS, set_array
from support.pipeline import Stage

SPIN = np.array([[0, -1.0, 0], [1, 0, 0], [0, 0, 0]])


def spinning(x):
    return (x - [0.03, 0.02, 0]) @ SPIN.T + [0, 0, 1]


class TestThresholds(unittest.TestCase):
    def check_limit(self, data, name, passing, failing):
        self.assertEqual(len(cores(data, **{name: passing}).lines), 1)
        found = cores(data, **{name: failing})
        self.assertEqual(found.lines, [])
        self.assertIn(name, found.warnings[0])

    @for_each(CELL_TYPES)
    def test_length_counts_cells_along_the_line(self, cell_type):
        self.check_limit(
            cube(spinning, cell_type, 8), "MinimumLength", 8, 8.1 if cell_type != "Mixed" else 16.1
        )

    def test_length_does_not_depend_on_the_cells_shape(self):
        grid = datasets.rectilinear([-1, -0.1, 0.1, 1], [-1, -0.1, 0.1, 1], [0, 1e-3, 1e-2, 0.1, 1, 10, 100])
        self.check_limit(datasets.paint(grid, spinning), "MinimumLength", 6, 6.1)

    def test_points(self):
        self.check_limit(cube(spinning, resolution=8), "MinimumPoints", 9, 10)

    def test_uniform_swirl_has_a_strength_of_one(self):
        self.check_limit(cube(spinning, "Polyhedra", 8, 0.2), "MinimumStrength", 0.999, 1.001)

    def test_the_rms_is_weighted_by_volume(self):
        # The strength is z, whose RMS is 1 / sqrt(3) however the planes crowd towards z = 0.
        grid = datasets.rectilinear(*[np.linspace(-1, 1, 5)] * 2, np.linspace(0, 1, 80) ** 2)
        datasets.paint(grid, lambda x: x @ SPIN.T * x[:, 2:] + [0, 0, 1])
        found = cores(grid, MinimumStrength=1)
        assert_close(found.values("Swirling Strength").min(keepdims=True), 3**-0.5, 0.035)
        assert_close(found.line[-1], [0, 0, 1], EXACT)


class TestOrder(unittest.TestCase):
    def test_longest_first(self):
        def crossed(x):
            upright = lamb_oseen(x, through=(-0.5, 0.5, 0), axial_speed=0, radius=0.15)
            slanted = lamb_oseen(x, (0.3, 0, 1), through=(0.5, -0.5, 0), axial_speed=0, radius=0.15)
            return upright + slanted

        found = cores(cube(crossed, resolution=32))
        lengths = [length_of(line) for line in found.lines]
        assert_close(found.values("CoreLength", CELLS)[:, 0], lengths, EXACT)
        assert_close(lengths, [2 * np.hypot(0.3, 1), 2], 0.02)
        self.assertEqual(found.values("CoreId", CELLS)[:, 0].tolist(), [0, 1])

    @for_each(LOCATIONS, (partition.sectors, partition.scattered))
    def test_blocks_give_the_same_lines_and_ids(self, association, owners):
        def waves(x):
            return np.sin(9 * x[:, [1, 2, 0]] + 1) + 0.8 * np.cos(8 * x[:, [2, 0, 1]])

        mesh = lattices.irregular(lattices.mixed, 10).painted(waves)
        mesh = mesh.with_array(CELLS, "Label", np.arange(len(mesh.cells)))
        blocks = datasets.multiblock(*(part.grid() for part in partition.split(mesh, owners(mesh, 5))))
        whole, parted = (cores(data, association, MinimumLength=2) for data in (mesh.grid(), blocks))
        self.assertGreater(len(whole.ids), 5)
        self.assertEqual(*([ids.tolist() for ids in each.ids] for each in (whole, parted)))
        assert_close(parted.points, whole.points, ROUND_OFF)
        assert_close(parted.values("Label"), whole.values("Label"), 0)

    @for_each((90, 80))
    def test_the_crumbs_of_noise_are_the_same_in_blocks(self, angle):
        # Some are rings through one face, which then lies on a seam.
        mesh = lattices.irregular(lattices.polyhedra, 8).painted(
            lambda x: np.random.default_rng(3).normal(size=x.shape)
        )
        blocks = datasets.multiblock(
            *(part.grid() for part in partition.split(mesh, partition.scattered(mesh, 5)))
        )
        whole, parted = (cores(data, MinimumLength=0, MaximumAngle=angle) for data in (mesh.grid(), blocks))
        self.assertEqual(*([ids.tolist() for ids in each.ids] for each in (whole, parted)))
        assert_close(parted.points, whole.points, EXACT)


class TestCarriedArrays(unittest.TestCase):
    def setUp(self):
        self.mesh = lattices.irregular(lattices.mixed, 6).moved(lambda x: 2 * x - 1).painted(spinning)

    @for_each(LOCATIONS)
    def test_point_arrays_are_interpolated(self, association):
        mesh = self.mesh.with_array(POINTS, "Linear", fields.linear(self.mesh.points))
        mesh = mesh.with_array(POINTS, "Single", self.mesh.points[:, 2].astype(np.float32))
        found = cores(mesh.grid(), association)
        assert_close(found.values("Linear"), fields.linear(found.points), EXACT)
        assert_close(found.values("Single"), found.points[:, 2:], 1e-6)
        self.assertEqual(found.values("Single").dtype, np.float32)

    def test_integers_are_labels_and_cell_arrays_follow_the_line(self):
        data = cube(spinning, resolution=8)
        set_array(data, POINTS, "Node", np.arange(9**3, dtype=np.int32))
        set_array(data, CELLS, "Layer", np.arange(8**3, dtype=np.uint16) // 64)
        found = cores(data)
        self.assertEqual(found.values("Node")[:, 0].tolist(), [40 + 81 * k for k in range(9)])
        self.assertEqual(found.values("Layer")[:, 0].tolist(), [*range(8), 7])
        self.assertEqual(found.values("Layer").dtype, np.uint16)

    def test_nan_beside_a_line_through_nodes_stays_there(self):
        data = cube(lamb_oseen)
        x = datasets.sites(data, POINTS)
        set_array(data, POINTS, "Height", np.where(np.abs(x[:, :2]).max(axis=1) < 1e-9, x[:, 2], np.nan))
        found = cores(data)
        assert_close(found.values("Height"), found.points[:, 2:], EXACT)

    def test_the_filters_own_arrays_and_point_arrays_go_first(self):
        data = cube(spinning, resolution=8)
        for location, name, value in ((POINTS, "Vorticity", 7), (POINTS, "p", 1), (CELLS, "p", 2)):
            set_array(
                data, location, name, np.full(len(datasets.values(data, location, FIELD)), float(value))
            )
        found = cores(data)
        assert_close(found.values("Vorticity"), [0, 0, 2], EXACT)
        assert_close(found.values("p"), 1, EXACT)

    def test_only_arrays_of_the_whole_volume_are_carried(self):
        mesh = self.mesh.with_array(CELLS, "Everywhere", np.ones(len(self.mesh.cells)))
        first, second = partition.split(mesh, partition.sectors(mesh, 2), ghosts=True)
        first = first.with_array(CELLS, "Partial", np.ones(len(first.cells)))
        patch = self.mesh.patch()
        patch = patch.with_array(CELLS, "OnTheWall", np.ones(len(patch.cells)))
        found = cores(datasets.multiblock(patch.poly_data(), first.grid(), second.grid()))
        names = ("Everywhere", "Partial", "OnTheWall", partition.GHOSTS)
        self.assertEqual([found.output.GetPointData().HasArray(name) for name in names], [1, 0, 0, 0])


class TestScripts(unittest.TestCase):
    def test_a_script_for_the_stock_filter_finds_the_same_line(self):
        with Stage("GyreTestFlow", Flow="Lamb-Oseen", CellType="Image", Resolution=15) as source:
            options = {"VectorField": [POINTS, FIELD], "UseHigherOrderMethod": 0, "FasterApproximation": 1}
            theirs = pipeline.read(simple.VortexCores(Input=source.proxy, **options))
            ours = pipeline.run("GyreVortexCores", source.proxy, **options)
        line, points = (vtk_to_numpy(each.GetPoints().GetData()) for each in (ours, theirs))
        self.assertEqual((ours.GetNumberOfLines(), len(line)), (1, 16))
        assert_close(np.linalg.norm(points[:, None] - line, axis=2).min(axis=1), 0, 1e-3, scale=1)

    def test_without_a_choice_the_vector_is_taken(self):
        data = cube(lambda x: lamb_oseen(x, TILTED))
        data.GetPointData().RemoveArray(FIELD)
        set_array(data, POINTS, "Pressure", np.zeros(data.GetNumberOfPoints()))
        with Stage("GyreVortexCores", data) as stage:
            self.assertEqual(stage.update().GetNumberOfLines(), 1)
            # ParaView itself chooses nothing for an input that has not run yet.
            self.assertEqual(stage.update(VectorField=[POINTS, ""]).GetNumberOfLines(), 1)

    def test_cores_seed_a_stock_filter(self):
        with Stage("GyreVortexCores", cube(lamb_oseen), VectorField=[POINTS, FIELD]) as stage:
            tube = pipeline.read(simple.Tube(Input=stage.proxy, Radius=0.1))
        assert_close(tube.GetBounds()[4:], [-1, 1], 1e-6)
