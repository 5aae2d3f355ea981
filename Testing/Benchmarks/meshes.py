"""The meshes that carry the ABC flow: GyreTestFlow's, in its own order or shuffled."""

import contextlib
import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from vtkmodules.util.numpy_support import numpy_to_vtk, numpy_to_vtkIdTypeArray, vtk_to_numpy
from vtkmodules.vtkCommonCore import vtkPoints
from vtkmodules.vtkCommonDataModel import vtkCellArray, vtkUnstructuredGrid
from vtkmodules.vtkFiltersSources import vtkSphereSource

from cases import REFERENCE_MESH, REFERENCE_RESOLUTION
from measure import output_of, producer_of, proxies, temporary

Ids = NDArray[np.int64]
SHUFFLED = "Shuffled"  # The name of a field array that marks such a mesh.


@dataclass(frozen=True)
class Mesh:
    cell_type: str = REFERENCE_MESH
    resolution: int = REFERENCE_RESOLUTION
    precision: str = "Double"
    is_shuffled: bool = False

    @property
    def step(self) -> float:
        return 2 * math.pi / self.resolution

    @property
    def label(self) -> str:
        return self.cell_type + ", single" * (self.precision == "Single") + ", shuffled" * self.is_shuffled

    @contextlib.contextmanager
    def source(self) -> Iterator[Any]:
        flow = {"CellType": self.cell_type, "Resolution": self.resolution, "Precision": self.precision}
        # On the CPU, so that Auto finds CUDA not started.
        with temporary(proxies["GyreTestFlow"], Flow="ABC", Device="CPU", **flow) as made:
            made.UpdatePipeline()
            data = shuffled(output_of(made)) if self.is_shuffled else output_of(made)
        del made
        with producer_of(data) as producer:
            producer.UpdatePipeline()
            yield producer


def unit_sphere(triangles: int) -> Any:
    source = vtkSphereSource()
    source.SetRadius(1)
    source.SetThetaResolution(sides := round(math.sqrt(triangles / 2)))
    source.SetPhiResolution(sides + 2)
    source.GenerateNormalsOff()
    source.SetOutputPointsPrecision(source.DOUBLE_PRECISION)
    source.Update()
    return source.GetOutput()


def _in_order(offsets: Ids, items: Ids, order: Ids) -> tuple[Ids, Ids]:
    """The offsets and items of the lists that `order` names."""
    lengths = np.diff(offsets)[order]
    moved = np.concatenate([[0], np.cumsum(lengths)])
    return moved, items[np.arange(moved[-1]) + np.repeat(offsets[order] - moved[:-1], lengths)]


def _renumbered_faces(stream: Ids, starts: Ids, new_ids: Ids) -> Ids:
    """A cell's part of the stream is its number of faces, then each face's number of points and their ids."""
    is_id = np.ones(len(stream), dtype=bool)
    is_id[starts] = False
    places, left = starts + 1, stream[starts]
    while len(places):
        is_id[places] = False
        places, left = (places + stream[places] + 1)[left > 1], left[left > 1] - 1
    renumbered = stream.copy()
    renumbered[is_id] = new_ids[stream[is_id]]
    return renumbered


def _as_vtk(ids: Ids) -> Any:
    return numpy_to_vtkIdTypeArray(ids, deep=True)


def _reordered(array: Any, order: Ids) -> Any:
    result = numpy_to_vtk(vtk_to_numpy(array)[order], deep=True)
    result.SetName(array.GetName())
    return result


def shuffled(grid: Any) -> Any:
    """The same mesh and flow, with points and cells in a random order."""
    random = np.random.default_rng(0)
    point_order, cell_order = map(random.permutation, (grid.GetNumberOfPoints(), grid.GetNumberOfCells()))
    new_ids = np.argsort(point_order)
    result, points, cells = vtkUnstructuredGrid(), vtkPoints(), vtkCellArray()
    points.SetData(_reordered(grid.GetPoints().GetData(), point_order))
    result.SetPoints(points)
    offsets, ids = map(
        vtk_to_numpy, (grid.GetCells().GetOffsetsArray(), grid.GetCells().GetConnectivityArray())
    )
    cells.SetData(*map(_as_vtk, _in_order(offsets, new_ids[ids], cell_order)))
    faces = [None, None]
    if grid.GetFaces() is not None:
        starts, stream = vtk_to_numpy(grid.GetFaceLocations()), vtk_to_numpy(grid.GetFaces())
        starts, stream = _in_order(np.append(starts, len(stream)), stream, cell_order)
        faces = [_as_vtk(starts[:-1]), _as_vtk(_renumbered_faces(stream, starts[:-1], new_ids))]
    result.SetCells(_reordered(grid.GetCellTypesArray(), cell_order), cells, *faces)
    for kind, order in ((grid.POINT, point_order), (grid.CELL, cell_order)):
        if (velocity := grid.GetAttributes(kind).GetArray("Velocity")) is not None:
            result.GetAttributes(kind).SetVectors(_reordered(velocity, order))
    mark = numpy_to_vtk(np.ones(1), deep=True)
    mark.SetName(SHUFFLED)
    result.GetFieldData().AddArray(mark)
    return result
