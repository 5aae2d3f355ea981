"""Composes the picture of the pressure: a map with the vortex centres, or in 3D a slice."""

from __future__ import annotations

import numpy as np
from vtkmodules.util.numpy_support import vtk_to_numpy

from ... import functions
from ..analysis.flow import Analysis, Flow
from ..analysis.mesh import Floats, arrays_at, blocks_of, values
from ..errors import Status
from ..recipe import Source
from ..vtk_log import failing_as
from . import camera, surfaces
from .compose import DOT_SIZE, UNLIT
from .scene import RED, VIRIDIS, Colouring, Layer, Scene, View

MAX_SAMPLES = 20_000


def _flattest_plane(flow: Flow, field: Source) -> tuple[Floats, Floats]:
    """A point and the principal axes of where the pressure is known. The last axis is the plane's normal."""
    data = max((block.data for block in blocks_of(field.data)), key=lambda each: each.GetNumberOfCells())
    known = np.isfinite(vtk_to_numpy(arrays_at(data, flow.velocity.association).GetArray("Pressure")))
    if known.all() or not known.any() or flow.velocity.association == "CELLS":
        order = np.argsort(-np.ptp(flow.mesh.bounds, axis=0), kind="stable")
        return flow.mesh.bounds.mean(axis=0), np.eye(3)[order]
    ids = np.flatnonzero(known)
    points = np.array([data.GetPoint(i) for i in ids[:: 1 + len(ids) // MAX_SAMPLES].tolist()])
    return points.mean(axis=0), np.linalg.eigh(np.cov(points.T))[1].T[::-1]


def scene_of(analysis: Analysis, view: View) -> Scene:
    flow, field = analysis.flow, analysis.features["pressure"].source
    association = flow.velocity.association
    with failing_as("cannot draw the pressure", Status.NO_PICTURE):
        known = values(blocks_of(field.data), association, "Pressure")
        low, high = map(float, np.percentile(known, (0.2, 99.8))) if len(known) else (0.0, 0.0)
        span = view.range or ((low, high) if high > low else (low - 1, low + 1))
        if flow.mesh.is_solid:
            origin, (_, up, normal) = _flattest_plane(flow, field)
            cut = functions.slice(
                field.data, origin=origin.tolist(), normal=normal.tolist(), device=flow.device
            )
            # No state shows this picture, so the recipe need not follow.
            field = Source(cut, field.recipe)
            eye = camera.frame(surfaces.points_in(field), normal, up)
        else:
            eye = view.camera or camera.look_at_plane(flow.mesh, camera.plane_window(flow.mesh))
        surface = surfaces.measured_part(field, association) if flow.cleaning else None
        title = "Pressure" if "density" in flow.properties.get("pressure", {}) else "Pressure / density"
        colouring = Colouring("Pressure", "X", VIRIDIS, span, title, association == "CELLS")
        layers = [Layer(surface or surfaces.skins(blocks_of(field.data), field.recipe), colouring, UNLIT)]
        if (cores := analysis.features["cores"].source).data.GetNumberOfVerts():
            layers.append(Layer(surfaces.dots(cores, DOT_SIZE * eye[-1]), RED, is_in_front=True))
    caption = f"{flow.title}: pressure" + ("" if flow.series else ", without the time derivative")
    return Scene(layers, View(view.camera, None, span), eye, camera.shift_to_front(eye, flow.mesh), caption)
