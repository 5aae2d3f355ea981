"""Times isosurfaces, slices and resampling, alone and as the pipeline of a new time step."""

import contextlib
import math
import statistics
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from vtkmodules.vtkCommonDataModel import vtkDataObject

import exact
import measure
from cases import REFERENCE_MESH, REFERENCE_RESOLUTION, Case, Targets
from line_cases import abc_lines, as_points
from measure import output_of, producer_of, proxies, temporary
from meshes import Mesh
from report import figure, markdown

LEVEL = 2.4
MESHES = (REFERENCE_MESH, "Polyhedra")
PIPELINE = "extraction: cell velocity to a Q isosurface, a slice and 10,000 lines"
PIPELINE_TARGET_MS = 30
PLANE = {"Origin": [3.1, 3.2, 3.0], "Normal": [1, 0.3, 0.2]}


@contextlib.contextmanager
def _without(source: Any, association: int) -> Iterator[dict[str, object]]:
    data = output_of(source).NewInstance()
    data.ShallowCopy(output_of(source))
    data.GetAttributes(association).Initialize()
    with producer_of(data) as producer:
        yield {"Input": producer}


_with_point_data = partial(_without, association=vtkDataObject.CELL)

CONTOUR = Case(
    f"extraction: contour of speed at {LEVEL}",
    "GyreContour",
    {"ContourBy": ["POINTS", "Velocity"], "Quantity": "Magnitude", "Isosurfaces": [LEVEL]},
    partial(exact.speed_error, level=LEVEL),
    tolerance=0.1,
    targets=Targets(15, 4),
    inputs=_with_point_data,
)
SLICE = Case(
    "extraction: slice",
    "GyreSlice",
    {},
    exact.sampling_error,
    tolerance=0.1,
    targets=None,
    inputs=_with_point_data,
    shape=PLANE,
)


def resampling(points: int, targets: Targets | None = None) -> Case:
    properties: dict[str, object] = {"SamplingDimensions": [points] * 3}
    return Case(
        f"extraction: resample to {points}^3",
        "GyreResampleToImage",
        properties,
        exact.sampling_error,
        0.1,
        targets,
        inputs=_with_point_data,
    )


@dataclass
class ExtractionRow:
    case: str
    mesh: str
    device: str
    new_mesh_ms: float
    same_mesh_ms: float
    targets: Targets | None
    is_right: bool


def _targets_on(mesh: Mesh, device: str, targets: Targets | None) -> Targets | None:
    if targets is None or device != "CUDA" or mesh.resolution != REFERENCE_RESOLUTION:
        return None
    factor = 1 if mesh.cell_type == REFERENCE_MESH else 2
    return Targets(factor * targets.new_mesh_ms, factor * targets.same_mesh_ms)


@contextlib.contextmanager
def _pipeline(source: Any, device: str, seeds: int) -> Iterator[list[Any]]:
    lines = replace(abc_lines(REFERENCE_RESOLUTION, True), vectors=("CELLS", "Velocity"))
    with contextlib.ExitStack() as stack:
        common = stack.enter_context(_without(source, vtkDataObject.POINT)) | {"Device": device}
        starts = stack.enter_context(producer_of(as_points(lines.seeds()[:seeds])))
        filters = {
            "GyreContour": {"ContourBy": ["CELLS", "Velocity"], "Quantity": "Q Criterion"},
            "GyreSlice": {},
            "GyreStreamTracerWithCustomSource": {"SeedSource": starts, **lines.stock_properties()},
        }
        made = [
            stack.enter_context(temporary(proxies[name], **common, **own)) for name, own in filters.items()
        ]
        measure.set_shape(made[1], PLANE)
        yield made


def _time_pipeline(mesh: Mesh, source: Any, device: str, repeats: int) -> ExtractionRow:
    seeds = 10_000 if mesh.resolution >= REFERENCE_RESOLUTION else 100
    times = []
    # The first round loads the kernels.
    for _ in range(2):
        with _pipeline(source, device, seeds) as filters:
            times = [sum(map(measure.update_ms, filters))]
            for _ in range(repeats):
                measure.next_step(filters[0])
                times.append(sum(map(measure.update_ms, filters)))
            surface, _, lines = map(output_of, filters)
            error = max(exact.q_error(surface), exact.line_error(lines, "Velocity", exact.velocity))
            del filters[:]  # The cached mesh goes with the last reference to its filters.
    targets = _targets_on(mesh, device, Targets(math.inf, PIPELINE_TARGET_MS))
    return ExtractionRow(
        PIPELINE, mesh.label, device, times[0], statistics.median(times[1:]), targets, error < mesh.step
    )


def run(resolution: int, devices: list[str], repeats: int, text: str) -> Iterator[ExtractionRow]:
    image = resampling(round(200 * resolution / REFERENCE_RESOLUTION), Targets(35, 20))
    cases = [case for case in (CONTOUR, SLICE, image) if text in case.label]
    for mesh in [Mesh(cell_type, resolution) for cell_type in MESHES if cases or text in PIPELINE]:
        with mesh.source() as source:
            for device in devices:
                for case in cases:
                    measured = measure.measure(case, source, device, repeats)
                    times = measured.new_mesh.update, measured.same_mesh.update
                    is_right = measured.error < case.tolerance * mesh.step
                    yield ExtractionRow(
                        case.label,
                        mesh.label,
                        device,
                        *times,
                        _targets_on(mesh, device, case.targets),
                        is_right,
                    )
                if text in PIPELINE:
                    yield _time_pipeline(mesh, source, device, repeats)


def cells_of(row: ExtractionRow) -> list[str]:
    new, same = (row.targets.new_mesh_ms, row.targets.same_mesh_ms) if row.targets else (None, None)
    times = figure(row.new_mesh_ms, None if new == math.inf else new), figure(row.same_mesh_ms, same)
    return [row.case, row.mesh, row.device, *times, "" if row.is_right else "WRONG"]


def table(rows: list[ExtractionRow]) -> str:
    return markdown(
        ["Case", "Mesh", "Device", "New mesh, ms", "New time step, ms", ""], [cells_of(row) for row in rows]
    )
