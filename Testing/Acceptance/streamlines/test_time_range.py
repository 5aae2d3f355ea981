"""An input that has a range of time and no steps is unsteady, to every filter that goes through time."""

import contextlib
import unittest

import numpy as np
from paraview import simple

from fronts.common import Tracker
from fronts.surfaces import sphere
from streamlines import unsteady
from streamlines.common import LENGTH, REASON, STEPS, scatter, uniform
from support import datasets, lattices
from support.checks import assert_close, assert_identical, for_each
from support.mesh import CELLS, FIELD, POINTS, point_positions
from support.pipeline import Stage

BALL = sphere(1, 0.2, 0.1)
SEEDS = scatter(5, -0.3, 0.3)
INFORMATION = """
from vtkmodules.vtkCommonExecutionModel import vtkStreamingDemandDrivenPipeline as Pipeline
self.GetOutputInformation(0).Set(Pipeline.TIME_RANGE(), {span}, 2)
"""
SCRIPT = """
import numpy
from vtkmodules.vtkCommonExecutionModel import vtkStreamingDemandDrivenPipeline as Pipeline
time = self.GetOutputInformation(0).Get(Pipeline.UPDATE_TIME_STEP())
output.ShallowCopy(inputs[0].VTKObject)
velocity = [numpy.cos({rate} * time), 0, 0]
output.PointData.append(numpy.tile(velocity, (output.GetNumberOfPoints(), 1)), "{name}")
"""
CHANGED = """
from vtkmodules.util.numpy_support import vtk_to_numpy
copy = output.VTKObject.NewInstance()
copy.DeepCopy(output.VTKObject)
{}
output.ShallowCopy(copy)
"""
CHANGES = {
    "none": "",
    "the mesh drifts": CHANGED.format("vtk_to_numpy(copy.GetPoints().GetData())[:] += 1e-3 * time"),
    "the ids change their width": CHANGED.format("if time < 0.71: copy.GetCells().ConvertTo32BitStorage()"),
}


@contextlib.contextmanager
def interpolated():
    """The flow of `unsteady`, through Temporal Interpolator."""
    with unsteady.series(lambda time: [unsteady.painted(unsteady.box(n=2), time)]) as reader:
        flow = simple.TemporalInterpolator(Input=reader, ResampleFactor=0)
        try:
            yield flow
        finally:
            simple.Delete(flow)


@contextlib.contextmanager
def sloshing(rate, span=(0, 2), then=""):
    """u = (cos(rate t), 0, 0). The script `then` may change the output."""
    mesh = simple.TrivialProducer()
    mesh.GetClientSideObject().SetOutput(unsteady.box(n=2).grid())
    flow = simple.ProgrammableFilter(
        Input=mesh,
        RequestInformationScript=INFORMATION.format(span=span),
        Script=SCRIPT.format(rate=rate, name=FIELD) + then,
    )
    try:
        yield flow
    finally:
        simple.Delete(flow)
        simple.Delete(mesh)


def ends_of(output):
    offsets = np.array(
        [output.GetLines().GetOffsetsArray().GetValue(i + 1) for i in range(output.GetNumberOfLines())]
    )
    return point_positions(output)[offsets - 1]


class TestTimeRange(unittest.TestCase):
    def test_a_front_follows_it_to_its_end_whatever_was_asked_before(self):
        with (
            interpolated() as flow,
            Tracker(BALL, flow, StartTime=0.2, RemeshInterval=0, NumberOfFrames=5) as tracker,
        ):
            fronts = [(time, tracker.at(time).points) for time in (0.9, 0.3, 0.9, 2)]
            tracker.proxy.UpdatePipelineInformation()
            self.assertEqual(tracker.proxy.TimestepValues[-1], 2)
        for time, points in fronts:
            assert_close(points, unsteady.carried(BALL.points, 0.2, time), 1e-4)
        assert_identical(fronts[2][1], fronts[0][1])

    @for_each((0, 0.3))
    def test_particles_follow_it(self, start):
        with interpolated() as flow, unsteady.paths(flow, SEEDS, StartTime=start) as stage:
            for time in (0.77, 2):
                stage.proxy.UpdatePipeline(time)
                assert_close(ends_of(stage.output), unsteady.carried(SEEDS, start, time), 1e-5)

    @for_each(((377, (0, 2), 0.004), (3, (0, 1e308), 0.1)))
    def test_the_samples_resolve_the_flow(self, case):
        rate, span, time = case
        with sloshing(rate, span) as flow:
            with unsteady.paths(flow, SEEDS) as stage:
                moves = ends_of(stage.update(time)) - SEEDS
            with Tracker(BALL, flow, Vectors=[POINTS, FIELD], RemeshInterval=0, EndTime=2) as tracker:
                moves = np.vstack([moves, tracker.at(time).points - BALL.points])
        assert_close(moves * rate, [np.sin(rate * time), 0, 0], 1e-3, scale=1)

    def test_the_pressure_of_an_interpolated_flow_on_a_mesh_that_stays(self):
        push = np.array([0.1, 0, 0.3])
        with unsteady.series(lambda time: [unsteady.box(n=2).painted(uniform(time * push))]) as reader:
            flow = simple.TemporalInterpolator(Input=reader, ResampleFactor=0)
            with Stage("GyrePressureFromVelocity", flow, Vectors=[POINTS, FIELD]) as stage:
                output = stage.update(0.77)
                found, exact = (
                    datasets.values(output, POINTS, "Pressure")[:, 0],
                    -point_positions(output) @ push,
                )
            simple.Delete(flow)
        assert_close(found - found[0], exact - exact[0], 1e-4)

    @for_each(((3, 0.001), (377, 0.71), (3, 2)), CHANGES)
    def test_the_pressure_has_the_acceleration(self, case, change):
        rate, time = case
        with (
            sloshing(rate, then=CHANGES[change]) as flow,
            Stage("GyrePressureFromVelocity", flow, Vectors=[POINTS, FIELD]) as stage,
        ):
            output = stage.update(time)
            found, x = datasets.values(output, POINTS, "Pressure")[:, 0], point_positions(output)[:, 0]
            assert_close(datasets.values(output, POINTS, FIELD)[:, 0], np.cos(rate * time), 1e-15, scale=1)
        assert_close(found - found[0], rate * np.sin(rate * time) * (x - x[0]), 1e-3, scale=rate)


class TestHugeVelocity(unittest.TestCase):
    @for_each((1e10, 1e20))
    def test_it_ends_only_the_particles_that_meet_it(self, value):
        def flow(x):
            return np.where(
                (np.abs(x - [0, 0.5, 0.5]) < 1e-9).all(axis=1, keepdims=True), -value, [1.0, 0, 0]
            )

        mesh = lattices.hexahedra(4).moved(lambda x: 2 * x - 1).painted(flow)
        seeds = np.array([[-0.9, 0.45, 0.55], [-0.9, -0.5, -0.5]])
        with unsteady.series(lambda _: [mesh], (0, 1.5)) as reader, unsteady.paths(reader, seeds) as stage:
            output = stage.update(1.5)
            assert_close(ends_of(output), [[-0.5, 0.45, 0.55], [0.6, -0.5, -0.5]], 0.01)
            self.assertEqual(datasets.values(output, CELLS, REASON)[:, 0].tolist(), [STEPS, LENGTH])
