"""Finds the solid walls of a 3D flow."""

from __future__ import annotations

import numpy as np

from ..analysis.flow import Flow
from ..analysis.mesh import Block, Floats, bounds_of, points_of, values
from ..recipe import Source
from . import surfaces

AT_REST = 1e-6  # of the top speed


def top_speed(flow: Flow, blocks: list[Block]) -> float | None:
    velocity = values(blocks, flow.velocity.association, flow.velocity.name)
    return float(np.linalg.norm(velocity, axis=1).max()) if len(velocity) > 0 else None


def is_body(flow: Flow, block: Block) -> bool:
    """Whether a boundary block stands clear of the domain's sides, but for a floor or a symmetry plane."""
    domain = flow.mesh.bounds
    gaps = np.abs(bounds_of([block]) - domain)
    return np.count_nonzero(gaps <= 1e-3 * (domain[1] - domain[0])) <= 1


def find_walls(flow: Flow) -> Source | None:
    """Few formats say which boundary is a wall, but the fluid is at rest on it, or flows all round it."""
    source, slow = flow.velocity.source, AT_REST * (top_speed(flow, flow.mesh.volume) or 0)
    if flow.mesh.boundary:
        chosen = [
            block
            for block in flow.mesh.surfaces
            if is_body(flow, block) or ((top := top_speed(flow, [block])) is not None and top <= slow)
        ]
        return surfaces.skins(chosen, surfaces.selection("Walls", source.recipe, chosen)) if chosen else None
    return surfaces.faces_at_rest(flow, slow) if flow.velocity.association == "POINTS" else None


def body_points(flow: Flow) -> Floats:
    """Points that the picture must hold for the bodies to be in it."""
    bodies = [block for block in flow.mesh.surfaces if is_body(flow, block)]
    return points_of(bodies) if bodies else np.empty((0, 3))
