"""Blocks that do not match, and the checks that any such mesh must pass."""

import numpy as np
from vtkmodules.util.numpy_support import numpy_to_vtk, numpy_to_vtkIdTypeArray
from vtkmodules.vtkCommonDataModel import (
    VTK_HEXAHEDRON,
    VTK_TETRA,
    VTK_WEDGE,
    vtkAMRBox,
    vtkAMRUtilities,
    vtkCellArray,
    vtkOverlappingAMR,
    vtkUniformGrid,
    vtkUnstructuredGrid,
)
from vtkmodules.vtkFiltersCore import vtkAppendFilter

from poisson import common as poisson
from support import datasets
from support.mesh import CELLS, FIELD, POINTS, make_points, set_array

LOCATIONS = (POINTS, CELLS)
SPLITS = {
    "hexahedra": (VTK_HEXAHEDRON, [range(8)]),
    "prisms": (VTK_WEDGE, [(0, 3, 7, 1, 2, 6), (0, 7, 4, 1, 6, 5)]),
    "tetrahedra": (
        VTK_TETRA,
        [(0, 1, 2, 6), (0, 2, 3, 6), (0, 3, 7, 6), (0, 7, 4, 6), (0, 4, 5, 6), (0, 5, 1, 6)],
    ),
}


def lattice(x, y, z):
    """The points and hexahedra of a tensor grid."""
    points = np.stack(np.meshgrid(z, y, x, indexing="ij")[::-1], -1).reshape(-1, 3).astype(float)
    ids = np.arange(len(points)).reshape(len(z), len(y), len(x))
    corners = [(0, 0, 0), (1, 0, 0), (1, 1, 0), (0, 1, 0), (0, 0, 1), (1, 0, 1), (1, 1, 1), (0, 1, 1)]
    columns = [ids[k : len(z) - 1 + k, j : len(y) - 1 + j, i : len(x) - 1 + i].ravel() for i, j, k in corners]
    return points, np.column_stack(columns)


def unstructured(points, cells, kind):
    cells, array, grid = np.ascontiguousarray(cells, np.int64), vtkCellArray(), vtkUnstructuredGrid()
    offsets = np.arange(0, cells.size + 1, cells.shape[1])
    array.SetData(numpy_to_vtkIdTypeArray(offsets, deep=1), numpy_to_vtkIdTypeArray(cells.ravel(), deep=1))
    grid.SetPoints(make_points(points))
    grid.SetCells(kind, array)
    return grid


def split(hexahedra, shape):
    """Their cells of this shape, and VTK's number for it. The first axis runs along the prisms."""
    kind, pattern = SPLITS[shape]
    pattern = np.array([list(ids) for ids in pattern])
    return hexahedra[:, pattern].reshape(-1, pattern.shape[1]), kind


def box(low, high, counts, shape="image"):
    planes = [np.linspace(a, b, n + 1) for a, b, n in zip(low, high, counts, strict=True)]
    if shape == "image":
        return datasets.image(
            [end for n in counts for end in (0, n)], [(x[1] - x[0]) if len(x) > 1 else 1 for x in planes], low
        )
    points, hexahedra = lattice(*planes)
    grid = unstructured(points, *split(hexahedra, shape))
    set_array(grid, CELLS, "Centroid", points[split(hexahedra, shape)[0]].mean(axis=1))
    return grid


def appended(data):
    """One unstructured grid, in which coincident points are one."""
    append = vtkAppendFilter()
    append.MergePointsOn()
    append.SetOutputPointsPrecision(append.DOUBLE_PRECISION)
    for leaf in datasets.leaves(data):
        append.AddInputData(leaf)
    append.Update()
    return append.GetOutput()


