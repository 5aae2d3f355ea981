"""Writes the scene as a ParaView state: always as a script, and where ParaView is at hand as a .pvsm too."""

from __future__ import annotations

import math
from importlib import util
from pathlib import Path
from typing import Any

from ...plugin import plugin_path
from ..analysis.flow import Analysis
from ..picture.scene import CAPTION_CORNER, INK, LEGEND_CORNER, LEGEND_LENGTH, SIZE, Colouring, Layer, Scene
from ..recipe import Recipe
from .folder import Folder
from .pvsm import StateSaver

HELPERS = Path(__file__).parents[1] / "paraview_side.py"
_LEGEND = {
    "ComponentTitle": "",
    "TitleColor": INK,
    "LabelColor": INK,
    "TitleFontSize": 18,
    "LabelFontSize": 16,
    "AddRangeLabels": 0,  # they run into the round ones
    "AutoOrient": 0,
    "Orientation": "Horizontal",
    "WindowLocation": "Any Location",
    "Position": LEGEND_CORNER,
    "ScalarBarLength": LEGEND_LENGTH,
}


class _Script:
    """Every value is written by ascii(), so no name or path can become code."""

    def __init__(self, time: float | None) -> None:
        self.lines: list[str] = []
        self._time = time
        self._variables: dict[Recipe, str] = {}

    def _literal(self, value: Any) -> str:
        if isinstance(value, Recipe):
            return self.variable(value)
        return f"float('{value}')" if isinstance(value, float) and not math.isfinite(value) else ascii(value)

    def call(self, start: str, *arguments: str, **properties: Any) -> None:
        listed = [*arguments, *(f"{name}={self._literal(value)}" for name, value in properties.items())]
        self.lines.append(f"{start}({', '.join(listed)})")

    def variable(self, recipe: Recipe) -> str:
        """Adds the statements that make it, once."""
        if recipe not in self._variables:
            for value in recipe.properties.values():
                self._literal(value)
            name = self._variables[recipe] = f"source{len(self._variables)}"
            function = recipe.function if recipe.function.islower() else f"simple.{recipe.function}"
            self.call(f"{name} = {function}", registrationName=recipe.label, **recipe.properties)
            if len(self._variables) == 1 and self._time is not None:
                self.call("go_to", name, time=self._time)
        return self._variables[recipe]

    def show(self, layer: Layer, scene: Scene) -> None:
        properties = {"Representation": "Surface", **layer.look} | (
            {"shift": scene.shift} if layer.is_in_front else {}
        )
        colour = layer.colour
        if not isinstance(colour, Colouring):
            properties |= {"ColorArrayName": ["POINTS", ""], "AmbientColor": colour, "DiffuseColor": colour}
        self.call("display = show", self.variable(layer.surface.recipe), "view", **properties)
        if isinstance(colour, Colouring):
            scale = {
                "ColorSpace": colour.palette.space,
                "RGBPoints": [number for stop in colour.stops for number in stop],
            }
            array, legend = ("POINTS", colour.array, colour.component), {"Title": colour.title, **_LEGEND}
            self.call("colour", "display", "view", array=array, scale=scale, legend=legend)


def script_start(plugin: Path | None) -> str:
    helpers = HELPERS.read_text(encoding="utf-8").split('"""', 2)[2]
    return (
        f'"""A ParaView state that Gyre wrote."""{helpers}\n\nload_gyre({str(plugin or plugin_path())!a})\n'
    )


def script_of(scene: Scene, analysis: Analysis, plugin: Path | None) -> str:
    script, camera = _Script(analysis.flow.time), scene.camera
    sources = [script.variable(feature.source.recipe) for feature in analysis.features.values()]
    script.call(
        "view = make_view",
        ViewSize=SIZE,
        UseColorPaletteForBackground=0,
        Background=(1, 1, 1),
        OrientationAxesLabelColor=INK,
        CameraParallelProjection=1,
        CameraPosition=camera[:3],
        CameraFocalPoint=camera[3:6],
        CenterOfRotation=camera[3:6],
        CameraViewUp=camera[6:9],
        CameraParallelScale=camera[9],
    )
    for layer in scene.layers:
        script.show(layer, scene)
    caption = script.variable(Recipe("Text", "Caption", {"Text": scene.plain_caption}))
    script.call(
        "show",
        caption,
        "view",
        Color=INK,
        FontSize=20,
        WindowLocation="Any Location",
        Position=CAPTION_CORNER,
    )
    script.call("simple.SetActiveSource", sources[0])
    return script_start(plugin) + "\n".join(script.lines) + "\n"


def start_saver(folder: Folder, plugin: Path | None) -> StateSaver | None:
    """None where there is no ParaView."""
    return StateSaver(script_start(plugin) + "make_view()\n", folder) if util.find_spec("paraview") else None


def write_script(script: str, folder: Folder) -> Path:
    with folder.writing():
        folder.path("gyre", "py").write_text(script, encoding="utf-8")
    return folder.path("gyre", "py")
