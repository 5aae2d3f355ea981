"""Cell topology and geometry in numpy, independent of the plugin."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np
from vtkmodules.util import vtkConstants as vtk

POLYHEDRON = 42

# Outward faces, by local vertex number.
FACES = {
    vtk.VTK_TETRA: ((0, 1, 3), (1, 2, 3), (2, 0, 3), (0, 2, 1)),
    vtk.VTK_VOXEL: ((0, 4, 6, 2), (1, 3, 7, 5), (0, 1, 5, 4), (2, 6, 7, 3), (0, 2, 3, 1), (4, 5, 7, 6)),
    vtk.VTK_HEXAHEDRON: ((0, 4, 7, 3), (1, 2, 6, 5), (0, 1, 5, 4), (3, 7, 6, 2), (0, 3, 2, 1), (4, 5, 6, 7)),
    vtk.VTK_WEDGE: ((0, 1, 2), (3, 5, 4), (0, 3, 4, 1), (1, 4, 5, 2), (2, 5, 3, 0)),
    vtk.VTK_PYRAMID: ((0, 3, 2, 1), (0, 1, 4), (1, 2, 4), (2, 3, 4), (3, 0, 4)),
}
for _kind, _n in ((vtk.VTK_PENTAGONAL_PRISM, 5), (vtk.VTK_HEXAGONAL_PRISM, 6)):
    _sides = [(i, (i + 1) % _n, (i + 1) % _n + _n, i + _n) for i in range(_n)]
    FACES[_kind] = (tuple(reversed(range(_n))), tuple(range(_n, 2 * _n)), *_sides)

# Higher-order types by VTK's number (quadratic ones, then Lagrange and Bezier), with their corners' type.
CORNERS = {
    **dict.fromkeys((22, 34, 69, 76), (vtk.VTK_TRIANGLE, 3)),
    **dict.fromkeys((23, 28, 70, 77), (vtk.VTK_QUAD, 4)),
    **dict.fromkeys((24, 71, 78), (vtk.VTK_TETRA, 4)),
    **dict.fromkeys((25, 29, 72, 79), (vtk.VTK_HEXAHEDRON, 8)),
    **dict.fromkeys((26, 32, 73, 80), (vtk.VTK_WEDGE, 6)),
    **dict.fromkeys((27, 37), (vtk.VTK_PYRAMID, 5)),
}


class Cell(NamedTuple):
    kind: int
    ids: tuple
    local_faces: tuple = ()  # Of a polyhedron: positions in ids.

    @staticmethod
    def polyhedron(faces):
        ids = sorted({i for face in faces for i in face})
        return Cell(POLYHEDRON, tuple(ids), tuple(tuple(ids.index(i) for i in face) for face in faces))

    def faces(self):
        return [tuple(self.ids[i] for i in face) for face in self.local_faces or FACES[self.kind]]

    def renumbered(self, new_ids):
        return self._replace(ids=tuple(int(new_ids[i]) for i in self.ids))

    def linear(self):
        if self.kind not in CORNERS:
            return self
        kind, count = CORNERS[self.kind]
        return Cell(kind, self.ids[:count])


def _fan(x, loop):
    """The triangles about a loop's vertex mean, for the cells x[cell, vertex]."""
    corners = x[:, list(loop)]
    return corners.mean(axis=1, keepdims=True), corners, np.roll(corners, -1, axis=1)


def _solid_parts(x, faces):
    """Signed volumes and centroids of the tetrahedra between the origin and the fanned faces."""
    for face in faces:
        a, b, c = _fan(x, face)
        yield (a * np.cross(b, c)).sum(axis=2) / 6, (a + b + c) / 4


def _sheet_parts(x, loops):
    for loop in loops:
        a, b, c = _fan(x, loop)
        areas = np.cross(b - a, c - a) / 2
        normal = areas.sum(axis=1, keepdims=True)
        yield (areas * normal).sum(axis=2) / np.linalg.norm(normal, axis=2), (a + b + c) / 3


def _parts(kind, faces, x):
    count = x.shape[1]
    if faces or kind in FACES:
        return _solid_parts(x, faces or FACES[kind])
    if kind == vtk.VTK_TRIANGLE_STRIP:
        return _sheet_parts(x, [range(i, i + 3) for i in range(count - 2)])
    if count < 3:
        return [(np.linalg.norm(x[:, :1] - x[:, -1:], axis=2), x[:, :1] * 0)]
    return _sheet_parts(x, [(0, 1, 3, 2) if kind == vtk.VTK_PIXEL else range(count)])


def measure(points, cells):
    """Each cell's signed volume (or area) and centroid, with its faces fanned about their vertex means."""
    groups = defaultdict(list)
    cells = [cell.linear() for cell in cells]
    for index, cell in enumerate(cells):
        groups[cell.kind, len(cell.ids), cell.local_faces].append(index)
    sizes, centroids = np.empty(len(cells)), np.empty((len(cells), 3))
    for (kind, _, faces), members in groups.items():
        x = points[np.array([cells[index].ids for index in members])]
        origin = x.mean(axis=1)
        parts = list(_parts(kind, faces, x - origin[:, None]))
        size = sum(weights.sum(axis=1) for weights, _ in parts)
        moment = sum((weights[:, :, None] * centres).sum(axis=1) for weights, centres in parts)
        sizes[members] = size
        extent = np.ptp(x, axis=1).max(axis=1) ** (3 if faces or kind in FACES else 1)
        flat = np.abs(size) <= 1e-14 * extent  # Such a cell's moment is only round-off.
        centroids[members] = origin + moment / np.where(flat, np.inf, size)[:, None]
    return sizes, centroids


def face_users(cells):
    """For each set of points that is a face: the cells that have it, each with its winding of the face."""
    users = defaultdict(list)
    for index, cell in enumerate(cells):
        for face in cell.faces():
            users[frozenset(face)].append((index, face))
    return users
