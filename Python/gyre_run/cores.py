"""Finds and draws the vortex cores."""

from dataclasses import replace

import numpy as np
from paraview import simple

from . import camera, style
from .boundaries import in_meridional_plane, radius_formula
from .features import run_filter
from .flow import Feature, Flow
from .proxies import Proxy, output_of

RED = (0.8, 0.05, 0.1)
DOT_SIZE = 0.03  # of half the picture's height
ON_AXIS = 1e-4  # of the mesh's size


def compute(flow: Flow, _earlier: dict[str, Feature]) -> Feature:
    velocity = [flow.velocity.association, flow.velocity.name]
    cores = run_filter("cores", simple.GyreVortexCores, flow, VectorField=velocity)
    data = output_of(cores.source)
    count = data.GetNumberOfCells()
    kind = "core line" if flow.mesh.is_solid or flow.mesh.revolution else "vortex centre"
    return replace(cores, found=f"{count} {kind}" + ("" if count == 1 else "s"))


def draw_dots(flow: Flow, centres: Proxy, view: Proxy) -> None:
    dots = simple.Glyph(
        registrationName="Centres",
        Input=centres,
        GlyphType="Sphere",
        GlyphMode="All Points",
        ScaleArray=["POINTS", "No scale array"],
        ScaleFactor=DOT_SIZE * view.CameraParallelScale,
    )
    dots.GlyphType.ThetaResolution = dots.GlyphType.PhiResolution = 16
    display = style.show_plain(dots, view, style.INK)
    camera.bring_forward(display, view, flow.mesh)


def draw(flow: Flow, cores: Feature, view: Proxy) -> None:
    if output_of(cores.source).GetNumberOfVerts():
        draw_dots(flow, cores.source, view)
    if not output_of(cores.source).GetNumberOfLines():
        return
    lines = in_meridional_plane(cores.source, flow.mesh)
    display = style.show_plain(lines, view, RED)
    display.RenderLinesAsTubes, display.LineWidth, display.Ambient = 1, 5, 0.3
    if (body := flow.mesh.revolution) is not None:
        camera.bring_forward(display, view, flow.mesh)
        radii = simple.Calculator(
            registrationName="Radius", Input=lines, ResultArrayName="Radius", Function=radius_formula(body)
        )
        rings = simple.Threshold(
            registrationName="Rings",
            Input=radii,
            Scalars=["POINTS", "Radius"],
            ThresholdMethod="Above Upper Threshold",
            UpperThreshold=ON_AXIS * np.ptp(flow.mesh.bounds, axis=0).max(),
        )
        draw_dots(flow, rings, view)
