"""Opens an OpenFOAM case with whole polyhedra and its patches."""

from __future__ import annotations

import re
from dataclasses import replace
from pathlib import Path

from vtkmodules.vtkIOParallel import vtkPOpenFOAMReader

from ..errors import Failure
from ..recipe import Recipe
from .readers import Reader, reader_of


def case_folder(path: Path) -> Path | None:
    """The case that `path` stands for, if any."""
    if path.is_dir():
        is_case = (path / "system" / "controlDict").is_file() or any(path.glob("*.foam"))
        return path if is_case else None
    if path.suffix.lower() in (".foam", ".openfoam"):
        return path.parent
    return path.parent.parent if path.name == "controlDict" else None


def latest_time(folder: Path) -> float:
    times = [float("-inf")]
    for entry in folder.iterdir():
        try:
            times.append(float(entry.name))
        except ValueError:
            continue
    return max(times)


def is_decomposed(case: Path) -> bool:
    """Whether the processors' folders hold the only mesh or the newest result."""
    first = case / "processor0"
    if not first.is_dir():
        return False
    return not any(case.glob("constant/**/polyMesh")) or latest_time(first) > latest_time(case)


def is_steady(case: Path) -> bool:
    """Whether its time scheme is one of those that only iterate."""
    steady = re.compile(rb"^[^/\n]*\bdefault\s+(steadyState|localEuler)\b", re.MULTILINE)
    return any(steady.search(each.read_bytes()) for each in case.glob("system/**/fvSchemes"))


def open_case(case: Path) -> Reader:
    # The reader takes controlDict in place of a .foam file, so the case is never written to.
    marker = next(iter(sorted(case.glob("*.foam"))), case / "system" / "controlDict")
    if not any(case.glob("constant/**/polyMesh")) and not (case / "processor0").is_dir():
        raise Failure(f"the OpenFOAM case {case} has no mesh: constant/polyMesh is missing")
    reader = vtkPOpenFOAMReader()
    reader.SetCaseType(reader.DECOMPOSED_CASE if is_decomposed(case) else reader.RECONSTRUCTED_CASE)
    reader.SetFileName(str(marker))
    reader.SetCreateCellToPoint(0)
    if hasattr(reader, "SetDecomposePolyhedra"):  # Later versions always keep polyhedra whole.
        reader.SetDecomposePolyhedra(0)
    # The initial conditions are no result, unless they are all that there is.
    skips_zero = latest_time(case / "processor0" if is_decomposed(case) else case) > 0
    reader.SetSkipZeroTime(skips_zero)
    reader.UpdateInformation()
    # A group repeats its patches, and particles are no part of the mesh.
    available = map(reader.GetPatchArrayName, range(reader.GetNumberOfPatchArrays()))
    regions = [name for name in available if not {"group", "lagrangian"} & set(name.split("/")[:-1])]
    reader.DisableAllPatchArrays()
    for region in regions:
        reader.SetPatchArrayStatus(region, 1)
    reader.EnableAllCellArrays()
    properties = {
        "path": str(marker),
        "is_decomposed": is_decomposed(case),
        "skips_zero": skips_zero,
        "regions": regions,
    }
    recipe = Recipe("open_case", case.resolve().name, properties)
    return replace(reader_of(reader, recipe), counts_iterations=is_steady(case))
