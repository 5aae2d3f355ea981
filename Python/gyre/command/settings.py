"""The filters' properties as users write them, and the files that hold settings."""

from __future__ import annotations

import difflib
import json
import sys
from pathlib import Path
from typing import Any

from ..catalogue import FILTERS
from ..specs import ASSOCIATIONS
from .errors import Failure, Status

STEPS = {
    "reader": "GyrePIVReader",
    "cleaning": "GyreCleanVectors",
    "gradient": "GyreGradient",
    "cores": "GyreVortexCores",
    "streamlines": "GyreStreamTracerWithCustomSource",
    "pressure": "GyrePressureFromVelocity",
    "loads": "GyreWallLoads",
    "flow": "GyreFlowRates",
}
HELP = f"a property of {', '.join(STEPS)}, as in cores.minimum_strength=1; it may be given many times"
MAX_BYTES = 1 << 20


def for_paraview(proxy: str, properties: dict[str, Any]) -> dict[str, Any]:
    """Keywords and their values, as a script for ParaView has them."""
    found = {}
    for keyword, value in properties.items():
        setting = FILTERS[proxy].settings[keyword]
        values = setting.encoded(setting.name, value)
        is_list = setting.size > 1 or setting.kind in ("files", "names", "floats", "array")
        found[setting.name] = list(values) if is_list else values[0]
        if setting.kind == "array" and values[0] not in ASSOCIATIONS:
            found[setting.name][0] = "POINTS"
    return found


def _parse_toml(text: str) -> dict[str, Any]:
    if sys.version_info >= (3, 11):
        import tomllib
    else:
        try:
            import tomli as tomllib
        except ImportError:
            raise Failure("this Python needs a reader of TOML: pip install tomli", Status.BAD_USAGE) from None
    return tomllib.loads(text)


def _read(path: Path, parse: Any) -> Any:
    try:
        with path.open("rb") as file:
            content = file.read(MAX_BYTES + 1)
        if len(content) > MAX_BYTES:
            raise ValueError("it is larger than 1 MiB")
        return parse(content.decode("utf-8-sig"))
    except OSError as error:
        cause = error.strerror
    except UnicodeDecodeError:
        cause = "it is not UTF-8; save it in that encoding"
    except (ValueError, RecursionError) as error:
        cause = str(error)
    raise Failure(f"cannot read {path}: {cause}", Status.BAD_USAGE)


def read_toml(path: Path) -> dict[str, Any]:
    values: dict[str, Any] = _read(path, _parse_toml)
    return values


def read_view(path: Path) -> dict[str, Any]:
    summary = _read(path, json.loads)
    views = {
        prefix: view
        for prefix in ("", "friction_", "pressure_")
        if isinstance(summary, dict) and isinstance(view := summary.get(f"{prefix}view"), dict)
    }
    if not views:
        raise Failure(f"{path} is not the summary of a run that drew a picture", Status.BAD_USAGE)
    return {
        prefix + name: value
        for prefix, view in views.items()
        for name, value in view.items()
        if value is not None
    }


def _key(name: str) -> str:
    return name.lower().replace("_", "").replace("-", "").replace(" ", "")


def _keyword(step: str, name: str, origin: str) -> str:
    """It takes the name as Python's functions or ParaView spell it."""
    if step not in STEPS:
        raise Failure(f"{origin}{step} is not a step; there are {', '.join(STEPS)}", Status.BAD_USAGE)
    settings = FILTERS[STEPS[step]].settings
    known = {_key(keyword): keyword for keyword in settings}
    keyword = known.get(_key(name))
    if keyword is None:
        close = difflib.get_close_matches(_key(name), known, 1)
        hint = f"; did you mean {known[close[0]]}?" if close else ""
        raise Failure(f"{origin}{step} has no property {name}{hint}", Status.BAD_USAGE)
    if settings[keyword].kind == "array" and settings[keyword].array_index == 0:
        raise Failure(f"{origin}{step}.{name} is the velocity; choose it with --array", Status.BAD_USAGE)
    if settings[keyword].kind == "files":
        raise Failure(f"{origin}{step}.{name} is FILE; name it after the command", Status.BAD_USAGE)
    return keyword


def set_properties(properties: dict[str, dict[str, Any]], step: str, values: Any, origin: str) -> None:
    if not isinstance(values, dict):
        raise Failure(f"{origin}{step} must be a table of properties", Status.BAD_USAGE)
    for name, value in values.items():
        keyword = _keyword(step, name, origin)
        try:
            FILTERS[STEPS[step]].settings[keyword].encoded(keyword, value)
        except (TypeError, ValueError) as error:
            raise Failure(f"{origin}{step}.{error}", Status.BAD_USAGE) from None
        properties.setdefault(step, {})[keyword] = value


def _typed(text: str, kind: str) -> Any:
    """A value that does not read as its kind stays text, and is refused as such."""
    switches = {"true": True, "on": True, "1": True, "false": False, "off": False, "0": False}
    try:
        if kind == "bool":
            return switches[text.strip().lower()]
        return int(text) if kind == "int" else float(text) if kind == "float" else text.strip()
    except (KeyError, ValueError):
        return text


def assign(properties: dict[str, dict[str, Any]], assignment: str) -> None:
    """Takes STEP.PROPERTY=VALUE. Several values are separated by commas."""
    target, equals, text = assignment.partition("=")
    step, dot, name = target.strip().partition(".")
    if not (equals and dot):
        raise Failure(f"--set {assignment} is not of the form STEP.PROPERTY=VALUE", Status.BAD_USAGE)
    keyword = _keyword(step.lower(), name, "--set: ")
    setting = FILTERS[STEPS[step.lower()]].settings[keyword]
    is_list = setting.size > 1 or setting.kind == "names"
    value = (
        [_typed(part, setting.kind) for part in text.split(",")] if is_list else _typed(text, setting.kind)
    )
    set_properties(properties, step.lower(), {keyword: value}, "--set: ")
