"""Runs the filters, and measures and checks the surfaces that they give."""

import itertools
from dataclasses import dataclass

import numpy as np
from paraview import simple
from vtkmodules.util.numpy_support import vtk_to_numpy
from vtkmodules.vtkCommonDataModel import vtkPolyData

from meshes.common import amr, appended, box, halves
from poisson.common import with_arrays
from support import datasets, lattices
from support.mesh import CELLS, POINTS, make_points, point_positions
from support.pipeline import SeededStage, Stage, run

SCALAR = "Scalar"
MASK = "vtkValidPointMask"
NORMAL = np.array([1.0, -2.0, 0.5])
CENTRE = np.array([0.52, 0.49, 0.47])


def height(x):
    return (x - CENTRE) @ NORMAL


def distance(x):
    return np.linalg.norm(x - CENTRE, axis=1)


def with_scalar(data, function, location=POINTS):
    return with_arrays(data, location, **{SCALAR: function})


def without_point_arrays(source):
    return simple.PassArrays(Input=source, PointDataArrays=[])


def inner_jitter(build, n):
    """Every inner face is warped, and the mesh is still the unit cube."""
    mesh = build(n)
    is_inside = (np.abs(mesh.points - 0.5) < 0.5 - 1e-9).all(axis=1, keepdims=True)
    return mesh.moved(lambda x: np.where(is_inside, lattices.irregular(build, n).points, x))


