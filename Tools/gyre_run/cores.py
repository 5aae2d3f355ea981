"""Finds and draws the vortex cores."""

from dataclasses import replace

from paraview import simple

from . import camera, style
from .features import run_filter
from .flow import Feature, Flow
from .proxies import Proxy, output_of

RED = (0.8, 0.05, 0.1)
DOT_SIZE = 0.03  # of half the picture's height


def compute(flow: Flow, _earlier: dict[str, Feature]) -> Feature:
    velocity = [flow.velocity.association, flow.velocity.name]
    cores = run_filter("cores", simple.GyreVortexCores, flow, VectorField=velocity)
    data = output_of(cores.source)
    count = data.GetNumberOfCells()
    kind = "core line" if flow.mesh.is_solid else "vortex centre"
    return replace(cores, found=f"{count} {kind}" + ("" if count == 1 else "s"))


def draw(flow: Flow, cores: Feature, view: Proxy) -> None:
    if output_of(cores.source).GetNumberOfLines():
        display = style.show_plain(cores.source, view, RED)
        display.RenderLinesAsTubes, display.LineWidth, display.Ambient = 1, 5, 0.3
    elif output_of(cores.source).GetNumberOfVerts():
        dots = simple.Glyph(
            registrationName="Centres",
            Input=cores.source,
            GlyphType="Sphere",
            GlyphMode="All Points",
            ScaleArray=["POINTS", "No scale array"],
            ScaleFactor=DOT_SIZE * view.CameraParallelScale,
        )
        dots.GlyphType.ThetaResolution = dots.GlyphType.PhiResolution = 16
        display = style.show_plain(dots, view, style.INK)
        camera.bring_forward(display, view, flow.mesh)
