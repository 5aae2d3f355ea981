"""One-line errors. VTK logs its own and carries on, so they are caught and raised here."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager

from vtkmodules.vtkCommonCore import vtkLogger, vtkOutputWindow, vtkStringOutputWindow

from .names import as_text

# "ERROR: In file.cxx, line 12\nvtkClass (0x1234): text"
HEADER = re.compile(r"^(ERROR|Warning|Generic Warning): In .*, line \d+\n(?:\w+ \(\w+\): )?", re.MULTILINE)


class GyreError(Exception):
    """A failure that the user can mend. Its text is one line."""


def say(text: str) -> None:
    # Not sys.stderr, which ParaView redirects to its own log or window.
    os.write(2, f"gyre: {text}\n".encode(errors="backslashreplace"))


def split_messages(log: str) -> tuple[list[str], list[str]]:
    """The distinct errors and warnings in VTK's log, each on one line."""
    parts = HEADER.split(log)[1:]
    errors, warnings = [], []
    for kind, text in zip(parts[::2], parts[1::2], strict=True):
        line = " ".join(text.strip().split("\n\n")[0].split())
        if kind == "ERROR":
            errors.append(line)
        else:
            warnings.append(line)
    return list(dict.fromkeys(errors)), list(dict.fromkeys(warnings))


@contextmanager
def failing_as(failure: str) -> Iterator[None]:
    """Raises the first error that VTK logs in the block, after `failure`, and prints its warnings."""
    window, previous = vtkStringOutputWindow(), vtkOutputWindow.GetInstance()
    verbosity = vtkLogger.GetCurrentVerbosityCutoff()
    vtkOutputWindow.SetInstance(window)
    vtkLogger.SetStderrVerbosity(vtkLogger.VERBOSITY_OFF)
    try:
        yield
    finally:
        vtkLogger.SetStderrVerbosity(verbosity)
        vtkOutputWindow.SetInstance(previous)
        errors, warnings = split_messages(as_text(window.GetOutput()))
        # Whatever else the block raised followed from this error.
        if errors:
            raise GyreError(f"{failure}: {errors[0]}")
    for warning in warnings:
        say(f"warning: {warning}")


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
