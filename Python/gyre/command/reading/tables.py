"""Tables of vectors, which GyrePIVReader reads."""

from __future__ import annotations

import re
from pathlib import Path
from typing import Any

from ... import GyreError, piv_series
from ..errors import Failure
from ..recipe import Recipe, VtkObject
from ..settings import for_paraview
from .readers import Reader

ENDINGS = (".vec", ".v3d", ".txt", ".csv", ".tsv")
TECPLOT_ENDINGS = (".dat", ".tec", ".tp")
HEAD_BYTES = 1 << 16
# The reader's advice names its properties, which the command sets otherwise.
_PROPERTIES = {"Columns": "columns", "LengthUnit": "length_unit", "VelocityUnit": "velocity_unit"}


def is_table(path: Path) -> bool:
    return path.suffix.lower() in ENDINGS + TECPLOT_ENDINGS


def _has_zone(path: Path) -> bool:
    with path.open("rb") as file:
        return re.search(rb"(?im)^\s*zone\b|^#!TDV", file.read(HEAD_BYTES)) is not None


def open_tables(paths: list[Path], properties: dict[str, Any]) -> Reader | None:
    """None for a Tecplot file with a mesh of its own, which Tecplot's reader keeps."""
    series = piv_series(paths, **properties)
    may_have_mesh = len(paths) == 1 and paths[0].suffix.lower() in TECPLOT_ENDINGS and _has_zone(paths[0])

    def read(time: float | None) -> VtkObject:
        try:
            return series.read(time or 0).to_vtk()
        except GyreError as error:
            advice = rf"\b(in|Set) ({'|'.join(_PROPERTIES)})\b"
            text = re.sub(advice, lambda found: f"{found[1]} reader.{_PROPERTIES[found[2]]}", str(error))
            raise Failure("c" + text[1:] if text.startswith("Cannot") else text) from None

    try:
        if may_have_mesh and read(None).IsA("vtkUnstructuredGrid"):
            return None
    except Failure as failure:
        if re.search("Tecplot zone|fields, but|variables include no|two vectors|no row|binary", str(failure)):
            return None
        raise
    settings = for_paraview("GyrePIVReader", {"file_name": paths, **properties})
    times = series.times if len(paths) > 1 else ()
    return Reader(times, read, Recipe("GyrePIVReader", paths[0].name, settings), may_be_measured=True)
