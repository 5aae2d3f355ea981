"""Makes VTK's objects of libgyre's outputs, without a copy of any numbers."""

from __future__ import annotations

import math
import sys
from collections.abc import Sequence
from typing import Any

import numpy as np
from vtkmodules import vtkCommonDataModel
from vtkmodules.vtkCommonCore import (
    VTK_ID_TYPE,
    VTK_UNSIGNED_CHAR,
    vtkDataArray,
    vtkPoints,
    vtkStringArray,
    vtkTypeInt32Array,
    vtkTypeInt64Array,
)
from vtkmodules.vtkCommonDataModel import VTK_WEDGE, vtkCellArray, vtkDataObject, vtkUnstructuredGrid

from ..library import header
from ..library.header import Kind, Place
from ..library.output import Array, Block, Output
from . import keys, versions
from .borrowing import borrow, keep_with
from .described import DescribedData, places_in

_ASSOCIATIONS = (vtkDataObject.POINT, vtkDataObject.CELL, vtkDataObject.FIELD, vtkDataObject.ROW)
CLASSES = {
    Kind.IMAGE: "vtkImageData",
    Kind.RECTILINEAR: "vtkRectilinearGrid",
    Kind.CURVILINEAR: "vtkStructuredGrid",
    Kind.UNSTRUCTURED: "vtkUnstructuredGrid",
}


def _vtk_array(array: Array) -> Any:
    if isinstance(array.values, list):
        made = vtkStringArray()
        for text in array.values:
            made.InsertNextValue(text)
    else:
        made = borrow(array.values, vtkDataArray.CreateDataArray(array.type))
    made.SetName(array.name)
    return made


def _as(values: Any, code: int) -> Any:
    return borrow(np.asarray(values, header.DTYPES[code]), vtkDataArray.CreateDataArray(code))


def _lists(at: dict[int, Any], offsets: int) -> Any:
    if offsets not in at:
        return None
    is_narrow = at[offsets].dtype == at[offsets + 1].dtype == np.int32
    dtype, make = (np.int32, vtkTypeInt32Array) if is_narrow else (np.int64, vtkTypeInt64Array)
    starts, ids = (np.asarray(at[place], dtype) for place in (offsets, offsets + 1))
    lists = vtkCellArray()
    lists.SetData(borrow(starts, make()), borrow(ids, make()))
    # VTK 9.2 makes arrays of its own on the same memory.
    keep_with(lists.GetOffsetsArray(), starts)
    keep_with(lists.GetConnectivityArray(), ids)
    return lists


def _face_stream(at: dict[int, Any]) -> tuple[Any, Any]:
    """The starts and the stream that a VTK without face lists wants, from those lists."""
    of_cells, faces, of_faces, points = (
        at[Place.CELL_FACE_OFFSETS + i].ravel().astype(np.int64) for i in range(4)
    )
    counts, sizes = np.diff(of_cells), np.diff(of_faces)[faces]
    ends = np.concatenate([[0], np.cumsum(sizes)])
    corners = points[np.repeat(of_faces[faces] - ends[:-1], sizes) + np.arange(ends[-1])]
    heads = (ends + np.arange(len(ends)))[of_cells[:-1]][counts > 0]
    starts = np.full(len(counts), -1)
    starts[counts > 0] = heads + np.arange(len(heads))
    return starts, np.insert(np.insert(corners, ends[:-1], sizes), heads, counts[counts > 0])


def _set_cells(at: dict[int, Any], grid: Any) -> None:
    types, cells = _as(at[Place.CELL_TYPES], VTK_UNSIGNED_CHAR), _lists(at, Place.CELL_OFFSETS)
    if versions.HAS_FACE_LISTS:
        grid.SetPolyhedralCells(
            types, cells, _lists(at, Place.CELL_FACE_OFFSETS), _lists(at, Place.FACE_OFFSETS)
        )
        return
    if Place.CELL_FACE_OFFSETS in at:
        at[Place.FACE_STARTS], at[Place.FACE_STREAM] = _face_stream(at)
    faces = (
        _as(at[place], VTK_ID_TYPE) if place in at else None
        for place in (Place.FACE_STARTS, Place.FACE_STREAM)
    )
    grid.SetCells(types, cells, *faces)


def _set_geometry(block: Block, output: Any) -> None:
    at: dict[int, Any] = {array.place: array.values for array in block.arrays}
    if (stored := block.at(Place.POINTS)) is not None:
        if at[Place.POINTS].shape[1:] == (2,):
            stored = stored._replace(values=np.pad(at[Place.POINTS], ((0, 0), (0, 1))))
        points = vtkPoints()
        points.SetData(_vtk_array(stored))
        output.SetPoints(points)
    if block.kind == Kind.UNSTRUCTURED:
        _set_cells(at, output)
    elif block.kind == Kind.POLY_DATA:
        output.SetVerts(_lists(at, Place.VERTEX_OFFSETS))
        output.SetLines(_lists(at, Place.LINE_OFFSETS))
        output.SetPolys(_lists(at, Place.POLYGON_OFFSETS))
    elif block.kind != Kind.TABLE:
        output.SetExtent(*block.lattice[:6])
    if block.kind == Kind.IMAGE:
        output.SetOrigin(*block.lattice[6:9])
        output.SetSpacing(*block.lattice[9:12])
    for array in block.arrays:
        if Place.X_COORDINATES <= array.place <= Place.Z_COORDINATES:
            getattr(output, f"Set{'XYZ'[array.place - Place.X_COORDINATES]}Coordinates")(_vtk_array(array))


