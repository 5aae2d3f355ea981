"""Times GyreFrontTracking and GyreSurfaceCurvature, and holds the fronts to the tables of Bo and Grove."""

import time
from dataclasses import dataclass
from typing import Any

import numpy as np
from paraview import simple
from vtkmodules.util.numpy_support import vtk_to_numpy

import measure
from exact import array_of
from measure import Timing, information, output_of, proxies, temporary
from meshes import unit_sphere
from report import figure, markdown

RADIUS = 0.15
SIZES = (32, 64, 128, 256)
CENTRES = {"Deformation": [0.35, 0.35, 0.35], "Shear": [0.5, 0.75, 0.5]}
STRETCH = {"Deformation": 4.12, "Shear": 2.51}
# For each size: the largest and the mean error of the radius, and the error of the volume.
PRINTED = {
    "Deformation": (
        (6.361e-2, 8.938e-3, 2.985e-2),
        (2.188e-2, 1.509e-3, 5.288e-3),
        (7.312e-3, 2.197e-4, 6.637e-4),
        (2.790e-3, 3.545e-5, 9.732e-5),
    ),
    "Shear": (
        (1.721e-1, 2.748e-2, 6.402e-2),
        (4.816e-2, 5.906e-3, 1.884e-2),
        (1.548e-2, 9.741e-4, 3.065e-3),
        (4.684e-3, 1.340e-4, 2.801e-4),
    ),
}
TARGET_MS = {("Deformation", 256): 600.0}
CURVATURE = "curvature, 2 million triangles"


@dataclass(frozen=True)
class FrontCase:
    field: str
    size: int

    @property
    def label(self) -> str:
        return f"front, {self.field.lower()}, 1/{self.size}"

    @property
    def printed(self) -> tuple[float, float, float]:
        return PRINTED[self.field][SIZES.index(self.size)]


CASES = tuple(FrontCase(field, size) for field in CENTRES for size in SIZES)


@dataclass(frozen=True)
class FrontRow:
    case: FrontCase
    device: str
    update_ms: float
    phases_ms: list[float]  # Geometry, propagation and remeshing.
    steps: int
    most_triangles: int
    errors: list[float]
    stretch: float

    @property
    def is_right(self) -> bool:
        is_stretched = self.case.size < 64 or abs(self.stretch / STRETCH[self.case.field] - 1) <= 0.02
        return is_stretched and bool(np.less_equal(self.errors, self.case.printed).all())


@dataclass(frozen=True)
class CurvatureRow:
    device: str
    new_mesh_ms: float
    same_mesh_ms: float | None
    error: float
    timings: tuple[Timing, Timing] | None = None

    @property
    def is_right(self) -> bool:
        return self.error < 0.01 or self.same_mesh_ms is None


def _track(case: FrontCase, ball: Any, device: str) -> FrontRow:
    properties = {"Velocity": case.field, "EdgeLength": 1 / case.size, "AllowTopologyChanges": 0}
    with temporary(proxies["GyreFrontTracking"], Input=ball, Device=device, **properties) as front:
        start = time.perf_counter()
        front.UpdatePipeline(3)
        elapsed = 1e3 * (time.perf_counter() - start)
        measures = front.GetClientSideObject().GetOutputDataObject(1)
        areas, volumes, triangles = (
            vtk_to_numpy(measures.GetColumnByName(name)) for name in ("Area", "Volume", "Triangles")
        )
        points = vtk_to_numpy(output_of(front).GetPoints().GetData())
        misses = np.abs(np.linalg.norm(points - CENTRES[case.field], axis=1) / RADIUS - 1)
        return FrontRow(
            case,
            information(front, "LastDevice"),
            elapsed,
            [1e3 * seconds for seconds in information(front, "LastFrontTimings")[:3]],
            information(front, "LastStepCount"),
            int(triangles.max()),
            [float(misses.max()), float(misses.mean()), float(abs(volumes[-1] / volumes[0] - 1))],
            float(areas[len(areas) // 2] / areas[0]),
        )


def run_case(case: FrontCase, devices: list[str], repeats: int) -> list[FrontRow]:
    resolutions = {"ThetaResolution": case.size, "PhiResolution": case.size // 2 + 2}
    with temporary(simple.Sphere, Center=CENTRES[case.field], Radius=RADIUS, **resolutions) as ball:
        ball.UpdatePipeline()
        return [
            measure.median_run([_track(case, ball, device) for _ in range(repeats)]) for device in devices
        ]


def run_curvature(devices: list[str], repeats: int, with_stock: bool) -> list[CurvatureRow]:
    def error_of(proxy: Any) -> float:
        return float(np.abs(array_of(output_of(proxy), "POINTS", "Mean_Curvature") - 1).max())

    def inspect(proxy: Any) -> tuple[str, float]:
        return information(proxy, "LastDevice"), error_of(proxy)

    def time_on(device: str) -> CurvatureRow:
        (name, error), new_mesh, same_mesh = measure.time_updates(
            lambda: proxies["GyreSurfaceCurvature"](Input=ball, Device=device), inspect, repeats
        )
        return CurvatureRow(name, new_mesh.update, same_mesh.update, error, (new_mesh, same_mesh))

    with measure.producer_of(unit_sphere(2_000_000)) as ball:
        rows = [time_on(device) for device in devices]
        if with_stock:
            with temporary(simple.Curvature, Input=ball, CurvatureType="Mean") as stock:
                start = time.perf_counter()
                stock.UpdatePipeline()
                rows.append(
                    CurvatureRow("ParaView", 1e3 * (time.perf_counter() - start), None, error_of(stock))
                )
    return rows


def cells_of(row: FrontRow) -> list[str]:
    target = TARGET_MS.get((row.case.field, row.case.size)) if row.device.startswith("CUDA") else None
    return [
        row.case.label,
        row.device,
        figure(row.update_ms, target),
        *map(figure, row.phases_ms),
        str(row.steps),
        f"{row.most_triangles:,}",
        *(
            f"{error:.1e} ({printed:.1e})"
            for error, printed in zip(row.errors, row.case.printed, strict=True)
        ),
        f"{row.stretch:.3f} ({STRETCH[row.case.field]})" + ("" if row.is_right else " WRONG"),
    ]


def table(rows: list[FrontRow]) -> str:
    times = ["update, ms", "geometry", "propagation", "remeshing", "steps", "most triangles"]
    errors = ["largest error", "mean error", "volume error", "area at 1.5"]
    return "\n\n".join(
        [
            "Fronts from t = 0 to 3, medians. The published values are in brackets:",
            markdown(["case", "device", *times, *errors], [cells_of(row) for row in rows]),
        ]
    )


def curvature_table(rows: list[CurvatureRow]) -> str:
    lines = [
        [
            CURVATURE,
            row.device,
            figure(row.new_mesh_ms),
            figure(row.same_mesh_ms),
            f"{row.error:.1e}" + ("" if row.is_right else " WRONG"),
        ]
        for row in rows
    ]
    return markdown(["case", "device", "new mesh, ms", "unchanged, ms", "largest error"], lines)
