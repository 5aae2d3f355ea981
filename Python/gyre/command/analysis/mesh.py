"""What a picture needs to know of a mesh: which blocks are volume, and whether it is flat."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from vtkmodules.util.numpy_support import vtk_to_numpy
from vtkmodules.vtkCommonDataModel import VTK_EMPTY_CELL, vtkGenericCell

from ...vtk.described import places_in, without_trees
from ..recipe import VtkObject

Floats = NDArray[np.float64]

FLATNESS = 1e-4  # of the thickness; coordinates are often stored with six digits


@dataclass(frozen=True)
class Block:
    index: int  # composite index
    data: VtkObject
    dimension: int
    name: str


@dataclass(frozen=True)
class Revolution:
    """The body that a wedge stands for."""

    origin: Floats
    axis: Floats
    radial: Floats  # through the middle of the wedge

    def turned_into_wedge(self, points: Floats) -> Floats:
        offsets = points - self.origin
        radii = np.linalg.norm(np.cross(offsets, self.axis), axis=1)
        turned: Floats = self.origin + np.column_stack([offsets @ self.axis, radii]) @ [
            self.axis,
            self.radial,
        ]
        return turned


@dataclass(frozen=True)
class Mesh:
    volume: list[Block]  # the blocks of the highest dimension
    boundary: list[Block]  # those one below
    has_other_blocks: bool
    bounds: Floats  # the low and the high corner
    flat_axis: int | None  # the axis along which the mesh is at most one cell thick
    revolution: Revolution | None = None
    is_periodic: bool = False
    unseen: frozenset[str] = frozenset()  # the boundary blocks that are no surface, such as periodic ones

    @property
    def dimension(self) -> int:
        return self.volume[0].dimension

    @property
    def surfaces(self) -> list[Block]:
        return [block for block in self.boundary if block.name not in self.unseen]

    @property
    def is_solid(self) -> bool:
        return self.dimension == 3 and self.flat_axis is None


def leaves(data: VtkObject) -> Iterator[tuple[int, VtkObject, str]]:
    if not data.IsA("vtkCompositeDataSet"):
        yield 0, data, ""
        return
    for cursor in places_in(data):
        name = cursor.GetCurrentMetaData().Get(data.NAME()) if cursor.HasCurrentMetaData() else None
        yield cursor.GetCurrentFlatIndex(), without_trees(cursor.GetCurrentDataObject()), name or ""


def cell_types(data: VtkObject) -> set[int]:
    """Of an unstructured grid; none for any other dataset."""
    is_listed = data.IsA("vtkUnstructuredGrid")
    return (
        set(vtk_to_numpy(data.GetDistinctCellTypesArray()).tolist()) - {VTK_EMPTY_CELL}
        if is_listed
        else set()
    )


def dimension_of(data: VtkObject) -> int:
    if data.IsA("vtkPolyData"):
        return (
            2 if data.GetNumberOfPolys() + data.GetNumberOfStrips() else min(int(data.GetNumberOfLines()), 1)
        )
    if not data.IsA("vtkUnstructuredGrid"):
        return int(np.count_nonzero(np.diff(np.reshape(data.GetExtent(), (3, 2))) > 0))
    cell, highest = vtkGenericCell(), 0
    for kind in cell_types(data):
        cell.SetCellType(kind)
        highest = max(highest, cell.GetCellDimension())
    return highest


def blocks_of(data: VtkObject) -> list[Block]:
    return [
        Block(index, leaf, dimension_of(leaf), name)
        for index, leaf, name in leaves(data)
        if leaf.IsA("vtkDataSet") and leaf.GetNumberOfCells() > 0
    ]


def bounds_of(blocks: list[Block]) -> Floats:
    boxes = np.array([block.data.GetBounds() for block in blocks])
    return np.array([boxes[:, 0::2].min(axis=0), boxes[:, 1::2].max(axis=0)])


def coordinates(blocks: list[Block], axis: int) -> Floats:
    """Where the points lie along an axis. An implicit grid gives its planes, as if evenly spaced."""
    parts = []
    for data in (block.data for block in blocks):
        if data.IsA("vtkPointSet"):
            parts.append(vtk_to_numpy(data.GetPoints().GetData())[:, axis])
        else:
            low, high = data.GetBounds()[2 * axis : 2 * axis + 2]
            parts.append(np.linspace(low, high, data.GetDimensions()[axis]))
    return np.concatenate(parts)


def points_of(blocks: list[Block]) -> Floats:
    """The points of blocks that store theirs, one a row."""
    return np.concatenate([vtk_to_numpy(block.data.GetPoints().GetData()) for block in blocks])


def arrays_at(data: VtkObject, association: str) -> VtkObject:
    return data.GetCellData() if association == "CELLS" else data.GetPointData()


def values(blocks: list[Block], association: str, name: str) -> Floats:
    """An array's finite tuples over all blocks that have it, one a row."""
    parts = []
    for block in blocks:
        if (array := arrays_at(block.data, association).GetArray(name)) is not None:
            parts.append(vtk_to_numpy(array).reshape(-1, array.GetNumberOfComponents()))
    rows = np.concatenate(parts).astype(np.float64) if parts else np.empty((0, 1))
    finite: Floats = rows[np.isfinite(rows).all(axis=1)]
    return finite


def flat_axis(volume: list[Block], bounds: Floats) -> int | None:
    size = bounds[1] - bounds[0]
    for axis in np.argsort(size):
        if size[axis] <= 1e-6 * size.max() and volume[0].dimension < 3:
            return int(axis)
        along = coordinates(volume, axis)
        to_nearer_side = np.minimum(along - bounds[0, axis], bounds[1, axis] - along)
        if volume[0].dimension == 3 and np.all(to_nearer_side <= FLATNESS * size[axis]):
            return int(axis)
    return None


def survey(data: VtkObject) -> Mesh:
    blocks = blocks_of(data)
    dimension = max(block.dimension for block in blocks)
    volume = [block for block in blocks if block.dimension == dimension]
    boundary = [block for block in blocks if block.dimension == dimension - 1]
    bounds = bounds_of(volume)
    return Mesh(volume, boundary, len(volume) < len(blocks), bounds, flat_axis(volume, bounds))
