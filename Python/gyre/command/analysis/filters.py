"""Runs one of Gyre's filters on the flow."""

from __future__ import annotations

import warnings
from collections.abc import Callable
from typing import Any

from ... import GyreWarning, TimeSeries, functions
from ...catalogue import FILTERS
from ..errors import Status, warn
from ..recipe import Recipe, Source
from ..settings import STEPS, for_paraview
from ..vtk_log import failing_as
from .flow import Feature, Flow
from .mesh import Floats

_FUNCTIONS: dict[str, Callable[..., Any]] = {
    "cleaning": functions.clean_vectors,
    "gradient": functions.gradient,
    "cores": functions.vortex_cores,
    "streamlines": functions.stream_tracer_with_custom_source,
    "pressure": functions.pressure_from_velocity,
    "isosurface": functions.contour,
}
_PROXIES = {**STEPS, "isosurface": "GyreContour"}


def run_filter(
    step: str,
    flow: Flow,
    properties: dict[str, Any],
    label: str = "",
    seeds: Floats | None = None,
    progress: Callable[[float], None] | None = None,
    series: TimeSeries | None = None,
    is_trial: bool = False,
) -> Feature:
    """Notes where and how fast it ran. A series replaces the flow's data. An empty trial is silent."""
    settings, velocity = FILTERS[_PROXIES[step]].settings, flow.velocity
    selector = next(keyword for keyword, setting in settings.items() if setting.kind == "array")
    properties = {selector: (velocity.association, velocity.name), "device": flow.device, **properties}
    recipe = {"Input": velocity.source.recipe, **for_paraview(_PROXIES[step], properties)}
    if seeds is not None:
        properties["seed_source"] = seeds
        recipe["SeedSource"] = Recipe("PolyPointSource", "Seeds", {"Points": seeds.ravel().tolist()})

    if series is not None:
        properties["time"] = flow.time
    info: dict[str, Any] = {}
    with (
        failing_as(f"cannot compute the {step}", Status.NOT_COMPUTED),
        warnings.catch_warnings(record=True) as heard,
    ):
        warnings.simplefilter("always", GyreWarning)
        data = _FUNCTIONS[step](series or velocity.source.data, **properties, progress=progress, info=info)
    # Other warnings would ask the user to move seeds, or a level, that the user did not choose.
    is_heard = seeds is None and step in STEPS and not (is_trial and data.GetNumberOfCells() == 0)
    for warning in heard if is_heard else ():
        if warning.category is GyreWarning:
            warn(str(warning.message))
    source = Source(data, Recipe(_PROXIES[step], label or step.capitalize(), recipe))
    return Feature(step, source, info["last_device"], info["last_timings"], reports=info)
