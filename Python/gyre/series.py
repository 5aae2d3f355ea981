"""An input that changes with time."""

from __future__ import annotations

import bisect
import math
from collections.abc import Callable, Iterable, Sequence
from typing import Any

_ENDLESS = 0.99e38  # VTK's sources mark a range without an end by 1e38 or more, in single precision.


class TimeSeries:
    """Time steps that are read one at a time, as a filter needs them.

    `steps` is a sequence with a dataset for each time, or a function that takes a time and returns its
    dataset. With `continuous`, that function takes any time between the two `times`.

    A VTK reader or filter, and a PyVista reader, may be given to a filter as they are.
    """

    def __init__(
        self,
        times: Iterable[float],
        steps: Sequence[Any] | Callable[[float], Any],
        *,
        continuous: bool = False,
    ) -> None:
        self.times = tuple(map(float, times))
        self.continuous = continuous
        self._steps = steps
        if (
            not self.times
            or any(map(math.isnan, self.times))
            or any(a >= b for a, b in zip(self.times, self.times[1:]))
        ):
            raise ValueError("times must be one or more numbers that ascend.")
        if continuous and (len(self.times) != 2 or not callable(steps)):
            raise ValueError("A continuous series takes its first and last time, and a function.")
        if not callable(steps) and len(steps) != len(self.times):
            raise ValueError(f"There are {len(self.times)} times, but {len(steps)} steps.")
        first, last = self.times[0], self.times[-1]
        # What a call without a time takes. An endless range ends one unit after its start.
        self.usual_time = last if last < _ENDLESS else 1 + (first if first > -_ENDLESS else 0)

    def step_at(self, time: float) -> float:
        """The time of the step that holds then: the last one that is not later, or else the first."""
        if self.continuous:
            return min(max(time, self.times[0]), self.times[1])
        return self.times[max(bisect.bisect_right(self.times, time) - 1, 0)]

    def read(self, time: float) -> Any:
        step = self.step_at(time)
        return self._steps(step) if callable(self._steps) else self._steps[self.times.index(step)]


def from_source(source: Any) -> Any:
    """A TimeSeries for a reader with time steps, and the dataset of one without. Anything else stays as it
    is."""
    if hasattr(source, "GetOutputPort"):
        from .vtk.times import series_of

        return series_of(source)
    if not type(source).__module__.startswith("pyvista.") or not hasattr(source, "read"):
        return source
    if not len(getattr(source, "time_values", ())):
        return source.read()

    chosen = min(source.time_values, key=lambda time: abs(time - (source.active_time_value or 0)))

    def read(time: float) -> Any:
        source.set_active_time_value(time)
        try:
            return source.read()
        finally:
            source.set_active_time_value(chosen)

    series = TimeSeries(source.time_values, read)
    # A reader starts at its first step, so any other one is the user's choice.
    if chosen != series.times[0]:
        series.usual_time = chosen
    return series
