"""Opens a PLOT3D grid with its solution, given either file."""

from __future__ import annotations

from pathlib import Path

from vtkmodules.vtkIOParallel import vtkMultiBlockPLOT3DReader

from ..errors import Failure
from ..recipe import Recipe
from .readers import Reader, reader_of

# How the names of a grid and its solution end.
PAIRS = [(".xyz", ".q"), ("xyz.bin", "q.bin"), (".x", ".q"), (".g", ".q"), (".grd", ".q")]
VELOCITY_FUNCTION = 200


def find_pair(path: Path) -> tuple[Path, Path] | None:
    """The grid and the solution, if `path` is one of them."""
    for endings in PAIRS:
        for ending in endings:
            if path.name.endswith(ending):
                grid, solution = (path.with_name(path.name.removesuffix(ending) + end) for end in endings)
                if grid.is_file() and solution.is_file():
                    return grid, solution
    # A lone .g or .x may be another format, and is left to ParaView.
    if path.name.endswith((".xyz", "xyz.bin", ".q", "q.bin")):
        raise Failure(
            f"{path} needs its PLOT3D partner beside it: NAME.xyz with NAME.q, or NAMExyz.bin with NAMEq.bin"
        )
    return None


def open_pair(grid: Path, solution: Path) -> Reader:
    reader = vtkMultiBlockPLOT3DReader()
    reader.SetXYZFileName(str(grid))
    reader.SetQFileName(str(solution))
    reader.AutoDetectFormatOn()
    reader.SetByteOrderToBigEndian()
    reader.AddFunction(VELOCITY_FUNCTION)
    properties = {"FileName": str(grid), "QFileName": [str(solution)], "Functions": [VELOCITY_FUNCTION]}
    return reader_of(reader, Recipe("PLOT3DReader", grid.name, properties))
