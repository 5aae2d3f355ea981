"""The output folder. It keeps earlier results, and whatever else has their names, from being overwritten."""

from __future__ import annotations

import itertools
import json
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ..errors import Failure, Status, warn
from ..vtk_log import failing_as

# A collection's pieces go into a folder of its name, and another input's data may be of another type.
_ENDINGS = (
    r"(gradient|cores|streamlines|pressure)(_\d+)?(\.(vt\w{1,2}|pvd))?"
    r"|gyre(_\d+)?\.(png|pvsm|py)|(friction|pressure)(_\d+)?\.png|summary\.json"
)


class Folder:
    def __init__(self, directory: Path, name: str, source: Path) -> None:
        self.directory, self.name, self.source = directory, name, source
        self.is_claimed = False
        self._record = directory / f".{name}-gyre.json"

    def path(self, what: str, ending: str, number: int | None = None) -> Path:
        """The suffix keeps the input safe when the output goes to its folder. ParaView groups numbered
        files."""
        return self.directory / f"{self.name}-{what}{'' if number is None else f'_{number:04}'}.{ending}"

    @contextmanager
    def writing(self, warns: bool = True) -> Iterator[None]:
        try:
            with failing_as(f"cannot write to {self.directory}", Status.NOT_WRITTEN, warns):
                yield
        except OSError as error:
            raise Failure(f"cannot write to {self.directory}: {error.strerror}", Status.NOT_WRITTEN) from None

    def _results(self) -> list[Path]:
        pattern = re.compile(f"{re.escape(self.name)}-({_ENDINGS})")
        return [path for path in self.directory.iterdir() if pattern.fullmatch(path.name)]

    def _state(self) -> str:
        """The input, and each file's size and time. Any edit changes it."""
        files = sorted(
            file for path in self._results() for file in (path, *path.rglob("*")) if file.is_file()
        )
        stamps = [(file.name, file.stat().st_size, file.stat().st_mtime_ns) for file in files]
        return json.dumps({"input": str(self.source.resolve()), "files": stamps})

    def _move_aside(self) -> None:
        """Moves the results into a new folder, unless they are this input's as they were written."""
        present = self._results()
        if not present or (self._record.is_file() and self._record.read_bytes() == self._state().encode()):
            return
        folders = (self.directory / f"{self.name}-earlier-{number}" for number in itertools.count(1))
        folder = next(folder for folder in folders if not os.path.lexists(folder))
        folder.mkdir()
        for path in present:
            path.rename(folder / path.name)
        warn(f"the earlier {self.name}-* files were edited or are another input's, and are now in {folder}")

    def claim(self) -> None:
        """It must come before any file is written."""
        if self.is_claimed:
            return
        try:
            self.directory.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise Failure(
                f"cannot make the folder {self.directory}: {error.strerror}", Status.NOT_WRITTEN
            ) from None
        with self.writing():
            self._move_aside()
            self._record.write_text(self._state())
        self.is_claimed = True

    def note_written(self) -> None:
        if self.is_claimed:
            with self.writing():
                self._record.write_text(self._state())
