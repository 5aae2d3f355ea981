"""Resampling is exact for a linear field, and misses no point."""

import unittest

import numpy as np
from paraview import simple
from vtkmodules.util.numpy_support import vtk_to_numpy

from contract.common import LIMIT, check_refused
from extraction.common import MASK, REFINED, inner_jitter, only_in_cells, points_at, resample
from extraction.test_surfaces import CONFORMING, SHEETS
from meshes import test_high_order
from meshes.common import box, halves, overset, painted, sliding
from support import datasets, fields, files, lattices, partition
from support.checks import EXACT, assert_close, for_each
from support.mesh import CELLS, FIELD, POINTS, set_array
from support.pipeline import SeededStage, Stage, run

MESHES = (
    CONFORMING
    | REFINED
    | {"3:2": lambda n: halves(n, 6, ("hexahedra", "tetrahedra")), "overset": lambda _: overset(10)}
)
RANDOM = np.random.default_rng(3).random((500, 3))


def check_linear(sampled):
    assert_close(datasets.values(sampled, POINTS, MASK), 1, 0)
    assert_close(
        datasets.values(sampled, POINTS, FIELD), fields.linear(datasets.sites(sampled, POINTS)), EXACT
    )


class TestExactness(unittest.TestCase):
    @for_each(MESHES, ("points", "cells"))
    def test_a_linear_field(self, mesh, where):
        """The image's points lie on faces, edges, nodes and the boundary."""
        data = painted(MESHES[mesh](4), fields.linear)
        data = only_in_cells(data) if where == "cells" else data
        image = run("GyreResampleToImage", data, SamplingDimensions=[17, 9, 13], CellData="Smooth")
        assert_close(image.GetBounds(), (0, 1) * 3, 1e-15)
        check_linear(image)
        check_linear(resample(data, RANDOM, CellData="Smooth"))

    @for_each(("mixed", "tetrahedra"), (5, 60))
    def test_bounds_that_rounding_puts_just_outside(self, mesh, points):
        """The float nearest to 0.7 is below it. The finer image has thousands of points in a cell."""
        data = (
            inner_jitter(getattr(lattices, mesh), 2)
            .moved(lambda x: np.float32(0.7 * x))
            .painted(fields.linear)
            .grid()
        )
        image = run(
            "GyreResampleToImage",
            data,
            UseInputBounds=0,
            SamplingBounds=[0, 0.7] * 3,
            SamplingDimensions=[points] * 3,
        )
        assert_close(datasets.values(image, POINTS, MASK), 1, 0)
        assert_close(
            datasets.values(image, POINTS, FIELD), fields.linear(datasets.sites(image, POINTS)), 1e-6
        )

    @for_each(test_high_order.SOLIDS)
    def test_high_order_cells_give_their_polynomial(self, kind):
        function, _ = test_high_order.polynomial(kind[1])
        sampled = resample(test_high_order.paint(test_high_order.unit_cube(*kind), function), RANDOM)
        assert_close(datasets.values(sampled, POINTS, FIELD), function(RANDOM), 1e-8)

    @for_each(SHEETS)
    def test_a_tilted_sheet(self, build):
        data = build(4).moved(lattices.rotate).painted(fields.linear).poly_data()
        check_linear(resample(data, lattices.rotate(RANDOM * [1, 1, 0])))

    def test_no_point_is_lost_in_a_sliding_interface(self):
        angles = np.linspace(0, 2 * np.pi, 999)
        for radius in (0.9975, 0.9985, 0.9999):
            points = np.column_stack([radius * np.cos(angles), radius * np.sin(angles), 0.4 + 0 * angles])
            sampled = resample(painted(sliding(48, 2, 42), fields.linear), points)
            assert_close(datasets.values(sampled, POINTS, MASK), 1, 0)
            assert_close(datasets.values(sampled, POINTS, FIELD), fields.linear(points), 3e-3)

    def test_motor_bike_is_found_at_its_centres_and_points(self):
        volume = datasets.leaves(files.openfoam("motorBike", patches=False))[0]
        set_array(volume, CELLS, "Row", np.arange(volume.GetNumberOfCells()))
        rows = datasets.values(resample(volume, datasets.sites(volume, CELLS)), POINTS, "Row")[:, 0]
        # A concave cell's centroid may lie in its neighbour.
        self.assertGreater(np.mean(rows == np.arange(len(rows))), 0.999)
        assert_close(datasets.values(resample(volume, datasets.sites(volume, POINTS)), POINTS, MASK), 1, 0)

    def test_constant_cell_data_and_labels(self):
        data = only_in_cells(painted(box((0, 0, 0), (1, 1, 1), [5] * 3, "hexahedra"), fields.linear))
        set_array(data, CELLS, "Cell", np.arange(125, dtype=np.uint64) + np.uint64(2**63))
        set_array(data, POINTS, "Point", np.arange(216, dtype=np.int32))
        set_array(data, POINTS, "Kind", np.arange(216.0))
        data.GetPointData().SetActiveScalars("Kind")
        sampled = resample(data, RANDOM, CategoricalData=1)
        cells = np.floor(5 * RANDOM).astype(int)
        assert_close(datasets.values(sampled, POINTS, FIELD), fields.linear((cells + 0.5) / 5), EXACT)
        assert_close(datasets.values(sampled, POINTS, "Cell")[:, 0] - np.uint64(2**63), cells @ [1, 5, 25], 0)
        for name in ("Point", "Kind"):
            assert_close(datasets.values(sampled, POINTS, name)[:, 0], np.round(5 * RANDOM) @ [1, 6, 36], 0)


