"""A flow that is linear in space and in time, as a series of files, and its exact particle paths."""

import contextlib
import tempfile
from pathlib import Path

import numpy as np
from paraview import simple
from vtkmodules.vtkIOXML import vtkXMLUnstructuredGridWriter

from streamlines.common import fixed_steps, rotation, turned
from support import lattices
from support.mesh import FIELD, POINTS
from support.pipeline import SeededStage

PUSH, LIFT = 0.1, 0.05
TIMES = (0, 0.5, 1.25, 2)


def velocity(x, time):
    return rotation(x) + time * np.array([PUSH, 0, LIFT])


def carried(seeds, release, time):
    """Where particles are that left these places at `release`."""

    def centre(t):
        return np.column_stack(np.broadcast_arrays(PUSH, PUSH * t, LIFT * t**2 / 2))

    seeds, release, time = np.atleast_2d(seeds), np.atleast_1d(release), np.atleast_1d(time)
    return turned(seeds - centre(release), time - release) + centre(time)


def box(build=lattices.mixed, n=4):
    return lattices.irregular(build, n).moved(lambda x: 2 * x - 1)


def painted(mesh, time):
    mesh = mesh.painted(lambda x: velocity(x, time))
    return mesh.with_array(POINTS, "Clock", np.full(len(mesh.points), float(time)))


@contextlib.contextmanager
def series(parts_at, times=TIMES):
    """A reader of the meshes parts_at(time), which ranks share among them."""
    with tempfile.TemporaryDirectory() as folder:
        entries = []
        for time in times:
            for number, part in enumerate(parts_at(time)):
                writer = vtkXMLUnstructuredGridWriter()
                writer.SetInputData(part.grid())
                writer.SetFileName(f"{folder}/{time}-{number}.vtu")
                writer.Write()
                entries.append(f'<DataSet timestep="{time}" part="{number}" file="{time}-{number}.vtu"/>')
        index = Path(folder, "series.pvd")
        index.write_text(f'<VTKFile type="Collection"><Collection>{"".join(entries)}</Collection></VTKFile>')
        reader = simple.PVDReader(FileName=str(index))
        try:
            yield reader
        finally:
            simple.Delete(reader)


def paths(reader, seeds, association=POINTS, **properties):
    properties = fixed_steps(0.002) | properties
    return SeededStage("GyreParticlePaths", reader, Seeds=seeds, Vectors=[association, FIELD], **properties)
