"""Vortices whose cores are known."""

import numpy as np

from support import lattices

CORE_RADIUS = 0.2
RING_RADIUS = 0.5
Z = (0, 0, 1)
TILTED = (0.3, 0.5, 1)


def unit(vector):
    return np.asarray(vector, float) / np.linalg.norm(vector)


def lamb_oseen(x, axis=Z, axial_speed=1.0, through=(0, 0, 0), radius=CORE_RADIUS):
    around = np.cross(unit(axis), x - through)
    squared = np.maximum((around**2).sum(axis=1, keepdims=True), 1e-300)
    return around * -np.expm1(-squared / radius**2) / squared + axial_speed * unit(axis)


def with_noise(velocity, share=0.03):
    top_speed = np.linalg.norm(velocity, axis=1).max()
    return velocity + share * top_speed * np.random.default_rng(0).normal(size=velocity.shape)


def ring(x, swirl=0.0):
    """A Lamb-Oseen vortex bent into a circle, fading before it meets itself."""
    outward = x * [1, 1, 0] / np.maximum(np.hypot(x[:, :1], x[:, 1:2]), 1e-30)
    offset = x - RING_RADIUS * outward
    squared = np.maximum((offset**2).sum(axis=1, keepdims=True), 1e-300)
    profile = -np.expm1(-squared / 0.15**2) / squared * np.exp(-((squared / 0.16) ** 2))
    return np.cross(np.cross(Z, outward), offset) * profile + swirl * np.cross(Z, x)


def tilted_ring(x):
    return lattices.rotate(ring(x @ lattices.ROTATION))