class TestOutside(unittest.TestCase):
    def setUp(self):
        self.data = inner_jitter(lattices.mixed, 4).painted(fields.linear).grid()

    def check_hidden(self, sampled):
        x = datasets.sites(sampled, POINTS)
        inside = np.abs(x - 0.5).max(axis=1) <= 0.5
        assert_close(datasets.values(sampled, POINTS, MASK)[:, 0], inside, 0)
        assert_close(datasets.values(sampled, POINTS, FIELD), fields.linear(x) * inside[:, None], EXACT)
        assert_close(
            datasets.values(sampled, POINTS, partition.GHOSTS)[:, 0], ~inside * partition.HIDDEN_POINT, 0
        )
        # In ParaView 6, a hidden cell has no centre.
        bare = sampled.NewInstance()
        bare.DeepCopy(sampled)
        for leaf in datasets.leaves(bare):
            leaf.GetPointData().RemoveArray(partition.GHOSTS)
            leaf.GetCellData().RemoveArray(partition.GHOSTS)
        reaches_out = np.abs(datasets.sites(bare, CELLS) - 0.5).max(axis=1) > 0.4
        assert_close(
            datasets.values(sampled, CELLS, partition.GHOSTS)[:, 0], reaches_out * partition.HIDDEN_CELL, 0
        )

    @for_each(("mixed", "tetrahedra"))
    def test_an_image_hides_what_is_outside(self, mesh):
        self.data = painted(CONFORMING[mesh](4), fields.linear)
        bounds = {"UseInputBounds": 0, "SamplingBounds": [-0.5, 1.25, 0, 1.5, -0.25, 1]}
        self.check_hidden(run("GyreResampleToImage", self.data, SamplingDimensions=[8, 7, 6], **bounds))

    def test_so_do_other_meshes_on_request(self):
        blocks = datasets.multiblock(
            box((-0.5, 0, 0), (1, 1, 1.25), (6, 4, 5), "hexahedra"), box((0, 0, 0), (1.5, 1, 1), (6, 4, 4))
        )
        sampled = resample(self.data, blocks, MarkBlankPointsAndCells=1)
        self.assertEqual(datasets.structure(sampled), datasets.structure(blocks))
        self.check_hidden(sampled)

    @for_each(("mixed", "image"))
    def test_a_tolerance_reaches_the_nearest_cell(self, mesh):
        data = painted(CONFORMING[mesh](4), fields.linear)
        points = np.column_stack([RANDOM[:, :2], 1 + 0.6 * RANDOM[:, 2]])
        sampled = resample(data, points, ComputeTolerance=0, Tolerance=0.3)
        reached = datasets.values(sampled, POINTS, MASK)[:, 0] == 1
        assert_close(reached, points[:, 2] < 1.3, 0)
        assert_close(
            datasets.values(sampled, POINTS, FIELD)[reached],
            fields.linear(np.minimum(points, 1))[reached],
            EXACT,
        )

    def test_it_says_when_no_point_is_inside(self):
        with SeededStage("GyreResampleWithDataset", self.data, Seeds=points_at(RANDOM + 5)) as stage:
            self.assertRegex("".join(stage.attempt().warnings), "No point lies in the mesh")

    def test_what_cannot_work_is_refused(self):
        for properties, pattern in (
            ({"SamplingDimensions": [2000] * 3}, LIMIT),
            (
                {"UseInputBounds": 0, "SamplingBounds": [0, 1, 1, 0, 0, 1]},
                "SamplingBounds ends before it starts along y",
            ),
        ):
            with Stage("GyreResampleToImage", self.data, **properties) as stage:
                check_refused(self, stage, pattern)

    def test_the_destinations_own_arrays_pass_on_request(self):
        for passes in (0, 1):
            destination = box((0, 0, 0), (1, 1, 1), [2] * 3, "hexahedra")
            set_array(destination, POINTS, "Own", np.ones(27))
            sampled = resample(self.data, destination, PassPointArrays=passes, PassCellArrays=1 - passes)
            self.assertEqual(
                (sampled.GetPointData().HasArray("Own"), sampled.GetCellData().HasArray("Centroid")),
                (passes, 1 - passes),
            )