def corner_refined(n, ratios=(2,), shape="hexahedra"):
    """The unit cube in eight blocks. The first are finer, so that others touch them only along an edge."""
    lows = [
        (0, 0, 0),
        (0.5, 0.5, 0),
        *(low for low in itertools.product((0, 0.5), repeat=3) if low[0] != low[1] or low[2]),
    ]
    counts = [n // 2 * ratio for ratio in (*ratios, *[1] * 8)]
    return datasets.multiblock(
        *(box(low, np.add(low, 0.5), [count] * 3, shape) for low, count in zip(lows, counts, strict=False))
    )


REFINED = {
    "2:1": lambda n: halves(n, 2 * n),
    "4:1": lambda n: halves(n, 4 * n, ("hexahedra", "image")),
    "tetrahedra 2:1": lambda n: halves(n, 2 * n, ("tetrahedra", "tetrahedra")),
    "hexahedra and tetrahedra": lambda n: halves(n, n, ("hexahedra", "tetrahedra")),
    "hanging nodes": lambda n: appended(corner_refined(n)),
    "corner": lambda n: corner_refined(n, shape="image"),
    "two corners": lambda n: corner_refined(n, (2, 4)),
    "levels": lambda n: amr(n, 3),
    "levels, not blanked": lambda n: amr(n, 3, blanked=False),
}


@dataclass(frozen=True)
class Surface:
    """Triangles, or segments."""

    data: object
    points: np.ndarray
    cells: np.ndarray

    @staticmethod
    def of(data):
        lists, size = (data.GetPolys(), 3) if data.GetNumberOfPolys() else (data.GetLines(), 2)
        if lists.GetNumberOfConnectivityIds() != size * data.GetNumberOfCells():
            raise AssertionError("there are other cells than triangles or segments")
        return Surface(
            data, point_positions(data), vtk_to_numpy(lists.GetConnectivityArray()).reshape(-1, size)
        )

    def values(self, name, location=POINTS):
        return datasets.values(self.data, location, name)

    def area_vectors(self):
        a, b, c = self.points[self.cells].transpose(1, 0, 2)
        return np.cross(b - a, c - a) / 2

    def size(self):
        """The area, or the length."""
        corners = self.points[self.cells]
        parts = self.area_vectors() if self.cells.shape[1] == 3 else corners[:, 1] - corners[:, 0]
        return np.linalg.norm(parts, axis=1).sum()

    def volume(self):
        """Positive for a closed surface that faces outwards."""
        return (self.area_vectors() * (self.points[self.cells[:, 0]] - CENTRE)).sum() / 3

    def border(self):
        """The points of the edges that only one triangle has. Fails unless the others are manifold, and wound
        alike."""
        if len(np.unique(self.cells)) != len(self.points):
            raise AssertionError("a point is in no cell")
        if self.cells.shape[1] == 2:
            starts, ends = (np.bincount(ids, minlength=len(self.points)) for ids in self.cells.T)
            if max(starts.max(), ends.max()) > 1:
                raise AssertionError("the segments branch, or run against each other")
            return self.points[starts != ends]
        edges = np.stack([self.cells, np.roll(self.cells, -1, axis=1)], axis=-1).reshape(-1, 2)
        keys, reverses = edges @ [len(self.points), 1], edges @ [1, len(self.points)]
        if len(np.unique(keys)) != len(keys) or (keys == reverses).any():
            raise AssertionError("an edge is not manifold, or its triangles are wound differently")
        return self.points[np.unique(edges[~np.isin(keys, reverses)])]

    def euler_characteristic(self):
        """Of a closed surface."""
        return len(self.points) - len(self.cells) // 2

    def sorted_triangles(self):
        """Their centroids and area vectors, in an order that no numbering changes."""
        rows = np.hstack([self.points[self.cells].mean(axis=1), self.area_vectors()])
        return rows[np.argsort(rows[:, :3] @ [1, np.pi, np.e**3])]


def assert_ends_on_the_cube(surface):
    """It is welded and has no crack, so that its only border is on the sides of the unit cube."""
    inner = surface.border()
    inner = inner[np.abs(inner - 0.5).max(axis=1, initial=0) < 0.5 - 1e-9]
    if len(inner):
        raise AssertionError(f"{len(inner)} points lie on a crack, such as {inner[0]}")


def contour(data, levels, location=POINTS, **properties):
    properties = {"ContourBy": [location, SCALAR], "Isosurfaces": np.ravel(levels).tolist()} | properties
    return Surface.of(run("GyreContour", data, **properties))


def set_shape(proxy, kind, **values):
    proxy.SliceType = kind
    for name, value in values.items():
        setattr(proxy.SliceType, name, np.asarray(value, float).tolist())


def slice_data(data, shape=None, **properties):
    """`shape` has the properties of the widget, and its "kind"."""
    with Stage("GyreSlice", data, **properties) as stage:
        set_shape(
            stage.proxy, **{"kind": "Plane", "Origin": CENTRE, "Normal": NORMAL} if shape is None else shape
        )
        return stage.update()


def plane(origin, normal):
    return {"kind": "Plane", "Origin": origin, "Normal": normal}


def section_of_the_cube(origin, normal):
    """The exact area, as the derivative of the volume below the plane (Barrow and Smith 1979). No
    component of the normal may be zero."""
    corners = np.array(list(itertools.product((0, 1), repeat=3)))
    heights = np.maximum((origin - corners) @ normal, 0)
    return np.linalg.norm(normal) * ((-1) ** corners.sum(axis=1) * heights**2).sum() / (2 * np.prod(normal))


def points_at(positions):
    """A dataset without cells."""
    cloud = vtkPolyData()
    cloud.SetPoints(make_points(np.asarray(positions, float)))
    return cloud


def resample(data, destination, **properties):
    destination = points_at(destination) if isinstance(destination, np.ndarray) else destination
    with SeededStage("GyreResampleWithDataset", data, Seeds=destination, **properties) as stage:
        return stage.update()


def only_in_cells(data):
    for leaf in datasets.leaves(data):
        for name in [
            leaf.GetCellData().GetArrayName(i) for i in range(leaf.GetCellData().GetNumberOfArrays())
        ]:
            if name != "vtkGhostType":
                leaf.GetPointData().RemoveArray(name)
    return data


LOCATIONS = (POINTS, CELLS)
