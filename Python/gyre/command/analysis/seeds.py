"""Chooses the seeds of streamlines around the vortex cores."""

from __future__ import annotations

import numpy as np
from vtkmodules.util.numpy_support import vtk_to_numpy

from ..recipe import VtkObject
from .filters import run_filter
from .flow import Flow
from .mesh import Floats, values

MOST_CORES = 6
STATIONS = (0.25, 0.6)  # along a core
SEEDS_A_RING = 4
RING_RADIUS = 3  # in the core's segments, which are about a cell long
RADII_IN_2D = np.arange(1, 7) / 6  # of the reach
REACH_IN_2D = 0.3  # of the mesh's width
POINTS_IN_REACH = 3000  # at most, so that the seeds stay near a vortex in a mesh with a far field
SEEDS_WITHOUT_CORES = 40
MAX_DETOUR = 40


def strongest(cores: VtkObject) -> list[Floats]:
    """The points of the cores with the most swirl along them."""
    cells = cores.GetLines() if cores.GetNumberOfLines() else cores.GetVerts()
    ids = np.split(vtk_to_numpy(cells.GetConnectivityArray()), vtk_to_numpy(cells.GetOffsetsArray())[1:-1])
    swirl = vtk_to_numpy(cores.GetPointData().GetArray("Swirling Strength"))
    points = vtk_to_numpy(cores.GetPoints().GetData()).astype(np.float64)
    return [points[each] for each in sorted(ids, key=lambda each: -swirl[each].sum())[:MOST_CORES]]


def rings_around(core: Floats) -> Floats:
    segments = np.diff(core, axis=0)
    radius = RING_RADIUS * np.median(np.linalg.norm(segments, axis=1))
    angles = np.linspace(0, 2 * np.pi, SEEDS_A_RING, endpoint=False)
    rings = []
    for index in (int(share * len(segments)) for share in STATIONS):
        across = np.linalg.svd(segments[index : index + 1])[2][1:]
        rings.append(core[index] + radius * np.column_stack([np.cos(angles), np.sin(angles)]) @ across)
    return np.concatenate(rings)


def _distances_in_plane(centre: Floats, flow: Flow) -> Floats:
    """To the points of the blocks that list theirs. A uniform grid has no far field."""
    blocks = [block.data for block in flow.mesh.volume if block.data.IsA("vtkPointSet")]
    offsets = np.concatenate(
        [np.empty((0, 3)), *(vtk_to_numpy(each.GetPoints().GetData()) - centre for each in blocks)]
    )
    if flow.mesh.flat_axis is not None:
        offsets[:, flow.mesh.flat_axis] = 0
    distances: Floats = np.linalg.norm(offsets, axis=1)
    return distances


def rays_from(centre: Floats, flow: Flow) -> Floats:
    """Towards the middle of a 2D mesh, along its longest side or a wedge's radius."""
    size = np.ptp(flow.mesh.bounds, axis=0)
    inwards = np.where(centre < flow.mesh.bounds.mean(axis=0), 1, -1) * np.eye(3)[size.argmax()]
    reach = REACH_IN_2D * np.median(size)
    if (body := flow.mesh.revolution) is not None:
        inwards = 2.5 * body.radial * np.sign(body.radial @ (flow.mesh.bounds.mean(axis=0) - centre))
    elif len(distances := _distances_in_plane(centre, flow)) > POINTS_IN_REACH:
        reach = min(reach, np.partition(distances, POINTS_IN_REACH)[POINTS_IN_REACH])
    rays: Floats = centre + np.outer(RADII_IN_2D * reach, inwards)
    return rays


def scattered(flow: Flow) -> Floats:
    """The middles of cells all over the largest block; or valid points, where some are missing."""
    if flow.cleaning is not None and flow.cleaning.missing and flow.velocity.association == "POINTS":
        data = flow.mesh.volume[0].data
        valid = np.flatnonzero(vtk_to_numpy(data.GetPointData().GetArray("ValidMask")))
        chosen = np.random.default_rng(0).permutation(valid)[:SEEDS_WITHOUT_CORES]
        return np.array([data.GetPoint(i) for i in chosen.tolist() or [0]])
    block = max((block.data for block in flow.mesh.volume), key=lambda data: data.GetNumberOfCells())
    chosen = np.random.default_rng(0).permutation(block.GetNumberOfCells())[:SEEDS_WITHOUT_CORES]
    return np.array([vtk_to_numpy(block.GetCell(int(i)).GetPoints().GetData()).mean(axis=0) for i in chosen])


def that_give_lines(seeds: Floats, flow: Flow) -> Floats:
    """A ring may reach through a wall, and a saved state should open without a warning."""
    brief = {"maximum_steps": 1, "compute_vorticity": False, "interpolate_arrays": False}
    trial = run_filter("streamlines", flow, flow.properties.get("streamlines", {}) | brief, seeds=seeds)
    ids = trial.source.data.GetCellData().GetArray("SeedIds")
    kept: Floats = seeds[np.unique(vtk_to_numpy(ids))] if ids is not None else seeds[:0]
    return kept


def detour(flow: Flow) -> float:
    """How much longer the swirl makes a line than its trace in a wedge's plane."""
    if (body := flow.mesh.revolution) is None:
        return 1.0
    velocity = values(flow.mesh.volume, flow.velocity.association, flow.velocity.name)
    speed = np.linalg.norm(velocity, axis=1).sum()
    in_plane = np.hypot(velocity @ body.axis, velocity @ body.radial).sum()
    return float(2 * speed / in_plane) if 2 * speed < MAX_DETOUR * in_plane else MAX_DETOUR


def choose_seeds(flow: Flow, cores: VtkObject) -> tuple[Floats, float]:
    """The seeds, and how far to follow each in either direction."""
    size = np.ptp(flow.mesh.bounds, axis=0)
    if cores.GetNumberOfCells():
        found = strongest(cores)
        if (body := flow.mesh.revolution) is not None:
            found = [body.turned_into_wedge(core[len(core) // 2 :]) for core in found]
        if flow.mesh.is_solid:
            seeds = np.concatenate([rings_around(core) for core in found])
            length = 1.5 * max(np.linalg.norm(np.diff(core, axis=0), axis=1).sum() for core in found)
            # A core may only span the narrow side of a period, while the flow round it runs the whole way.
            length = max(length, size.max()) if flow.mesh.is_periodic else length
        else:
            seeds, length = np.concatenate([rays_from(core[0], flow) for core in found]), size.max()
        if len(seeds := that_give_lines(seeds, flow)):
            return seeds, float(length)
    return scattered(flow), float(size.max())
