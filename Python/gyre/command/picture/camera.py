"""Points the camera."""

import numpy as np

from ..analysis.mesh import Floats, Mesh, coordinates
from .scene import SIZE

Camera = tuple[float, ...]  # as View.camera

ASPECT = SIZE[0] / SIZE[1]
# The share of the picture's width and height that is clear of the caption and the legend.
CLEAR = np.array([0.92, 0.76])


def unit(vector: Floats) -> Floats:
    scaled: Floats = vector / np.linalg.norm(vector)
    return scaled


def corners(box: Floats) -> Floats:
    return np.array([(x, y, z) for x in box[:, 0] for y in box[:, 1] for z in box[:, 2]])


def frame(points: Floats, towards_camera: Floats, up: Floats) -> Camera:
    """Fits the points into the picture, in parallel projection."""
    back = unit(towards_camera)
    right = unit(np.cross(up, back))
    axes = np.array([right, np.cross(back, right), back])
    seen = points @ axes.T
    low, high = seen.min(axis=0), seen.max(axis=0)
    centre = (low + high) / 2 @ axes
    half_height = float(((high - low)[:2] / CLEAR / (ASPECT, 1)).max()) / 2
    return tuple(
        map(float, (*(centre + 4 * np.linalg.norm(high - low) * back), *centre, *axes[1], half_height))
    )


def thinnest_axis(mesh: Mesh) -> int:
    return int(np.argmin(np.ptp(mesh.bounds, axis=0))) if mesh.flat_axis is None else mesh.flat_axis


def plane_window(mesh: Mesh) -> Floats:
    """The box of a flat mesh that is worth showing. It is where the points are: a far field has few."""
    low, high = np.array([np.percentile(coordinates(mesh.volume, i), (10, 90)) for i in range(3)]).T
    margin = 0.3 * np.delete(high - low, thinnest_axis(mesh)).max()
    box: Floats = np.clip([low - margin, high + margin], *mesh.bounds)
    return mesh.bounds if np.all(np.ptp(box, axis=0) >= 0.4 * np.ptp(mesh.bounds, axis=0)) else box


def look_at_plane(mesh: Mesh, window: Floats) -> Camera:
    axis = thinnest_axis(mesh)
    towards_camera = np.array([(1.0, 0, 0), (0, -1, 0), (0, 0, 1)])[axis]
    return frame(corners(window), towards_camera, np.eye(3)[1 if axis == 2 else 2])


def look_at_solid(mesh: Mesh, subject: Floats, mean_velocity: Floats) -> Camera:
    """Looks at the subject's points from upstream, above and to one side, taking z as up."""
    up = np.eye(3)[2]
    along = int(np.argmax(np.abs(mean_velocity[:2])))
    downstream = np.eye(3)[along] * (-1 if mean_velocity[along] < 0 else 1)
    side = np.cross(downstream, up)
    # A subject against a wall or a symmetry plane is seen from the open side.
    if (mesh.bounds.mean(axis=0) - subject.mean(axis=0)) @ side < -0.1 * abs(np.ptp(mesh.bounds, 0) @ side):
        side = -side
    return frame(subject, side - 0.7 * downstream + 0.9 * up, up)


def shift_to_front(camera: Camera, mesh: Mesh) -> tuple[float, ...]:
    """A flat mesh would hide what lies in it. Moving that along the view does not show."""
    if mesh.flat_axis is None:
        return (0.0, 0.0, 0.0)
    size = np.ptp(mesh.bounds, axis=0)
    towards_camera = unit(np.subtract(camera[:3], camera[3:6]))
    return tuple(map(float, towards_camera * (size[mesh.flat_axis] + 1e-3 * size.max())))
