"""What the steps take and give."""

from collections.abc import Callable
from dataclasses import dataclass

from .mesh import Mesh
from .proxies import Proxy
from .velocity import Velocity


@dataclass(frozen=True)
class Flow:
    name: str
    time: float | None
    velocity: Velocity
    mesh: Mesh
    device: str


@dataclass(frozen=True)
class Feature:
    """A Gyre filter that has run."""

    name: str  # in the report, and in the name of its data file
    source: Proxy
    device: str
    timings: tuple[float, ...]  # seconds to convert, upload, compute, download, and in total
    found: str = ""  # for the report, where there is something to count
    label: str = ""  # for the report, where the name is too long


@dataclass(frozen=True)
class Step:
    compute: Callable[[Flow, dict[str, Feature]], Feature]  # with the earlier steps' features, by name
    draw: Callable[[Flow, Feature, Proxy], None]  # the last argument is the view


@dataclass(frozen=True)
class Analysis:
    flow: Flow
    features: list[Feature]
