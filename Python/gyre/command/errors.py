"""One-line errors, and the exit status that each kind gives."""

from __future__ import annotations

import os
from enum import IntEnum


class Status(IntEnum):
    DONE = 0
    BAD_INPUT = 1
    BAD_USAGE = 2
    NOT_COMPUTED = 3
    NO_PICTURE = 4
    NOT_WRITTEN = 5
    INTERRUPTED = 130


class Failure(Exception):
    """Something that the user can mend. Its text is one line."""

    def __init__(self, text: str, status: Status = Status.BAD_INPUT) -> None:
        super().__init__(" ".join(text.splitlines()))
        self.status = status


# The warnings so far, for the summary.
heard: list[str] = []


def say(text: str) -> None:
    # Not sys.stderr, which ParaView redirects to its own log or window. On a terminal it replaces the
    # progress bar.
    start = "\r\x1b[K" if os.isatty(2) else ""
    os.write(2, f"{start}gyre: {text}\n".encode(errors="backslashreplace"))


def warn(text: str) -> None:
    """Once, however many time steps give it."""
    if text not in heard:
        heard.append(text)
        say(f"warning: {text}")
