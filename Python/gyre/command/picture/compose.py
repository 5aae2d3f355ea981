"""Composes the scene: vortices as an isosurface of Q in 3D, a map of vorticity in 2D, and the lines on
either."""

from __future__ import annotations

import math

import numpy as np

from ..analysis import features
from ..analysis.flow import Analysis, Flow
from ..analysis.mesh import Block, Floats, blocks_of, values
from ..errors import Status
from ..recipe import Source
from ..vtk_log import failing_as
from . import camera, surfaces, walls
from .scene import BLUE, COOL_TO_WARM, GREY, INK, RED, VIRIDIS, Colouring, Layer, Scene, View

# A percentile over the points is free of units, and led by the parts that the mesh resolves.
VORTICITY_PERCENTILE = 92
MEASURED_PERCENTILE = 99  # An even grid favours no part, and a lower one would colour the noise.
THINNEST_LAYER = 0.04  # of the picture; thinner shear layers saturate, so that the rest keeps its colours
FILLS_DOMAIN = 0.5  # vortices whose box is this share of the domain's are shown with all of it
DOT_SIZE = 0.03  # of half the picture's height
UNLIT = {"Ambient": 1, "Diffuse": 0}  # so that the colours are the legend's
ON_AXIS = 1e-4  # of the mesh's size

# The layers, the view with all that they chose, and what the caption says of them.
Background = tuple[list[Layer], View, str]


def _speed_range(flow: Flow, blocks: list[Block]) -> tuple[float, ...]:
    speed = np.linalg.norm(values(blocks, "POINTS", flow.velocity.name), axis=1)
    low, high = map(float, np.percentile(speed, (1, 99))) if len(speed) else (0.0, 0.0)
    # The ends must differ.
    return (low, high) if high > low else (0.0, 2 * high or 1.0)


def _vortices(analysis: Analysis, view: View) -> Background:
    flow = analysis.flow
    isosurface, span, layers = features.q_isosurface(flow, view.isovalue), view.range, []
    level: float | None = isosurface.reports["last_isosurface"]
    # Noise has some Q everywhere. The cores tell whether any of it is a vortex.
    is_noise = flow.cleaning is not None and view.isovalue is None and not analysis.features["cores"].count
    level = None if level is None or math.isnan(level) or is_noise else level
    subject, text = camera.corners(flow.mesh.bounds), "no vortices that Q sets apart"
    if level is not None:
        surface, text = isosurface.source, f"isosurface of Q = {float(f'{level:.3g}'):g}"
        # The state must show this level at every time.
        surface.recipe.properties["Isosurfaces"] = [level]
        if blocks := blocks_of(surface.data):
            span = span or _speed_range(flow, blocks)
            # The core lines run inside it.
            look = {"Ambient": 0.15, "Specular": 0.15, "SpecularPower": 30, "Opacity": 0.4}
            layers.append(
                Layer(surface, Colouring(flow.velocity.name, "Magnitude", VIRIDIS, span, "Speed"), look)
            )
            subject = np.concatenate([surfaces.points_in(surface), walls.body_points(flow)])
        else:
            text = f"Q is nowhere {level:g}"
    if flow.cleaning is not None and flow.cleaning.missing:
        found: Source | None = surfaces.measured_part(flow.velocity.source, flow.velocity.association)
    else:
        found = walls.find_walls(flow)
    if found is not None:
        # Faces point out of the fluid, so this opens the near side of an enclosure and leaves bodies whole.
        layers.append(
            Layer(found, GREY, {"BackfaceRepresentation": "Cull Frontface", "Ambient": 0.5, "Diffuse": 0.45})
        )
    if np.prod(np.ptp(subject, axis=0) / np.ptp(flow.mesh.bounds, axis=0)) > FILLS_DOMAIN:
        subject = camera.corners(flow.mesh.bounds)
        layers.append(Layer(surfaces.outline(flow), INK))
    mean_velocity = values(flow.mesh.volume, flow.velocity.association, flow.velocity.name).sum(axis=0)
    return (
        layers,
        View(view.camera or camera.look_at_solid(flow.mesh, subject, mean_velocity), level, span),
        text,
    )


