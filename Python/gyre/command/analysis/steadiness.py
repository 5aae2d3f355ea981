"""Tells an unsteady flow from the steps of a run that has converged."""

from __future__ import annotations

import numpy as np

from ..errors import Failure
from ..options import Options
from ..reading import opening
from ..reading.readers import Reader
from . import mesh, velocity
from .mesh import Floats

MAX_ROWS = 100_000
# Of the velocity's standard deviation over the mesh.
MIN_CHANGE = 0.01
# A user who sets one of these has chosen what a core is.
CRITERION = {"criterion", "use_higher_order_method", "reference_velocity", "frame"}


def _sample(found: velocity.Velocity) -> Floats:
    rows = mesh.values(mesh.blocks_of(found.source.data), found.association, found.name)
    return rows[:: 1 + len(rows) // MAX_ROWS].copy()


def sample_other_step(reader: Reader, number: int, options: Options) -> Floats | None:
    """The velocity a quarter of the run earlier. None where there is nothing to compare, or no need to."""
    if (
        len(reader.times) < 2
        or reader.counts_iterations
        or CRITERION & set(options.properties.get("cores", ()))
    ):
        return None
    other = max(0, number - max(1, len(reader.times) // 4)) if number else 1
    try:
        return _sample(velocity.find(opening.read(reader, reader.times[other], options.file), options.array))
    except Failure:
        # A step that the user has not asked for may be damaged, or lack the velocity.
        return None


def has_changed(other: Floats, found: velocity.Velocity) -> bool:
    now = _sample(found)
    if now.shape != other.shape:
        return True
    return bool(
        len(now) and np.linalg.norm(now - other) > MIN_CHANGE * np.linalg.norm(now - now.mean(axis=0))
    )
