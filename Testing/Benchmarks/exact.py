"""How far a result is from the ABC flow's exact one. A fast wrong answer must not pass."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray
from vtkmodules.util.numpy_support import vtk_to_numpy
from vtkmodules.vtkCommonCore import vtkIdList

Array = NDArray[np.float64]

A, B, C = np.sqrt([3.0, 2.0, 1.0])
SAMPLES = 20_000


def array_of(data: Any, location: str, name: str) -> Any:
    array = (data.GetPointData() if location == "POINTS" else data.GetCellData()).GetArray(name)
    if array is None:
        raise RuntimeError(f"the update gave no array '{name}'")
    return vtk_to_numpy(array)


def velocity(positions: Array) -> Array:
    x, y, z = positions.T
    return np.column_stack(
        [A * np.sin(z) + C * np.cos(y), B * np.sin(x) + A * np.cos(z), C * np.sin(y) + B * np.cos(x)]
    )


def gradient(positions: Array) -> Array:
    x, y, z = positions.T
    zero = np.zeros_like(x)
    rows = (
        (zero, -C * np.sin(y), A * np.cos(z)),
        (B * np.cos(x), zero, -A * np.sin(z)),
        (-B * np.sin(x), C * np.cos(y), zero),
    )
    return np.column_stack([component for row in rows for component in row])


def _relative_error(result: Array, expected: Array) -> float:
    return float(np.linalg.norm(result - expected) / np.linalg.norm(expected))


def gradient_error(data: Any, location: str) -> float:
    """The relative L2 error on a sample. Without jitter a cell's vertex mean stands for its centroid."""
    result = array_of(data, location, "Gradient")
    if not np.isfinite(result).all():
        return float("inf")
    chosen = np.random.default_rng(0).choice(len(result), min(SAMPLES, len(result)), replace=False)
    ids = vtkIdList()

    def position(index: int) -> Any:
        if location == "POINTS":
            return data.GetPoint(index)
        data.GetCellPoints(index, ids)
        return np.mean([data.GetPoint(ids.GetId(i)) for i in range(ids.GetNumberOfIds())], axis=0)

    expected = gradient(np.array([position(int(index)) for index in chosen]))
    return _relative_error(result[chosen], expected)


def core_error(data: Any) -> float:
    """The RMS sine of the angle between the exact velocity and the exact real eigenvector, on the lines."""
    if data.GetNumberOfLines() == 0:
        return float("inf")
    positions = vtk_to_numpy(data.GetPoints().GetData())
    values, vectors = np.linalg.eig(gradient(positions).reshape(-1, 3, 3))
    axes = vectors[np.arange(len(values)), :, np.abs(values.imag).argmin(axis=1)].real
    u = velocity(positions)
    return float(np.linalg.norm(np.cross(u, axes)) / np.linalg.norm(u))


def _sampled_points(data: Any, name: str) -> tuple[Array, Array]:
    """An array's values at some points, and the exact velocity there."""
    chosen = np.random.default_rng(0).integers(data.GetNumberOfPoints(), size=SAMPLES)
    return array_of(data, "POINTS", name)[chosen], velocity(np.array([data.GetPoint(i) for i in chosen]))


def pressure_error(data: Any) -> float:
    """The flow's vorticity is its velocity, so p + u^2 / 2 is the same everywhere."""
    pressure, u = _sampled_points(data, "Pressure")
    expected = -(u**2).sum(axis=1) / 2
    return _relative_error(pressure - pressure.mean(), expected - expected.mean())


def solenoidal_error(data: Any) -> float:
    """The flow has no divergence, so all of it is solenoidal."""
    return _relative_error(*_sampled_points(data, "Solenoidal"))


def sampling_error(data: Any) -> float:
    """Of the velocity that a surface or an image carries."""
    return _relative_error(*_sampled_points(data, "Velocity"))


def speed_error(data: Any, level: float) -> float:
    """How far the exact speed is from the level on an isosurface, beside the sampling error."""
    speed = np.linalg.norm(_sampled_points(data, "Velocity")[1], axis=1)
    return max(_relative_error(speed, np.full_like(speed, level)), sampling_error(data))


def q_error(data: Any) -> float:
    """The same for the Q-criterion, relative to its greatest value."""
    positions = vtk_to_numpy(data.GetPoints().GetData())[:: max(data.GetNumberOfPoints() // SAMPLES, 1)]
    j = gradient(positions).reshape(-1, 3, 3)
    q = -0.5 * np.einsum("nij,nji->n", j, j)
    return float(np.sqrt(np.mean((q - array_of(data, "POINTS", "Q Criterion")[0]) ** 2)) / (A * B))


def line_error(data: Any, name: str, flow: Callable[[Array], Array] | None) -> float:
    """The median sine between a segment and the flow at its middle: the exact one, or else the output's."""
    points = vtk_to_numpy(data.GetPoints().GetData())
    starts = np.random.default_rng(0).integers(len(points) - 1, size=SAMPLES)
    starts = starts[~np.isin(starts + 1, vtk_to_numpy(data.GetLines().GetOffsetsArray()))]
    first, second = points[starts].astype(float), points[starts + 1].astype(float)
    carried = array_of(data, "POINTS", name)
    along = flow((first + second) / 2) if flow else carried[starts] + carried[starts + 1]
    lengths = np.linalg.norm(second - first, axis=1) * np.linalg.norm(along, axis=1)
    return float(
        np.median(np.linalg.norm(np.cross(second - first, along), axis=1)[lengths > 0] / lengths[lengths > 0])
    )
