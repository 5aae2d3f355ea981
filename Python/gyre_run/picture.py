"""Draws the gradient's features: vortices as an isosurface of Q in 3D, a map of vorticity in 2D."""

import sys

import numpy as np
from paraview import simple

from . import camera, features, style, walls
from .flow import Feature, Flow
from .mesh import Block, Floats, blocks_of, points_of, values
from .proxies import Proxy, output_of, select_blocks

Q = "Q Criterion"
# Levels are percentiles over the points: free of units, and led by the parts that the mesh resolves.
Q_PERCENTILE = 50  # of the positive values
VORTICITY_PERCENTILE = 92
THINNEST_LAYER = 0.04  # of the picture; thinner shear layers saturate, so that the rest keeps its colours
FILLS_DOMAIN = 0.5  # vortices whose box is this share of the domain's are shown with all of it


def current_blocks(source: Proxy, flow: Flow) -> list[Block]:
    source.UpdatePipeline(flow.time)
    return blocks_of(output_of(source))


def isosurface(flow: Flow, volume: Proxy, level: float) -> Proxy:
    if flow.velocity.association == "CELLS":
        volume = simple.CellDatatoPointData(
            registrationName="Velocity at points",
            Input=volume,
            ProcessAllArrays=0,
            CellDataArraytoprocess=[flow.velocity.name],
        )
    if flow.mesh.has_polyhedra:
        # VTK cannot contour some valid polyhedra. Only cells that a positive level can cross are split.
        volume = simple.Threshold(
            registrationName="Positive Q",
            Input=volume,
            Scalars=["POINTS", Q],
            ThresholdMethod="Above Upper Threshold",
            UpperThreshold=sys.float_info.min,  # ParaView takes 0, the default, for unset
            AllScalars=0,
        )
        volume = simple.Tetrahedralize(registrationName="Tetrahedra", Input=volume)
    return simple.Contour(
        registrationName="Q isosurface", Input=volume, ContourBy=["POINTS", Q], Isosurfaces=[level]
    )


def draw_isosurface(flow: Flow, surface: Proxy, blocks: list[Block], view: Proxy) -> Floats:
    """Colours the surface by speed, and returns its points."""
    speed = np.linalg.norm(values(blocks, "POINTS", flow.velocity.name), axis=1)
    low, high = np.percentile(speed, (1, 99))
    display = simple.Show(surface, view)
    display.Ambient, display.Specular, display.SpecularPower = 0.15, 0.15, 30
    display.Opacity = 0.4  # the core lines run inside it
    colours = ("POINTS", flow.velocity.name, "Magnitude")
    style.colour_by(display, colours, "Viridis (matplotlib)", (low, high), "Speed", view)
    return points_of(blocks)


def draw_vortices(flow: Flow, volume: Proxy, view: Proxy) -> None:
    q = values(current_blocks(volume, flow), "POINTS", Q)
    positive = q[q > 0]
    subject, text = camera.corners(flow.mesh.bounds), "no vortices, as Q is nowhere positive"
    if len(positive) > 0:
        level = float(f"{np.percentile(positive, Q_PERCENTILE):.2g}")
        surface, text = isosurface(flow, volume, level), f"isosurface of Q = {level:g}"
        if blocks := current_blocks(surface, flow):
            subject = np.concatenate([draw_isosurface(flow, surface, blocks, view), walls.body_points(flow)])
    walls.draw_walls(flow, view)
    mean_velocity = values(flow.mesh.volume, flow.velocity.association, flow.velocity.name).sum(axis=0)
    if np.prod(np.ptp(subject, axis=0) / np.ptp(flow.mesh.bounds, axis=0)) > FILLS_DOMAIN:
        subject = camera.corners(flow.mesh.bounds)
        outline = simple.Outline(registrationName="Domain", Input=flow.velocity.source)
        style.show_plain(outline, view, style.INK)
    camera.look_at_solid(view, flow.mesh, subject, mean_velocity)
    style.caption(f"{flow.name}: {text}", view)


def vorticity_limit(flow: Flow, volume: Proxy, window: Floats) -> float:
    """Where the colours saturate."""
    vorticity = np.linalg.norm(values(current_blocks(volume, flow), "POINTS", "Vorticity"), axis=1)
    spinning = vorticity[vorticity > 0]
    speed = walls.top_speed(flow, flow.mesh.volume)
    if len(spinning) == 0 or not speed:
        return 1.0
    visible = speed / (THINNEST_LAYER * np.ptp(window, axis=0).max())
    return float(min(np.percentile(spinning, VORTICITY_PERCENTILE), visible))


def draw_vorticity(flow: Flow, volume: Proxy, view: Proxy) -> None:
    window = camera.plane_window(flow.mesh)
    limit = vorticity_limit(flow, volume, window)
    display = simple.Show(volume, view)
    display.SetRepresentationType("Surface")
    display.Ambient, display.Diffuse = 1, 0  # unlit, so that the colours are the legend's
    if flow.mesh.flat_axis is None:  # a curved or tilted surface has no one normal to give a sign
        component, preset, span = "Magnitude", "Viridis (matplotlib)", (0.0, limit)
    else:
        component, preset, span = "XYZ"[flow.mesh.flat_axis], "Cool to Warm", (-limit, limit)
    colours = ("POINTS", "Vorticity", component)
    style.colour_by(display, colours, preset, span, f"Vorticity {component.lower()}", view)
    camera.look_at_plane(view, flow.mesh, window)
    style.caption(f"{flow.name}: vorticity", view)


def draw_gradient(flow: Flow, gradient: Feature, view: Proxy) -> None:
    volume = features.gradient_at_points(flow, gradient)
    if flow.mesh.has_other_blocks:
        volume = select_blocks(volume, [block.index for block in flow.mesh.volume], "Volume")
    (draw_vortices if flow.mesh.is_solid else draw_vorticity)(flow, volume, view)
