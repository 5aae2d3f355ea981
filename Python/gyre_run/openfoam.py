"""Opens an OpenFOAM case with whole polyhedra and its patches."""

from pathlib import Path

from paraview import simple

from .errors import GyreError
from .proxies import Proxy, set_if_present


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


def open_case(case: Path) -> Proxy:
    # The reader takes controlDict in place of a .foam file, so the case is never written to.
    marker = next(iter(sorted(case.glob("*.foam"))), case / "system" / "controlDict")
    if not any(case.glob("constant/**/polyMesh")) and not (case / "processor0").is_dir():
        raise GyreError(f"the OpenFOAM case {case} has no mesh: constant/polyMesh is missing")
    reader = simple.OpenFOAMReader(
        registrationName=case.resolve().name,
        CaseType="Decomposed Case" if is_decomposed(case) else "Reconstructed Case",
        FileName=str(marker),  # last, because setting it reads the case
    )
    set_if_present(reader, "DecomposePolyhedra", 0)  # the pieces repeat one value, which ruins a gradient
    set_if_present(reader, "CreateCellToPoint", 0)
    reader.UpdatePipelineInformation()
    if not reader.TimestepValues[:] or reader.TimestepValues[-1] == 0:
        set_if_present(reader, "SkipZeroTime", 0)
        reader.UpdatePipelineInformation()
    # A group repeats its patches, and particles are no part of the mesh.
    reader.MeshRegions = [
        region
        for region in reader.MeshRegions.Available
        if not {"group", "lagrangian"} & set(region.split("/")[:-1])
    ]
    reader.CellArrays = reader.CellArrays.Available
    return reader
