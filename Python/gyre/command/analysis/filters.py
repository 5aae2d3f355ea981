"""Runs one of Gyre's filters on the flow."""

from __future__ import annotations

import warnings
from collections.abc import Callable
from typing import Any

from ... import GyreWarning, contour, gradient, stream_tracer_with_custom_source, vortex_cores
from ...catalogue import FILTERS
from ...specs import Setting
from ..errors import Status, warn
from ..recipe import Recipe, Source
from ..settings import STEPS
from ..vtk_log import failing_as
from .flow import Feature, Flow
from .mesh import Floats

_FUNCTIONS: dict[str, Callable[..., Any]] = {
    "gradient": gradient,
    "cores": vortex_cores,
    "streamlines": stream_tracer_with_custom_source,
    "isosurface": contour,
}
_PROXIES = {**STEPS, "isosurface": "GyreContour"}


def _for_paraview(setting: Setting, value: Any) -> Any:
    values = setting.encoded(setting.name, value)
    return list(values) if setting.size > 1 or setting.kind in ("names", "floats", "array") else values[0]


def run_filter(
    step: str,
    flow: Flow,
    properties: dict[str, Any],
    label: str = "",
    seeds: Floats | None = None,
    progress: Callable[[float], None] | None = None,
) -> Feature:
    """Notes where and how fast it ran."""
    settings, velocity = FILTERS[_PROXIES[step]].settings, flow.velocity
    selector = next(keyword for keyword, setting in settings.items() if setting.kind == "array")
    properties = {selector: (velocity.association, velocity.name), "device": flow.device, **properties}
    recipe = {"Input": velocity.source.recipe}
    recipe |= {
        settings[keyword].name: _for_paraview(settings[keyword], value)
        for keyword, value in properties.items()
    }
    if seeds is not None:
        properties["seed_source"] = seeds
        recipe["SeedSource"] = Recipe("PolyPointSource", "Seeds", {"Points": seeds.ravel().tolist()})

    info: dict[str, Any] = {}
    with (
        failing_as(f"cannot compute the {step}", Status.NOT_COMPUTED),
        warnings.catch_warnings(record=True) as heard,
    ):
        warnings.simplefilter("always", GyreWarning)
        data = _FUNCTIONS[step](velocity.source.data, **properties, progress=progress, info=info)
    # Other warnings would ask the user to move seeds, or a level, that the user did not choose.
    for warning in heard if seeds is None and step in STEPS else ():
        if warning.category is GyreWarning:
            warn(str(warning.message))
    source = Source(data, Recipe(_PROXIES[step], label or step.capitalize(), recipe))
    return Feature(step, source, info["last_device"], info["last_timings"], level=info.get("last_isosurface"))
