"""A progress bar, on a terminal only."""

from __future__ import annotations

import os

WIDTH = 30


class Bar:
    """It counts stages, of which each time step has the same number."""

    def __init__(self, stages: int) -> None:
        self._stages, self._started, self._text = stages, 0, ""
        self._is_shown = os.isatty(2)

    def begin(self, text: str) -> None:
        self._started, self._text = self._started + 1, text
        self.show(0)

    def show(self, fraction: float) -> None:
        """Takes the fraction of this stage that is done."""
        if self._is_shown:
            share = min((self._started - 1 + fraction) / self._stages, 1)
            os.write(
                2, f"\r\x1b[K[{'#' * round(WIDTH * share):.<{WIDTH}}] {share:4.0%} {self._text}".encode()
            )

    def clear(self) -> None:
        if self._is_shown:
            os.write(2, b"\r\x1b[K")
