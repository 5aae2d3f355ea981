"""What a picture shows. VTK draws it, and a ParaView state is written from it."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

from ..recipe import Source

SIZE = (1400, 900)
INK = (0.12, 0.13, 0.16)
GREY = (0.8, 0.81, 0.84)
RED = (0.8, 0.05, 0.1)
BLUE = (0.1, 0.22, 0.5)
# In shares of the picture.
CAPTION_CORNER = (0.02, 0.95)
LEGEND_CORNER, LEGEND_LENGTH = (0.62, 0.03), 0.32

Colour = tuple[float, float, float]


@dataclass(frozen=True)
class Palette:
    space: str  # "RGB" or "Diverging"
    colours: tuple[Colour, ...]  # evenly spaced


# Moreland's (2009), and nine samples of van der Walt and Smith's viridis.
COOL_TO_WARM = Palette("Diverging", ((0.231, 0.298, 0.753), (0.865, 0.865, 0.865), (0.706, 0.016, 0.149)))
VIRIDIS = Palette(
    "RGB",
    (
        (0.267, 0.005, 0.329),
        (0.279, 0.175, 0.483),
        (0.230, 0.322, 0.546),
        (0.173, 0.449, 0.558),
        (0.128, 0.567, 0.551),
        (0.158, 0.684, 0.502),
        (0.369, 0.789, 0.383),
        (0.678, 0.864, 0.190),
        (0.993, 0.906, 0.144),
    ),
)
# Light, and free of red and blue, so that lines of those colours show on it.
SAND = Palette("RGB", ((0.9, 0.9, 0.86), (0.95, 0.85, 0.35), (0.45, 0.7, 0.3), (0.1, 0.42, 0.3)))


@dataclass(frozen=True)
class Colouring:
    array: str
    component: str  # "Magnitude", "X", "Y" or "Z"
    palette: Palette
    span: tuple[float, ...]
    title: str
    is_on_cells: bool = False

    @property
    def stops(self) -> list[tuple[float, ...]]:
        """Each value with its colour."""
        (low, high), colours = self.span, self.palette.colours
        return [(low + (high - low) * i / (len(colours) - 1), *colour) for i, colour in enumerate(colours)]


@dataclass(frozen=True)
class Layer:
    surface: Source  # poly data
    colour: Colour | Colouring
    look: dict[str, Any] = field(default_factory=dict)  # by the names of ParaView's display
    is_in_front: bool = False  # of a flat mesh that it lies in


@dataclass(frozen=True)
class View:
    """What must stay the same for two pictures to compare. What is None is chosen from the data."""

    camera: tuple[float, ...] | None  # Its position, focal point, up, and half the picture's height.
    isovalue: float | None
    range: tuple[float, ...] | None


@dataclass(frozen=True)
class Scene:
    layers: list[Layer]
    view: View
    camera: tuple[float, ...]
    shift: tuple[float, ...]  # moves a layer in front
    caption: str

    @property
    def plain_caption(self) -> str:
        """VTK takes text between dollars for a formula, and a bar for a column's end. A bar has no escape."""
        return self.caption.replace("$", r"\$").replace("|", "\N{BROKEN BAR}")
