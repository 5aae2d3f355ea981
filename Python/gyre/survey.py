"""The processors that Gyre can use."""

from __future__ import annotations

import warnings
from typing import Any, NamedTuple

from .errors import GyreError, GyreWarning
from .library import header
from .library.host import Host, Ranks


class Device(NamedTuple):
    """Memory is in MiB."""

    name: str  # As a filter's last_device has it.
    host: str
    ranks: int
    total_memory: float
    free_memory: float  # -1 for a GPU that Gyre has not started.
    held_memory: float


class _Survey(Host):
    found: list[Device]


def _add(survey: _Survey, pointer: Any) -> None:
    device = pointer.contents
    names = header.decoded(device.name), header.decoded(device.host)
    survey.found.append(Device(*names, device.ranks, device.total, device.free, device.held))


def devices(ranks: Ranks | None = None) -> list[Device]:
    """This machine's CPU, followed by its GPUs."""
    survey = _Survey(ranks=ranks)
    survey.found = []
    if not header.library().gyre_survey_devices(survey.struct, header.Found(_add)):
        raise GyreError(survey.error)
    for text in survey.warnings:
        warnings.warn(text, GyreWarning, stacklevel=2)
    return survey.found


def why_no_gpu() -> str:
    """Empty where Gyre can use a GPU."""
    return header.decoded(header.library().gyre_why_no_gpu())