class TestNextStep(unittest.TestCase):
    def test_changes_in_place_are_never_served_stale(self):
        data, cloud = inner_jitter(lattices.mixed, 4).painted(fields.linear).grid(), points_at(RANDOM.copy())
        velocity = vtk_to_numpy(data.GetPointData().GetArray(FIELD))
        with SeededStage("GyreResampleWithDataset", data, Seeds=cloud) as stage:
            stage.update()
            vtk_to_numpy(cloud.GetPoints().GetData())[7] = 0.5
            check_linear(stage.update())
            vtk_to_numpy(data.GetPoints().GetData())[:] *= 1.5
            data.GetPoints().Modified()
            velocity[:] = fields.linear(datasets.sites(data, POINTS))
            stage.feed(data)
            check_linear(stage.update())
            before = datasets.values(stage.output, POINTS, FIELD)
            velocity *= 2
            assert_close(datasets.values(stage.update(), POINTS, FIELD), 2 * before, 0)

    def test_it_follows_the_sources_time_and_is_then_only_a_gather(self):
        with Stage("GyreTestFlow", CellType="Polyhedra", Resolution=20) as flow:
            steps = simple.GenerateTimeSteps(Input=flow.proxy, TimeStepValues=[0, 1, 2])
            timed = simple.PythonCalculator(
                Input=steps, Expression="Velocity[:, 0] * 0 + time_value", ArrayName="Time"
            )
            cloud = points_at(6 * np.random.default_rng(1).random((50_000, 3)))
            with SeededStage("GyreResampleWithDataset", timed, Seeds=cloud) as stage:
                costs = []
                for time in (0, 1, 2):
                    stage.proxy.UpdatePipeline(time)
                    assert_close(datasets.values(stage.output, POINTS, "Time"), time, EXACT, scale=1)
                    costs.append(stage.info("LastTimings")[2])
                self.assertLess(min(costs[1:]), costs[0] / 5, costs)
            simple.Delete(timed)
            simple.Delete(steps)
