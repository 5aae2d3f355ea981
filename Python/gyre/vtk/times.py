"""Time in VTK's pipeline."""

from __future__ import annotations

from typing import Any

from ..errors import GyreError
from ..series import TimeSeries
from . import keys


def times_in(information: Any) -> tuple[tuple[float, ...], bool]:
    """The time steps; or else the ends of a range, or nothing, and True."""
    steps = keys.values_of(keys.TIME_STEPS, information)
    return (steps, False) if steps else (keys.values_of(keys.TIME_RANGE, information), True)


def series_of(algorithm: Any) -> Any:
    """The steps of its first output; or that output, if it is steady."""

    def read(time: float | None = None) -> Any:
        if not (algorithm.GetExecutive().Update(0) if time is None else algorithm.UpdateTimeStep(time)):
            raise GyreError(
                f"{algorithm.GetClassName()} failed" + ("." if time is None else f" at time {time:g}.")
            )
        return algorithm.GetOutputDataObject(0)

    algorithm.UpdateInformation()
    times, is_range = times_in(algorithm.GetOutputInformation(0))
    times = tuple(sorted(set(times)))
    return TimeSeries(times, read, continuous=is_range and len(times) == 2) if times else read()
