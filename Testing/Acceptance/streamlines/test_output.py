"""The stock arrays and limits, carried arrays, the widgets, and memory."""

import unittest

import numpy as np
from paraview import simple
from vtkmodules.util.numpy_support import numpy_to_vtk, vtk_to_numpy

from cores.common import cube
from streamlines.common import (
    LENGTH,
    REASON,
    STEPS,
    fixed_steps,
    rotation,
    scatter,
    spiral,
    trace,
    tracer,
    uniform,
)
from support import datasets, fields, lattices
from support.checks import EXACT, assert_close, assert_identical, for_each
from support.lines import length_of, lines_of
from support.mesh import CELLS, FIELD, POINTS, Mesh
from support.pipeline import Stage

SEEDS = scatter(5, -0.3, 0.3)


def names_of(output):
    return {output.GetPointData().GetArrayName(i) for i in range(output.GetPointData().GetNumberOfArrays())}


class TestStockArrays(unittest.TestCase):
    def test_both_directions(self):
        found = trace(cube(uniform([2, 0, 0])), SEEDS, IntegrationDirection="BOTH")
        self.assertEqual(found.of_cells("SeedIds"), [*range(5)] * 2)
        assert_close(found.ends[:, 0], np.repeat([1, -1], 5), EXACT)
        starts = np.concatenate([np.repeat(line[0, 0], len(line)) for line in found.lines])
        assert_close(found.values("IntegrationTime")[:, 0], (found.points[:, 0] - starts) / 2, EXACT)

    @for_each(("FORWARD", "BACKWARD"))
    def test_twist_on_the_axis_of_a_vortex(self, direction):
        found = trace(cube(lambda x: 3 * rotation(x) + [0, 0, 2]), [0, 0, 0], IntegrationDirection=direction)
        angle = 6 * found.values("IntegrationTime")
        assert_close(found.values("AngularVelocity"), 6, EXACT)
        assert_close(found.values("Rotation"), angle, EXACT)
        normals = found.values("Normals")
        assert_close(
            normals, np.cos(angle) * normals[0] + np.sin(angle) * np.cross(normals[0], [0, 0, 1]), EXACT
        )
        assert_close(np.linalg.norm(normals[:, :2], axis=1), 1, EXACT)

    def test_limits_on_steps_and_length(self):
        data = cube(uniform([1, 0, 0]))
        for limits, reason, x in (
            ({"MaximumSteps": 3}, STEPS, [0, 0.1, 0.2, 0.3]),
            ({"MaximumStreamlineLength": 0.25}, LENGTH, [0, 0.1, 0.2, 0.25]),
            ({"MaximumStreamlineLength": 0.3}, LENGTH, [0, 0.1, 0.2, 0.3]),
        ):
            found = trace(data, [0, 0, 0], **limits, **fixed_steps(0.1))
            self.assertEqual(found.of_cells(REASON), [reason])
            assert_close(found.line[:, 0], x, EXACT)

    @for_each(("MaximumError", "MaximumStepLength"))
    def test_a_limit_of_zero_keeps_the_first_step(self, name):
        steps = {
            "IntegratorType": "Runge-Kutta 4-5",
            "IntegrationStepUnit": "Length",
            "InitialStepLength": 0.1,
        }
        found = trace(cube(uniform([1, 0, 0])), [0, 0, 0], MinimumStepLength=0, **steps, **{name: 0})
        assert_close(found.line[:9, 0], 0.1 * np.arange(9), EXACT)

    def test_vortex_lines_keep_the_vorticity_that_they_follow(self):
        data = cube(rotation)
        data.GetPointData().GetArray(FIELD).SetName("Vorticity")
        found = trace(data, [0.5, 0, 0], array="Vorticity")
        assert_close(found.values("Vorticity"), rotation(found.points), EXACT)
        assert_close(found.values("AngularVelocity"), 0, EXACT, scale=1)

    def test_field_data_passes(self):
        data, stamp = cube(rotation), numpy_to_vtk(np.array([3.5]), deep=True)
        stamp.SetName("TimeValue")
        data.GetFieldData().AddArray(stamp)
        self.assertEqual(
            trace(data, [0.5, 0, 0]).output.GetFieldData().GetArray("TimeValue").GetValue(0), 3.5
        )

    def test_a_negative_length_is_the_size_of_the_mesh(self):
        assert_close(
            [length_of(trace(cube(rotation), [0.5, 0, 0], MaximumStreamlineLength=-1).line)], 2, 1e-2
        )

    @for_each(("Tetrahedra", "Hexahedra", "Image"))
    def test_a_cell_length_is_the_diagonal(self, cell_type):
        line = trace(
            cube(uniform([1, 0, 0]), cell_type, 8), [0, 0.1, 0.03], IntegratorType="Runge-Kutta 2"
        ).line
        assert_close(np.diff(line[:-1, 0]), 0.2 * np.sqrt(3) / 4, EXACT)

    @for_each(
        (
            (np.float32, np.float32, np.float32),
            (np.float64, np.float32, np.float64),
            (np.float32, np.float64, np.float64),
        )
    )
    def test_points_are_single_only_where_everything_is(self, kinds):
        coordinates, values, expected = kinds
        mesh = lattices.hexahedra(2).painted(lambda x: spiral(x).astype(values))
        found = trace(mesh.moved(lambda x: x.astype(coordinates)).grid(), [0.5, 0.2, 0.2])
        self.assertEqual(vtk_to_numpy(found.output.GetPoints().GetData()).dtype, expected)
        self.assertEqual(
            (found.values(FIELD).dtype, found.values("IntegrationTime").dtype), (values, np.float64)
        )


