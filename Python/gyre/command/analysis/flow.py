"""What the analysis takes and gives."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

from ...series import TimeSeries
from ..options import Device
from ..recipe import Source, VtkObject
from .mesh import Mesh
from .velocity import Velocity

Rows = dict[str, dict[str, Any]]  # A table, by its first column and then by the names of the summary.


@dataclass(frozen=True)
class Cleaning:
    vectors: int
    replaced: int
    missing: int  # afterwards
    noise: float
    smoothing: float


@dataclass(frozen=True)
class Flow:
    name: str
    time: float | None
    velocity: Velocity
    mesh: Mesh
    device: Device
    properties: dict[str, dict[str, Any]]  # The user's, by step and keyword.
    is_unsteady: bool = False
    cleaning: Cleaning | None = None  # of measured data, whose velocity is the cleaned one
    # The velocity at other times, where the pressure is to have its time derivative.
    series: TimeSeries | None = None

    @property
    def title(self) -> str:
        return self.name if self.time is None else f"{self.name} at time {self.time:g}"


@dataclass(frozen=True)
class Feature:
    """A Gyre filter that has run."""

    name: str  # in the report, and in the name of its data file
    source: Source
    device: str
    timings: tuple[float, ...]  # seconds to convert, upload, compute, download, and in total
    count: int | None = None  # where there is something to count
    unit: str = ""  # of the count
    reports: dict[str, Any] = field(default_factory=dict)  # the filter's information properties


@dataclass(frozen=True)
class Loads:
    walls: VtkObject
    lines: VtkObject
    # By patch, with "total" last. Without a viscosity there are none, and the walls have the shear rate.
    forces: Rows | None


@dataclass(frozen=True)
class Balance:
    rates: Rows
    # Of mass.
    inflow: float
    outflow: float

    @property
    def imbalance(self) -> float:
        """What flows out beyond what flows in, as a share of the greater."""
        greater = max(self.inflow, self.outflow)
        return (self.outflow - self.inflow) / greater if greater else 0.0


@dataclass(frozen=True)
class Analysis:
    flow: Flow
    features: dict[str, Feature]
    loads: Loads | None = None
    balance: Balance | None = None
