"""Runs GyreFTLE and GyreVortexTracks, and reads their results."""

import contextlib
import tempfile
from pathlib import Path

import numpy as np
from paraview import simple
from vtkmodules.util.numpy_support import vtk_to_numpy
from vtkmodules.vtkIOXML import vtkXMLDataSetWriter

from support import datasets
from support.mesh import FIELD, POINTS, Mesh, set_array
from support.pipeline import Stage, listening


def producer_of(data):
    producer = simple.TrivialProducer()
    producer.GetClientSideObject().SetOutput(data)
    return producer


def cloud(positions):
    return Mesh(np.asarray(positions, float), []).poly_data()


class FtleStage(Stage):
    """The samples are a proxy or a dataset."""

    def __init__(self, data, association=POINTS, samples=None, **properties):
        self._samples = None if samples is None or hasattr(samples, "SMProxy") else producer_of(samples)
        super().__init__("GyreFTLE", data, **{"Vectors": [association, FIELD]} | properties)
        if samples is not None:
            self.set(Samples=self._samples or samples)

    def __exit__(self, *_):
        super().__exit__()
        if self._samples is not None:
            simple.Delete(self._samples)


def results_of(output):
    """The FTLE, the flow map and the time in the mesh."""
    exponents, ends, times = (
        datasets.values(output, POINTS, name) for name in ("FTLE", "FlowMap", "TimeInMesh")
    )
    return exponents[:, 0], ends, times[:, 0]


def ftle(data, duration, association=POINTS, time=None, **properties):
    with FtleStage(data, association, IntegrationTime=duration, **properties) as stage:
        return results_of(stage.update(time))


def play_to(stage, time):
    """As an animation does, which modifies nothing."""
    with listening() as messages:
        stage.proxy.UpdatePipeline(time)
    if messages.errors:
        raise AssertionError(messages.errors)
    return stage.output


def exponential(matrix):
    result = np.eye(3) + sum(
        np.linalg.matrix_power(matrix / 1024, k) / np.prod(range(1, k + 1)) for k in range(1, 7)
    )
    return np.linalg.matrix_power(result, 1024)


def log_stretch(deformation):
    return np.log(np.linalg.norm(deformation, 2, axis=(-2, -1)))


def image(low, high, counts):
    spacing = (np.array(high) - low) / np.maximum(np.array(counts) - 1, 1)
    extent = [bound for count in counts for bound in (0, count - 1)]
    return datasets.image(extent, np.where(spacing > 0, spacing, 1), low)


def positions_of(grid):
    return (
        np.indices(grid.GetDimensions()[::-1]).reshape(3, -1)[::-1].T * grid.GetSpacing() + grid.GetOrigin()
    )


def on_image(grid, flow):
    painted = grid.NewInstance()
    painted.CopyStructure(grid)
    set_array(painted, POINTS, FIELD, flow(positions_of(grid)))
    return painted


@contextlib.contextmanager
def image_series(grid, flow, times):
    """A reader of flow(positions, time) on an image."""
    with tempfile.TemporaryDirectory() as folder:
        entries = []
        for number, time in enumerate(times):
            writer = vtkXMLDataSetWriter()
            writer.SetInputData(on_image(grid, lambda x, time=time: flow(x, time)))
            writer.SetFileName(f"{folder}/{number}.vti")
            writer.SetCompressorTypeToNone()
            writer.Write()
            entries.append(f'<DataSet timestep="{float(time)!r}" file="{number}.vti"/>')
        index = Path(folder, "series.pvd")
        index.write_text(f'<VTKFile type="Collection"><Collection>{"".join(entries)}</Collection></VTKFile>')
        reader = simple.PVDReader(FileName=str(index))
        try:
            yield reader
        finally:
            simple.Delete(reader)


def count_reads(reader):
    """A list that grows by one with each time step that the reader reads."""
    reads = []
    reader.GetClientSideObject().AddObserver("EndEvent", lambda *_: reads.append(1))
    return reads


def table_of(stage):
    table = stage.algorithm.GetOutputDataObject(2)
    columns = map(table.GetColumn, range(table.GetNumberOfColumns()))
    return {
        column.GetName(): np.array([*map(column.GetValue, range(table.GetNumberOfRows()))])
        if column.IsA("vtkStringArray")
        else vtk_to_numpy(column).copy()
        for column in columns
    }


def events_of(table):
    """Each event with its track and the other one."""
    rows = np.flatnonzero(table["Event"] != "")
    return [(table["Event"][row], table["TrackId"][row], table["OtherTrackId"][row]) for row in rows]
