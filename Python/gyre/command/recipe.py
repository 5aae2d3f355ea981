"""How ParaView would make a result."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

# VTK's wrappers carry no annotations.
VtkObject = Any


@dataclass(frozen=True, eq=False)
class Recipe:
    """A call of a function of `paraview.simple`, or of one in paraview_side.py. Properties may hold other
    recipes."""

    function: str
    label: str
    properties: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Source:
    data: VtkObject
    recipe: Recipe
