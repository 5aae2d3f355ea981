"""What a picture needs to know of the boundaries: which are no surface, and whether the mesh is a wedge."""

from __future__ import annotations

import warnings
from dataclasses import replace

import numpy as np
from vtkmodules.util.numpy_support import vtk_to_numpy

from ... import GyreWarning, boundaries
from ..options import Device
from ..recipe import VtkObject
from .mesh import Floats, Mesh, Revolution

OPENING, PERIODIC, WEDGE = 2, 4, 5  # values of BoundaryKind; those past an opening are no surface


def revolution_of(faces: VtkObject, chosen: Floats) -> Revolution:
    """The axis is where the wedge's two planes meet."""
    points = vtk_to_numpy(faces.GetPoints().GetData())
    starts = vtk_to_numpy(faces.GetPolys().GetOffsetsArray())[:-1][chosen]
    first, second, third = (points[starts + corner] for corner in range(3))
    areas = np.cross(second - first, third - first)
    largest = np.linalg.norm(areas, axis=1).argmax()
    sides = [largest, (areas @ areas[largest]).argmin()]
    normals = areas[sides] / np.linalg.norm(areas[sides], axis=1, keepdims=True)
    origin = np.linalg.lstsq(normals, (normals * first[sides]).sum(axis=1), rcond=None)[0]
    axis = np.cross(*normals)
    radial = normals.sum(axis=0) * np.sign(normals.sum(axis=0) @ (first.mean(axis=0) - origin))
    return Revolution(origin, axis / np.linalg.norm(axis), radial / np.linalg.norm(radial))


def with_boundaries(mesh: Mesh, data: VtkObject, device: Device) -> Mesh:
    with warnings.catch_warnings():
        # The filters that follow give the same warnings.
        warnings.simplefilter("ignore", GyreWarning)
        faces = boundaries(data, device=device).faces
    if faces.GetNumberOfCells() == 0:
        return mesh
    kinds, patches = (vtk_to_numpy(faces.GetCellData().GetArray(n)) for n in ("BoundaryKind", "PatchId"))
    names = faces.GetFieldData().GetAbstractArray("PatchNames")
    unseen = {names.GetValue(patch) for patch in np.unique(patches[(kinds > OPENING) & (patches >= 0)])}
    mesh = replace(mesh, is_periodic=bool((kinds == PERIODIC).any()), unseen=frozenset(unseen))
    if not (kinds == WEDGE).any():
        return mesh
    body = revolution_of(faces, kinds == WEDGE)
    return replace(mesh, revolution=body, flat_axis=int(np.abs(np.cross(body.axis, body.radial)).argmax()))
