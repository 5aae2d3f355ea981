"""Exact flows as a measurement spoils them. Lengths are in cells, and the top speed is about 1."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

Array = Any  # numpy's operators lose their types

# Of a Lamb-Oseen vortex of radius 1: where its speed peaks, and the share of its circulation within that.
PEAK_RADIUS, PEAK_SHARE = 1.12091, 0.71533


def lamb_oseen(x: Array, centre: ArrayLike, radius: float) -> Array:
    """Its top speed is 1; a negative radius turns it clockwise."""
    offset = x[:, :2] - centre
    squared = np.maximum((offset**2).sum(axis=1), 1e-30)
    rate = radius * PEAK_RADIUS / PEAK_SHARE * -np.expm1(-squared / radius**2) / squared
    return np.column_stack([-offset[:, 1] * rate, offset[:, 0] * rate, 0 * rate])


class Pair:
    """Two vortices that turn against each other, in a square of n by n vectors."""

    def __init__(self, n: int = 64) -> None:
        self.n, self.radius = n, 5 * n / 64
        self.centres = np.array([[0.3484, 0.4937], [0.6594, 0.5109]]) * n
        self.points = np.stack([*np.mgrid[:n, :n][::-1], np.zeros((n, n))], axis=-1).reshape(-1, 3)
        self.velocity = self.at(self.points)

    def at(self, x: Array) -> Array:
        return lamb_oseen(x, self.centres[0], self.radius) + lamb_oseen(x, self.centres[1], -self.radius)

    def stagnation_points(self) -> Array:
        """Each vortex's wind moves the other's point of rest off its centre. By Newton's method."""
        x = self.centres.copy()
        for _ in range(20):
            slopes = np.stack([self.at(x + step) - self.at(x - step) for step in 1e-5 * np.eye(2)], axis=-1)
            x -= np.linalg.solve(slopes[:, :2] / 2e-5, self.at(x)[:, :2, None])[..., 0]
        return x

    def pressure(self, refinement: int = 4) -> Array:
        """The potential that best fits -u . grad u in the square, by cosine series on a finer grid."""
        m = (self.n - 1) * refinement + 1
        x = np.stack(np.meshgrid(np.arange(m), np.arange(m)), axis=-1).reshape(-1, 2) / refinement
        u = self.at(x)
        push = -(self.at(x + 1e-5 * u[:, :2]) - self.at(x - 1e-5 * u[:, :2])).reshape(m, m, 3) / 2e-5
        waves = np.pi * np.arange(m) / (self.n - 1)
        phases = np.outer(waves, np.arange(m) / refinement)
        weights = np.r_[0.5, np.ones(m - 2), 0.5]
        cosines, slopes = np.cos(phases) * weights, -waves[:, None] * np.sin(phases) * weights
        norms = (cosines * np.cos(phases)).sum(axis=1)
        stiffness = (waves[:, None] ** 2 + waves**2) * np.outer(norms, norms)
        stiffness[0, 0] = np.inf
        modes = (cosines @ push[..., 0] @ slopes.T + slopes @ push[..., 1] @ cosines.T) / stiffness
        return (np.cos(phases).T @ modes @ np.cos(phases))[::refinement, ::refinement].ravel()


def spoiled(
    velocity: Array,
    seed: int,
    noise: float = 0.02,
    outliers: float = 0.05,
    dropouts: float = 0.1,
    components: int = 2,
) -> tuple[Array, Array]:
    """The measured vectors, and which of them are outliers."""
    random, count = np.random.default_rng(seed), len(velocity)
    measured = velocity.copy()
    measured[:, :components] += noise * random.normal(size=(count, components))
    is_outlier = random.random(count) < outliers
    measured[is_outlier, :components] = random.uniform(-1, 1, (is_outlier.sum(), components))
    is_missing = random.random(count) < dropouts
    measured[is_missing] = np.nan
    return measured, is_outlier & ~is_missing


def pipe(x: Array, middle: ArrayLike, direction: ArrayLike, radius: float) -> tuple[Array, Array]:
    """Poiseuille flow, NaN outside, and its pressure for a viscosity of 1."""
    along = np.array(direction) / np.linalg.norm(direction)
    distance = (x - middle) @ along
    speed = 1 - (((x - middle) ** 2).sum(axis=1) - distance**2) / radius**2
    return np.where(speed[:, None] > 0, np.outer(speed, along), np.nan), -4 / radius**2 * distance
