"""The command line, and the file of settings."""

from __future__ import annotations

import argparse
import math
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, get_args

from ..catalogue import VERSION
from . import settings
from .errors import Failure, Status

Device = Literal["Auto", "CPU", "CUDA"]
DEVICES = {name.lower(): name for name in get_args(Device)}
OUTPUTS = ("gradient", "cores", "streamlines", "picture", "friction", "pressure", "state", "summary")


@dataclass
class Options:
    command: str
    file: Path = Path()
    more_files: tuple[Path, ...] = ()  # of a series
    plugin: Path | None = None
    array: str | None = None
    measured: bool | None = None  # None leaves it to the data.
    device: Device = "Auto"
    output: Path = Path("gyre-output")
    outputs: tuple[str, ...] = OUTPUTS
    time: tuple[float, float] | None = None  # The first and the last; None is the last step alone.
    every: int = 1
    camera: tuple[float, ...] | None = None  # Its position, focal point, up, and half the picture's height.
    isovalue: float | None = None
    range: tuple[float, ...] | None = None
    friction_camera: tuple[float, ...] | None = None
    friction_range: tuple[float, ...] | None = None
    pressure_range: tuple[float, ...] | None = None
    json: bool = False
    properties: dict[str, dict[str, Any]] = field(default_factory=dict)  # By step, then by keyword.


def _numbers(value: Any, count: int) -> tuple[float, ...]:
    parts = value.replace(",", " ").split() if isinstance(value, str) else value if count > 1 else [value]
    numbers = tuple(map(float, parts))
    if len(numbers) != count or not all(map(math.isfinite, numbers)):
        raise ValueError
    return numbers


def _time(value: Any) -> tuple[float, float] | None:
    text = str(value).strip().lower()
    if text == "last":
        return None
    first, colon, last = (":" if text == "all" else text).partition(":")
    span = (float(first or "-inf"), float(last or "inf")) if colon else _numbers(text, 1) * 2
    if not span[0] <= span[1]:
        raise ValueError
    return span[0], span[1]


def _outputs(value: Any) -> tuple[str, ...]:
    names = [name.strip().lower() for name in (value.split(",") if isinstance(value, str) else value)]
    names = [each for name in names for each in (OUTPUTS[:3] if name == "data" else [name])]
    if not names or not set(names) <= set(OUTPUTS):
        raise ValueError
    return tuple(names)


def _camera(value: Any) -> tuple[float, ...]:
    numbers = _numbers(value, 10)
    x, y, z = (numbers[i] - numbers[i + 3] for i in range(3))
    u, v, w = numbers[6:9]
    if numbers[9] <= 0 or not any((y * w - z * v, z * u - x * w, x * v - y * u)):
        raise ValueError
    return numbers


def _range(value: Any) -> tuple[float, ...]:
    low, high = _numbers(value, 2)
    if low >= high:
        raise ValueError
    return low, high


def _every(value: Any) -> int:
    if int(str(value)) < 1:
        raise ValueError
    return int(value)


