"""Times GyrePoisson on images and on the reference mesh, beside hypre."""

import ctypes.util
import json
import math
import statistics
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from vtkmodules.util.numpy_support import numpy_to_vtk, vtk_to_numpy
from vtkmodules.vtkCommonDataModel import vtkImageData

import measure
from bubble import bubble, bubble_laplacian
from cases import REFERENCE_RESOLUTION
from exact import array_of
from measure import Timing, output_of, proxies, temporary
from report import figure, markdown


@dataclass(frozen=True)
class PoissonCase:
    label: str
    cell_type: str
    cells: int  # Along a side.
    tolerance: float
    association: str = "POINTS"
    jitter: float = 0
    most_error: float = 1e-7
    devices: tuple[str, ...] = ("CUDA", "CPU")
    most_iterations: int = 35
    update_target: float | None = None
    compute_target: float | None = None
    has_hypre: bool = False


CASES = (
    *(
        PoissonCase(f"Poisson, image {n + 1}^3", "Image", n, 1e-10, most_iterations=10, has_hypre=n == 128)
        for n in (32, 64, 128, 256)
    ),
    PoissonCase(
        "Poisson, image 513^3", "Image", 512, 1e-10, devices=("CUDA",), most_iterations=10, compute_target=250
    ),
    PoissonCase(
        "Poisson, reference mesh", "Tetrahedra", REFERENCE_RESOLUTION, 1e-8, update_target=500, has_hypre=True
    ),
    PoissonCase(
        "Poisson, jittered tets", "Tetrahedra", REFERENCE_RESOLUTION, 1e-8, jitter=0.3, most_error=1e-3
    ),
    PoissonCase(
        "Poisson, jittered tets, cells", "Tetrahedra", REFERENCE_RESOLUTION, 1e-8, "CELLS", 0.3, 1e-3
    ),
    PoissonCase(
        "Poisson, jittered polyhedra", "Polyhedra", REFERENCE_RESOLUTION, 1e-8, jitter=0.3, most_error=1e-3
    ),
    PoissonCase(
        "Poisson, jittered polyhedra, cells", "Polyhedra", REFERENCE_RESOLUTION, 1e-8, "CELLS", 0.3, 1e-3
    ),
)


@dataclass
class PoissonRow:
    case: PoissonCase
    device: str
    iterations: int
    error: float
    new_mesh: Timing
    same_mesh: Timing
    hypre: dict[str, list[float]] | None = None
    solver_ms: float | None = None  # What hypre is timed for: set-up and solve, the elements being assembled.

    @property
    def is_right(self) -> bool:
        return self.error < self.case.most_error and self.iterations <= self.case.most_iterations


def _image(cells: int) -> tuple[Any, list[Any]]:
    image = vtkImageData()
    image.SetDimensions([cells + 1] * 3)
    image.SetSpacing([1 / cells] * 3)
    return image, list(np.meshgrid(*[np.linspace(0, 1, cells + 1)] * 3, indexing="ij", sparse=True))


def _lattice(case: PoissonCase) -> tuple[Any, list[Any]]:
    """The mesh on [-1, 1]^3, and its sites scaled to the unit cube. The linear flow gives those away."""
    flow = {"Flow": "Linear", "CellType": case.cell_type, "Resolution": case.cells, "Jitter": case.jitter}
    with temporary(proxies["GyreTestFlow"], **flow) as source:
        source.UpdatePipeline()
        mesh = output_of(source).NewInstance()
        mesh.ShallowCopy(output_of(source))
    points, at_points = (
        vtk_to_numpy(mesh.GetPoints().GetData())[::101],
        array_of(mesh, "POINTS", "Velocity")[::101],
    )
    fit = np.linalg.lstsq(np.column_stack([at_points, np.ones(len(points))]), points, rcond=None)[0]
    return mesh, list((array_of(mesh, case.association, "Velocity") @ fit[:3] + fit[3] + 1).T / 2)


