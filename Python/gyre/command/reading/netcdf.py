"""Finds the velocity, the time steps and the units of a netCDF file."""

from __future__ import annotations

import inspect
import re
from pathlib import Path
from typing import Any

from ...vtk.times import times_in
from ..analysis.velocity import COMPONENT_NAMES, Array
from ..errors import Failure
from ..recipe import Recipe
from .readers import Reader

ENDINGS = (".nc", ".nc4", ".cdf", ".netcdf")
_METRES = {"km": 1e3, "m": 1.0, "cm": 1e-2, "mm": 1e-3, "um": 1e-6, "\N{MICRO SIGN}m": 1e-6}
_UNIT = re.compile(
    rf"([\d.]+(?:e-?\d+)?)?({'|'.join(_METRES)})(?:et(?:er|re)s?)?(?:/s(?:ec(?:ond)?)?|\.?s-1|/frame)?"
)


def _in_si(unit: str) -> float | None:
    """None for what is not metric."""
    found = _UNIT.fullmatch(re.sub(r"[ *^]", "", unit.lower()))
    return found and float(found[1] or 1) * _METRES[found[2]]


def _unit_of(path: Path, dimensions: str, name: str) -> str:
    """Only the plain reader tells the units of coordinates."""
    from vtkmodules.vtkIONetCDF import vtkNetCDFReader

    reader = vtkNetCDFReader()
    reader.SetFileName(str(path))
    reader.UpdateMetaData()
    if reader.GetAllVariableArrayNames().LookupValue(name) < 0:
        return ""
    reader.SetDimensions(dimensions)
    reader.Update()
    return str(reader.QueryArrayUnits(name))


def _scales(path: Path, lengths: dict[int, str], speed: str) -> list[float]:
    scales = [*(_in_si(lengths.get(axis, speed)) for axis in range(3)), _in_si(speed)]
    if any(scales) and not all(scales):
        raise Failure(
            f"cannot read {path}: the positions are in {sorted(set(lengths.values()))}, and the "
            f"velocities in {speed!r}; set reader.length_unit and reader.velocity_unit, as in mm and m/s"
        )
    return [scale or 1.0 for scale in scales]


def _find_components(reader: Any) -> tuple[str, list[str]] | None:
    """Their dimensions, and their names; an empty one for a component that is missing."""
    found = {
        reader.GetVariableArrayName(i): reader.GetVariableDimensions().GetValue(i)
        for i in range(reader.GetNumberOfVariableArrays())
    }
    by_key = {Array(name, "POINTS", 1).key: name for name in found}
    for keys in COMPONENT_NAMES:
        parts = [by_key.get(key, "") for key in keys]
        dimensions = [found[name] for name in parts if name]
        if len(dimensions) >= 2 and len(set(dimensions)) == 1 and 1 <= dimensions[0].count(",") <= 2:
            return dimensions[0], parts
    return None


def open_flow(path: Path, properties: dict[str, Any]) -> Reader | None:
    """None unless it has a velocity on the points of a Cartesian grid."""
    from . import netcdf_grid

    reader = netcdf_grid.open_netcdf(str(path))
    if (found := _find_components(reader)) is None:
        return None
    (dimensions, parts), axes = found, netcdf_grid.axes_of(found[0])
    reader.SetDimensions(dimensions)
    reader.Update()
    first, grid = next(filter(None, parts)), reader.GetOutputDataObject(0)
    if not grid.GetPointData().HasArray(first) or re.search("(?i)lat|lon", dimensions):
        return None
    times = times_in(reader.GetOutputInformation(0))[0]
    times = netcdf_grid.coordinates_of(grid)[axes.index(3)].tolist() if 3 in axes else times
    lengths = {
        axis: properties.get("length_unit") or _unit_of(path, f"({name})", name)
        for axis, name in zip(axes, dimensions.strip("()").split(", ")[::-1])
        if axis < 3
    }
    scales = _scales(path, lengths, properties.get("velocity_unit") or reader.QueryArrayUnits(first))
    arguments = (str(path), dimensions, parts, scales)
    settings = {
        "script": inspect.getsource(netcdf_grid),
        "arguments": arguments,
        "times": tuple(sorted(times)),
    }
    return Reader(
        tuple(sorted(times)) if len(times) > 1 else (),
        lambda time: netcdf_grid.read_netcdf(*arguments, time or 0),
        Recipe("netcdf_source", path.name, settings),
        may_be_measured=True,
    )
