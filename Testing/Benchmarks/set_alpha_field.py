"""Times OpenFOAM's setAlphaField beside the CPU path, on a sphere in the example's tank."""

import math
import os
import shutil
import subprocess
import tempfile
import time
from pathlib import Path

import numpy as np
from paraview import simple

import measure
from exact import Array, array_of
from measure import output_of, proxies, temporary
from report import figure, markdown

LABEL = "fractions, beside setAlphaField"
TANK = Path(__file__).resolve().parents[2] / "Examples" / "Tank"
# A power of two, so that the reader's single-precision points are OpenFOAM's own.
CELLS = 128
CENTRE, RADIUS = "0.51 0.47 0.53", 0.3
DICTIONARY = f"""FoamFile {{ version 2.0; format ascii; class dictionary; object setAlphaFieldDict; }}
field alpha.water; type sphere; radius {RADIUS}; origin ({CENTRE}); centre ({CENTRE}); direction (1 0 0);
"""


def is_installed() -> bool:
    return shutil.which("setAlphaField") is not None


def run_ms(case: Path, *command: str) -> float:
    start = time.perf_counter()
    environment = {"WM_PROJECT_DIR": "/usr/share/openfoam"} | dict(os.environ)
    subprocess.run(command, cwd=case, env=environment, check=True, capture_output=True)
    return 1e3 * (time.perf_counter() - start)


def edit(path: Path, old: str, new: str) -> None:
    path.write_text(path.read_text().replace(old, new))


def _read_field(path: Path) -> Array:
    """From a binary file, with all its digits."""
    data = path.read_bytes()
    return np.frombuffer(data, float, CELLS**3, data.index(b"(", data.index(b"internalField")) + 1)


def table(repeats: int) -> str:
    with tempfile.TemporaryDirectory() as folder:
        case = Path(shutil.copytree(TANK, Path(folder, "tank")))
        edit(case / "system/blockMeshDict", "cells 40", f"cells {CELLS}")
        edit(case / "system/blockMeshDict", "(1 1 2)", "(1 1 1)")
        edit(case / "system/controlDict", "writePrecision", "writeFormat binary;\nwritePrecision")
        (case / "system/setAlphaFieldDict").write_text(DICTIONARY)
        run_ms(case, "blockMesh")
        their_ms = run_ms(case, "setAlphaField")
        theirs = _read_field(case / "0/alpha.water")

        (case / "case.foam").touch()
        options = {"FileName": str(case / "case.foam"), "CellArrays": [], "Createcelltopointfiltereddata": 0}
        with temporary(simple.OpenFOAMReader, **options) as reader:
            start = time.perf_counter()
            reader.UpdatePipeline()
            reading_ms = 1e3 * (time.perf_counter() - start)
            (device, ours), timing, _ = measure.time_updates(
                lambda: proxies["GyreVolumeFractions"](
                    Input=reader, Shapes=f"sphere in 1 {CENTRE} {RADIUS}", ComputeCentroids=0, Device="CPU"
                ),
                lambda proxy: (
                    measure.information(proxy, "LastDevice"),
                    array_of(output_of(proxy).GetBlock(0), "CELLS", "VolumeFraction_1").copy(),
                ),
                repeats,
            )

    def error(fractions: Array) -> str:
        return f"{abs(fractions.mean() / (4 / 3 * math.pi * RADIUS**3) - 1):.1e}"

    lines = [
        ["setAlphaField", "-", figure(their_ms), error(theirs)],
        [f"Gyre, {device}", figure(timing.update), figure(reading_ms + timing.update), error(ours)],
    ]
    return "\n\n".join(
        [
            f"A sphere in {CELLS}^3 hexahedra. Cells differ by up to {np.abs(theirs - ours).max():.1e}:",
            markdown(["tool", "update, ms", "with reading the mesh, ms", "error of the volume"], lines),
        ]
    )
