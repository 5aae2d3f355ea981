"""Describes VTK's arrays, of any type and layout."""

from __future__ import annotations

import ctypes
import weakref
from typing import Any

import numpy as np
from vtkmodules.vtkCommonCore import VTK_BIT, VTK_UNSIGNED_CHAR, vtkDataArray, vtkObject
from vtkmodules.vtkCommonDataModel import vtkDataSetAttributes

from ..library import header
from ..library.description import Description

_EXACT_IN_DOUBLE = 2**53
# A dataset's own GetMTime() would take in its fields, and an array's its information.
own_time = vtkObject.GetMTime
# The arrays that are read through a callback, by their address.
_scattered: weakref.WeakValueDictionary[int, Any] = weakref.WeakValueDictionary()


def address_of(vtk_object: Any) -> int:
    return int(vtk_object.__this__.split("_")[1], 16)


def _type_of(array: Any) -> int:
    code: int = array.GetDataType()
    return VTK_UNSIGNED_CHAR if code == VTK_BIT else code


def _copy_rows(array: Any, first: int, rows: int, out: int) -> None:
    width, dtype = array.GetNumberOfComponents(), np.dtype(header.DTYPES[_type_of(array)])
    values = np.frombuffer((ctypes.c_char * (rows * width * dtype.itemsize)).from_address(out), dtype)
    if (
        width == 1
        and dtype.kind in "iu"
        and array.GetArrayTypeAsString() in ("VTK_AFFINE_ARRAY", "VTK_CONSTANT_ARRAY")
    ):
        # The offsets and the types of cells that are all alike, which VTK would give one by one.
        start, second = (array.GetVariantValue(i).ToTypeInt64() for i in (first, first + (rows > 1)))
        values[:] = start + (second - start) * np.arange(rows)
        return
    chunk = vtkDataArray.CreateDataArray(_type_of(array))
    chunk.SetNumberOfComponents(width)
    chunk.SetVoidArray(values, len(values), 1)
    array.GetTuples(first, first + rows - 1, chunk)
    if dtype.kind in "iu" and dtype.itemsize == 8:
        # VTK may have passed these through a double.
        signed = values.view(np.int64)
        for index in np.flatnonzero(
            (signed >= _EXACT_IN_DOUBLE) | (signed <= -_EXACT_IN_DOUBLE) | (signed == 0) & (dtype.kind == "u")
        ):
            signed[index] = array.GetVariantValue(first * width + int(index)).ToTypeInt64()


def _read_rows(source: int, first: int, rows: int, out: int) -> bool:
    try:
        _copy_rows(_scattered[source], first, rows, out)
    except Exception:
        return False
    return True


_CALLBACK = header.ReadRows(_read_rows)
_READ_ROWS = ctypes.cast(_CALLBACK, ctypes.c_void_p).value or 0


def add_array(
    description: Description, array: Any, place: int, has_stamp: bool, roles: int = 0, since: int = 0
) -> None:
    """The array may be None. `since` is when its holder was last marked as modified."""
    if array is None:
        return
    description.kept.append(array)
    code, shape = array.GetDataType(), (array.GetNumberOfTuples(), array.GetNumberOfComponents())
    stamp = max(own_time(array), since) if has_stamp else 0
    if shape[0] > 0 and code != VTK_BIT and array.HasStandardMemoryLayout():
        values = ctypes.addressof(ctypes.c_char.from_buffer(array))
        description.add_array(array.GetName(), place, code, shape, values, roles, stamp)
    else:
        _scattered[address_of(array)] = array
        reader = _READ_ROWS, address_of(array)
        description.add_array(array.GetName(), place, _type_of(array), shape, 0, roles, stamp, reader)


def add_lists(description: Description, lists: Any, offsets: int) -> None:
    """The offsets of a vtkCellArray, and the ids that they divide."""
    if lists is not None and lists.GetNumberOfCells() > 0:
        since = own_time(lists)
        add_array(description, lists.GetOffsetsArray(), offsets, True, since=since)
        add_array(description, lists.GetConnectivityArray(), offsets + 1, True, since=since)


def add_attributes(description: Description, attributes: Any, place: int, has_stamps: bool) -> None:
    """The numeric arrays, with their roles."""
    roles = [0] * attributes.GetNumberOfArrays()
    if roles:
        active = [-1] * vtkDataSetAttributes.NUM_ATTRIBUTES
        attributes.GetAttributeIndices(active)
        for role, index in enumerate(active):
            if 0 <= index < len(roles):
                roles[index] |= 1 << role
    for index, own in enumerate(roles):
        add_array(description, attributes.GetArray(index), place, has_stamps, own)
