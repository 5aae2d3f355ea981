"""Composes the picture of skin friction: the walls, their friction lines, and where the flow separates."""

from __future__ import annotations

import warnings

import numpy as np
from numpy.typing import NDArray
from vtkmodules.util.numpy_support import vtk_to_numpy
from vtkmodules.vtkCommonDataModel import vtkStaticPointLocator
from vtkmodules.vtkFiltersCore import vtkCellCenters, vtkPolyDataNormals

from ... import GyreWarning, stream_tracer_with_custom_source
from ..analysis.flow import Flow, Loads
from ..analysis.mesh import Floats, values
from ..errors import Status
from ..recipe import Recipe, Source, VtkObject
from ..vtk_log import failing_as
from . import camera, surfaces, walls
from .scene import BLUE, INK, RED, SAND, Colouring, Layer, Scene, View

SHEAR = "WallShearStress"
KINDS = (RED, BLUE)  # by the lines' Kind
FRICTION_LINES = 400
WIREFRAME = 1
# Of half the picture's height.
DOT_SIZE, LIFT = 0.06, 0.01


def _drawn(data: VtkObject) -> Source:
    """No state shows this picture, so it needs no recipe."""
    return Source(data, Recipe("", ""))


def _cell_values(data: VtkObject, name: str) -> Floats:
    return np.array(vtk_to_numpy(data.GetCellData().GetArray(name)), np.float64)


def _centres(data: VtkObject) -> Floats:
    return surfaces.points_in(_drawn(surfaces.output_of(vtkCellCenters(), data)))


def _kept(data: VtkObject, is_kept: NDArray[np.bool_]) -> VtkObject:
    copy = data.NewInstance()
    copy.DeepCopy(data)
    copy.BuildCells()
    for cell in np.flatnonzero(~is_kept):
        copy.DeleteCell(cell)
    copy.RemoveDeletedCells()
    return copy


def _facing(surface: VtkObject, towards_camera: Floats) -> NDArray[np.bool_]:
    """Faces point out of the fluid, so these are a body's near side and an enclosure's far side."""
    with_normals = surfaces.output_of(
        vtkPolyDataNormals(), surface, ComputeCellNormals=1, ComputePointNormals=0, Consistency=0, Splitting=0
    )
    return _cell_values(with_normals, "Normals") @ towards_camera < 0


def _on_visible_faces(lines: VtkObject, centres: Floats, is_visible: NDArray[np.bool_]) -> VtkObject:
    """The lines that lie mostly on visible faces."""
    if not lines.GetNumberOfLines():
        return lines
    locator = vtkStaticPointLocator()
    locator.SetDataSet(surfaces.with_points(lines.NewInstance(), centres))
    locator.BuildLocator()
    seen = is_visible[[locator.FindClosestPoint(point) for point in surfaces.points_in(_drawn(lines))]]
    offsets = vtk_to_numpy(lines.GetLines().GetOffsetsArray())
    return _kept(lines, np.add.reduceat(seen.astype(int), offsets[:-1]) > np.diff(offsets) / 2)


def _friction_lines(flow: Flow, surface: VtkObject, seeds: Floats, half_height: float) -> VtkObject:
    chosen = np.random.default_rng(0).choice(len(seeds), min(FRICTION_LINES, len(seeds)), replace=False)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", GyreWarning)
        return stream_tracer_with_custom_source(
            surface,
            ("CELLS", SHEAR),
            seed_source=seeds[chosen],
            maximum_streamline_length=0.25 * half_height,
            device=flow.device,
        )


def _camera_of(flow: Flow, points: Floats) -> camera.Camera:
    mesh = flow.mesh
    if not mesh.is_solid:
        return camera.look_at_plane(mesh, np.array([points.min(axis=0), points.max(axis=0)]))
    return camera.look_at_solid(
        mesh, points, values(mesh.volume, flow.velocity.association, flow.velocity.name).sum(axis=0)
    )


def _layers(
    flow: Flow, loads: Loads, colouring: Colouring, eye: camera.Camera, is_subject: NDArray[np.bool_]
) -> list[Layer]:
    surface, lines, layers = loads.walls, loads.lines, []
    if flow.mesh.is_solid:
        centres, is_visible = _centres(surface), _facing(surface, np.subtract(eye[:3], eye[3:6]))
        lines, surface = _on_visible_faces(lines, centres, is_visible), _kept(surface, is_visible)
        layers.append(Layer(_drawn(surface), colouring, {"Ambient": 0.45, "Diffuse": 0.55}))
        if (is_visible & is_subject).any():
            traced = _friction_lines(flow, surface, centres[is_visible & is_subject], eye[-1])
            layers.append(Layer(_drawn(traced), INK, {"Opacity": 0.45, "Lighting": False}, is_in_front=True))
    else:
        # A flat mesh's walls are seen from their edge.
        layers.append(
            Layer(
                _drawn(surface), colouring, {"Representation": WIREFRAME, "LineWidth": 9, "Lighting": False}
            )
        )
    for kind, colour in enumerate(KINDS if lines.GetNumberOfCells() else ()):
        is_of_kind = _cell_values(lines, "Kind") == kind
        if lines.GetNumberOfVerts():
            places = surfaces.with_points(lines.NewInstance(), surfaces.points_in(_drawn(lines))[is_of_kind])
            layers.append(
                Layer(
                    surfaces.dots(_drawn(places), DOT_SIZE * eye[-1]),
                    colour,
                    {"Lighting": False},
                    is_in_front=True,
                )
            )
        else:
            layers.append(
                Layer(
                    _drawn(_kept(lines, is_of_kind)),
                    colour,
                    {"LineWidth": 4, "Lighting": False},
                    is_in_front=True,
                )
            )
    return layers


def scene_of(flow: Flow, loads: Loads, view: View) -> Scene:
    with failing_as("cannot draw the skin friction", Status.NO_PICTURE):
        # A body matters more than the floor under it.
        bodies = walls.body_points(flow) if flow.mesh.is_solid else np.empty((0, 3))
        subject = bodies if len(bodies) else surfaces.points_in(_drawn(loads.walls))
        centres, margin = _centres(loads.walls), 1e-3 * np.ptp(subject, axis=0).max()
        is_subject = (
            (centres >= subject.min(axis=0) - margin) & (centres <= subject.max(axis=0) + margin)
        ).all(axis=1)
        shear = np.nan_to_num(np.linalg.norm(_cell_values(loads.walls, SHEAR), axis=1))
        span = view.range or (
            0.0,
            float(np.percentile(shear[is_subject] if is_subject.any() else shear, 97)) or 1.0,
        )
        eye = view.camera or _camera_of(flow, subject)
        title = "Shear rate" if loads.forces is None else "Shear stress"
        layers = _layers(
            flow, loads, Colouring(SHEAR, "Magnitude", SAND, span, title, is_on_cells=True), eye, is_subject
        )
    lift = LIFT * eye[-1] * camera.unit(np.subtract(eye[:3], eye[3:6])) + camera.shift_to_front(
        eye, flow.mesh
    )
    text = f"{flow.title}: skin friction, with separation in red and attachment in blue"
    return Scene(layers, View(eye, None, span), eye, tuple(map(float, lift)), text)
