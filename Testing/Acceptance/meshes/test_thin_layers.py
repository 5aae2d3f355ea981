"""Boundary layers on a curved wall, whose cells are far thinner than their chords' sag."""

import unittest

import numpy as np
from vtkmodules.vtkCommonDataModel import VTK_QUAD, VTK_TRIANGLE

from gradient.common import EXACT_METHODS, gradient
from meshes.common import LOCATIONS, SPLITS, lattice, painted, sites, split, unstructured
from poisson import common as poisson
from streamlines.common import rotation, trace
from support import datasets, fields
from support.checks import assert_close, for_each
from support.mesh import CELLS, FIELD, POINTS, Mesh, set_array
from support.pipeline import run

ASPECTS = (1e2, 1e3, 1e5)
GROWTH = 1.2


class Layer:
    """On a unit cylinder, or on part of a unit sphere. Uneven spacing makes the sag vary."""

    def __init__(self, shape, aspect, around=48, layers=24, is_round=False):
        edge = 2 * np.pi / around
        heights = edge / aspect * (GROWTH ** np.arange(layers + 1) - 1) / (GROWTH - 1)
        count = 8 if is_round else around
        shifts = np.random.default_rng(1).uniform(-0.25, 0.25, (2, count + 1)) * is_round
        places, hexahedra = lattice(
            heights, (np.arange(count + 1) + shifts[0]) * edge, (np.arange(5) + shifts[1, :5]) * edge
        )
        self.height, angle, z = places.T
        self.normal = np.column_stack([np.cos(angle), np.sin(angle), z * is_round])
        self.normal /= np.linalg.norm(self.normal, axis=1, keepdims=True)
        self.points = self.normal * (1 + self.height[:, None]) + np.outer(z, [0, 0, not is_round])
        self.cells, kind = split(hexahedra, shape)
        self.grid = unstructured(self.points, self.cells, kind)
        faces = hexahedra[self.height[hexahedra[:, 0]] == 0]
        corners = [(0, 3, 7, 4)] if shape == "hexahedra" else [(0, 3, 7), (0, 7, 4)]
        self.wall = unstructured(
            self.points,
            faces[:, corners].reshape(-1, len(corners[0])),
            VTK_QUAD if len(corners) == 1 else VTK_TRIANGLE,
        )
        self.depth = heights[-1] / 4

    def in_cells(self, values):
        return values[self.cells].mean(axis=1)

    def profile(self):
        return 1 - np.exp(-self.in_cells(self.height) / self.depth)

    def holding(self, values, has_wall=True):
        set_array(self.grid, CELLS, FIELD, values)
        set_array(self.wall, CELLS, FIELD, np.zeros((self.wall.GetNumberOfCells(), *values.shape[1:])))
        return datasets.multiblock(self.grid, *[self.wall] * has_wall)