def _vorticity_limit(flow: Flow, volume: list[Block], window: Floats) -> float:
    """Where the colours saturate."""
    vorticity = np.linalg.norm(values(volume, "POINTS", "Vorticity"), axis=1)
    spinning = vorticity[vorticity > 0]
    speed = walls.top_speed(flow, flow.mesh.volume)
    if len(spinning) == 0 or not speed:
        return 1.0
    if flow.cleaning is not None:
        return float(np.percentile(spinning, MEASURED_PERCENTILE))
    visible = speed / (THINNEST_LAYER * np.ptp(window, axis=0).max())
    return float(min(np.percentile(spinning, VORTICITY_PERCENTILE), visible))


def _vorticity(analysis: Analysis, view: View) -> Background:
    flow, field = analysis.flow, features.vorticity_at_points(analysis)
    volume = [block for block in blocks_of(field.data) if block.dimension == flow.mesh.dimension]
    recipe = (
        surfaces.selection("Volume", field.recipe, volume) if flow.mesh.has_other_blocks else field.recipe
    )
    window = camera.plane_window(flow.mesh)
    limit = _vorticity_limit(flow, volume, window)
    if flow.mesh.flat_axis is None:  # a curved or tilted surface has no one normal to give a sign
        component, palette, span = "Magnitude", VIRIDIS, view.range or (0.0, limit)
    else:
        component, palette, span = "XYZ"[flow.mesh.flat_axis], COOL_TO_WARM, view.range or (-limit, limit)
    colouring = Colouring("Vorticity", component, palette, span, f"Vorticity {component.lower()}")
    surface = surfaces.measured_part(field, flow.velocity.association) if flow.cleaning else None
    layer = Layer(surface or surfaces.skins(volume, recipe), colouring, UNLIT)
    return (
        [layer],
        View(view.camera or camera.look_at_plane(flow.mesh, window), view.isovalue, span),
        "vorticity",
    )


def _lines(analysis: Analysis, half_height: float) -> list[Layer]:
    mesh, layers = analysis.flow.mesh, []
    cores, streamlines = (analysis.features[name].source for name in ("cores", "streamlines"))
    if cores.data.GetNumberOfVerts():
        layers.append(Layer(surfaces.dots(cores, DOT_SIZE * half_height), INK, is_in_front=True))
    if cores.data.GetNumberOfLines():
        lines = surfaces.in_meridional_plane(cores, mesh.revolution)
        look = {"RenderLinesAsTubes": 1, "LineWidth": 5, "Ambient": 0.3}
        layers.append(Layer(lines, RED, look, is_in_front=mesh.revolution is not None))
        if mesh.revolution is not None:
            rings = surfaces.off_axis(
                lines, mesh.revolution, float(ON_AXIS * np.ptp(mesh.bounds, axis=0).max())
            )
            layers.append(Layer(surfaces.dots(rings, DOT_SIZE * half_height), INK, is_in_front=True))
    if streamlines.data.GetNumberOfCells():
        lines = surfaces.in_meridional_plane(streamlines, mesh.revolution)
        layers.append(Layer(lines, BLUE if mesh.is_solid else INK, {"LineWidth": 1.5}, is_in_front=True))
    return layers


def scene_of(analysis: Analysis, view: View) -> Scene:
    flow = analysis.flow
    with failing_as("cannot draw the picture", Status.NO_PICTURE):
        layers, view, text = (_vortices if flow.mesh.is_solid else _vorticity)(analysis, view)
        eye = view.camera or ()
        layers += _lines(analysis, eye[-1])
    return Scene(layers, view, eye, camera.shift_to_front(eye, flow.mesh), f"{flow.title}: {text}")
