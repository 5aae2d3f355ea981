"""A digest of every update's outputs, by test, with which two front ends are compared bit for bit."""

import collections
import hashlib

import numpy as np
from vtkmodules.util.numpy_support import vtk_to_numpy

# These arrays hold measured times, and the path of a temporary folder.
OF_THE_RUN = ("FLOPS", "Seconds", "Bandwidth", "CasePath")
# Points, cells, fields and rows, as vtkDataObject numbers them.
ATTRIBUTES = (0, 1, 2, 6)
ALL = slice(None)

by_test = collections.defaultdict(list)
current_test = None  # While it is None, nothing is noted.


def _used_points(data):
    """ParaView leaves the others unset when it takes a zone's cell array to the points."""
    if data.IsA("vtkUnstructuredGrid") and data.GetNumberOfCells():
        corners = vtk_to_numpy(data.GetCells().GetConnectivityArray())
        return np.isin(np.arange(data.GetNumberOfPoints()), corners).nonzero()
    return ALL


def _arrays_in(data):
    """Each with its name, and the rows that count."""
    if data.IsA("vtkCompositeDataSet"):
        place = data.NewIterator()
        place.InitTraversal()
        while not place.IsDoneWithTraversal():
            yield from _arrays_in(place.GetCurrentDataObject())
            place.GoToNextItem()
    if data.IsA("vtkPointSet") and data.GetNumberOfPoints():
        yield "points", data.GetPoints().GetData(), ALL
    if data.IsA("vtkPolyData"):
        for cells in (data.GetVerts(), data.GetLines(), data.GetPolys()):
            yield "offsets", cells.GetOffsetsArray(), ALL
            yield "corners", cells.GetConnectivityArray(), ALL
    for attribute in ATTRIBUTES:
        if table := data.GetAttributesAsFieldData(attribute):
            rows = _used_points(data) if attribute == data.POINT else ALL
            yield from (
                (table.GetArrayName(i), table.GetArray(i), rows) for i in range(table.GetNumberOfArrays())
            )


def of(*outputs, passed=()):
    """Of the arrays that are `passed` on, only the names count."""
    digest = hashlib.sha1()
    for name, array, rows in (each for data in outputs if data is not None for each in _arrays_in(data)):
        is_numeric = array is not None and array.GetNumberOfValues() and not array.IsA("vtkBitArray")
        if is_numeric and not any(word in str(name) for word in OF_THE_RUN):
            digest.update(ascii(name).encode())
            digest.update(b"" if array in passed else np.ascontiguousarray(vtk_to_numpy(array)[rows]))
    return digest.hexdigest()


def note(algorithm):
    if current_test is not None:
        outputs = map(algorithm.GetOutputDataObject, range(algorithm.GetNumberOfOutputPorts()))
        # Readers leave some values unset, as OpenFOAM's does at the points that a zone does not use.
        first = algorithm.GetInputDataObject(0, 0) if algorithm.GetNumberOfInputPorts() else None
        passed = set() if first is None else {array for _, array, _ in _arrays_in(first)}
        by_test[current_test].append(of(*outputs, passed=passed))


def differences(others):
    """The tests that both ran, with other results. A test that measures time may repeat an update."""
    return [test for test in by_test if test in others and set(by_test[test]) != set(others[test])]