# How each is read from the command line or the file, its placeholder, and what it must be.
_OPTIONS: dict[str, tuple[Any, str, str]] = {
    "array": (str.strip, "NAME", "the velocity: a vector, or its components as in U,V,W"),
    "measured": (
        lambda value: {"auto": None, "yes": True, "true": True, "no": False, "false": False}[
            str(value).lower()
        ],
        "WHETHER",
        "whether to clean the velocity and find its pressure: auto, yes or no",
    ),
    "device": (lambda value: DEVICES[value.lower()], "DEVICE", "where to compute: auto, cpu or cuda"),
    "time": (_time, "WHEN", "a time, a range FIRST:LAST with either end open, all, or last (the default)"),
    "every": (_every, "N", "a positive integer, to take only every Nth time step"),
    "isovalue": (lambda value: _numbers(value, 1)[0], "Q", "a number, the level of the isosurface of Q"),
    "range": (_range, "LOW,HIGH", "two rising numbers, the ends of the colour scale"),
    "camera": (
        _camera,
        "NUMBERS",
        "ten numbers: the position, the focal point, a direction up, and half the height of the view",
    ),
    "friction_range": (_range, "LOW,HIGH", "two rising numbers, the ends of the scale of skin friction"),
    "friction_camera": (_camera, "NUMBERS", "ten numbers as for camera, for the picture of skin friction"),
    "pressure_range": (_range, "LOW,HIGH", "two rising numbers, the ends of the scale of pressure"),
    "output": (Path, "DIR", "the folder to write to (default: gyre-output)"),
    "outputs": (
        _outputs,
        "LIST",
        f"some of {', '.join(OUTPUTS)}, or data for the first three (default: all)",
    ),
}


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="gyre", description="Post-processing of CFD results on the GPU or CPU."
    )
    parser.add_argument("--version", action="version", version=f"gyre {VERSION}")
    commands = parser.add_subparsers(dest="command", required=True)
    texts = {
        "run": "Compute a flow's features, and write ParaView files, a picture and a summary.",
        "gui": "Show a flow's features in ParaView, or open a state that run wrote.",
        "devices": "List the CPU and the GPUs that Gyre can use.",
        "plugin": "Print the path of the Python plugin, which any ParaView loads.",
    }
    made = {name: commands.add_parser(name, help=text, description=text) for name, text in texts.items()}
    made["devices"].add_argument("--json", action="store_true", help="print JSON")
    for command in ("run", "gui"):
        add = made[command].add_argument
        # The script of a checkout gives these.
        add("--plugin", type=Path, help=argparse.SUPPRESS)
        add("--sample", type=Path, help=argparse.SUPPRESS)
        add(
            "file",
            metavar="FILE",
            nargs="*",
            type=Path,
            help="a data file, the folder of an OpenFOAM case, or a series of PIV files",
        )
        for name, (_, placeholder, meaning) in _OPTIONS.items():
            if command == "run" or not name.startswith(("output", "every", "friction", "pressure")):
                add(f"--{name.replace('_', '-')}", metavar=placeholder, help=meaning)
        add(
            "--view",
            metavar="SUMMARY",
            type=Path,
            help="take the camera, isovalue and range of an earlier run",
        )
        add("--set", metavar="STEP.PROPERTY=VALUE", action="append", default=[], help=settings.HELP)
        add("--config", metavar="TOML", type=Path, help="a file with any of these options and properties")
    return parser


def _joined(arguments: list[str]) -> list[str]:
    """argparse takes a value such as -1,1 for an option, unless an equals sign comes before it."""
    joined: list[str] = []
    for argument in arguments:
        if joined and re.sub("friction-|pressure-", "", joined[-1]) in (
            "--time",
            "--isovalue",
            "--range",
            "--camera",
        ):
            joined[-1] += f"={argument}"
        else:
            joined.append(argument)
    return joined


def _apply(options: Options, values: dict[str, Any], origin: str) -> None:
    for name, value in values.items():
        if name not in _OPTIONS:
            known = ", ".join((*_OPTIONS, "view", *settings.STEPS))
            raise Failure(f"{origin}{name} is not a setting; there are {known}", Status.BAD_USAGE)
        read, _, meaning = _OPTIONS[name]
        try:
            setattr(options, name, read(value))
        except (AttributeError, KeyError, TypeError, ValueError):
            raise Failure(f"{origin}{name} is {value!r}; it takes {meaning}", Status.BAD_USAGE) from None


def _apply_file(options: Options, path: Path) -> None:
    """Its paths are relative to its own folder."""
    values = {name.lower().replace("-", "_"): value for name, value in settings.read_toml(path).items()}
    for step in [name for name in values if name in settings.STEPS]:
        settings.set_properties(options.properties, step, values.pop(step), f"{path}: ")
    if "view" in values:
        view = path.parent / str(values.pop("view"))
        _apply(options, settings.read_view(view), f"{view}: ")
    _apply(options, values, f"{path}: ")
    if "output" in values:
        options.output = path.parent / options.output


def parse(arguments: list[str]) -> Options:
    parser = _parser()
    found = parser.parse_args(_joined(arguments))
    options = Options(found.command, json=getattr(found, "json", False))
    if found.command not in ("run", "gui"):
        return options
    if not (found.file or found.sample):
        parser.error("name a FILE")
    if found.config:
        _apply_file(options, found.config)
    if found.view:
        _apply(options, settings.read_view(found.view), f"{found.view}: ")
    _apply(options, {name: vars(found)[name] for name in _OPTIONS if vars(found).get(name) is not None}, "--")
    for assignment in found.set:
        settings.assign(options.properties, assignment)
    options.file, *others = (path.absolute() for path in found.file or [found.sample])
    options.more_files, options.output = tuple(others), options.output.absolute()
    options.plugin = found.plugin and found.plugin.absolute()
    return options
