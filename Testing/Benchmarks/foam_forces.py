"""GyreWallLoads beside OpenFOAM's own forces: its time on five million cells, and its values on tutorials."""

import gzip
import re
import shutil
import statistics
import tempfile
import time
from pathlib import Path
from typing import Any

import numpy as np
from paraview import simple

import exact
from measure import information, proxies, temporary
from report import figure, markdown
from set_alpha_field import TANK, edit, run_ms

LABEL = "loads, beside OpenFOAM's forces"
TUTORIALS = Path("/usr/share/doc/openfoam-examples/examples")
CELLS, STEPS = 171, 3
ITERATIONS = 20
# What each has, its density in the function object, and its commands.
CASES = {
    "incompressible/simpleFoam/motorBike": ("snappyHexMesh, cellLimited", "rhoInf; rhoInf 1.2", "simpleFoam"),
    "compressible/rhoSimpleFoam/squareBend": ("Sutherland's law", "rho", "blockMesh, rhoSimpleFoam"),
    "heatTransfer/buoyantSimpleFoam/circuitBoardCooling": (
        "baffles, no saved rho",
        "rho",
        "blockMesh, createBaffles -overwrite, buoyantSimpleFoam",
    ),
    "multiphase/interFoam/RAS/damBreak/damBreak": ("two phases", "rho", "blockMesh, setFields, interFoam"),
}


def _header(kind: str, name: str) -> str:
    return f"FoamFile {{ version 2.0; format binary; class {kind}; object {name}; }}\n"


def _forces(density: str) -> str:
    return f"forces {{ type forces; libs (forces); patches (WALLS); rho {density}; CofR (0 0 0); }}"


def _solvers_forces(case: Path) -> exact.Array:
    """Of pressure and of viscosity, at the last time."""
    last = next(case.glob("postProcessing/forces/*/force.dat")).read_text().splitlines()[-1]
    return np.array(re.findall(r"[-+.\de]+", last)[4:], float).reshape(2, 3)


def _differences(loads: Any, case: Path) -> list[str]:
    table = loads.GetClientSideObject().GetOutputDataObject(1)
    ours = [
        table.GetColumnByName(name).GetTuple(table.GetNumberOfRows() - 1)
        for name in ("PressureForce", "ViscousForce")
    ]
    theirs = _solvers_forces(case)
    return [f"{each:.0e}" for each in np.linalg.norm(ours - theirs, axis=1) / np.linalg.norm(theirs, axis=1)]


def _reader(case: Path) -> Any:
    (case / "case.foam").touch()
    return temporary(simple.OpenFOAMReader, FileName=str(case / "case.foam"), Createcelltopointfiltereddata=0)


def _write_tank(case: Path) -> None:
    edit(case / "system/blockMeshDict", "cells 40", f"cells {CELLS}")
    edit(case / "system/controlDict", "writePrecision", "writeFormat binary;\nwritePrecision")
    for kind, scheme in (("grad", "Gauss linear"), ("interpolation", "linear")):
        edit(case / "system/fvSchemes", f"{kind}Schemes {{}}", f"{kind}Schemes {{ default {scheme}; }}")
    run_ms(case, "blockMesh")
    shutil.rmtree(case / "0")
    for name, text in (
        ("constant/transportProperties", "transportModel Newtonian; nu 1e-3;"),
        ("constant/turbulenceProperties", "simulationType laminar;"),
        ("system/fvSolution", "SIMPLE { pRefCell 0; pRefValue 0; }"),
    ):
        (case / name).write_text(_header("dictionary", Path(name).name) + text)
    (case / "system/forces").write_text(
        _forces("rhoInf; rhoInf 1").replace("WALLS", "walls").split("{")[1].rstrip("}")
    )
    rising = np.linspace(1, 2, CELLS**3)
    for step in range(1, STEPS + 1):
        (case / str(step)).mkdir()
        for name, kind, dimensions, values, wall in (
            ("U", "vector", "0 1 -1", np.outer(rising, [step, 1, 0]), "noSlip"),
            ("p", "scalar", "0 2 -2", step * rising, "zeroGradient"),
        ):
            start = (
                f"dimensions [{dimensions} 0 0 0 0];\ninternalField nonuniform List<{kind}>\n{CELLS**3}\n("
            )
            end = f");\nboundaryField {{ walls {{ type {wall}; }} }}\n"
            head = _header(f"vol{kind.title()}Field", name) + start
            (case / str(step) / name).write_bytes(head.encode() + values.tobytes() + end.encode())


def _update_ms(proxy: Any, when: float) -> float:
    start = time.perf_counter()
    proxy.UpdatePipeline(when)
    return 1e3 * (time.perf_counter() - start)


def _timing(case: Path) -> str:
    _write_tank(case)
    command = "simpleFoam", "-postProcess", "-func", "forces", "-time"
    first = run_ms(case, *command, "1")
    further = (run_ms(case, *command, "1:") - first) / (STEPS - 1)
    shutil.rmtree(case / "postProcessing")
    run_ms(case, *command, str(STEPS))
    with _reader(case) as reader, temporary(proxies["GyreWallLoads"], Input=reader, Device="CPU") as loads:
        reading, own = zip(
            *[(_update_ms(reader, step), _update_ms(loads, step)) for step in range(1, STEPS + 1)],
            strict=True,
        )
        rows = [
            ["simpleFoam -postProcess -func forces", figure(first), figure(further)],
            ["ParaView's reader", figure(reading[0]), figure(statistics.mean(reading[1:]))],
            [
                f"GyreWallLoads, {information(loads, 'LastDevice')}",
                figure(own[0]),
                figure(statistics.mean(own[1:])),
            ],
        ]
        title = f"{CELLS}^3 hexahedra. The forces differ by {' and '.join(_differences(loads, case))}:"
    return f"{title}\n\n{markdown(['tool', 'first step, ms', 'further step, ms'], rows)}"


def _validate(name: str, case: Path, data: Path) -> list[str]:
    what, density, commands = CASES[name]
    shutil.copytree(TUTORIALS / name, case)
    for packed in list(case.rglob("*.gz")):
        packed.with_suffix("").write_bytes(gzip.decompress(packed.read_bytes()))
        packed.unlink()
    for original in list(case.glob("**/*.orig")):
        (shutil.copytree if original.is_dir() else shutil.copy)(original, original.with_suffix(""))
    if name.endswith("motorBike"):
        (case / "constant/polyMesh").symlink_to(data / "openfoam/motorBike/constant/polyMesh")
    control = case / "system/controlDict"
    control.write_text(
        control.read_text().split("\nfunctions")[0]
        + f"\nstopAt nextWrite; writeControl timeStep; writeInterval {ITERATIONS}; writePrecision 10;\n"
        + f"functions {{ {_forces(density).replace('WALLS', 'wall')} }}"
    )
    for command in commands.split(", "):
        run_ms(case, *command.split())
    with _reader(case) as reader, temporary(proxies["GyreWallLoads"], Input=reader, Device="CPU") as loads:
        loads.UpdatePipeline(1e9)
        return [Path(name).name, what, *_differences(loads, case)]


def table(data: Path) -> str:
    with tempfile.TemporaryDirectory() as folder:
        parts = [_timing(Path(shutil.copytree(TANK, Path(folder, "tank"))))]
        if TUTORIALS.is_dir() and (data / "openfoam/motorBike").is_dir():
            rows = [_validate(name, Path(folder, Path(name).name), data.resolve()) for name in CASES]
            parts.append(markdown(["tutorial", "with", "pressure force", "viscous force"], rows))
    return "\n\n".join(parts)
