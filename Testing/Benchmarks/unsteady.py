"""Times the FTLE, the ridges of swirl, and what tracking adds to the cores."""

import contextlib
import statistics
import time
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from paraview import simple
from vtkmodules.util.numpy_support import vtk_to_numpy
from vtkmodules.vtkCommonDataModel import vtkImageData

import exact
import flow_maps
import measure
from cases import REFERENCE_RESOLUTION, Case
from loads import add_array
from measure import output_of, producer_of, proxies, temporary
from meshes import Mesh
from report import figure, markdown

DURATION, STEPS = 4, 200
SAMPLES_A_SIDE = 256
TRACKED_STEPS = 8
# On a coarser mesh the ridges are shorter than MinimumLength.
LEAST_FOR_RIDGES = 16
TRACKING = "unsteady: vortex tracks, a step"
MOST_FOR_TRACKING = 1.5


@dataclass
class UnsteadyRow:
    case: str
    device: str
    new_mesh_ms: float | None
    same_mesh_ms: float
    target_ms: float | None
    is_right: bool


def _positions_of(data: Any) -> Any:
    if data.IsA("vtkPointSet"):
        return vtk_to_numpy(data.GetPoints().GetData())
    return (
        np.indices(data.GetDimensions()[::-1]).reshape(3, -1)[::-1].T * data.GetSpacing() + data.GetOrigin()
    )


def _ftle_error(data: Any) -> float:
    chosen = np.random.default_rng(0).integers(data.GetNumberOfPoints(), size=300)
    expected = flow_maps.ftle(
        flow_maps.cellular, np.array([data.GetPoint(each) for each in chosen]), 0, DURATION
    )
    return float(np.median(abs(exact.array_of(data, "POINTS", "FTLE")[chosen] - expected)))


def ftle_case(label: str, side: int | None) -> Case:
    """In a flow that no particle leaves, so that each takes all its steps."""

    @contextlib.contextmanager
    def inputs(source: Any) -> Iterator[dict[str, object]]:
        flow = output_of(source).NewInstance()
        flow.CopyStructure(output_of(source))
        add_array(flow, "POINTS", "Velocity", flow_maps.cellular(_positions_of(flow)))
        image = vtkImageData()
        image.SetDimensions([side or 2] * 3)
        image.SetSpacing([2 * np.pi / ((side or 2) - 1)] * 3)
        with producer_of(flow) as producer, producer_of(image) as samples:
            yield {"Input": producer, **({"Samples": samples} if side else {})}

    properties: dict[str, object] = {"IntegrationTime": DURATION, "NumberOfSteps": STEPS}
    return Case(f"unsteady: {label}", "GyreFTLE", properties, _ftle_error, 0.4, None, inputs=inputs)


def _run_ftle(resolution: int, devices: list[str], repeats: int, text: str) -> Iterator[UnsteadyRow]:
    is_reference = resolution == REFERENCE_RESOLUTION
    side = SAMPLES_A_SIDE if is_reference else resolution
    for case, mesh, target in (
        (ftle_case("FTLE of the mesh", None), Mesh(resolution=resolution), 250),
        (ftle_case(f"FTLE at {side}^3 samples of an image", side), Mesh("Image", resolution), 2000),
    ):
        for device in devices if text in case.label else []:
            # A CPU takes minutes over the image.
            if device == "CPU" and is_reference and mesh.cell_type == "Image":
                continue
            with mesh.source() as source:
                measured = measure.measure(case, source, device, repeats if device == "CUDA" else 1)
            times = measured.new_mesh.update, measured.same_mesh.update
            aim = target if is_reference and device == "CUDA" else None
            yield UnsteadyRow(case.label, device, *times, aim, measured.error < case.tolerance * mesh.step**2)


def _ms_a_step(proxy: Any, times: list[float], repeats: int) -> float:
    runs = []
    for _ in range(repeats + 1):
        proxy.GetClientSideObject().Modified()
        proxy.MarkModified(proxy)
        start = time.perf_counter()
        for each in times:
            proxy.UpdatePipeline(each)
        runs.append(1e3 * (time.perf_counter() - start) / len(times))
    return statistics.median(runs[1:])


def _run_tracking(resolution: int, device: str, repeats: int) -> Iterator[UnsteadyRow]:
    """Both filters play through the same steps. The flow does not change, so its tracks must all last."""
    times = [1e-3 * step for step in range(TRACKED_STEPS)]
    with (
        Mesh(resolution=resolution).source() as source,
        temporary(simple.GenerateTimeSteps, Input=source, TimeStepValues=times) as series,
    ):
        settings = {
            "Input": series,
            "VectorField": ["POINTS", "Velocity"],
            "Criterion": "Swirl Ridge",
            "Device": device,
        }
        with temporary(proxies["GyreVortexCores"], **settings) as cores:
            cores_ms = _ms_a_step(cores, times, repeats)
            count = output_of(cores).GetNumberOfCells()
        with temporary(proxies["GyreVortexTracks"], **settings) as tracks:
            tracks_ms = _ms_a_step(tracks, times, repeats)
            ids = exact.array_of(output_of(tracks), "CELLS", "TrackId")
            have_lasted = sorted(ids) == list(range(count))
    yield UnsteadyRow("unsteady: swirl ridges, a step", device, None, cores_ms, None, count > 0)
    yield UnsteadyRow(TRACKING, device, None, tracks_ms, MOST_FOR_TRACKING * cores_ms, have_lasted)


def run(resolution: int, devices: list[str], repeats: int, text: str) -> Iterator[UnsteadyRow]:
    yield from _run_ftle(resolution, devices, repeats, text)
    for device in devices if text in TRACKING else []:
        yield from _run_tracking(
            max(resolution, LEAST_FOR_RIDGES), device, repeats if device == "CUDA" else 1
        )


def cells_of(row: UnsteadyRow) -> list[str]:
    first = "" if row.new_mesh_ms is None else figure(row.new_mesh_ms, row.target_ms)
    return [
        row.case,
        row.device,
        first,
        figure(row.same_mesh_ms, row.target_ms),
        "" if row.is_right else "WRONG",
    ]


def table(rows: list[UnsteadyRow]) -> str:
    return markdown(["Case", "Device", "New mesh, ms", "Same mesh, ms", ""], [cells_of(row) for row in rows])
