"""Surfaces as CAD exports them, of long slivers and fans. Each has n points on a circle of radius 0.5."""

import numpy as np

from fronts.surfaces import Surface, revolved

RADIUS, HEIGHT = 0.5, 1.22


def _circle(n, z=0.0):
    angles = 2 * np.pi * np.arange(n) / n
    return np.column_stack([RADIUS * np.cos(angles), RADIUS * np.sin(angles), np.full(n, z)])


def base_area(n):
    return n / 2 * RADIUS**2 * np.sin(2 * np.pi / n)


def disc(n):
    ids = np.arange(n)
    return Surface(
        np.vstack([_circle(n), [0, 0, 0]]), np.column_stack([np.full(n, n), ids, np.roll(ids, -1)])
    )


def cylinder(n):
    return revolved(RADIUS * np.array([0, 1, 1, 0]), HEIGHT / 2 * np.array([1, 1, -1, -1]), n)


def cone(n):
    return revolved(RADIUS * np.array([0, 1, 0]), HEIGHT / 2 * np.array([1, -1, -1]), n)


def _capped(n, cap):
    low, high = np.arange(n), np.arange(n) + n
    sides = [
        np.column_stack([low, np.roll(low, -1), np.roll(high, -1)]),
        np.column_stack([low, np.roll(high, -1), high]),
    ]
    points = np.vstack([_circle(n, -HEIGHT / 2), _circle(n, HEIGHT / 2)])
    return Surface(points, np.vstack([*sides, cap[:, ::-1], cap + n]))


def cylinder_fanned_from_its_rim(n):
    ids = np.arange(1, n - 1)
    return _capped(n, np.column_stack([0 * ids, ids, ids + 1]))


def cylinder_capped_by_strips(n):
    order = np.column_stack([np.arange(n), n - 1 - np.arange(n)]).ravel()[:n]
    return _capped(n, np.sort(np.column_stack([order[:-2], order[1:-1], order[2:]]), axis=1))


# Each with its share of the cylinder's volume.
SOLIDS = {cylinder: 1, cone: 1 / 3, cylinder_fanned_from_its_rim: 1, cylinder_capped_by_strips: 1}


def volume_of(shape, n):
    return SOLIDS[shape] * HEIGHT * base_area(n)
