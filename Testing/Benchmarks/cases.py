"""What bench.py times. A new filter adds its cases to CASES."""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field
from typing import Any

import exact

REFERENCE_MESH = "Tetrahedra"
REFERENCE_RESOLUTION = 94
MESHES = (REFERENCE_MESH, "Hexahedra", "Polyhedra", "Image")


@dataclass(frozen=True)
class Targets:
    """For the reference mesh. The times are for an H100 or H200."""

    new_mesh_ms: float
    same_mesh_ms: float
    bytes_a_cell: float | None = None
    cpu_speedup: float | None = None


@dataclass(frozen=True)
class Case:
    """A filter on GyreTestFlow's ABC flow."""

    label: str
    proxy: str
    properties: dict[str, object]
    error: Callable[[Any], float]  # Of an output, relative to the exact solution.
    tolerance: float  # The error allowed, in units of the grid's step.
    targets: Targets | None
    stock: str | None = None
    stock_properties: dict[str, object] = field(default_factory=dict)
    # A property that the updates on an unchanged mesh scale a little, as a user would.
    edited: str | None = None
    # The filter's inputs by property, given the mesh.
    inputs: Callable[[Any], AbstractContextManager[dict[str, object]]] = lambda mesh: nullcontext(
        {"Input": mesh}
    )
    shape: dict[str, Any] = field(default_factory=dict)  # The properties of its SliceType.
    port: int = 0  # Of the output that `error` takes.


def _gradient(association: str, location: str, targets: Targets) -> Case:
    selection: dict[str, object] = {"ScalarArray": [association, "Velocity"]}
    return Case(
        label=f"gradient, {association[:-1].lower()} data to {location.lower()}",
        proxy="GyreGradient",
        properties={**selection, "ResultLocation": location.title()},
        error=lambda output: exact.gradient_error(output, location),
        tolerance=0.5,  # What a one-sided difference gives.
        targets=targets,
        stock="Gradient" if association == location else None,
        stock_properties=selection,
    )


def _cores(label: str, association: str, targets: Targets | None, **properties: object) -> Case:
    """By default without radii and circulations, since no peer computes those."""
    selection: dict[str, object] = {"VectorField": [association, "Velocity"]}
    return Case(
        label=f"vortex cores, {label}",
        proxy="GyreVortexCores",
        properties={**selection, "MeasureCores": 0, **properties},
        error=exact.core_error,
        tolerance=0.5,
        targets=targets,
        stock="VortexCores" if targets and not properties else None,
        stock_properties=selection,
        edited="MinimumStrength",
    )


POINT_GRADIENT = _gradient("POINTS", "POINTS", Targets(8, 3, bytes_a_cell=200, cpu_speedup=20))
CELL_GRADIENT = _gradient("CELLS", "CELLS", Targets(18, 18, bytes_a_cell=200, cpu_speedup=5))
CORES = _cores("point data", "POINTS", Targets(9, 9, cpu_speedup=20))
PRESSURE = Case(
    "pressure from velocity",
    "GyrePressureFromVelocity",
    {"Vectors": ["POINTS", "Velocity"]},
    exact.pressure_error,
    tolerance=0.5,
    targets=None,
)
HELMHOLTZ = Case(
    "Helmholtz decomposition",
    "GyreHelmholtzDecomposition",
    {"Vectors": ["POINTS", "Velocity"], "ThroughFlow": "Solenoidal"},
    exact.solenoidal_error,
    tolerance=0.5,
    targets=None,
)
CASES = (
    POINT_GRADIENT,
    _gradient("POINTS", "CELLS", Targets(55, 35, bytes_a_cell=200)),
    CELL_GRADIENT,
    CORES,
    _cores("point data, no pre-filter", "POINTS", None, PreFilter=0),
    _cores("cell data", "CELLS", None),
    _cores("point data, with sizes", "POINTS", Targets(35, 20), MeasureCores=1),
    _cores("cell data, with sizes", "CELLS", None, MeasureCores=1),
    PRESSURE,
    HELMHOLTZ,
)
