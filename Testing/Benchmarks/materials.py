"""Times volume fractions and interface reconstruction on the reference mesh, on one rank."""

import contextlib
import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from paraview import simple
from vtkmodules.util.numpy_support import vtk_to_numpy

import measure
from exact import array_of
from measure import Timing, output_of, proxies, temporary
from report import figure, markdown

CENTRE, RADIUS = (3.1, 3.2, 3.05), 2.2
SPHERE = f"sphere in 1 {CENTRE[0]} {CENTRE[1]} {CENTRE[2]} {RADIUS}"
FRACTIONS, INTERFACES = "GyreVolumeFractions", "GyreInterfaceReconstruction"


@dataclass(frozen=True)
class MaterialCase:
    label: str
    most_error: float  # In the volume of material 1; for interfaces, in their area.
    properties: dict[str, object]
    proxy: str = FRACTIONS
    targets: dict[str, float] = field(default_factory=dict)  # By column, for an H100 or H200.


CASES = (
    MaterialCase("fractions, exact, 100,000 triangles", 1e-11, {}, targets={"new mesh": 60}),
    MaterialCase("fractions, exact, sphere", 1e-11, {"Shapes": SPHERE}),
    MaterialCase(
        "fractions, sampling, 100,000 triangles", 1e-3, {"Method": "Sampling"}, targets={"rate": 50}
    ),
    MaterialCase(
        "fractions, sampling, sphere", 1e-3, {"Method": "Sampling", "Shapes": SPHERE}, targets={"rate": 50}
    ),
    MaterialCase("interfaces, moment of fluid", 0.05, {}, INTERFACES),
    MaterialCase("interfaces, Youngs", 0.05, {"Method": "Youngs"}, INTERFACES),
)


@dataclass
class MaterialRow:
    case: MaterialCase
    device: str
    new_mesh: Timing
    same_mesh: Timing
    samples: float
    error: float
    has_targets: bool

    @property
    def is_right(self) -> bool:
        return self.error < self.case.most_error


def _volume_inside(surface: Any) -> float:
    corners = vtk_to_numpy(surface.GetPolys().GetConnectivityArray()).reshape(-1, 3)
    a, b, c = (vtk_to_numpy(surface.GetPoints().GetData()).astype(float) - CENTRE)[corners.T]
    return float((a * np.cross(b, c)).sum() / 6)


def _area_of(polygons: Any) -> float:
    ids, offsets = map(
        vtk_to_numpy, (polygons.GetPolys().GetConnectivityArray(), polygons.GetPolys().GetOffsetsArray())
    )
    x = vtk_to_numpy(polygons.GetPoints().GetData())[ids]
    following = np.arange(1, len(ids) + 1)
    following[offsets[1:] - 1] = offsets[:-1]
    return float(np.linalg.norm(np.add.reduceat(np.cross(x, x[following]), offsets[:-1]), axis=1).sum() / 2)


def area_ratio(interfaces: Any) -> float:
    return _area_of(interfaces) / (4 * math.pi * RADIUS**2)


def volume_ratio(fractions: Any, exact: float = 4 / 3 * math.pi * RADIUS**3) -> float:
    """The cells must be all of one size."""
    return float(array_of(fractions, "CELLS", "VolumeFraction_1").mean() * (2 * math.pi) ** 3 / exact)


@contextlib.contextmanager
def filled_with_sphere(mesh: Any) -> Iterator[Any]:
    with temporary(proxies[FRACTIONS], Input=mesh, Shapes=SPHERE) as fractions:
        fractions.UpdatePipeline()
        filled = output_of(fractions)
    # Its filter would keep the mesh on the device.
    del fractions
    with measure.producer_of(filled) as producer:
        yield producer


def _measure(
    case: MaterialCase, source: Any, surface: Any, device: str, repeats: int, is_reference: bool
) -> MaterialRow:
    takes_surface = case.proxy == FRACTIONS and "Shapes" not in case.properties

    def fresh() -> Any:
        surfaces = {"Surfaces": [surface]} if takes_surface else {}
        return proxies[case.proxy](Input=source, Device=device, **surfaces, **case.properties)

    def inspect(proxy: Any) -> tuple[str, float, float]:
        name = measure.information(proxy, "LastDevice")
        if case.proxy == INTERFACES:
            return name, 0, area_ratio(proxy.GetClientSideObject().GetOutputDataObject(1))
        output = output_of(proxy)
        ratio = (
            volume_ratio(output, _volume_inside(output_of(surface)))
            if takes_surface
            else volume_ratio(output)
        )
        return name, measure.information(proxy, "LastSampleCount"), ratio

    (name, samples, ratio), new_mesh, same_mesh = measure.time_updates(fresh, inspect, repeats)
    return MaterialRow(case, name, new_mesh, same_mesh, samples, abs(ratio - 1), is_reference)


def run_case(
    case: MaterialCase, resolution: int, devices: list[str], repeats: int, is_reference: bool
) -> list[MaterialRow]:
    with (
        temporary(proxies["GyreTestFlow"], Flow="ABC", CellType="Tetrahedra", Resolution=resolution) as mesh,
        temporary(
            simple.Sphere, Center=CENTRE, Radius=RADIUS, ThetaResolution=250, PhiResolution=202
        ) as surface,
    ):
        mesh.UpdatePipeline()
        surface.UpdatePipeline()
        if case.proxy == FRACTIONS:
            return [_measure(case, mesh, surface, device, repeats, is_reference) for device in devices]
        with filled_with_sphere(mesh) as producer:
            return [_measure(case, producer, surface, device, repeats, is_reference) for device in devices]


def cells_of(row: MaterialRow) -> list[str]:
    targets = row.case.targets if row.has_targets and row.device.startswith("CUDA") else {}
    compute = row.same_mesh.phases["compute"]
    return [
        row.case.label,
        row.device,
        figure(row.new_mesh.update, targets.get("new mesh")),
        figure(row.same_mesh.update),
        figure(compute),
        figure(row.samples / compute / 1e6 if row.samples else None, targets.get("rate"), at_least=True),
        f"{row.error:.1e}" + ("" if row.is_right else f" WRONG (limit {row.case.most_error})"),
    ]


def table(rows: list[MaterialRow]) -> str:
    figures = ["new mesh, ms", "unchanged, ms", "compute, ms", "billion samples a second", "error"]
    return "\n\n".join(
        [
            "Materials, medians. Compute is on an unchanged mesh, and includes preparing the shapes:",
            markdown(["case", "device", *figures], [cells_of(row) for row in rows]),
        ]
    )
