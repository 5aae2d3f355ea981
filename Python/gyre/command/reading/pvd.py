"""ParaView's .pvd files, which list a data file for each time and part. VTK has no reader for them."""

from __future__ import annotations

import math
from pathlib import Path
from xml.etree import ElementTree

from vtkmodules.vtkCommonDataModel import vtkMultiBlockDataSet

from ..errors import Failure
from ..recipe import VtkObject
from .readers import Reader, open_by_ending, recipe_for


def _list_files(path: Path) -> dict[float | None, list[Path]]:
    files: dict[float | None, list[Path]] = {}
    try:
        for entry in ElementTree.parse(path).iter("DataSet"):
            time = float(entry.attrib["timestep"]) if entry.get("timestep") else None
            if time is not None and not math.isfinite(time):
                raise ValueError(f"a timestep is {time}")
            files.setdefault(time, []).append(path.parent / entry.attrib["file"].replace("\\", "/"))
    except KeyError:
        raise Failure(f"cannot read {path}: a DataSet names no file") from None
    except (ElementTree.ParseError, LookupError, OSError, ValueError) as error:
        raise Failure(f"cannot read {path}: {error}") from None
    return files


def open_collection(path: Path) -> Reader:
    files = _list_files(path)

    def read(time: float | None) -> VtkObject:
        # A part without a time belongs to every step.
        paths = files.get(time, []) + (files.get(None, []) if time is not None else [])
        for missing in (each for each in paths if not each.is_file()):
            raise Failure(f"{path} names {missing}, which does not exist")
        parts = [open_by_ending(each).read(None) for each in paths]
        if len(parts) == 1:
            return parts[0]
        blocks = vtkMultiBlockDataSet()
        for index, part in enumerate(parts):
            # ParaView's reader puts each part into a block of its own.
            group = vtkMultiBlockDataSet()
            group.SetBlock(0, part)
            blocks.SetBlock(index, part if part.IsA("vtkMultiBlockDataSet") else group)
        return blocks

    return Reader(tuple(sorted(time for time in files if time is not None)), read, recipe_for(path))
