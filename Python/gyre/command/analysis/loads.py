"""The forces on the walls, and the flow through the openings."""

from __future__ import annotations

import re
import warnings
from collections.abc import Callable
from typing import Any

from vtkmodules.util.numpy_support import vtk_to_numpy

from ... import GyreError, GyreWarning, flow_rates, wall_loads
from ..errors import Status, warn
from ..progress import Bar
from ..recipe import VtkObject
from ..vtk_log import failing_as
from .flow import Balance, Flow, Loads, Rows


def _rows_of(table: VtkObject) -> Rows:
    names, *columns = map(table.GetColumn, range(table.GetNumberOfColumns()))
    values = {
        re.sub(r"\B(?=[A-Z])", "_", each.GetName()).lower(): vtk_to_numpy(each).tolist() for each in columns
    }
    return {
        names.GetValue(row): {key: each[row] for key, each in values.items()}
        for row in range(names.GetNumberOfValues())
    }


def _run(function: Callable[..., Any], step: str, flow: Flow, **properties: Any) -> tuple[Any, list[str]]:
    """The result, with the filter's warnings."""
    velocity = flow.velocity
    properties = {"device": flow.device, **flow.properties.get(step, {}), **properties}
    with warnings.catch_warnings(record=True) as heard:
        warnings.simplefilter("always", GyreWarning)
        result = function(velocity.source.data, (velocity.association, velocity.name), **properties)
    return result, [str(each.message) for each in heard if each.category is GyreWarning]


def find_loads(flow: Flow, bar: Bar) -> Loads | None:
    """None where the flow has no walls."""
    with failing_as("cannot compute the loads", Status.NOT_COMPUTED):
        try:
            result, heard = _run(wall_loads, "loads", flow, progress=bar.show)
        except GyreError as error:
            if not re.search(r"Set (Viscosity|Density)", str(error)):
                raise
            result, _ = _run(wall_loads, "loads", flow, viscosity=1, density=1, wall_function="Off")
            return Loads(result.walls, result.lines, None) if result.walls.GetNumberOfCells() else None
    has_walls = result.walls.GetNumberOfCells() > 0
    for text in heard if has_walls or "loads" in flow.properties else ():
        warn(text)
    return Loads(result.walls, result.lines, _rows_of(result.forces)) if has_walls else None


def find_balance(flow: Flow) -> Balance | None:
    """None where the flow has no openings, or a case gives no density."""
    with failing_as("cannot compute the flow rates", Status.NOT_COMPUTED):
        try:
            table, _ = _run(flow_rates, "flow", flow, compute_means=False)
        except GyreError as error:
            if "Set Density" not in str(error):
                raise
            warn(str(error))
            return None
    if table.GetNumberOfRows() == 0:
        return None
    rates = _rows_of(table)
    masses = [row["mass_flow_rate"] for row in rates.values()]
    return Balance(rates, sum(-each for each in masses if each < 0), sum(each for each in masses if each > 0))
