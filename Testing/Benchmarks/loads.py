"""Times wall loads and flow rates, on a duct flow in the reference mesh."""

import contextlib
import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from paraview import simple
from vtkmodules.util.numpy_support import numpy_to_vtk, vtk_to_numpy
from vtkmodules.vtkCommonDataModel import vtkMultiBlockDataSet

import exact
import measure
from cases import REFERENCE_MESH, REFERENCE_RESOLUTION, Case
from measure import output_of, producer_of, proxies, temporary
from meshes import Mesh
from report import figure, markdown

MESHES = (REFERENCE_MESH, "Polyhedra")
TARGETS_MS = {"CUDA": 10, "CPU": 30}
DRAG, FLOW_RATE = 16 * math.pi, 16


def add_array(data: Any, location: str, name: str, values: exact.Array) -> None:
    array = numpy_to_vtk(values, deep=True)
    array.SetName(name)
    (data.GetPointData() if location == "POINTS" else data.GetCellData()).AddArray(array)


def _sites(mesh: Any, location: str) -> exact.Array:
    """A cell's is the mean of its corners."""
    points: exact.Array = vtk_to_numpy(mesh.GetPoints().GetData())
    if location == "POINTS":
        return points
    cells = mesh.GetCells()
    ids, offsets = vtk_to_numpy(cells.GetConnectivityArray()), vtk_to_numpy(cells.GetOffsetsArray())
    means: exact.Array = np.add.reduceat(points[ids], offsets[:-1]) / np.diff(offsets)[:, None]
    return means


def _duct(mesh: Any, location: str) -> Any:
    """The velocity is sin(x / 2) sin(y / 2) along z."""
    duct = mesh.NewInstance()
    duct.CopyStructure(mesh)
    x, y, z = _sites(mesh, location).T
    add_array(duct, location, "Velocity", np.outer(np.sin(x / 2) * np.sin(y / 2), [0, 0, 1]))
    add_array(duct, location, "Pressure", -z / 2)
    return duct


def _walls_of(mesh: Any) -> Any:
    with (
        producer_of(_duct(mesh, "POINTS")) as duct,
        temporary(proxies["GyreWallLoads"], Input=duct, Viscosity=1, Device="CPU") as finder,
    ):
        finder.UpdatePipeline()
        walls = output_of(finder).NewInstance()
        walls.CopyStructure(output_of(finder))
    add_array(walls, "CELLS", "Velocity", np.zeros((walls.GetNumberOfCells(), 3)))
    return walls


@contextlib.contextmanager
def _inputs(
    source: Any, location: str, with_patch: bool = False, with_plane: bool = False
) -> Iterator[dict[str, object]]:
    data = _duct(output_of(source), location)
    if with_patch:
        volume, data = data, vtkMultiBlockDataSet()
        data.SetBlock(0, volume)
        data.SetBlock(1, _walls_of(volume))
    corners = {"Origin": [-1, -1, 2], "Point1": [8, -1, 3], "Point2": [-1, 8, 4]}
    with producer_of(data) as producer, temporary(simple.Plane, **corners) as plane:
        yield {"Input": producer, **({"Surfaces": [plane]} if with_plane else {})}


def _error_of(table: Any, column: str, expected: float) -> float:
    """In the last row, and the last component."""
    values = table.GetColumnByName(column)
    return float(abs(values.GetValue(values.GetNumberOfValues() - 1) / expected - 1))


def _loads(label: str, **inputs: Any) -> Case:
    error = partial(_error_of, column="ViscousForce", expected=DRAG)
    return Case(
        f"loads: {label}",
        "GyreWallLoads",
        {"Viscosity": 1},
        error,
        0.1,
        None,
        inputs=partial(_inputs, **inputs),
        port=1,
    )


def _rates(label: str, **inputs: Any) -> Case:
    error = partial(_error_of, column="FlowRate", expected=FLOW_RATE)
    return Case(
        f"loads: flow rates, {label}",
        "GyreFlowRates",
        {},
        error,
        0.1,
        None,
        inputs=partial(_inputs, **inputs),
    )


CASES = (
    _loads("cell data, with a wall patch", location="CELLS", with_patch=True),
    _loads("point data, without patches", location="POINTS"),
    _rates("point data", location="POINTS"),
    _rates("point data, and a plane", location="POINTS", with_plane=True),
)


@dataclass
class LoadsRow:
    case: str
    mesh: str
    device: str
    new_mesh_ms: float
    same_mesh_ms: float
    target_ms: float | None
    is_right: bool


def run(resolution: int, devices: list[str], repeats: int, text: str) -> Iterator[LoadsRow]:
    cases = [case for case in CASES if text in case.label]
    for mesh in [Mesh(cell_type, resolution) for cell_type in MESHES if cases]:
        with mesh.source() as source:
            for case in cases:
                for device in devices:
                    measured = measure.measure(case, source, device, repeats)
                    has_target = (
                        mesh == Mesh(REFERENCE_MESH, REFERENCE_RESOLUTION) and "plane" not in case.label
                    )
                    times = measured.new_mesh.update, measured.same_mesh.update
                    is_right = measured.error < case.tolerance * mesh.step
                    yield LoadsRow(
                        case.label,
                        mesh.label,
                        device,
                        *times,
                        TARGETS_MS[device] if has_target else None,
                        is_right,
                    )


def cells_of(row: LoadsRow) -> list[str]:
    times = figure(row.new_mesh_ms), figure(row.same_mesh_ms, row.target_ms)
    return [row.case, row.mesh, row.device, *times, "" if row.is_right else "WRONG"]


def table(rows: list[LoadsRow]) -> str:
    return markdown(
        ["Case", "Mesh", "Device", "New mesh, ms", "New time step, ms", ""], [cells_of(row) for row in rows]
    )
