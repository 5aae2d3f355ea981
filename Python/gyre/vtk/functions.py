"""VTK's implicit functions as the properties of a filter, as Filters/Input/ImplicitFunctions.cxx has them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

# Until their module is imported, as on a server, the functions have only their base class's methods.
from vtkmodules import vtkCommonDataModel, vtkCommonTransforms  # noqa: F401

_CLASSES = ("vtkPlane", "vtkSphere", "vtkCylinder")


def properties_of(name: str, function: Any) -> dict[str, Sequence[float]]:
    """The property of this name gets the number of the function's kind, or -1."""
    kind = next((i for i, each in enumerate(_CLASSES) if function is not None and function.IsA(each)), -1)
    if kind < 0:
        return {name: (kind,)}
    if kind == 0:
        origin = function.GetOrigin()
        offset = -function.FunctionValue(origin)
        return {
            name: (kind,),
            "Origin": origin,
            "Normal": function.FunctionGradient(origin),
            "Offset": (offset,),
        }
    centre, axis = function.GetCenter(), list(function.GetAxis() if kind == 2 else (0.0, 1.0, 0.0))
    if function.GetTransform() is not None:
        inverse = function.GetTransform().GetInverse()
        inverse.TransformVectorAtPoint(centre, tuple(axis), axis)
        centre = inverse.TransformPoint(centre)
    return {name: (kind,), "Center": centre, "Radius": (function.GetRadius(),), "Axis": axis}
