"""Double precision beside single: the time, how far the results differ, and the instructions in double.

As a script it makes one update, for Nsight Compute to count:

    precision_study.py PLUGIN RESOLUTION PRECISION LABEL
"""

import csv
import shutil
import subprocess
import sys
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from paraview import simple
from vtkmodules.util.numpy_support import vtk_to_numpy

sys.path.append(str(Path(__file__).resolve().parents[1] / "Reference"))

import exact
import extraction
import measure
import unsteady
from cases import REFERENCE_RESOLUTION, Case
from meshes import Mesh
from report import figure, markdown
from study_cases import streamlines

PRECISIONS = ("Double", "Single")
METRIC = "smsp__inst_executed_pipe_fp64.sum"
# The steps that single precision changes. Counting takes a tenth of a second for each launch.
STEPS = (
    "step inside blocks",
    "trace lines",
    "sample along lines",
    "step parcels",
    "step parcels in single",
    "rasterize tetrahedra",
    "weigh samples",
    "split vertices",
    "triangulate loops",
    "measure loops",
)


@dataclass
class PrecisionRow:
    case: str
    device: str
    same_mesh_ms: list[float]  # For each precision, as are the next two.
    errors: list[float]
    double_instructions: list[float]
    differences: list[float]  # The median and the greatest, as shares of the greatest value.
    is_right: bool


def cases(resolution: int) -> dict[str, tuple[Case, str | None]]:
    """Each with the array to compare, or with None for the ends of its lines."""
    points = round(200 * resolution / REFERENCE_RESOLUTION)
    listed = (
        (streamlines(resolution), None),
        (unsteady.ftle_case("FTLE of the mesh", None), "FTLE"),
        (extraction.resampling(points), "Velocity"),
        (extraction.CONTOUR, "Normals"),
    )
    return {case.label: (case, array) for case, array in listed}


def _values(output: Any, array: str | None) -> exact.Array:
    if array is not None:
        return np.array(exact.array_of(output, "POINTS", array), float).reshape(
            output.GetNumberOfPoints(), -1
        )
    last = vtk_to_numpy(output.GetLines().GetOffsetsArray())[1:] - 1
    return np.array(vtk_to_numpy(output.GetPoints().GetData())[last], float)


def _update(case: Case, array: str | None, source: Any, **properties: object) -> exact.Array:
    with (
        case.inputs(source) as inputs,
        measure.temporary(measure.proxies[case.proxy], **inputs, **case.properties, **properties) as proxy,
    ):
        proxy.UpdatePipeline()
        return _values(measure.output_of(proxy), array)


def count_double_instructions(plugin: Path, resolution: int, precision: str, label: str) -> Counter[str]:
    """The warp instructions of each step of a first update."""
    profiler = ["ncu", "--clock-control", "none", "--nvtx", "--csv", "--metrics", METRIC]
    profiler += [word for step in STEPS for word in ("--nvtx-include", f"{step}/")]
    command = [
        *profiler,
        str(measure.program("pvpython")),
        __file__,
        str(plugin),
        str(resolution),
        precision,
        label,
    ]
    done = subprocess.run(
        command, env=measure.plain_environment(), capture_output=True, text=True, check=True
    )
    counts: Counter[str] = Counter()
    for row in csv.DictReader(line for line in done.stdout.splitlines() if line.startswith('"')):
        step = next(value for name, value in row.items() if "Push/Pop" in name)
        counts[step.split(":")[1]] += int(row["Metric Value"].replace(",", ""))
    return counts


def run(mesh: Mesh, devices: list[str], repeats: int, text: str, plugin: Path) -> Iterator[PrecisionRow]:
    with mesh.source() as source:
        for label, (case, array) in cases(mesh.resolution).items():
            for device in devices if text in label else []:
                timed = [
                    measure.measure(case, source, device, repeats, Precision=each) for each in PRECISIONS
                ]
                double, single = (
                    _update(case, array, source, Device=device, Precision=each) for each in PRECISIONS
                )
                differences = np.abs(single - double).max(axis=1) / np.abs(double).max()
                counted = PRECISIONS if device == "CUDA" and shutil.which("ncu") else ()
                yield PrecisionRow(
                    label,
                    device,
                    [each.same_mesh.update for each in timed],
                    [each.error for each in timed],
                    [
                        count_double_instructions(plugin, mesh.resolution, each, label).total()
                        for each in counted
                    ],
                    [float(np.median(differences)), float(differences.max())],
                    all(each.error < case.tolerance * mesh.step for each in timed),
                )


def cells_of(row: PrecisionRow) -> list[str]:
    return [
        row.case,
        row.device,
        ", ".join(map(figure, row.same_mesh_ms)),
        ", ".join(figure(count / 1e6) for count in row.double_instructions),
        ", ".join(f"{error:.3e}" for error in row.errors) + ("" if row.is_right else " WRONG"),
        ", ".join(f"{difference:.1e}" for difference in row.differences),
    ]


def table(rows: list[PrecisionRow]) -> str:
    heads = [
        "case",
        "device",
        "unchanged, ms",
        "millions of double instructions",
        "error",
        "median and greatest difference",
    ]
    return "Double precision, then single:\n\n" + markdown(heads, [cells_of(row) for row in rows])


def main(plugin: str, resolution: str, precision: str, label: str) -> None:
    simple.LoadPlugin(plugin)
    with Mesh(resolution=int(resolution)).source() as source:
        _update(*cases(int(resolution))[label], source, Device="CUDA", Precision=precision)


if __name__ == "__main__":
    main(*sys.argv[1:])
