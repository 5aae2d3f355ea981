"""Draws a scene with VTK, lit as ParaView lights it."""

from __future__ import annotations

import functools
from typing import Any

import numpy as np

# These give the classes of vtkRenderingCore their bodies.
from vtkmodules import vtkRenderingFreeType, vtkRenderingOpenGL2  # noqa: F401
from vtkmodules.util.numpy_support import vtk_to_numpy
from vtkmodules.vtkRenderingAnnotation import vtkAxesActor, vtkScalarBarActor
from vtkmodules.vtkRenderingCore import (
    vtkActor,
    vtkDiscretizableColorTransferFunction,
    vtkLightKit,
    vtkPolyDataMapper,
    vtkRenderer,
    vtkRenderWindow,
    vtkTextActor,
    vtkWindowToImageFilter,
)

from ..errors import Failure, Status
from ..recipe import VtkObject
from .scene import CAPTION_CORNER, INK, LEGEND_CORNER, LEGEND_LENGTH, SIZE, Colouring, Layer, Scene

# A picture is blank if fewer pixels than this differ from its commonest colour, before any text is on it.
FEWEST_PIXELS = 100


@functools.cache
def _window() -> Any:
    window = vtkRenderWindow()
    window.SetOffScreenRendering(True)
    window.SetSize(*SIZE)
    window.SetMultiSamples(0)
    window.SetNumberOfLayers(2)
    return window


def _colour_scale(colouring: Colouring) -> Any:
    scale = vtkDiscretizableColorTransferFunction()
    getattr(scale, f"SetColorSpaceTo{colouring.palette.space}")()
    for stop in colouring.stops:
        scale.AddRGBPoint(*stop)
    if colouring.component == "Magnitude":
        scale.SetVectorModeToMagnitude()
    else:
        scale.SetVectorModeToComponent()
        scale.SetVectorComponent("XYZ".index(colouring.component))
    scale.DiscretizeOn()
    scale.Build()
    return scale


def _actor(layer: Layer, scene: Scene) -> Any:
    mapper, actor = vtkPolyDataMapper(), vtkActor()
    mapper.SetInputData(layer.surface.data)
    actor.SetMapper(mapper)
    if isinstance(layer.colour, Colouring):
        mapper.SetLookupTable(_colour_scale(layer.colour))
        (
            mapper.SetScalarModeToUseCellFieldData
            if layer.colour.is_on_cells
            else mapper.SetScalarModeToUsePointFieldData
        )()
        mapper.SelectColorArray(layer.colour.array)
        mapper.SetColorModeToMapScalars()
        mapper.UseLookupTableScalarRangeOn()
        mapper.InterpolateScalarsBeforeMappingOn()
    else:
        mapper.ScalarVisibilityOff()
        actor.GetProperty().SetColor(layer.colour)
    for name, value in layer.look.items():
        if name == "BackfaceRepresentation":
            actor.GetProperty().FrontfaceCullingOn()
        else:
            getattr(actor.GetProperty(), f"Set{name}")(value)
    if layer.is_in_front:
        actor.SetPosition(scene.shift)
    return actor


def _set_font(font: Any, size: int) -> None:
    font.SetColor(INK)
    font.SetFontSize(size)
    for style in (font.SetBold, font.SetItalic, font.SetShadow):
        style(False)


def _legend(colouring: Colouring) -> Any:
    legend = vtkScalarBarActor()
    legend.SetLookupTable(_colour_scale(colouring))
    legend.SetTitle(colouring.title)
    legend.SetOrientationToHorizontal()
    legend.SetPosition(LEGEND_CORNER)
    legend.SetPosition2(LEGEND_LENGTH, 0.075)
    # A label in the middle would run into the title.
    legend.SetNumberOfLabels(4)
    legend.SetBarRatio(0.25)
    legend.SetMaximumNumberOfColors(256)
    legend.SetLabelFormat("{:.3g}" if "{" in legend.GetLabelFormat() else "%.3g")
    legend.SetVerticalTitleSeparation(6)
    legend.UnconstrainedFontSizeOn()
    _set_font(legend.GetTitleTextProperty(), 18)
    _set_font(legend.GetLabelTextProperty(), 16)
    legend.GetLabelTextProperty().SetJustificationToCentered()
    return legend


def _caption(text: str) -> Any:
    caption = vtkTextActor()
    caption.SetInput(text)
    caption.SetPosition(CAPTION_CORNER[0] * SIZE[0], CAPTION_CORNER[1] * SIZE[1])
    _set_font(caption.GetTextProperty(), 20)
    return caption


def _aim(renderer: Any, camera: tuple[float, ...]) -> None:
    eye = renderer.GetActiveCamera()
    eye.SetPosition(camera[:3])
    eye.SetFocalPoint(camera[3:6])
    eye.SetViewUp(camera[6:9])
    eye.SetParallelScale(camera[9])
    eye.ParallelProjectionOn()
    renderer.ResetCameraClippingRange()


def _axes(camera: tuple[float, ...]) -> Any:
    """The small ones in the lower left corner."""
    axes, corner = vtkAxesActor(), vtkRenderer()
    for axis in "XYZ":
        label = getattr(axes, f"Get{axis}AxisCaptionActor2D")()
        label.GetTextActor().SetTextScaleModeToNone()
        _set_font(label.GetCaptionTextProperty(), 14)
    corner.AddActor(axes)
    corner.SetLayer(1)
    corner.SetViewport(0, 0, 0.13 * SIZE[1] / SIZE[0], 0.13)
    back = np.subtract(camera[:3], camera[3:6])
    _aim(corner, (*(5 * back / np.linalg.norm(back)), 0, 0, 0, *camera[6:9], 1.5))
    return corner


def _snapshot() -> VtkObject:
    _window().Render()
    capture = vtkWindowToImageFilter()
    capture.SetInput(_window())
    capture.ShouldRerenderOff()
    capture.ReadFrontBufferOff()
    capture.Update()
    return capture.GetOutput()


def _require_content(image: VtkObject) -> None:
    pixels = vtk_to_numpy(image.GetPointData().GetScalars())
    codes = pixels[:, :3].astype(np.int32) @ np.array([1 << 16, 1 << 8, 1], np.int32)
    if len(codes) - np.unique(codes, return_counts=True)[1].max(initial=0) < FEWEST_PIXELS:
        raise Failure(
            "the picture would be blank; check the camera, and that OpenGL works here", Status.NO_PICTURE
        )


def draw(scene: Scene) -> VtkObject:
    """An image. It raises Failure in place of a blank one."""
    renderer, lights = vtkRenderer(), vtkLightKit()
    renderer.SetBackground(1, 1, 1)
    renderer.UseFXAAOn()
    lights.AddLightsToRenderer(renderer)
    for layer in scene.layers:
        renderer.AddActor(_actor(layer, scene))
    _aim(renderer, scene.camera)
    corner = _axes(scene.camera)
    _window().AddRenderer(renderer)
    try:
        _require_content(_snapshot())
        renderer.AddViewProp(_caption(scene.plain_caption))
        for layer in scene.layers:
            if isinstance(layer.colour, Colouring):
                renderer.AddViewProp(_legend(layer.colour))
        _window().AddRenderer(corner)
        return _snapshot()
    finally:
        _window().RemoveRenderer(corner)
        _window().RemoveRenderer(renderer)
