"""Exact flow maps and FTLEs of analytic flows. Points are rows of three, and may be complex."""

from collections.abc import Callable
from typing import Any

import numpy as np

Flow = Callable[[Any, float], Any]


def double_gyre(points: Any, time: float) -> Any:
    """Of Shadden, Lekien and Marsden (2005), on [0, 2] x [0, 1]."""
    x, y, _ = points.T
    sway = 0.25 * np.sin(2 * np.pi * time / 10)
    across, slope = np.pi * (sway * x * x + (1 - 2 * sway) * x), 2 * sway * x + 1 - 2 * sway
    velocity = -np.sin(across) * np.cos(np.pi * y), np.cos(across) * np.sin(np.pi * y) * slope, 0 * x
    return 0.1 * np.pi * np.stack(velocity, axis=1)


def cellular(points: Any, _time: float = 0) -> Any:
    """A steady flow in the box [0, 2 pi]^3, which no particle leaves."""
    return (
        np.sin(points) * np.roll(np.cos(points), 1, axis=1) * np.roll(np.cos(points), 2, axis=1) * [2, -1, -1]
    )


def flow_map(flow: Flow, points: Any, start: float, duration: float, steps: int = 600) -> Any:
    """By the classical Runge-Kutta method."""
    step = duration / steps
    for time in start + step * np.arange(steps):
        first = flow(points, time)
        second = flow(points + step / 2 * first, time + step / 2)
        third = flow(points + step / 2 * second, time + step / 2)
        points = points + step / 6 * (
            first + 2 * second + 2 * third + flow(points + step * third, time + step)
        )
    return points


def ftle(flow: Flow, points: Any, start: float, duration: float, dimension: int = 3) -> Any:
    """The flow map is differentiated by the complex step (Squire and Trapp 1998), which loses no digits."""
    tiny = 1e-30
    columns = [
        flow_map(flow, points + 1j * tiny * axis, start, duration).imag for axis in np.eye(3)[:dimension]
    ]
    return np.log(np.linalg.norm(np.stack(columns, axis=2) / tiny, 2, axis=(1, 2))) / abs(duration)
