"""A VTK data object as libgyre takes it."""

from __future__ import annotations

import collections
from collections.abc import Iterator
from typing import Any

from vtkmodules.vtkCommonDataModel import vtkUnstructuredGrid

from ..library.description import NO_LATTICE, Description, Lattice, field_array_names
from ..library.header import Kind, Place
from . import keys, versions
from .arrays import add_array, add_attributes, add_lists, address_of, own_time

Path = tuple[str, ...]
_KINDS = (
    ("vtkUnstructuredGrid", Kind.UNSTRUCTURED),
    ("vtkPolyData", Kind.POLY_DATA),
    ("vtkStructuredGrid", Kind.CURVILINEAR),
    ("vtkRectilinearGrid", Kind.RECTILINEAR),
    ("vtkImageData", Kind.IMAGE),
)


def places_in(composite: Any, leaves_only: bool = True) -> Iterator[Any]:
    """VTK's iterator, at each node that is not empty."""
    cursor = composite.NewIterator()
    if not leaves_only and cursor.IsA("vtkDataObjectTreeIterator"):
        cursor.VisitOnlyLeavesOff()
    cursor.InitTraversal()
    while not cursor.IsDoneWithTraversal():
        yield cursor
        cursor.GoToNextItem()


def without_trees(leaf: Any) -> Any:
    """A hyper tree grid becomes the unstructured grid of its leaves."""
    if not leaf.IsA("vtkHyperTreeGrid"):
        return leaf
    if leaf.GetNumberOfLeaves() == 0:
        return vtkUnstructuredGrid()
    from vtkmodules.vtkFiltersHyperTree import vtkHyperTreeGridToUnstructuredGrid

    convert = vtkHyperTreeGridToUnstructuredGrid()
    convert.SetInputData(leaf)
    convert.Update()
    convert.GetOutput().GetFieldData().PassData(leaf.GetFieldData())
    return convert.GetOutput()


def _geometry_of(leaf: Any) -> tuple[Kind, Any]:
    """A dataset of any other class gets an unstructured copy."""
    for name, kind in _KINDS:
        if leaf.IsA(name):
            return kind, leaf
    if not leaf.IsA("vtkDataSet"):
        return Kind.GROUP, None
    from vtkmodules.vtkFiltersCore import vtkAppendFilter

    convert = vtkAppendFilter()
    convert.AddInputData(leaf)
    convert.Update()
    return Kind.UNSTRUCTURED, convert.GetOutput()


def _lattice_of(kind: Kind, data: Any) -> Lattice:
    if kind == Kind.IMAGE:
        return (
            *data.GetExtent(),
            *data.GetOrigin(),
            *data.GetSpacing(),
            *data.GetDirectionMatrix().GetData(),
        )
    return (
        (*data.GetExtent(), *NO_LATTICE[6:]) if kind in (Kind.CURVILINEAR, Kind.RECTILINEAR) else NO_LATTICE
    )


def _name_of_child(tree: Any, child: int) -> Any:
    return keys.BLOCK_NAME.Get(tree.GetMetaData(child)) if tree.HasMetaData(child) else None


def _paths_in(assembly: Any, node: int, path: Path) -> Iterator[tuple[int, Path]]:
    for index in assembly.GetDataSetIndices(node, False):
        yield index, path
    for child in assembly.GetChildNodes(node, False):
        label = assembly.GetAttributeOrDefault(child, "label", assembly.GetNodeName(child))
        yield from _paths_in(assembly, child, (*path, label))


def _stamp_of(data: Any) -> int:
    nodes = places_in(data, leaves_only=False) if data.IsA("vtkCompositeDataSet") else ()
    return int(max([own_time(data), *(own_time(place.GetCurrentDataObject()) for place in nodes)]))


