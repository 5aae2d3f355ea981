"""Triangle meshes as arrays: shapes with known answers, and what can be read off any mesh."""

import itertools
from dataclasses import dataclass, field, replace

import numpy as np
from vtkmodules.util.numpy_support import numpy_to_vtkIdTypeArray, vtk_to_numpy
from vtkmodules.vtkCommonDataModel import vtkCellArray, vtkPolyData

from support.mesh import POINTS, make_points, point_positions, set_array


@dataclass(frozen=True, eq=False)
class Surface:
    points: np.ndarray
    triangles: np.ndarray
    arrays: dict = field(default_factory=dict)

    @staticmethod
    def of(data):
        if data.GetNumberOfPoints() == 0:
            return Surface(np.empty((0, 3)), np.empty((0, 3), int))
        values = data.GetPointData()
        arrays = (values.GetArray(i) for i in range(values.GetNumberOfArrays()))
        triangles = vtk_to_numpy(data.GetPolys().GetConnectivityArray()).reshape(-1, 3).astype(np.int64)
        return Surface(
            point_positions(data), triangles, {a.GetName(): vtk_to_numpy(a).copy() for a in arrays}
        )

    def poly_data(self):
        data, cells = vtkPolyData(), vtkCellArray()
        data.SetPoints(make_points(self.points))
        cells.SetData(3, numpy_to_vtkIdTypeArray(self.triangles.astype(np.int64).ravel(), deep=True))
        data.SetPolys(cells)
        for name, values in self.arrays.items():
            set_array(data, POINTS, name, values)
        return data

    def moved(self, function):
        return replace(self, points=function(self.points))

    def where(self, chosen):
        """The chosen triangles, on only their own points."""
        kept, corners = np.unique(self.triangles[chosen], return_inverse=True)
        return Surface(
            self.points[kept], corners.reshape(-1, 3), {k: v[kept] for k, v in self.arrays.items()}
        )

    def unwelded(self):
        corners = self.triangles.ravel()
        arrays = {name: values[corners] for name, values in self.arrays.items()}
        return Surface(self.points[corners], np.arange(len(corners)).reshape(-1, 3), arrays)

    def reversed(self, chosen=slice(None)):
        triangles = self.triangles.copy()
        triangles[chosen] = triangles[chosen][:, ::-1]
        return replace(self, triangles=triangles)

    def __add__(self, other):
        triangles = np.concatenate([self.triangles, other.triangles + len(self.points)])
        return Surface(np.concatenate([self.points, other.points]), triangles)

    def centres(self):
        return self.points[self.triangles].mean(axis=1)

    def normals(self):
        """Twice as long as each triangle's area."""
        a, b, c = self.points[self.triangles.T]
        return np.cross(b - a, c - a)

    def area(self):
        return np.linalg.norm(self.normals(), axis=1).sum() / 2

    def volume(self):
        return (self.normals() * (self.centres() - self.points[0])).sum() / 6

    def sides(self):
        return np.column_stack([self.triangles.ravel(), np.roll(self.triangles, -1, axis=1).ravel()])

    def lengths(self):
        return np.linalg.norm(np.subtract(*self.points[self.sides().T]), axis=1)

    def _keys(self, sides):
        return sides[:, 0] * len(self.points) + sides[:, 1]

    def rim(self):
        """The sides that none runs against."""
        sides = self.sides()
        return sides[~np.isin(self._keys(sides[:, ::-1]), self._keys(sides))]

    def pieces(self):
        return len(np.unique(_lowest_connected(len(self.points), self.sides())))

    def euler(self):
        return len(self.points) - (len(self.sides()) + len(self.rim())) // 2 + len(self.triangles)

    def check_manifold(self, closed=True):
        """No side comes twice, so the winding is consistent, and one fan surrounds each point."""
        sides = self.sides()
        keys = self._keys(sides)
        assert (sides >= 0).all(), "a triangle has been removed"
        assert (sides[:, 0] != sides[:, 1]).all(), "a triangle repeats a point"
        assert len(np.unique(keys)) == len(keys), "two sides run the same way"
        assert not closed or len(self.rim()) == 0, "the surface is open"
        order = keys.argsort()
        spokes = self._keys(np.column_stack([sides[:, 0], np.roll(self.triangles, 1, axis=1).ravel()]))
        following = order[np.searchsorted(keys[order], spokes) % max(len(keys), 1)]
        joined = np.flatnonzero(keys[following] == spokes)
        fans = _lowest_connected(len(keys), np.column_stack([joined, following[joined]]))
        assert len(np.unique(fans)) == len(self.points), "a point is unused, or has several fans"


def _lowest_connected(count, pairs):
    labels = np.arange(count)
    while (labels[pairs[:, 0]] != labels[pairs[:, 1]]).any():
        ends = labels[pairs]
        np.minimum.at(labels, ends.max(axis=1), ends.min(axis=1))
        while (labels != labels[labels]).any():
            labels = labels[labels]
    return labels