class TestValues(unittest.TestCase):
    @for_each(SPLITS, ASPECTS, (False, True), (True, False))
    def test_lines_have_the_cells_speeds(self, shape, aspect, is_round, has_wall):
        layer = Layer(shape, aspect, is_round=is_round)
        along = np.cross([0, 0, 1], layer.in_cells(layer.normal))
        velocity = along / np.linalg.norm(along, axis=1, keepdims=True) * layer.profile()[:, None]
        chosen = np.arange(len(layer.cells) // 4, len(layer.cells) // 2, 23)
        lines = trace(
            layer.holding(velocity, has_wall),
            layer.in_cells(layer.points)[chosen],
            CELLS,
            MaximumStreamlineLength=0.02,
        )
        self.assertLess(np.linalg.norm(lines.values(FIELD), axis=1).max(), 1)
        at_seeds = lines.values(FIELD)[[ids[0] for ids in lines.ids]]
        self.assertLess(np.abs(at_seeds - velocity[chosen[lines.of_cells("SeedIds")]]).max(), 0.05)

    @for_each(SPLITS)
    def test_a_linear_field_stays_exact(self, shape):
        layer = Layer(shape, 1e3)
        lines = trace(
            painted(layer.grid, rotation, [CELLS]),
            layer.in_cells(layer.points)[::50],
            CELLS,
            MaximumStreamlineLength=0.1,
        )
        assert_close(lines.values(FIELD), rotation(lines.points), 1e-8)


class TestGradients(unittest.TestCase):
    @for_each(SPLITS, ASPECTS, EXACT_METHODS, (False, True))
    def test_the_normal_derivative(self, shape, aspect, method, is_round):
        layer = Layer(shape, aspect, is_round=is_round)
        found = gradient(layer.holding(layer.profile()), CELLS, Method=method)[: len(layer.cells)]
        ratio = (found * layer.in_cells(layer.normal)).sum(axis=1) * layer.depth / (1 - layer.profile())
        # The worst cell is off by 0.15. A fit that misses the layer keeps 7% of the slope.
        assert_close(ratio[layer.in_cells(layer.height) < 2 * layer.depth], 1, 0.2)

    @for_each(SPLITS, EXACT_METHODS, LOCATIONS)
    def test_a_linear_field(self, shape, method, location):
        found = gradient(
            painted(Layer(shape, 1e4, is_round=True).grid, fields.linear), location, Method=method
        )
        assert_close(found, fields.JACOBIAN.ravel(), 1e-6)

    def test_a_seam_along_the_layer_does_not_show(self):
        layer = Layer("tetrahedra", 1e3, 24, 12)
        mesh = Mesh.of(layer.grid).with_array(CELLS, FIELD, layer.profile())
        is_low = layer.in_cells(layer.height) < layer.height[5]
        order = np.argsort(~is_low, kind="stable")
        parts = datasets.multiblock(*(mesh.subset(np.flatnonzero(side)).grid() for side in (is_low, ~is_low)))
        assert_close(gradient(parts, CELLS), gradient(mesh.grid(), CELLS)[order], 1e-8)


def deep_layer(shape, aspect, around=24):
    """Out to where its cells are about as deep as wide."""
    return Layer(shape, aspect, around, int(np.log(0.3 * aspect + 2) / np.log(GROWTH)))


class TestSolves(unittest.TestCase):
    @for_each(SPLITS, (10, *ASPECTS), LOCATIONS)
    def test_the_pressure_of_a_rotation(self, shape, aspect, location):
        grid = painted(deep_layer(shape, aspect).grid, rotation, [location])
        pressure = datasets.values(
            run("GyrePressureFromVelocity", grid, Vectors=[location, FIELD]), location, "Pressure"
        )
        expected = (sites(grid, location)[:, :2] ** 2).sum(axis=1) / 2
        self.assertLess(np.ptp(pressure[:, 0] - expected), 0.05 * np.ptp(expected))

    @for_each(SPLITS, ASPECTS, LOCATIONS, ("Dirichlet", "Neumann"))
    def test_poisson(self, shape, aspect, location, condition):
        def solution(x):
            return x[:, 0] ** 2 + x[:, 1] + x[:, 2] ** 2

        errors = []
        for around in (16, 32):
            grid = deep_layer(shape, aspect, around).grid
            poisson.with_arrays(grid, POINTS, g=solution, slope=lambda x: x * [2, 0, 2] + [0, 1, 0])
            poisson.with_arrays(grid, location, f=lambda x: 4 + 0 * x[:, 0])
            solved = poisson.solve(grid, location, **poisson.CONDITIONS[condition], Tolerance=1e-8)
            self.assertLess(solved.iterations, 150)
            misses = solved.solution - solution(sites(grid, location))
            errors.append(np.std(misses) if condition == "Neumann" else np.sqrt(np.mean(misses**2)))
        self.assertLess(errors[1], max(errors[0] / 3, 1e-6), errors)
