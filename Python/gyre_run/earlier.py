"""Keeps earlier results, and whatever else has their names, from being overwritten."""

import itertools
import json
import os
from pathlib import Path

from .errors import say


def record_path(directory: Path, name: str) -> Path:
    return directory / f".{name}-gyre.json"


def record_of(source: Path, paths: list[Path]) -> str:
    """The input, and each file's size and time. Any edit changes it."""
    files = sorted(file for path in paths for file in (path, *path.rglob("*")) if file.is_file())
    stamps = [(file.name, file.stat().st_size, file.stat().st_mtime_ns) for file in files]
    return json.dumps({"input": str(source.resolve()), "files": stamps})


def note_written(directory: Path, name: str, source: Path, paths: list[Path]) -> None:
    record_path(directory, name).write_text(record_of(source, paths))


def move_aside(directory: Path, name: str, source: Path, paths: list[Path]) -> None:
    """Moves the paths that exist into a new folder, unless they are this input's results as written."""
    record = record_path(directory, name)
    present = [path for path in paths if os.path.lexists(path)]
    if not present or (record.is_file() and record.read_bytes() == record_of(source, paths).encode()):
        return
    folders = (directory / f"{name}-earlier-{number}" for number in itertools.count(1))
    folder = next(folder for folder in folders if not os.path.lexists(folder))
    folder.mkdir()
    for path in present:
        path.rename(folder / path.name)
    say(f"warning: the earlier {name}-* files were edited or are another input's, and are now in {folder}")