def halves(n, fine, shapes=("image", "image"), gap=0.0):
    """The unit cube with n cells a side, but with `fine` where x is above a half."""
    return datasets.multiblock(
        box((0, 0, 0), (0.5, 1, 1), (n // 2, n, n), shapes[0]),
        box((0.5 + gap, 0, 0), (1, 1, 1), (fine // 2, fine, fine), shapes[1]),
    )


def ring(inner, outer, around, turn=0.0, layers=1):
    """An O-grid about z, turned by a share of a cell, with about square cells. It is flat without layers."""
    across = max(round((outer - inner) * around / 6), 1)
    r, angle, z = lattice(
        np.linspace(inner, outer, across + 1), np.arange(around + 1), np.linspace(0, 1, layers + 1)
    )[0].T
    angle = (angle % around + turn) * 2 * np.pi / around
    points = np.column_stack([r * np.cos(angle), r * np.sin(angle), z])
    return datasets.structured(points, (across + 1, around + 1, layers + 1))


def sliding(around, layers, other=None, turn=1 / 3):
    """A rotor in a stator."""
    return datasets.multiblock(ring(0.5, 1, around, turn, layers), ring(1, 1.5, other or around, 0, layers))


def amr(n, levels=2, ratio=2, blanked=True):
    """The unit cube. Each level has the middle half of the one below."""
    tree = vtkOverlappingAMR()
    tree.Initialize(levels, [1] * levels)
    tree.SetOrigin([0, 0, 0])
    tree.SetGridDescription(8)
    for level in range(levels):
        spacing, side = 1 / (n * ratio**level), 0.5**level
        first, count = round((1 - side) / 2 / spacing), round(side / spacing)
        grid = vtkUniformGrid()
        grid.SetOrigin([first * spacing] * 3)
        grid.SetSpacing([spacing] * 3)
        grid.SetDimensions([count + 1] * 3)
        tree.SetSpacing(level, [spacing] * 3)
        tree.SetAMRBox(level, 0, vtkAMRBox([first] * 3, [first + count - 1] * 3))
        tree.SetRefinementRatio(level, ratio)
        tree.SetDataSet(level, 0, grid)
    if blanked:
        vtkAMRUtilities.BlankCells(tree)
    return tree


def overset(n, hole=True):
    """A finer block, turned inside the unit cube, whose hole leaves some overlap."""
    background = datasets.structured(lattice(*[np.linspace(0, 1, n + 1)] * 3)[0], [n + 1] * 3)
    count, (cosine, sine) = n * 4 // 5, (np.cos(0.3), np.sin(0.3))
    inner = lattice(*[np.linspace(-0.26, 0.26, count + 1)] * 3)[0]
    turned = inner @ [[cosine, sine, 0], [-sine, cosine, 0], [0, 0, 1]] + 0.5
    if hole:
        hidden = np.abs(datasets.sites(background, POINTS) - 0.5).max(axis=1) < 0.11
        ghosts = numpy_to_vtk(np.where(hidden, 2, 0).astype(np.uint8), deep=1)
        ghosts.SetName("vtkGhostType")
        background.GetPointData().AddArray(ghosts)
    return datasets.multiblock(background, datasets.structured(turned, [count + 1] * 3))


def sites(data, location):
    return np.concatenate([poisson.sites(leaf, location) for leaf in datasets.leaves(data)])


def painted(data, function, locations=LOCATIONS):
    for location in locations:
        poisson.with_arrays(data, location, **{FIELD: function})
    return data


def vortex(axis, through, radius=0.3):
    """A Gaussian vortex with a stream along it."""
    axis = np.asarray(axis, float) / np.linalg.norm(axis)

    def velocity(x):
        swirl = np.cross(axis, x - through)
        return swirl * np.exp(-(swirl**2).sum(axis=1, keepdims=True) / radius**2) + 0.3 * axis

    return velocity


def poisson_error(data, location, condition="Dirichlet", dimension=3, where=None):
    """In the mean square, on the manufactured problem. `where` picks sites."""
    solved = poisson.solve(
        poisson.manufactured(data, location, dimension), location, **poisson.CONDITIONS[condition]
    )
    x = sites(data, location)
    kept = np.ones(len(x), bool) if where is None else where(x)
    # Points that are held have no error, and their share falls as the mesh is refined.
    kept &= solved.solution != poisson.exact(x)
    return poisson.error(solved.solution[kept], poisson.exact(x)[kept], condition == "Neumann")
