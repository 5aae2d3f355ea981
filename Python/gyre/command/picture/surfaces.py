"""The stock filters of a picture. Each runs in VTK, and gives the recipe by which ParaView does the same."""

from __future__ import annotations

import sys
from collections.abc import Iterable
from typing import Any

import numpy as np
from vtkmodules.util.numpy_support import numpy_to_vtk, vtk_to_numpy
from vtkmodules.vtkCommonCore import vtkPoints
from vtkmodules.vtkCommonDataModel import vtkDataObject, vtkPolyData
from vtkmodules.vtkFiltersCore import vtkAppendPolyData, vtkGlyph3D, vtkThreshold
from vtkmodules.vtkFiltersGeometry import vtkDataSetSurfaceFilter
from vtkmodules.vtkFiltersSources import vtkOutlineSource, vtkSphereSource

from ..analysis.flow import Flow
from ..analysis.mesh import Block, Floats, Revolution, blocks_of
from ..analysis.velocity import term
from ..recipe import Recipe, Source, VtkObject


def output_of(algorithm: Any, data: VtkObject, array: str = "", **settings: Any) -> VtkObject:
    algorithm.SetInputDataObject(data)
    if array:
        algorithm.SetInputArrayToProcess(0, 0, 0, vtkDataObject.FIELD_ASSOCIATION_POINTS, array)
    for name, value in settings.items():
        getattr(algorithm, f"Set{name}")(*(value if isinstance(value, tuple) else (value,)))
    algorithm.Update()
    return algorithm.GetOutputDataObject(0)


def _joined(parts: Iterable[VtkObject]) -> VtkObject:
    append = vtkAppendPolyData()
    for part in (vtkPolyData(), *parts):
        append.AddInputData(part)
    append.Update()
    return append.GetOutput()


def _skin(data: VtkObject) -> VtkObject:
    return output_of(vtkDataSetSurfaceFilter(), data)


def _between(data: VtkObject, array: str, low: float, high: float, all_corners: bool) -> VtkObject:
    return output_of(
        vtkThreshold(), data, array, LowerThreshold=low, UpperThreshold=high, AllScalars=all_corners
    )


def _between_recipe(
    label: str, source: Recipe, array: str, low: float, high: float, all_corners: bool
) -> Recipe:
    limits = {"LowerThreshold": low, "UpperThreshold": high, "AllScalars": int(all_corners)}
    return Recipe("Threshold", label, {"Input": source, "Scalars": ["POINTS", array], **limits})


def selection(label: str, source: Recipe, blocks: list[Block]) -> Recipe:
    return Recipe("select_blocks", label, {"Input": source, "indices": [block.index for block in blocks]})


def skins(blocks: list[Block], recipe: Recipe) -> Source:
    return Source(_joined(_skin(block.data) for block in blocks), recipe)


def measured_part(source: Source, association: str) -> Source:
    """The surface of the cells that have valid data."""
    parts = []
    for block in blocks_of(source.data):
        valid = vtkThreshold()
        valid.SetInputArrayToProcess(0, 0, 0, int(association == "CELLS"), "ValidMask")
        parts.append(_skin(output_of(valid, block.data, LowerThreshold=1, UpperThreshold=1)))
    recipe = _between_recipe("Measured", source.recipe, "ValidMask", 1, 1, True)
    recipe.properties["Scalars"][0] = association
    return Source(_joined(parts), recipe)


def faces_at_rest(flow: Flow, slow: float) -> Source:
    """The outer faces whose point velocity is at most this."""

    def at_rest(data: VtkObject) -> VtkObject:
        faces = _skin(data)
        if (
            velocity := faces.GetPointData().GetArray(flow.velocity.name)
        ) is None or not faces.GetNumberOfCells():
            return vtkPolyData()
        speed = numpy_to_vtk(np.linalg.norm(vtk_to_numpy(velocity), axis=1), deep=True)
        speed.SetName("Speed")
        faces.GetPointData().AddArray(speed)
        return _skin(_between(faces, "Speed", -1, slow, True))

    surface = Recipe("ExtractSurface", "Boundary", {"Input": flow.velocity.source.recipe})
    formula = {"ResultArrayName": "Speed", "Function": f"mag({term(flow.velocity.name)})"}
    recipe = _between_recipe(
        "Walls", Recipe("Calculator", "Speed", {"Input": surface, **formula}), "Speed", -1, slow, True
    )
    return Source(_joined(at_rest(block.data) for block in flow.mesh.volume), recipe)


def outline(flow: Flow) -> Source:
    boxes = [vtkOutlineSource() for _ in flow.mesh.volume]
    for box, block in zip(boxes, flow.mesh.volume):
        box.SetBounds(block.data.GetBounds())
        box.Update()
    recipe = Recipe("Outline", "Domain", {"Input": flow.velocity.source.recipe})
    return Source(_joined(box.GetOutput() for box in boxes), recipe)


def points_in(source: Source) -> Floats:
    points = source.data.GetPoints()
    return np.empty((0, 3)) if points is None else np.array(vtk_to_numpy(points.GetData()), np.float64)


def with_points(data: VtkObject, positions: Floats) -> VtkObject:
    points, copy = vtkPoints(), vtkPolyData()
    points.SetData(numpy_to_vtk(np.ascontiguousarray(positions), deep=True))
    copy.CopyStructure(data)
    copy.SetPoints(points)
    return copy


def dots(centres: Source, size: float) -> Source:
    ball = vtkSphereSource()
    ball.SetThetaResolution(16)
    ball.SetPhiResolution(16)
    # The centres' arrays would scale and turn the balls.
    bare = with_points(vtkPolyData(), points_in(centres))
    data = output_of(vtkGlyph3D(), bare, SourceConnection=ball.GetOutputPort(), ScaleFactor=size)
    return Source(data, Recipe("spheres", "Centres", {"Input": centres.recipe, "ScaleFactor": size}))


def _vector(values: Floats) -> str:
    return "({:.17g} * iHat + {:.17g} * jHat + {:.17g} * kHat)".format(*values)


def _radius_formula(body: Revolution) -> str:
    return f"mag(cross(coords - {_vector(body.origin)}, {_vector(body.axis)}))"


def in_meridional_plane(lines: Source, body: Revolution | None) -> Source:
    """Turns lines that run through a wedge's whole body back into the wedge."""
    if body is None:
        return lines
    origin, axis = _vector(body.origin), _vector(body.axis)
    formula = f"{origin} + dot(coords - {origin}, {axis}) * {axis}"
    formula += f" + {_radius_formula(body)} * {_vector(body.radial)}"
    recipe = Recipe(
        "Calculator", "Meridional plane", {"Input": lines.recipe, "CoordinateResults": 1, "Function": formula}
    )
    return Source(with_points(lines.data, body.turned_into_wedge(points_in(lines))), recipe)


def off_axis(lines: Source, body: Revolution, radius: float) -> Source:
    """The points of the lines that keep this far from the axis."""
    points = points_in(lines)
    kept = points[np.linalg.norm(np.cross(points - body.origin, body.axis), axis=1) >= radius]
    formula = {"ResultArrayName": "Radius", "Function": _radius_formula(body)}
    radii = Recipe("Calculator", "Radius", {"Input": lines.recipe, **formula})
    return Source(
        with_points(vtkPolyData(), kept),
        _between_recipe("Rings", radii, "Radius", radius, sys.float_info.max, True),
    )
