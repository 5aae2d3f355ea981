"""Between a Mesh and libgyre's blocks."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from .library import header
from .library.description import NO_LATTICE, Description
from .library.header import Kind, Place
from .library.output import Array, Block, Output
from .mesh import CELL_TYPES, Mesh

_TYPES = {np.dtype(letter).str[1:]: code for code, letter in header.DTYPES.items()}
_AXES = (Place.X_COORDINATES, Place.Y_COORDINATES, Place.Z_COORDINATES)
_FACES = (Place.CELL_FACE_OFFSETS, Place.CELL_FACES, Place.FACE_OFFSETS, Place.FACE_POINTS)
_LISTS = {Place.VERTEX_OFFSETS: "vertex", Place.LINE_OFFSETS: "polyline", Place.POLYGON_OFFSETS: "polygon"}


def _dictionaries(mesh: Mesh) -> dict[int, dict[str, Any]]:
    return {
        Place.POINT_DATA: mesh.point_data,
        Place.CELL_DATA: mesh.cell_data,
        Place.FIELD_DATA: mesh.field_data,
    }


def _numbers(values: Any, place: int, name: str | None = None) -> Array:
    """It copies only what is not native numbers, row after row."""
    # numpy imports its masked arrays lazily, and slowly.
    array = np.asarray(values.astype(float).filled(np.nan) if hasattr(values, "filled") else values)
    if array.dtype.kind not in "biuf" or array.ndim == 0:
        raise TypeError(f"{name or Place(place).name.lower()} must be an array of real numbers.")
    code = _TYPES.get(array.dtype.str[1:], _TYPES["u1" if array.dtype.kind == "b" else "f8"])
    array = np.require(array, header.DTYPES[code], ["C", "A"])
    rows = array.reshape(len(array), math.prod(array.shape[1:]))
    return Array(None if name is None else header.encoded(name), place, code, 0, rows)


def _field_array(values: Any, name: str) -> Array:
    if values.dtype.kind in "biuf":
        return _numbers(values, Place.FIELD_DATA, name)
    texts = [header.encoded(str(each)) for each in values.flat]
    return Array(header.encoded(name), Place.FIELD_DATA, header.TEXT, 0, texts)


def block_of(mesh: Mesh) -> Block:
    if mesh.kind == Kind.UNSTRUCTURED:
        places = (Place.POINTS, Place.CELL_TYPES, Place.CELL_OFFSETS, Place.CELL_POINTS, *_FACES)
        parts = list(zip(places, (mesh.points, mesh.cell_types, mesh.offsets, mesh.cells, *mesh.faces)))
    else:
        parts = (
            [(Place.POINTS, mesh.points)]
            if mesh.kind == Kind.CURVILINEAR
            else list(zip(_AXES, mesh.coordinates))
        )
    arrays = [_numbers(values, place) for place, values in parts]
    for place, named in ((Place.POINT_DATA, mesh.point_data), (Place.CELL_DATA, mesh.cell_data)):
        arrays += [_numbers(values, place, name) for name, values in named.items()]
    arrays += [_field_array(np.atleast_1d(values), name) for name, values in mesh.field_data.items()]
    extent = [end for count in mesh.shape for end in (0, count - 1)]
    lattice = (*extent, *mesh.origin, *mesh.spacing, 1, 0, 0, 0, 1, 0, 0, 0, 1) if extent else NO_LATTICE
    return Block(mesh.kind, lattice, arrays)


def describe(mesh: Mesh) -> Description:
    """Nothing tells when a numpy array is edited, so no array has a stamp."""
    block, description = block_of(mesh), Description()
    description.kept.append(block)
    description.add_block(mesh.kind, block.lattice)
    for name, place, code, _, values in block.arrays:
        if isinstance(values, list):
            description.add_texts(name, place, values)
        elif values is not None:
            rows, components = values.shape
            description.add_array(name, place, code, (rows, components), values.ctypes.data)
    return description


def _geometry(block: Block) -> Mesh:
    at: dict[int, Any] = {array.place: array.values for array in block.arrays}
    if block.kind == Kind.IMAGE:
        return Mesh.image(
            [int(end) + 1 for end in block.lattice[1:6:2]], block.lattice[9:12], block.lattice[6:9]
        )
    if block.kind == Kind.RECTILINEAR:
        return Mesh.rectilinear(*(at[place] for place in _AXES))
    if block.kind == Kind.UNSTRUCTURED:
        faces = [at[place] for place in _FACES if place in at]
        return Mesh(
            at[Place.POINTS],
            at[Place.CELL_POINTS],
            at[Place.CELL_TYPES],
            offsets=at[Place.CELL_OFFSETS],
            faces=faces,
        )
    place = next(place for place in _LISTS if place in at)
    return Mesh(at[Place.POINTS], at[place + 1], CELL_TYPES[_LISTS[place]], offsets=at[place])


def _decoded(values: Any) -> Any:
    return [*map(header.decoded, values)] if isinstance(values, list) else values


def result_of(output: Output, type_name: str, first_input: Mesh | None) -> Mesh | dict[str, Any]:
    """A table is a dictionary of its columns."""
    arrays = output.blocks[0].arrays if output.blocks else []
    if type_name == "vtkTable":
        return {header.decoded(array.name or b""): _decoded(array.values) for array in arrays}
    if first_input is not None and output.keeps == header.KEEPS_INPUT:
        mesh = first_input.copy()
    else:
        mesh = _geometry(output.blocks[0]) if output.blocks else Mesh(np.empty((0, 3)))
    if first_input is not None and output.keeps == header.KEEPS_FIELD_DATA:
        mesh.field_data.update(first_input.field_data)
    dictionaries = _dictionaries(mesh)
    for name, place, _, _, values in arrays:
        if name is not None and values is None:
            dictionaries[place].pop(header.decoded(name), None)
        elif name is not None:
            dictionaries[place][header.decoded(name)] = _decoded(values)
    return mesh
