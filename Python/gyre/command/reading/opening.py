"""Picks a reader and the time steps, and reads them."""

from __future__ import annotations

import inspect
import math
import os
import re
from pathlib import Path
from typing import Any

from ...vtk.described import without_trees
from .. import names
from ..errors import Failure, Status
from ..recipe import Recipe, Source
from ..vtk_log import failing_as, muted_stderr
from . import netcdf, openfoam, plot3d, pvd, tables
from .readers import Reader, open_by_ending

# Times that agree to this share are the same, since files and users round them.
TIME_TOLERANCE = 1e-6


def check_path(path: Path) -> None:
    if not os.path.exists(path):
        raise Failure(f"{path} does not exist")
    if not os.access(path, os.R_OK):
        raise Failure(f"cannot read {path}: permission denied")


def name_of(path: Path) -> str:
    if case := openfoam.case_folder(path):
        return case.resolve().name
    if pair := plot3d.find_pair(path):
        return pair[0].stem.removesuffix("xyz") or path.stem
    return path.stem if os.path.exists(path) else re.sub(r"[*?\[\]]", "", path.stem) or "series"


def input_of(path: Path) -> Path:
    """One path for all that open the same data: a case's folder, or the grid of a PLOT3D pair."""
    if case := openfoam.case_folder(path):
        return case
    pair = plot3d.find_pair(path)
    return pair[0] if pair else path


def files_of(path: Path, others: tuple[Path, ...]) -> list[Path]:
    """Several files, or a pattern such as run*.vec, are a series of tables."""
    matches = [] if others or os.path.exists(path) else path.parent.glob(path.name)
    paths = sorted(matches) or [path, *others]
    for each in paths:
        check_path(each)
        if len(paths) > 1 and not tables.is_table(each):
            raise Failure(f"only tables of vectors make a series, and {each} is none", Status.BAD_USAGE)
    return paths


def open_input(paths: list[Path], properties: dict[str, Any]) -> Reader:
    """`properties` are those of the step "reader"."""
    path = paths[0]
    with failing_as(f"cannot read {path}"), muted_stderr():
        if path.is_file() and tables.is_table(path) and (reader := tables.open_tables(paths, properties)):
            return reader
        if path.suffix.lower() in netcdf.ENDINGS and (reader := netcdf.open_flow(path, properties)):
            return reader
        if case := openfoam.case_folder(path):
            return openfoam.open_case(case)
        if pair := plot3d.find_pair(path):
            return plot3d.open_pair(*pair)
        # AMReX's plotfiles are folders too.
        if path.is_dir() and not (path / "Header").is_file():
            raise Failure(f"{path} is a folder, but not an OpenFOAM case; name a file in it")
        return pvd.open_collection(path) if path.suffix.lower() == ".pvd" else open_by_ending(path)


def choose_steps(
    times: tuple[float, ...], span: tuple[float, float] | None, every: int
) -> list[tuple[int, float | None]]:
    """Each with its number among the file's steps."""
    if not times:
        if span is not None and any(map(math.isfinite, span)):
            raise Failure("the input has no time steps, so --time cannot choose any", Status.BAD_USAGE)
        return [(0, None)]
    first, last = span or (times[-1], times[-1])
    chosen: list[tuple[int, float | None]] = [
        (number, time)
        for number, time in enumerate(times)
        if first - TIME_TOLERANCE * abs(time) <= time <= last + TIME_TOLERANCE * abs(time)
    ]
    if not chosen:
        nearest = sorted(sorted(times, key=lambda time: max(first - time, time - last))[:2])
        raise Failure(
            f"--time takes none of the input's {len(times)} steps, from {times[0]:g} to {times[-1]:g}; "
            f"the nearest are {' and '.join(f'{time:g}' for time in nearest)}",
            Status.BAD_USAGE,
        )
    if first == last:
        return [min(chosen, key=lambda step: abs(times[step[0]] - first))]
    return chosen[::every]


def _made_usable(source: Source) -> Source:
    """Adds the filters that ParaView's own need in order to take this data."""
    if source.data.IsA("vtkHyperTreeGrid"):
        recipe = Recipe("HyperTreeGridToUnstructuredGrid", "Leaves", {"Input": source.recipe})
        source = Source(without_trees(source.data), recipe)
    if not (renamed := names.not_text(source.data)):
        return source
    for name, rename in renamed:
        rename(names.as_text(name))
    call = "pass_with_text_names(self.GetInputDataObject(0, 0), self.GetOutputDataObject(0))"
    properties = {"Input": source.recipe, "Script": inspect.getsource(names) + call}
    return Source(source.data, Recipe("ProgrammableFilter", "Names as text", properties))


def read(reader: Reader, time: float | None, path: Path) -> Source:
    with failing_as(f"cannot read {path}"), muted_stderr():
        data = reader.read(time)
        source = None if data is None else _made_usable(Source(data, reader.recipe))
    if source is None or source.data.GetNumberOfElements(source.data.CELL) == 0:
        raise Failure(f"{path} holds no mesh")
    return source
