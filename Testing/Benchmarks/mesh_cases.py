"""Times refined and high-order meshes: AMR beside a conforming image, and Lagrange hexahedra."""

import dataclasses
import itertools
import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from vtkmodules.util.numpy_support import numpy_to_vtk, vtk_to_numpy
from vtkmodules.vtkCommonDataModel import (
    VTK_LAGRANGE_HEXAHEDRON,
    vtkAMRBox,
    vtkAMRUtilities,
    vtkOverlappingAMR,
    vtkUniformGrid,
)
from vtkmodules.vtkFiltersSources import vtkCellTypeSource

import exact
import measure
import study_cases
from cases import CELL_GRADIENT, CORES, POINT_GRADIENT, REFERENCE_RESOLUTION, Case
from report import figure, markdown

AMR, HIGH_ORDER = "three-level AMR", "order-4 hexahedra"
SIDE = 2 * math.pi
LEVELS = 3
MAX_AMR_RATIO = 2
HIGH_ORDER_TARGET_MS = 100


@dataclass
class MeshRow:
    case: str
    device: str
    cells: int
    new_mesh_ms: float
    same_mesh_ms: float
    conforming_ms: float | None  # On a new mesh.
    target_ms: float
    is_right: bool


def _with_flow(attributes: Any, positions: exact.Array) -> None:
    velocity = numpy_to_vtk(exact.velocity(positions), deep=True)
    velocity.SetName("Velocity")
    attributes.AddArray(velocity)


def _block(first: list[int], count: int, spacing: float) -> Any:
    grid = vtkUniformGrid()
    grid.SetOrigin([spacing * index for index in first])
    grid.SetSpacing([spacing] * 3)
    grid.SetDimensions([count + 1] * 3)
    axes = [spacing * (index + 0.5 + np.arange(count)) for index in first]
    _with_flow(grid.GetCellData(), np.stack(np.meshgrid(*axes[::-1], indexing="ij")[::-1], -1).reshape(-1, 3))
    return grid


def _amr(count: int) -> Any:
    """Each level is eight blocks of this many cells a side, and covers the middle of the one below."""
    tree = vtkOverlappingAMR()
    tree.Initialize(LEVELS, [8] * LEVELS)
    tree.SetOrigin([0, 0, 0])
    tree.SetGridDescription(8)
    for level in range(LEVELS):
        spacing = SIDE / (2 * count * 2**level)
        tree.SetSpacing(level, [spacing] * 3)
        tree.SetRefinementRatio(level, 2)
        for index, corner in enumerate(itertools.product((0, 1), repeat=3)):
            first = [count * (2**level - 1 + side) for side in corner]
            tree.SetAMRBox(level, index, vtkAMRBox(first, [low + count - 1 for low in first]))
            tree.SetDataSet(level, index, _block(first, count, spacing))
    vtkAMRUtilities.BlankCells(tree)
    return tree


def _gradient_error(data: Any) -> float:
    """Of the finest level's first block, which has its rim on a coarser one."""
    return exact.gradient_error(
        data.GetDataSet(LEVELS - 1, 0) if data.IsA("vtkOverlappingAMR") else data, "CELLS"
    )


def _cell_cases(resolution: int) -> list[Case]:
    lines = study_cases.streamlines(resolution)
    velocity = ["CELLS", "Velocity"]
    return [
        dataclasses.replace(CELL_GRADIENT, label="gradient", error=_gradient_error),
        dataclasses.replace(CORES, label="cores", properties={**CORES.properties, "VectorField": velocity}),
        dataclasses.replace(lines, label="streamlines", properties={**lines.properties, "Vectors": velocity}),
    ]


def _timed(case: Case, data: Any, device: str, repeats: int) -> tuple[float, measure.Timing, measure.Timing]:
    """The error, and the times on a new mesh and on an unchanged one."""
    with measure.producer_of(data) as source, case.inputs(source) as inputs:
        source.UpdatePipeline()
        return measure.time_updates(
            lambda: measure.proxies[case.proxy](**inputs, Device=device, **case.properties),
            lambda proxy: case.error(measure.output_of(proxy)),
            repeats,
        )


def run_amr(resolution: int, devices: list[str], repeats: int) -> Iterator[MeshRow]:
    count = 2 * max(round(30 * resolution / REFERENCE_RESOLUTION), 2)
    cells = 8 * LEVELS * count**3
    side = round(cells ** (1 / 3))
    tree, image = _amr(count), _block([0, 0, 0], side, SIDE / side)
    for case, device in itertools.product(_cell_cases(resolution), devices):
        error, new_mesh, same_mesh = _timed(case, tree, device, repeats)
        conforming = _timed(case, image, device, repeats)[1].update
        is_right = error < case.tolerance * SIDE / (2 * count)
        times = (new_mesh.update, same_mesh.update, conforming, MAX_AMR_RATIO * conforming)
        yield MeshRow(f"{AMR}, {case.label}", device, cells, *times, is_right)


def run_high_order(resolution: int, devices: list[str], repeats: int) -> Iterator[MeshRow]:
    count = max(round(37 * resolution / REFERENCE_RESOLUTION), 2)
    source = vtkCellTypeSource()
    source.SetCellType(VTK_LAGRANGE_HEXAHEDRON)
    source.SetCellOrder(4)
    source.SetBlocksDimensions(count, count, count)
    source.SetOutputPrecision(source.DOUBLE_PRECISION)
    source.Update()
    grid = source.GetOutput()
    positions = vtk_to_numpy(grid.GetPoints().GetData())
    positions *= SIDE / count
    grid.GetPointData().Initialize()
    _with_flow(grid.GetPointData(), positions)
    for device in devices:
        error, new_mesh, same_mesh = _timed(POINT_GRADIENT, grid, device, repeats)
        times = (new_mesh.update, same_mesh.update, None, HIGH_ORDER_TARGET_MS)
        yield MeshRow(f"{HIGH_ORDER}, gradient", device, count**3, *times, error < (SIDE / count / 4) ** 4)


def cells_of(row: MeshRow) -> list[str]:
    times = (
        row.new_mesh_ms,
        row.same_mesh_ms,
        row.conforming_ms,
        row.target_ms if row.device == "CUDA" else None,
    )
    verdict = (
        "WRONG" if not row.is_right else "missed" * (row.device == "CUDA" and row.new_mesh_ms > row.target_ms)
    )
    return [
        row.case,
        row.device,
        f"{row.cells:,}",
        *("" if ms is None else figure(ms) for ms in times),
        verdict,
    ]


def table(rows: list[MeshRow]) -> str:
    heads = ["Case", "Device", "Cells", "New mesh, ms", "Unchanged, ms", "Conforming, ms", "Target, ms", ""]
    return markdown(heads, [cells_of(row) for row in rows])
