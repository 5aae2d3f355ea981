"""A mesh of plain numpy arrays."""

from __future__ import annotations

import copy
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from .library.header import Kind

if TYPE_CHECKING:
    from numpy.typing import ArrayLike, NDArray

CELL_TYPES = {"vertex": 1, "line": 3, "polyline": 4, "triangle": 5, "polygon": 7, "quad": 9}
CELL_TYPES |= {"tetra": 10, "hexahedron": 12, "wedge": 13, "pyramid": 14, "polyhedron": 42}
# By the number of coordinates and of corners, where those leave no doubt.
_USUAL_TYPES = {(2, 3): "triangle", (3, 3): "triangle", (2, 4): "quad", (3, 8): "hexahedron"}


def _integers(values: ArrayLike, name: str) -> NDArray[Any]:
    array = np.asarray(values)
    if array.dtype.kind not in "iu" and array.size:
        raise TypeError(f"{name} must hold integers, not {array.dtype}.")
    return array


def _three(values: Sequence[Any], otherwise: float, name: str) -> tuple[Any, ...]:
    if np.ndim(values) != 1 or not 1 <= len(values) <= 3:
        raise ValueError(f"{name} must have a value for each of 1 to 3 axes.")
    return (*values, *[otherwise] * (3 - len(values)))


class Mesh:
    """An unstructured mesh; or, made by `image`, `rectilinear` or `curvilinear`, a grid. It copies no array.

    `points` has a row of 2 or 3 coordinates for each point. `cells` has a row of point ids for each cell, in
    VTK's order of corners. For cells of several sizes it is flat, and `offsets` has where each starts, and
    then its end. `cell_types` is a name such as "tetra", one of VTK's numbers, or such a number for each
    cell.

    Polyhedra also need `faces`, which is four flat arrays: where each cell's faces start, the ids of those
    faces, where each face's points start, and the ids of those points. Each array of starts ends with its
    list's end.

    `point_data` and `cell_data` map names to arrays, with a row for each point or cell. In a grid, x runs
    fastest.
    """

    def __init__(
        self,
        points: ArrayLike,
        cells: ArrayLike = (),
        cell_types: str | ArrayLike | None = None,
        *,
        offsets: ArrayLike | None = None,
        faces: Sequence[ArrayLike] = (),
        point_data: Mapping[str, ArrayLike] | None = None,
        cell_data: Mapping[str, ArrayLike] | None = None,
    ) -> None:
        self.kind = Kind.UNSTRUCTURED
        self.points: NDArray[Any] = np.asarray(points)
        if self.points.ndim != 2 or self.points.shape[1] not in (2, 3):
            raise ValueError(
                f"points has the shape {self.points.shape}. Give a row of 2 or 3 numbers a point."
            )
        corners = _integers(cells, "cells")
        if offsets is None and corners.size and corners.ndim != 2:
            raise ValueError("cells must have a row for each cell, unless offsets are given.")
        size = corners.shape[-1] if corners.size else 1
        self.cells: NDArray[Any] = corners.reshape(-1)
        self.offsets = (
            np.arange(0, corners.size + 1, size) if offsets is None else _integers(offsets, "offsets")
        )
        self.cell_types = self._types_from(cell_types, size if offsets is None else 0)
        if len(faces) not in (0, 4):
            raise ValueError("faces must be four arrays.")
        self.faces = tuple(_integers(each, "faces") for each in faces)

        self.shape: tuple[int, ...] = ()  # A grid's number of points along x, y and z.
        self.origin: tuple[float, ...] = (0, 0, 0)
        self.spacing: tuple[float, ...] = (1, 1, 1)
        self.coordinates: tuple[NDArray[Any], ...] = ()
        self.point_data: dict[str, Any] = dict(point_data or {})
        self.cell_data: dict[str, Any] = dict(cell_data or {})
        self.field_data: dict[str, Any] = {}

    def _types_from(self, given: str | ArrayLike | None, size: int) -> NDArray[Any]:
        count = len(self.offsets) - 1
        if given is None:
            given = _USUAL_TYPES.get((self.points.shape[1], size), "") if count else "vertex"
        if isinstance(given, str):
            if given not in CELL_TYPES:
                raise ValueError(f"Set cell_types to one of {', '.join(CELL_TYPES)}, or to VTK's numbers.")
            given = CELL_TYPES[given]
        types = _integers(given, "cell_types")
        if types.shape not in ((), (count,)) or not np.all((types >= 0) & (types < 256)):
            raise ValueError(
                f"cell_types must be one of VTK's numbers, or one for each of the {count} cells."
            )
        return np.full(count, types, np.uint8) if types.ndim == 0 else types

    @classmethod
    def _grid(cls, kind: Kind, shape: Sequence[int], points: ArrayLike, **data: Any) -> Mesh:
        grid = cls(points, **data)
        grid.kind, grid.shape = kind, tuple(map(int, _three(shape, 1, "shape")))
        if not all(0 < count < 2**31 for count in grid.shape):
            raise ValueError(f"shape is {grid.shape}. Each axis takes from 1 to 2^31 - 1 points.")
        return grid

    @classmethod
    def image(
        cls,
        shape: Sequence[int],
        spacing: Sequence[float] = (1, 1, 1),
        origin: Sequence[float] = (0, 0, 0),
        **data: Any,
    ) -> Mesh:
        """A uniform grid, with `shape` points along x, y and z. It takes `point_data` and `cell_data` too."""
        grid = cls._grid(Kind.IMAGE, shape, np.empty((0, 3)), **data)
        grid.spacing, grid.origin = _three(spacing, 1, "spacing"), _three(origin, 0, "origin")
        return grid

    @classmethod
    def rectilinear(cls, x: ArrayLike, y: ArrayLike, z: ArrayLike = (0.0,), **data: Any) -> Mesh:
        """A grid with these coordinates along its axes."""
        coordinates = tuple(np.asarray(axis) for axis in (x, y, z))
        if any(axis.ndim != 1 for axis in coordinates):
            raise ValueError("x, y and z must each be a flat array, with a coordinate for each plane.")
        grid = cls._grid(Kind.RECTILINEAR, [len(axis) for axis in coordinates], np.empty((0, 3)), **data)
        grid.coordinates = coordinates
        return grid

    @classmethod
    def curvilinear(cls, shape: Sequence[int], points: ArrayLike, **data: Any) -> Mesh:
        """A structured grid with a row of coordinates for each point. The first index runs fastest."""
        return cls._grid(Kind.CURVILINEAR, shape, points, **data)

    def copy(self) -> Mesh:
        """The same arrays, in dictionaries of its own."""
        other = copy.copy(self)
        other.point_data, other.cell_data = dict(self.point_data), dict(self.cell_data)
        other.field_data = dict(self.field_data)
        return other

    def cell_points(self) -> list[NDArray[Any]]:
        """The point ids of each cell of an unstructured mesh, such as each line of a tracer's result."""
        return [self.cells[first:last] for first, last in zip(self.offsets[:-1], self.offsets[1:])]

    def to_vtk(self) -> Any:
        """A VTK dataset that shares the arrays. `pyvista.wrap()` takes it."""
        from .mesh_blocks import block_of
        from .vtk.results import dataset_of

        return dataset_of(block_of(self))

    def __repr__(self) -> str:
        size = (
            f"shape={self.shape}"
            if self.shape
            else f"{len(self.points)} points, {len(self.cell_types)} cells"
        )
        return f"<gyre.Mesh {size}, point_data={list(self.point_data)}, cell_data={list(self.cell_data)}>"
