"""The least time that an update could take: the bytes that must move, over the machine's copy rates."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from vtkmodules.vtkCommonCore import VTK_DOUBLE, VTK_FLOAT
from vtkmodules.vtkCommonDataModel import vtkCompositeDataSet, vtkDataObject

import copy_rates

ID_BYTES = 4


@dataclass(frozen=True)
class Load:
    stored: int = 0  # Bytes in VTK's arrays.
    carried: int = 0  # Those of them that must cross to or from a GPU.

    def __add__(self, other: "Load") -> "Load":
        return Load(self.stored + other.stored, self.carried + other.carried)


@dataclass(frozen=True)
class Traffic:
    mesh: Load
    field: Load
    results: Load

    def floor_ms(self, on_gpu: bool, is_new_mesh: bool) -> float:
        read = self.field + (self.mesh if is_new_mesh else Load())
        seconds = (read + self.results).stored / copy_rates.host_rate()
        if on_gpu:
            rates = copy_rates.gpu_rates()
            seconds = max(seconds, read.carried / rates.upload + self.results.carried / rates.download)
        return 1e3 * seconds


def _load_of(arrays: Iterable[Any]) -> Load:
    """Integers count as staying on the host, since they may follow from a rule."""
    load = Load()
    for array in arrays:
        size = array.GetNumberOfValues() * array.GetDataTypeSize()
        load += Load(size, size if array.GetDataType() in (VTK_FLOAT, VTK_DOUBLE) else 0)
    return load


def leaves_of(data: Any) -> list[Any]:
    if not isinstance(data, vtkCompositeDataSet):
        return [data] if data.IsA("vtkDataSet") else []
    leaves, walk = [], data.NewIterator()
    walk.InitTraversal()
    while not walk.IsDoneWithTraversal():
        leaves += leaves_of(walk.GetCurrentDataObject())
        walk.GoToNextItem()
    return leaves


def _cell_lists(data: Any) -> list[Any]:
    if data.IsA("vtkPolyData"):
        return [data.GetVerts(), data.GetLines(), data.GetPolys()]
    return [data.GetCells()] if data.IsA("vtkUnstructuredGrid") and data.GetCells() else []


def _mesh_arrays(data: Any) -> list[Any]:
    arrays = [data.GetPoints().GetData()] if data.IsA("vtkPointSet") and data.GetPoints() else []
    for cells in _cell_lists(data):
        arrays += [cells.GetOffsetsArray(), cells.GetConnectivityArray()]
    if data.IsA("vtkUnstructuredGrid"):
        arrays += [data.GetCellTypesArray(), data.GetFaces(), data.GetFaceLocations()]
    return [array for array in arrays if array is not None]


def _attributes(data: Any) -> list[Any]:
    attributes = (data.GetPointData(), data.GetCellData())
    arrays = [each.GetArray(index) for each in attributes for index in range(each.GetNumberOfArrays())]
    return [array for array in arrays if array is not None]


def real_attributes(data: Any) -> list[Any]:
    return [array for array in _attributes(data) if array.GetDataType() in (VTK_FLOAT, VTK_DOUBLE)]


def _all_arrays(data: Any) -> list[Any]:
    return _mesh_arrays(data) + _attributes(data)


def _field_arrays(algorithm: Any, leaves: list[Any]) -> list[Any]:
    choice = algorithm.GetInputArrayInformation(0)
    name, association = choice.Get(vtkDataObject.FIELD_NAME()), choice.Get(vtkDataObject.FIELD_ASSOCIATION())
    arrays = [leaf.GetAttributes(association).GetArray(name) for leaf in leaves] if name else []
    return [array for array in arrays if array is not None]


def traffic_of(algorithm: Any) -> Traffic:
    """Of its last update. Results are the arrays that its outputs do not share with its first input."""
    inputs = leaves_of(algorithm.GetInputDataObject(0, 0))
    ids = sum(cells.GetNumberOfConnectivityIds() for leaf in inputs for cells in _cell_lists(leaf))
    given = [array for leaf in inputs for array in _all_arrays(leaf)]
    return Traffic(
        _load_of(array for leaf in inputs for array in _mesh_arrays(leaf)) + Load(0, ID_BYTES * ids),
        _load_of(_field_arrays(algorithm, inputs)),
        _load_of(
            array
            for port in range(algorithm.GetNumberOfOutputPorts())
            for leaf in leaves_of(algorithm.GetOutputDataObject(port))
            for array in _all_arrays(leaf)
            if not any(array is other for other in given)
        ),
    )
