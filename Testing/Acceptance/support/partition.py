"""Cuts a mesh into parts, as a parallel reader would."""

import numpy as np

from support.datasets import values
from support.mesh import CELLS, FIELD, POINTS

GHOSTS = "vtkGhostType"
DUPLICATE, HIDDEN_POINT, HIDDEN_CELL = 1, 2, 32
ORIGINAL_IDS = "OriginalIds"
POISON = 1e6


def numbered(mesh):
    mesh = mesh.with_array(POINTS, ORIGINAL_IDS, np.arange(len(mesh.points)))
    return mesh.with_array(CELLS, ORIGINAL_IDS, np.arange(len(mesh.cells)))


def original_ids(data, location):
    """For each point or cell of these parts, its index in the undivided mesh."""
    return values(data, location, ORIGINAL_IDS)[:, 0].astype(int)


def sectors(mesh, count):
    """Owners like a cake's slices about a tilted axis: ragged seams, and a line where all parts meet."""
    x = mesh.sites(CELLS) - mesh.points.mean(axis=0)
    angle = np.arctan2(x[:, 1] + 0.3 * x[:, 2], x[:, 0] - 0.2 * x[:, 2])
    return np.floor((angle / (2 * np.pi) + 0.53) * count).astype(int) % count


def scattered(mesh, count):
    """Owners at random: parts one cell thin, so that a stencil spans several."""
    return np.random.default_rng(2).integers(count, size=len(mesh.cells))


def split(mesh, owners, ghosts=False):
    """One mesh for each owner, with ORIGINAL_IDS and, if asked, a layer of ghost cells."""
    mesh, parts = numbered(mesh), []
    for owner in range(owners.max() + 1):
        chosen = np.flatnonzero(owners == owner)
        if not ghosts:
            parts.append(mesh.subset(chosen))
            continue
        touched = set(mesh.used_points(chosen))
        ghost_points = np.ones(len(mesh.points), np.uint8)
        ghost_points[list(touched)] = 0
        ghost_points[mesh.used_points(np.flatnonzero(owners < owner))] = (
            DUPLICATE  # The lowest part owns a seam.
        )
        marked = mesh.with_array(POINTS, GHOSTS, ghost_points)
        marked = marked.with_array(CELLS, GHOSTS, (owners != owner).astype(np.uint8))
        parts.append(
            marked.subset([i for i, cell in enumerate(mesh.cells) if touched.intersection(cell.ids)])
        )
    return parts


def with_disagreeing_copies(parts):
    """The parts with noise on each copy of a point's value, which cancels in the mean of the copies."""
    ids = [part.arrays[POINTS, ORIGINAL_IDS] for part in parts]
    noise = [np.random.default_rng(index).normal(size=(len(own), 3)) for index, own in enumerate(ids)]
    counts = np.bincount(np.concatenate(ids))
    means = np.zeros((len(counts), 3))
    np.add.at(means, np.concatenate(ids), np.concatenate(noise) / counts[np.concatenate(ids), None])
    return [
        part.with_array(POINTS, FIELD, part.arrays[POINTS, FIELD] + own_noise - means[own])
        for part, own, own_noise in zip(parts, ids, noise, strict=True)
    ]