class DescribedData(Description):
    """It points into the object's arrays, and copies none.

    `original` is the object that users mark as modified, of which `data` may be a shallow copy. Outside a
    pipeline people edit points and fields through numpy, which VTK does not notice. Without `trusts_stamps`
    those are therefore hashed each time, and only the cells are recognised by their time stamps.
    """

    reverses_wedges = versions.REVERSES_WEDGES

    def __init__(self, data: Any, original: Any = None, trusts_stamps: bool = True) -> None:
        super().__init__()
        self.object = data
        # The last blocks, in the order of the object's iterator.
        self.leaves: list[Any] = []
        self._trusts_stamps = trusts_stamps
        self._places: dict[int, collections.deque[tuple[int, Any]]] = collections.defaultdict(
            collections.deque
        )
        if data.IsA("vtkCompositeDataSet"):
            self._add_groups(data, -1, None, [])
            for place in places_in(data):
                # One dataset may stand in several places, which come in order.
                leaf = place.GetCurrentDataObject()
                known = self._places[address_of(leaf)]
                parent, name = known.popleft() if known else (0, None)
                self._add_leaf(leaf, parent, name, place.GetCurrentFlatIndex())
        else:
            self._add_leaf(data, -1, None, 0)
        if keys.DATA_TIME.Has(information := data.GetInformation()):
            self.time = keys.DATA_TIME.Get(information)
        if original is not None:
            self.stamp = _stamp_of(original)

    def _add_field_data(self, node: Any) -> None:
        arrays = node.GetFieldData()
        for name in field_array_names() if arrays is not None and arrays.GetNumberOfArrays() else ():
            array = arrays.GetAbstractArray(name)
            if array is not None and array.IsA("vtkStringArray"):
                self.add_texts(
                    name, Place.FIELD_DATA, [array.GetValue(i) for i in range(array.GetNumberOfValues())]
                )
            else:
                add_array(self, arrays.GetArray(name), Place.FIELD_DATA, False)

    def _add_groups(self, node: Any, parent: int, name: Any, aliases: list[Path]) -> None:
        """Adds the groups, and notes where each leaf belongs."""
        if node is None:
            return
        if not node.IsA("vtkCompositeDataSet"):
            self._places[address_of(node)].append((parent, name))
            self.kept.append(node)
            return
        own = self.add_block(Kind.GROUP, name=name, parent=parent)
        self._add_field_data(node)
        for alias in aliases:
            self.add_texts(None, Place.ALIAS, alias)
        if node.IsA("vtkMultiBlockDataSet"):
            for i in range(node.GetNumberOfBlocks()):
                self._add_groups(node.GetBlock(i), own, _name_of_child(node, i), [])
        elif node.IsA("vtkPartitionedDataSetCollection"):
            paths = collections.defaultdict(list)
            assembly = node.GetDataAssembly()
            for index, path in () if assembly is None else _paths_in(assembly, 0, ()):
                paths[index].append(path)
            for i in range(node.GetNumberOfPartitionedDataSets()):
                self._add_groups(node.GetPartitionedDataSet(i), own, _name_of_child(node, i), paths[i])
        elif node.IsA("vtkPartitionedDataSet"):
            for i in range(node.GetNumberOfPartitions()):
                self._add_groups(node.GetPartitionAsDataObject(i), own, None, [])

    def _add_leaf(self, leaf: Any, parent: int, name: Any, number: int) -> None:
        leaf = without_trees(leaf)
        self.leaves.append(leaf)
        kind, geometry = _geometry_of(leaf)
        self.add_block(kind, _lattice_of(kind, geometry), name, parent, number)
        self._add_field_data(leaf)
        if geometry is not None:
            self._add_geometry(kind, geometry)
            add_attributes(self, leaf.GetPointData(), Place.POINT_DATA, self._trusts_stamps)
            add_attributes(self, leaf.GetCellData(), Place.CELL_DATA, self._trusts_stamps)

    def _add_geometry(self, kind: Kind, data: Any) -> None:
        if kind == Kind.RECTILINEAR:
            for axis, array in enumerate(
                (data.GetXCoordinates(), data.GetYCoordinates(), data.GetZCoordinates())
            ):
                add_array(self, array, Place.X_COORDINATES + axis, False)
        elif kind != Kind.IMAGE and (points := data.GetPoints()) is not None:
            add_array(self, points.GetData(), Place.POINTS, self._trusts_stamps, since=own_time(points))
        if kind == Kind.POLY_DATA:
            add_lists(self, data.GetVerts(), Place.VERTEX_OFFSETS)
            add_lists(self, data.GetLines(), Place.LINE_OFFSETS)
            add_lists(self, data.GetPolys(), Place.POLYGON_OFFSETS)
            add_lists(self, data.GetStrips(), Place.STRIP_OFFSETS)
        elif kind == Kind.UNSTRUCTURED:
            add_lists(self, data.GetCells(), Place.CELL_OFFSETS)
            add_array(self, versions.cell_types_of(data), Place.CELL_TYPES, True)
            if versions.HAS_FACE_LISTS:
                add_lists(self, data.GetPolyhedronFaceLocations(), Place.CELL_FACE_OFFSETS)
                add_lists(self, data.GetPolyhedronFaces(), Place.FACE_OFFSETS)
            else:
                add_array(self, data.GetFaceLocations(), Place.FACE_STARTS, True)
                add_array(self, data.GetFaces(), Place.FACE_STREAM, True)
