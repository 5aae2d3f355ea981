"""VTK logs its errors and carries on, so they are caught and raised here."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager

from vtkmodules.vtkCommonCore import vtkLogger, vtkOutputWindow, vtkStringOutputWindow

from ..errors import GyreError
from .errors import Failure, Status, warn
from .names import as_text

# "ERROR: In file.cxx, line 12\nvtkClass (0x1234): text"
HEADER = re.compile(r"^(ERROR|Warning|Generic Warning): In .*, line \d+\n(?:\w+ \(\w+\): )?", re.MULTILINE)


def split_messages(log: str) -> tuple[list[str], list[str]]:
    """The errors and the warnings in VTK's log, each on one line."""
    parts = HEADER.split(log)[1:]
    errors: list[str] = []
    warnings: list[str] = []
    for kind, text in zip(parts[::2], parts[1::2]):
        (errors if kind == "ERROR" else warnings).append(" ".join(text.strip().split("\n\n")[0].split()))
    return errors, warnings


@contextmanager
def failing_as(failure: str, status: Status = Status.BAD_INPUT, warns: bool = True) -> Iterator[None]:
    """Raises the first error of VTK or Gyre in the block, after `failure`, and prints VTK's warnings."""
    window, previous = vtkStringOutputWindow(), vtkOutputWindow.GetInstance()
    verbosity = vtkLogger.GetCurrentVerbosityCutoff()
    vtkOutputWindow.SetInstance(window)
    vtkLogger.SetStderrVerbosity(vtkLogger.VERBOSITY_OFF)
    try:
        yield
    except GyreError as error:
        raise Failure(f"{failure}: {error}", status) from None
    finally:
        vtkLogger.SetStderrVerbosity(verbosity)
        vtkOutputWindow.SetInstance(previous)
        errors, warnings = split_messages(as_text(window.GetOutput()))
        # Whatever else the block raised followed from this error.
        if errors:
            raise Failure(f"{failure}: {errors[0]}", status)
    for warning in warnings if warns else ():
        warn(warning)


@contextmanager
def muted_stderr() -> Iterator[None]:
    """For the C libraries under the readers, which print pages of their own before VTK reports the error."""
    original = os.dup(2)
    with open(os.devnull, "wb") as nowhere:
        os.dup2(nowhere.fileno(), 2)
    try:
        yield
    finally:
        os.dup2(original, 2)
        os.close(original)
