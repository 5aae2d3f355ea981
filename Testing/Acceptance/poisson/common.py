"""Manufactured problems on the unit cube, and a runner that gives the solution with its residuals."""

from dataclasses import dataclass

import numpy as np
from vtkmodules.util.numpy_support import vtk_to_numpy

from support import datasets
from support.mesh import CELLS, POINTS, set_array
from support.pipeline import Stage, run

LOCATIONS = (POINTS, CELLS)
TIGHT = 1e-10
WAVES, PHASES = np.array([2.1, 1.7, 2.6]), np.array([0.3, 0.8, 0.5])


def exact(x):
    """Smooth, with no symmetry, and neither zero nor flat on any side."""
    return np.sin(WAVES * x + PHASES).prod(axis=1) + x[:, 0] * x[:, 1]


def gradient(x):
    sines, cosines = np.sin(WAVES * x + PHASES), WAVES * np.cos(WAVES * x + PHASES)
    return cosines * np.roll(sines, 1, axis=1) * np.roll(sines, 2, axis=1) + x[:, [1, 0, 2]] * [1, 1, 0]


def laplacian(x, dimension=3):
    return -(WAVES[:dimension] ** 2).sum() * np.sin(WAVES * x + PHASES).prod(axis=1)


def grid(planes):
    """Image data where the planes are evenly spaced, and a rectilinear grid otherwise."""
    planes = [np.asarray(axis, float) for axis in (*planes, [0])[:3]]
    steps = [np.diff(axis) if len(axis) > 1 else np.ones(1) for axis in planes]
    if not all(np.allclose(step, step[0], 1e-9, 0) for step in steps):
        return datasets.rectilinear(*planes)
    extent = [end for axis in planes for end in (0, len(axis) - 1)]
    return datasets.image(extent, [step[0] for step in steps], [axis[0] for axis in planes])


def box(counts, lengths=(1, 1, 1)):
    """Image data with these numbers of points."""
    return grid([np.linspace(0, length, count) for count, length in zip(counts, lengths, strict=False)])


def planes_of(data):
    if data.IsA("vtkRectilinearGrid"):
        return [
            vtk_to_numpy(x) for x in (data.GetXCoordinates(), data.GetYCoordinates(), data.GetZCoordinates())
        ]
    axes = zip(data.GetOrigin(), data.GetSpacing(), data.GetDimensions(), strict=True)
    return [start + step * np.arange(count) for start, step, count in axes]


def sites(data, location):
    """As datasets.sites(), but fast enough for large grids and for the cubes of `lattice`."""
    is_plain_image = (
        data.IsA("vtkImageData") and data.GetDirectionMatrix().IsIdentity() and not any(data.GetExtent()[::2])
    )
    if is_plain_image or data.IsA("vtkRectilinearGrid"):
        axes = [(x[1:] + x[:-1]) / 2 if location == CELLS and len(x) > 1 else x for x in planes_of(data)]
        return np.column_stack([x.ravel() for x in np.meshgrid(*axes[::-1], indexing="ij")[::-1]])
    if location == CELLS and data.GetCellData().HasArray("Centroid"):
        return datasets.values(data, CELLS, "Centroid")
    return datasets.sites(data, location)


def lattice(cell_type, resolution, jitter=0.3):
    """GyreTestFlow's cube, moved onto [0, 1]^3. Its linear flow gives the centroids away."""
    data = datasets.copy_of(
        run("GyreTestFlow", Flow="Linear", CellType=cell_type, Resolution=resolution, Jitter=jitter)
    )
    points = vtk_to_numpy(data.GetPoints().GetData())
    points[:] = (points + 1) / 2
    at_points, in_cells = (datasets.values(data, location, "Velocity") for location in LOCATIONS)
    fit = np.linalg.lstsq(np.column_stack([at_points, np.ones(len(points))]), points, rcond=None)[0]
    set_array(data, CELLS, "Centroid", in_cells @ fit[:3] + fit[3])
    return data


def with_arrays(data, location, **functions):
    for leaf in datasets.leaves(data):
        x = sites(leaf, location)
        for name, function in functions.items():
            set_array(leaf, location, name, np.asarray(function(x), float))
    return data


def manufactured(data, location, dimension=3):
    """With the source and all the boundary arrays of `exact`. The mask holds the side x = 0."""
    with_arrays(data, POINTS, g=exact, slope=gradient, side=lambda x: x[:, 0] < 1e-9)
    return with_arrays(data, location, f=lambda x: laplacian(x, dimension))


CONDITIONS = {
    "Dirichlet": {"BoundaryValues": [POINTS, "g"]},
    "Neumann": {"BoundaryCondition": "Neumann", "BoundaryGradient": [POINTS, "slope"]},
}
CONDITIONS["mixed"] = {**CONDITIONS["Dirichlet"], **CONDITIONS["Neumann"], "FixedMask": [POINTS, "side"]}


@dataclass
class Solved:
    solution: np.ndarray
    residuals: np.ndarray
    removed: np.ndarray

    @property
    def iterations(self):
        return len(self.residuals) - 1


def read(stage, location):
    table = stage.algorithm.GetOutputDataObject(1)
    removed = stage.output.GetFieldData().GetArray("RemovedSource")
    return Solved(
        datasets.values(stage.output, location, "Solution")[:, 0],
        vtk_to_numpy(table.GetColumnByName("Residual")).copy(),
        vtk_to_numpy(removed).copy() if removed else np.empty(0),
    )


def poisson(data, location, **properties):
    return Stage("GyrePoisson", data, **{"SourceArray": [location, "f"], "Tolerance": TIGHT, **properties})


def solve(data, location=POINTS, **properties):
    with poisson(data, location, **properties) as stage:
        stage.update()
        return read(stage, location)


def error(solution, expected, up_to_a_constant=False):
    """The root mean square error, over the expected values' standard deviation."""
    difference = np.ravel(solution) - np.ravel(expected)
    return (np.std(difference) if up_to_a_constant else np.sqrt(np.mean(difference**2))) / np.std(expected)
