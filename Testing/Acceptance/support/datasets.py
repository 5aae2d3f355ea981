"""Structured and composite VTK datasets, and reading values from any dataset."""

import numpy as np
from vtkmodules.util.numpy_support import numpy_to_vtk, vtk_to_numpy
from vtkmodules.vtkCommonDataModel import (
    vtkCompositeDataSet,
    vtkImageData,
    vtkMultiBlockDataSet,
    vtkPartitionedDataSet,
    vtkPartitionedDataSetCollection,
    vtkRectilinearGrid,
    vtkStructuredGrid,
)

from support.mesh import (
    CELLS,
    FIELD,
    POINTS,
    TABLE_ROWS,
    Mesh,
    attributes,
    make_points,
    point_positions,
    set_array,
)


def image(extent=(0, 5, 0, 4, 0, 3), spacing=(0.2, 0.25, 0.3), origin=(0, 0, 0), direction=None):
    dataset = vtkImageData()
    dataset.SetExtent(extent)
    dataset.SetSpacing(spacing)
    dataset.SetOrigin(origin)
    if direction is not None:
        dataset.SetDirectionMatrix(np.ravel(direction))
    return dataset


def rectilinear(x, y, z):
    dataset = vtkRectilinearGrid()
    dataset.SetDimensions(len(x), len(y), len(z))
    dataset.SetXCoordinates(numpy_to_vtk(np.array(x, float), deep=True))
    dataset.SetYCoordinates(numpy_to_vtk(np.array(y, float), deep=True))
    dataset.SetZCoordinates(numpy_to_vtk(np.array(z, float), deep=True))
    return dataset


def structured(points, dimensions):
    dataset = vtkStructuredGrid()
    dataset.SetDimensions(dimensions)
    dataset.SetPoints(make_points(points))
    return dataset


def multiblock(*blocks, **named_blocks):
    dataset = vtkMultiBlockDataSet()
    named = {f"block{index}": block for index, block in enumerate(blocks)} | named_blocks
    for index, (name, block) in enumerate(named.items()):
        dataset.SetBlock(index, block)
        dataset.GetMetaData(index).Set(vtkCompositeDataSet.NAME(), name)
    return dataset


def partitioned(*parts):
    dataset = vtkPartitionedDataSet()
    for index, part in enumerate(parts):
        dataset.SetPartition(index, part)
    return dataset


def collection(**named_parts):
    dataset = vtkPartitionedDataSetCollection()
    for index, (name, parts) in enumerate(named_parts.items()):
        dataset.SetPartitionedDataSet(index, partitioned(*parts))
        dataset.GetMetaData(index).Set(vtkCompositeDataSet.NAME(), name)
    return dataset


def named_nodes(data):
    """Every node of a composite dataset with its name, the inner and the absent ones too."""
    iterator = data.NewTreeIterator()
    iterator.VisitOnlyLeavesOff()
    iterator.SkipEmptyNodesOff()
    iterator.InitTraversal()
    while not iterator.IsDoneWithTraversal():
        name = iterator.GetCurrentMetaData().Get(data.NAME()) if iterator.HasCurrentMetaData() else None
        yield name, iterator.GetCurrentDataObject()
        iterator.GoToNextItem()


def leaves(data):
    """The datasets in any data object that have points."""
    if data.IsA("vtkUniformGridAMR"):
        levels = range(data.GetNumberOfLevels())
        return [data.GetDataSet(level, i) for level in levels for i in range(data.GetNumberOfDataSets(level))]
    nodes = [node for _, node in named_nodes(data)] if data.IsA("vtkCompositeDataSet") else [data]
    return [
        node for node in nodes if node is not None and node.IsA("vtkDataSet") and node.GetNumberOfPoints()
    ]


def structure(data):
    """Each node's name, class and size."""

    def describe(node):
        if node is None or not node.IsA("vtkDataSet"):
            return node and node.GetClassName()
        return node.GetClassName(), node.GetNumberOfPoints(), node.GetNumberOfCells()

    nodes = named_nodes(data) if data.IsA("vtkCompositeDataSet") else []
    return [describe(data), *((name, describe(node)) for name, node in nodes)]


def values(data, location, name):
    """A copy of an array, one row a tuple, over all the leaves in order."""
    if location == TABLE_ROWS:
        column = data.GetColumnByName(name)
        return (
            vtk_to_numpy(column).reshape(-1, column.GetNumberOfComponents()).copy()
            if column
            else np.empty((0, 1))
        )
    parts = []
    for leaf in leaves(data):
        array = attributes(leaf, location).GetArray(name)
        if array is None:
            raise AssertionError(f"a {leaf.GetClassName()} has no array '{name}' on its {location.lower()}")
        parts.append(vtk_to_numpy(array).reshape(-1, array.GetNumberOfComponents()))
    return np.concatenate(parts) if parts else np.empty((0, 1))


def sites(data, location):
    """The points or centroids of all the leaves in order."""
    parts = [point_positions(x) if location == POINTS else Mesh.of(x).sites(CELLS) for x in leaves(data)]
    return np.concatenate(parts) if parts else np.empty((0, 3))


def paint(data, function):
    """Gives every leaf the function as point and as cell data."""
    for leaf in leaves(data):
        for location in (POINTS, CELLS):
            set_array(leaf, location, FIELD, function(sites(leaf, location)))
    return data


def copy_of(data):
    copy = data.NewInstance()
    copy.DeepCopy(data)
    return copy
