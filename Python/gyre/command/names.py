"""Names as text. A saved state runs this file's source, so it imports nothing of Gyre's."""

import os
from collections.abc import Callable
from functools import partial
from typing import Any, Union

# A name as VTK gives it, which is bytes unless it is UTF-8, and how to change it.
Named = tuple[Union[str, bytes], Callable[[str], None]]


def as_text(name: Union[str, bytes]) -> str:
    """A byte that is not UTF-8 is spelt out, as in \\xb0."""
    return os.fsencode(name).decode(errors="backslashreplace")


def nodes_of(data: Any) -> list[tuple[Any, Any]]:
    """The data and all that it holds, each with its metadata or None."""
    nodes = [(data, None)]
    if data.IsA("vtkCompositeDataSet"):
        cursor = data.NewIterator()
        if data.IsA("vtkDataObjectTree"):
            cursor.VisitOnlyLeavesOff()
        cursor.InitTraversal()
        while not cursor.IsDoneWithTraversal():
            metadata = cursor.GetCurrentMetaData() if cursor.HasCurrentMetaData() else None
            nodes.append((cursor.GetCurrentDataObject(), metadata))
            cursor.GoToNextItem()
    return nodes


def array_names(data: Any) -> list[Named]:
    """Of all arrays and their components. An array that blocks share comes once for each."""
    found = []
    for node, _ in nodes_of(data):
        for arrays in map(node.GetAttributesAsFieldData, (node.POINT, node.CELL, node.FIELD)):
            for array in (
                () if arrays is None else map(arrays.GetAbstractArray, range(arrays.GetNumberOfArrays()))
            ):
                found.append((array.GetName(), array.SetName))
                found += [
                    (array.GetComponentName(k), partial(array.SetComponentName, k))
                    for k in range(array.GetNumberOfComponents())
                ]
    return [(name, rename) for name, rename in found if name]


def not_text(data: Any) -> list[Named]:
    """The names of arrays, components and blocks that are not UTF-8."""
    blocks = [
        (meta.Get(data.NAME()), partial(meta.Set, data.NAME()))
        for _, meta in nodes_of(data)
        if meta is not None
    ]
    return [(name, rename) for name, rename in array_names(data) + blocks if isinstance(name, bytes)]


def pass_with_text_names(data: Any, output: Any) -> None:
    output.ShallowCopy(data)
    for name, rename in not_text(output):
        rename(as_text(name))
