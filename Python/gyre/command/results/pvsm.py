"""Turns a state's script into a .pvsm. ParaView must start and compute everything again for that, so it does
both in a process of its own, beside the analysis and the picture."""

from __future__ import annotations

import contextlib
import multiprocessing
import os
import signal
import sys
from pathlib import Path
from typing import Any

from ..errors import Failure, Status
from ..names import as_text
from ..vtk_log import muted_stderr
from .folder import Folder


def _save(script: str, path: Path) -> None:
    from paraview import simple

    exec(script, {})
    simple.SaveState(str(path))
    # A reader lists its file's arrays in the bytes that they have there, and XML must be UTF-8.
    path.write_bytes(as_text(path.read_bytes()).encode())


def _serve(own: Any, other: Any, opening: str, folder: Folder) -> None:
    """Answers a script and a path with the cause of a failure, or with None."""
    other.close()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    cause = None
    try:
        # Its filters would repeat the warnings of the analysis, and its view the picture's.
        with muted_stderr(), folder.writing(warns=False):
            exec(opening, {})
            _save(*own.recv())
    except Exception as error:
        cause = str(error)
    with contextlib.suppress(OSError):
        own.send(cause)
    os._exit(0)


class StateSaver:
    """Make it before any filter runs, since a forked process cannot use its parent's GPU."""

    def __init__(self, opening: str, folder: Folder) -> None:
        """`opening` is a script that prepares ParaView."""
        context: Any = multiprocessing.get_context("spawn" if sys.platform == "win32" else "fork")
        self._pipe, far_end = context.Pipe()
        self._process = context.Process(target=_serve, args=(far_end, self._pipe, opening, folder))
        self._process.start()
        far_end.close()
        self.path = folder.path("gyre", "pvsm")

    def start(self, script: str) -> None:
        # If the process has ended, finish() says why.
        with contextlib.suppress(OSError):
            self._pipe.send((script, self.path))

    def finish(self) -> Path:
        try:
            cause = self._pipe.recv()
        except (EOFError, OSError):
            cause = f"cannot write {self.path}: ParaView crashed"
        if cause is not None:
            raise Failure(cause, Status.NOT_WRITTEN)
        return self.path

    def close(self) -> None:
        self._process.kill()
        self._process.join()
