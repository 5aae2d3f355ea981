"""What a picture needs to know of the boundaries: which are no surface, and whether the mesh is a wedge."""

from dataclasses import replace

import numpy as np
from paraview import simple
from vtkmodules.util.numpy_support import vtk_to_numpy

from .mesh import Floats, Mesh, Revolution
from .proxies import Proxy, VtkObject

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


def with_boundaries(mesh: Mesh, source: Proxy, time: float | None, device: str) -> Mesh:
    survey = simple.GyreBoundaries(Input=source, Device=device)
    # The filters that follow give the same warnings.
    survey.GetClientSideObject().AddObserver("WarningEvent", lambda *_: None)
    survey.UpdatePipeline(time)
    faces = survey.GetClientSideObject().GetOutputDataObject(1)
    simple.Delete(survey)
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


def _vector(values: Floats) -> str:
    return "({:.17g} * iHat + {:.17g} * jHat + {:.17g} * kHat)".format(*values)


def radius_formula(body: Revolution) -> str:
    return f"mag(cross(coords - {_vector(body.origin)}, {_vector(body.axis)}))"


def in_meridional_plane(source: Proxy, mesh: Mesh) -> Proxy:
    """Turns lines that run through a wedge's whole body back into the wedge."""
    if (body := mesh.revolution) is None:
        return source
    origin, axis = _vector(body.origin), _vector(body.axis)
    return simple.Calculator(
        registrationName="Meridional plane",
        Input=source,
        CoordinateResults=1,
        Function=f"{origin} + dot(coords - {origin}, {axis}) * {axis}"
        f" + {radius_formula(body)} * {_vector(body.radial)}",
    )