class TestCarriedArrays(unittest.TestCase):
    def setUp(self):
        mesh = lattices.hexahedra(4).painted(uniform([1, 0.2, 0.1]))
        wide = np.hstack([fields.linear(mesh.points), mesh.points[:, :2]])
        mesh = mesh.with_array(POINTS, "Wide", wide).with_array(POINTS, "Vorticity", mesh.points)
        mesh = mesh.with_array(POINTS, "Node", np.arange(125, dtype=np.int16))
        self.mesh = mesh.with_array(CELLS, "Zone", np.arange(64, dtype=np.float32))

    def test_each_kind(self):
        found = trace(self.mesh.grid(), SEEDS / 3 + 0.2, MaximumStreamlineLength=0.5)
        x = found.points
        assert_close(found.values("Wide"), np.hstack([fields.linear(x), x[:, :2]]), EXACT)
        assert_identical(found.values("Node")[:, 0], (np.rint(4 * x) @ [1, 5, 25]).astype(np.int16))
        assert_identical(found.values("Zone")[:, 0], (np.floor(4 * x) @ [1, 4, 16]).astype(np.float32))
        assert_close(found.values("Vorticity"), 0, EXACT, scale=1)

    def test_the_options_leave_arrays_out(self):
        found = trace(self.mesh.grid(), [0.5] * 3, ComputeVorticity=0)
        assert_close(found.values("Vorticity"), found.points, EXACT)
        found = trace(self.mesh.grid(), [0.5] * 3, ComputeVorticity=0, InterpolateArrays=0)
        self.assertEqual(names_of(found.output), {FIELD, "IntegrationTime"})


class TestSeedSources(unittest.TestCase):
    def test_the_line_widget_spans_the_input(self):
        with Stage("GyreTestFlow", Flow="ABC", Resolution=8) as source:
            source.update()
            with Stage("GyreStreamTracer", source.proxy) as stage:
                found = lines_of(stage)
        self.assertEqual((found.warnings, sorted(set(found.of_cells("SeedIds")))), ([], [*range(1001)]))

    def test_the_point_cloud_widget(self):
        with Stage("GyreStreamTracer", cube(spiral), SeedType="Point Cloud") as stage:
            cloud = stage.proxy.SeedType
            cloud.Center, cloud.Radius, cloud.NumberOfPoints = [0.3, 0, 0], 0.1, 7
            starts = np.array([line[0] for line in lines_of(stage).lines])
        self.assertEqual(len(starts), 14)
        self.assertLessEqual(np.linalg.norm(starts - [0.3, 0, 0], axis=1).max(), 0.1)

    def test_blocks_of_seeds(self):
        seeds = datasets.multiblock(
            Mesh(SEEDS, []).poly_data(), datasets.image((0, 1, 0, 0, 0, 0), origin=(0.1, 0, 0))
        )
        found = trace(cube(spiral), seeds)
        assert_close([line[0] for line in found.lines], np.vstack([SEEDS, [0.1, 0, 0], [0.3, 0, 0]]), EXACT)

    def test_a_ribbon_follows_the_normals(self):
        with tracer(cube(spiral), SEEDS) as stage:
            points = len(lines_of(stage).points)
            ribbon = simple.Ribbon(Input=stage.proxy, Vectors=[POINTS, "Normals"], Width=0.01)
            ribbon.UpdatePipeline()
            self.assertEqual(ribbon.GetDataInformation().GetNumberOfPoints(), 2 * points)
            simple.Delete(ribbon)


class TestMemory(unittest.TestCase):
    def test_it_follows_the_points_and_not_the_limit_on_steps(self):
        with tracer(
            cube(uniform([1, 0, 0]), resolution=4), scatter(5000, -1, 1), MaximumSteps=2**31 - 1
        ) as stage:
            self.assertEqual(stage.update().GetNumberOfLines(), 5000)
            self.assertLess(stage.info("LastPeakMemory"), 80)

    def test_batches_give_the_same_bits_within_the_limit(self):
        data = cube(spiral, "Mixed", 6, 0.2)
        with tracer(data, scatter(4000, -0.5, 0.5), IntegrationDirection="BOTH", MaximumSteps=100) as stage:
            whole = datasets.copy_of(stage.update())
            self.assertGreater(stage.info("LastPeakMemory"), 16)
            batched = stage.update(DeviceMemoryLimit=4)
            self.assertLess(stage.info("LastPeakMemory"), 4)
        assert_identical(*(datasets.sites(each, POINTS) for each in (batched, whole)))
        for location, name in ((POINTS, FIELD), (POINTS, "Normals"), (CELLS, "SeedIds"), (CELLS, REASON)):
            assert_identical(*(datasets.values(each, location, name) for each in (batched, whole)))
