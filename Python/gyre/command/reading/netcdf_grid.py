"""A flow in netCDF as a rectilinear grid, whatever the order and the direction of its dimensions.

A state's script holds a copy, so this imports nothing of Gyre's.
"""

from typing import Any

import numpy as np
from vtkmodules.util.numpy_support import numpy_to_vtk, vtk_to_numpy
from vtkmodules.vtkCommonDataModel import vtkRectilinearGrid
from vtkmodules.vtkIONetCDF import vtkNetCDFCFReader

TIME_NAMES = ("t", "time", "frame", "frames", "step", "phase")


def open_netcdf(path: str) -> Any:
    reader = vtkNetCDFCFReader()
    reader.SetFileName(path)
    reader.SphericalCoordinatesOff()
    reader.ReplaceFillValueWithNanOn()
    reader.SetOutputTypeToRectilinear()
    reader.UpdateMetaData()
    return reader


def axes_of(dimensions: str) -> list[int]:
    """For each dimension from the fastest on, its axis; 3 is time. Other names count in VTK's order."""
    names = [name.strip().lower() for name in reversed(dimensions.strip("()").split(","))]
    axes = [3 if name in TIME_NAMES else "xyz".find(name[0]) for name in names]
    in_space = [axis for axis in axes if axis != 3]
    if -1 in in_space or len(set(in_space)) < len(in_space):
        order = iter(range(3))
        axes = [axis if axis == 3 else next(order) for axis in axes]
    return axes


def coordinates_of(grid: Any) -> list[Any]:
    return [vtk_to_numpy(getattr(grid, f"Get{axis}Coordinates")()) for axis in "XYZ"]


def _valid_where(values: dict[str, Any], velocity: Any) -> Any:
    """A variable named mask may mean either, so it counts only where it marks nothing but zeros."""
    moves = np.nan_to_num(velocity).any(axis=1)
    for name, flags in values.items():
        if name.lower() in ("chc", "valid", "isvalid", "validmask") and (flags > 0).any():
            return flags > 0
        for is_out in (flags > 0, flags <= 0) if name.lower() == "mask" else ():
            if is_out.any() and not moves[is_out].any():
                return ~is_out
    return np.isfinite(velocity).all(axis=1)


def read_netcdf(path: str, dimensions: str, parts: list[str], scales: list[float], time: float) -> Any:
    """`parts` names the velocity's components; `scales` multiplies x, y, z and the velocity."""
    reader, axes = open_netcdf(path), axes_of(dimensions)
    reader.SetDimensions(dimensions)
    reader.UpdateTimeStep(time)
    read = reader.GetOutputDataObject(0)
    lines, coordinates = [np.zeros(1, int)] * 3, [np.zeros(1)] * 3
    for place, (axis, along) in enumerate(zip(axes, coordinates_of(read))):
        lines[place] = np.argsort(along) if axis < 3 else np.abs(along - time).argmin(keepdims=True)
        if axis < 3:
            coordinates[axis] = along[lines[place]] * scales[axis]
    # Time, and what the file lacks, have one line, and so may stand anywhere.
    slowest_first = sorted(range(3), key=lambda place: -[*axes, 3, 3][place])
    values = {}
    for array in map(read.GetPointData().GetArray, range(read.GetPointData().GetNumberOfArrays())):
        block = vtk_to_numpy(array).reshape(read.GetDimensions()[::-1]).T[np.ix_(*lines)]
        values[array.GetName()] = block.transpose(slowest_first).ravel()
    columns = [values.pop(name) if name else None for name in parts]
    zeros = np.zeros(np.prod([len(each) for each in coordinates]))
    velocity = scales[3] * np.column_stack([zeros if each is None else each for each in columns])
    values |= {"Velocity": velocity, "ValidMask": _valid_where(values, velocity).astype(np.uint8)}
    grid = vtkRectilinearGrid()
    grid.SetDimensions([len(each) for each in coordinates])
    for letter, along in zip("XYZ", coordinates):
        getattr(grid, f"Set{letter}Coordinates")(numpy_to_vtk(along, deep=True))
    for name, rows in values.items():
        array = numpy_to_vtk(rows, deep=True)
        array.SetName(name)
        grid.GetPointData().AddArray(array)
    return grid