def _hypre(case: PoissonCase, device: str) -> dict[str, list[float]] | None:
    """With one rank for each of Gyre's threads."""
    if not device.startswith("CPU") or not ctypes.util.find_library("HYPRE"):
        return None
    launcher = [
        "mpirun",
        "--oversubscribe",
        "--bind-to",
        "none",
        "-n",
        device.removeprefix("CPU (").split()[0],
    ]
    script = [
        "/usr/bin/python3",
        str(Path(__file__).with_name("hypre_solve.py")),
        str(case.cells),
        str(case.tolerance),
    ]
    environment = measure.plain_environment()
    printed = subprocess.run(launcher + script, env=environment, capture_output=True, check=True).stdout
    return dict(json.loads(printed))


def _solver_ms(producer: Any, properties: dict[str, object]) -> float:
    with temporary(proxies["GyrePoisson"], Input=producer, **properties) as proxy:
        # Other conditions, so that the conductances stay and the matrix and its hierarchy do not.
        proxy.FixedMask = ["POINTS", "f"]
        proxy.UpdatePipeline()
        proxy.FixedMask = ["POINTS", "None"]
        proxy.UpdatePipeline()
        if measure.information(proxy, "LastHierarchyReused"):
            raise RuntimeError("the hierarchy was reused, so this time would mislead")
        return float(1e3 * measure.information(proxy, "LastTimings")[4])


def run_case(case: PoissonCase, devices: list[str], repeats: int, with_hypre: bool) -> list[PoissonRow]:
    devices = [device for device in devices if device in case.devices]
    if not devices:
        return []
    mesh, x = _image(case.cells) if case.cell_type == "Image" else _lattice(case)
    side = 1 if case.cell_type == "Image" else 2
    source = numpy_to_vtk((bubble_laplacian(*x) / side**2).ravel())
    source.SetName("f")
    (mesh.GetPointData() if case.association == "POINTS" else mesh.GetCellData()).AddArray(source)

    def inspect(proxy: Any) -> tuple[str, int, float]:
        table = proxy.GetClientSideObject().GetOutputDataObject(1)
        error = np.abs(
            array_of(output_of(proxy), case.association, "Solution").ravel() - bubble(*x).ravel()
        ).max()
        has_converged = vtk_to_numpy(table.GetColumnByName("Residual"))[-1] <= case.tolerance
        return (
            measure.information(proxy, "LastDevice"),
            table.GetNumberOfRows() - 1,
            float(error) if has_converged else math.inf,
        )

    def row_on(producer: Any, device: str) -> PoissonRow:
        properties = {"SourceArray": [case.association, "f"], "Tolerance": case.tolerance, "Device": device}
        seen, *timings = measure.time_updates(
            lambda: proxies["GyrePoisson"](Input=producer, **properties), inspect, repeats
        )
        row = PoissonRow(case, *seen, timings[0], timings[1])
        if case.has_hypre:
            row.solver_ms = statistics.median(_solver_ms(producer, properties) for _ in range(repeats))
            row.hypre = _hypre(case, row.device) if with_hypre else None
        return row

    with measure.producer_of(mesh) as producer:
        return [row_on(producer, device) for device in devices]


def cells_of(row: PoissonRow) -> list[str]:
    on_gpu = row.device.startswith("CUDA")
    hypre = [f"{row.hypre[kind][0]:,.0f}" if row.hypre else "-" for kind in ("default", "fastest")]
    return [
        row.case.label,
        row.device,
        str(row.iterations),
        figure(row.new_mesh.update, row.case.update_target if on_gpu else None),
        figure(row.new_mesh.phases["compute"], row.case.compute_target if on_gpu else None),
        figure(row.same_mesh.update),
        figure(row.same_mesh.phases["compute"]),
        figure(row.solver_ms, round(row.hypre["fastest"][0]) if row.hypre else None),
        *hypre,
        f"{row.error:.1e}" + ("" if row.is_right else " WRONG"),
    ]


def table(rows: list[PoissonRow]) -> str:
    figures = [
        "iterations",
        "new mesh",
        "its compute",
        "unchanged",
        "its compute",
        "set-up and solve",
        "hypre",
        "hypre, tuned",
        "error",
    ]
    return "\n\n".join(
        [
            "GyrePoisson, medians in ms. hypre's times are for set-up and solve, given the matrix:",
            markdown(["case", "device", *figures], [cells_of(row) for row in rows]),
        ]
    )