def _grid_triangles(ids):
    a, b, c, d = ids[:-1, :-1], ids[1:, :-1], ids[1:, 1:], ids[:-1, 1:]
    return np.concatenate([np.stack(corners, axis=-1).reshape(-1, 3) for corners in ((a, b, c), (a, c, d))])


def sheet(n, rows=None):
    """The unit square at z = 0, facing up."""
    x, y = np.mgrid[0 : 1 : (n + 1) * 1j, 0 : 1 : ((rows or n) + 1) * 1j]
    points = np.column_stack([x.ravel(), y.ravel(), np.zeros(x.size)])
    return Surface(points, _grid_triangles(np.arange(x.size).reshape(x.shape)))


def revolved(radii, heights, around):
    """About z, from a pole on top to one below. The first and last radius must be zero."""
    angles = 2 * np.pi * np.arange(around) / around
    rings = np.stack(
        np.broadcast_arrays(
            np.outer(radii, np.cos(angles)), np.outer(radii, np.sin(angles)), heights[:, None]
        ),
        axis=-1,
    )
    ids = np.arange(len(radii) * around).reshape(-1, around)
    ids[0], ids[-1] = ids[0, 0], ids[-1, 0]
    triangles = _grid_triangles(np.column_stack([ids, ids[:, 0]]))
    return Surface(rings.reshape(-1, 3), triangles).where(
        (triangles != np.roll(triangles, 1, axis=1)).all(axis=1)
    )


def uv_sphere(around, bands, radius=1.0, centre=0.0):
    """Of 2 around (bands - 1) triangles."""
    angles = np.linspace(0, np.pi, bands + 1)
    return revolved(np.sin(angles), np.cos(angles), around).moved(lambda x: radius * x + centre)


def sphere(level, radius=1.0, centre=0.0):
    """An icosahedron, cut into 20 * 4^level triangles."""
    corners = [(0, y, z * (1 + 5**0.5) / 2) for y in (-1, 1) for z in (-1, 1)]
    points = np.concatenate([np.roll(corners, turn, axis=1) for turn in range(3)])
    near = np.linalg.norm(points[:, None] - points, axis=2) < 2.1
    triangles = np.array([t for t in itertools.combinations(range(12), 3) if near[np.ix_(t, t)].all()])
    surface = Surface(points, triangles).reversed(np.linalg.det(points[triangles]) < 0)
    for _ in range(level):
        edges, middles = np.unique(np.sort(surface.sides(), axis=1), axis=0, return_inverse=True)
        units = surface.points / np.linalg.norm(surface.points, axis=1, keepdims=True)
        six = np.column_stack([surface.triangles, middles.reshape(-1, 3) + len(units)])
        quarters = six[:, [[0, 3, 5], [1, 4, 3], [2, 5, 4], [3, 4, 5]]].reshape(-1, 3)
        surface = Surface(np.concatenate([units, units[edges].sum(axis=1)]), quarters)
    return surface.moved(lambda x: radius * x / np.linalg.norm(x, axis=1, keepdims=True) + centre)


TORUS_RADIUS, TUBE_RADIUS = 1.0, 0.4


def torus(n, jitter=0.0):
    """Of 4 n^2 triangles. The jitter moves points within the surface, in steps of the grid."""
    steps = np.mgrid[0 : 2 * n, 0:n] + np.random.default_rng(n).uniform(-jitter, jitter, (2, 2 * n, n))
    about_axis, about_tube = np.pi * steps[0].ravel() / n, 2 * np.pi * steps[1].ravel() / n
    reach = TORUS_RADIUS + TUBE_RADIUS * np.cos(about_tube)
    points = np.column_stack(
        [reach * np.cos(about_axis), reach * np.sin(about_axis), TUBE_RADIUS * np.sin(about_tube)]
    )
    return Surface(points, _grid_triangles(np.pad(np.arange(2 * n * n).reshape(-1, n), (0, 1), "wrap")))


def torus_curvatures(points):
    """The smaller principal curvature, and the larger."""
    reach = np.hypot(points[:, 0], points[:, 1])
    return (reach - TORUS_RADIUS) / (TUBE_RADIUS * reach), np.full(len(points), 1 / TUBE_RADIUS)


def dumbbell(bands=96, around=48):
    """Two bulbs of radius 0.45 at z = +-0.75, joined by a neck of radius 0.14."""
    heights = 1.2 * np.cos(np.linspace(0, np.pi, bands + 1))
    bulbs = np.clip(0.45**2 - (np.abs(heights) - 0.75) ** 2, 0, None)
    return revolved(np.sqrt(np.maximum(bulbs, 0.14**2 * (np.abs(heights) < 0.75))), heights, around)
