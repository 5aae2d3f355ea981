"""Finds and draws the solid walls of a 3D flow."""

import numpy as np
from paraview import simple

from . import style
from .flow import Flow
from .mesh import Block, Floats, bounds_of, points_of, values
from .proxies import Proxy, select_blocks
from .velocity import term

AT_REST = 1e-6  # of the top speed


def top_speed(flow: Flow, blocks: list[Block]) -> float | None:
    velocity = values(blocks, flow.velocity.association, flow.velocity.name)
    return float(np.linalg.norm(velocity, axis=1).max()) if len(velocity) > 0 else None


def is_body(flow: Flow, block: Block) -> bool:
    """Whether a boundary block stands clear of the domain's sides, but for a floor or a symmetry plane."""
    domain = flow.mesh.bounds
    gaps = np.abs(bounds_of([block]) - domain)
    return np.count_nonzero(gaps <= 1e-3 * (domain[1] - domain[0])) <= 1


def find_walls(flow: Flow) -> Proxy | None:
    """Few formats say which boundary is a wall, but the fluid is at rest on it, or flows all round it."""
    source, slow = flow.velocity.source, AT_REST * (top_speed(flow, flow.mesh.volume) or 0)
    if flow.mesh.boundary:
        chosen = [
            block.index
            for block in flow.mesh.surfaces
            if is_body(flow, block) or ((top := top_speed(flow, [block])) is not None and top <= slow)
        ]
        return select_blocks(source, chosen, "Walls") if chosen else None
    if flow.velocity.association == "CELLS":
        return None
    surface = simple.ExtractSurface(registrationName="Boundary", Input=source)
    formula = f"mag({term(flow.velocity.name)})"
    speed = simple.Calculator(
        registrationName="Speed", Input=surface, ResultArrayName="Speed", Function=formula
    )
    return simple.Threshold(
        registrationName="Walls",
        Input=speed,
        Scalars=["POINTS", "Speed"],
        LowerThreshold=-1,
        UpperThreshold=slow,
    )


def body_points(flow: Flow) -> Floats:
    """Points that the picture must hold for the bodies to be in it."""
    bodies = [block for block in flow.mesh.surfaces if is_body(flow, block)]
    return points_of(bodies) if bodies else np.empty((0, 3))


def draw_walls(flow: Flow, view: Proxy) -> None:
    if (walls := find_walls(flow)) is not None:
        display = style.show_plain(walls, view, style.GREY)
        # Faces point out of the fluid, so this opens the near side of an enclosure and leaves bodies whole.
        display.BackfaceRepresentation = "Cull Frontface"
        display.Ambient, display.Diffuse = 0.5, 0.45
