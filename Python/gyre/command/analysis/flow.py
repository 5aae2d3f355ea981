"""What the analysis takes and gives."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from ..recipe import Source
from .mesh import Mesh
from .velocity import Velocity


@dataclass(frozen=True)
class Flow:
    name: str
    time: float | None
    velocity: Velocity
    mesh: Mesh
    device: str
    properties: dict[str, dict[str, Any]]  # The user's, by step and keyword.


@dataclass(frozen=True)
class Feature:
    """A Gyre filter that has run."""

    name: str  # in the report, and in the name of its data file
    source: Source
    device: str
    timings: tuple[float, ...]  # seconds to convert, upload, compute, download, and in total
    count: int | None = None  # where there is something to count
    unit: str = ""  # of the count
    level: float | None = None  # of an isosurface; NaN where none could be chosen


@dataclass(frozen=True)
class Analysis:
    flow: Flow
    features: dict[str, Feature]