def _apply_arrays(block: Block, target: Any) -> None:
    for array in block.arrays:
        if array.place > Place.ROW_DATA:
            continue
        arrays, index = target.GetAttributesAsFieldData(_ASSOCIATIONS[array.place]), -1
        if array.values is not None:
            index = arrays.AddArray(_vtk_array(array))
        elif array.name is not None:
            arrays.RemoveArray(array.name)
        for role in range(array.roles.bit_length()):
            if array.roles >> role & 1:
                arrays.SetActiveAttribute(index, role)


def _pass_field_data(source: Any, target: Any) -> None:
    """At every level of a tree. A group of cases has each case's path on an inner node."""
    target.GetFieldData().ShallowCopy(source.GetFieldData())
    for i in range(source.GetNumberOfBlocks() if source.IsA("vtkMultiBlockDataSet") else 0):
        if (inner := target.GetBlock(i)) is not None:
            _pass_field_data(source.GetBlock(i), inner)


def _pass_input(blocks: list[Block], described: DescribedData, output: Any) -> None:
    """Makes the output a shallow copy with datasets of its own, and adds to those."""
    if described.object.IsA("vtkCompositeDataSet"):
        output.CopyStructure(described.object)
        _pass_field_data(described.object, output)
        own = blocks[len(blocks) - len(described.leaves) :]
        for place, leaf, block in zip(places_in(described.object), described.leaves, own):
            copy = leaf.NewInstance()
            copy.ShallowCopy(leaf)
            _apply_arrays(block, copy)
            output.SetDataSet(place, copy)
    else:
        output.ShallowCopy(described.leaves[0])
    _apply_arrays(blocks[0], output)


def new_output_for(data: Any) -> Any:
    """An empty object of the input's class; for a hyper tree grid, the unstructured grid that its leaves
    become."""
    return vtkUnstructuredGrid() if data.IsA("vtkHyperTreeGrid") else data.NewInstance()


def fill_output(output: Output, first_input: Any, target: Any) -> None:
    """`first_input` is the DescribedData that was read last; None for a source."""
    if output.keeps == header.KEEPS_INPUT:
        _pass_input(output.blocks, first_input, target)
    elif output.blocks:
        _set_geometry(output.blocks[0], target)
        _apply_arrays(output.blocks[0], target)
    if output.keeps == header.KEEPS_FIELD_DATA:
        target.GetFieldData().PassData(first_input.object.GetFieldData())
    if not math.isnan(output.time):
        keys.DATA_TIME.Set(target.GetInformation(), output.time)


def _with_wedges_wound(block: Block) -> Block:
    """Gyre takes a wedge either way round. VTK wants its first triangle to face the second only from 9.7
    on."""
    at: dict[int, Any] = {array.place: array.values for array in block.arrays}
    if block.kind != Kind.UNSTRUCTURED or at[Place.POINTS].shape[1] < 3:
        return block
    places = at[Place.CELL_OFFSETS][:-1][at[Place.CELL_TYPES] == VTK_WEDGE].astype(np.int64)[
        :, None
    ] + np.arange(6)
    ids = at[Place.CELL_POINTS].ravel()
    corners = at[Place.POINTS][ids[places[:, :4]]].astype(float)
    wrong = places[(np.linalg.det(corners[:, 1:] - corners[:, :1]) > 0) != versions.REVERSES_WEDGES]
    if not len(wrong):
        return block
    ids = ids.copy()
    ids[wrong] = ids[wrong[:, [0, 2, 1, 3, 5, 4]]]
    return block._replace(
        arrays=[
            each._replace(values=ids) if each.place == Place.CELL_POINTS else each for each in block.arrays
        ]
    )


def dataset_of(block: Block) -> Any:
    block = _with_wedges_wound(block)
    dataset = getattr(vtkCommonDataModel, CLASSES[Kind(block.kind)])()
    fill_output(Output([block], header.KEEPS_NOTHING, math.nan), None, dataset)
    return dataset


def _keep_pyvistas_types(source: Any, result: Any) -> None:
    """PyVista notes beside a dataset which of its arrays are boolean or complex."""
    if source is None or result is None:
        return
    if source.IsA("vtkMultiBlockDataSet"):
        for pair in (
            zip(source, result)
            if result.IsA("vtkMultiBlockDataSet")
            else [(next(iter(source), None), result)]
        ):
            _keep_pyvistas_types(*pair)
    elif source.IsA("vtkDataSet") and result.IsA("vtkDataSet"):
        place, name = result.active_scalars_info
        result.copy_meta_from(source, deep=True)
        if name is not None:
            result.set_active_scalars(name, place)


def results_like(data: Any, described: Any, outputs: Sequence[Output], types: Sequence[str]) -> list[Any]:
    """They are PyVista's objects if the data is one."""
    results = [
        new_output_for(data) if name == "input" else getattr(vtkCommonDataModel, name)() for name in types
    ]
    for output, result in zip(outputs, results):
        fill_output(output, described, result)
    pyvista = sys.modules.get("pyvista")
    if pyvista is None or not isinstance(data, pyvista.DataObject):
        return results
    results = [pyvista.wrap(each) for each in results]
    _keep_pyvistas_types(data, results[0])
    return results
