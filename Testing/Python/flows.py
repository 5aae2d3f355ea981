"""Meshes of numpy arrays with flows whose answers are known, and what this Python has."""

import os
import unittest
from importlib import util
from pathlib import Path

import numpy as np

import gyre

ROOT = Path(os.environ.get("GYRE_ROOT", Path(__file__).resolve().parents[2]))
SHARED = Path(os.environ.get("GYRE_DATA", ROOT.parent / "shared" / "data"))
JACOBIAN = np.array([[1.0, -2, 0.5], [3, 0.25, -1], [-0.5, 2, 4]])
CUBE = np.array([(0, 0, 0), (1, 0, 0), (1, 1, 0), (0, 1, 0), (0, 0, 1), (1, 0, 1), (1, 1, 1), (0, 1, 1)])
CUBE_FACES = np.array([(0, 3, 2, 1), (4, 5, 6, 7), (0, 1, 5, 4), (1, 2, 6, 5), (2, 3, 7, 6), (3, 0, 4, 7)])

needs_vtk = unittest.skipUnless(util.find_spec("vtkmodules"), "there is no VTK")
needs_pyvista = unittest.skipUnless(util.find_spec("pyvista"), "there is no PyVista")


def lattice(count):
    """The points of a grid over [-1, 1]^3, with x fastest."""
    return np.stack(np.meshgrid(*[np.linspace(-1, 1, count)] * 3, indexing="ij")[::-1], -1).reshape(-1, 3)


def linear(points):
    return points @ JACOBIAN.T


def helix(points, rate=1.0):
    """A solid body that turns about a line beside the z axis, and rises."""
    x, y, _ = points.T
    return rate * np.column_stack([0.013 - y, x - 0.021, np.full(len(x), 0.25)])


def hexahedra(count=6, field=linear):
    points = lattice(count)
    strides = np.array([1, count, count**2])
    first = np.rint((lattice(count - 1) + 1) / 2 * (count - 2)).astype(int) @ strides
    return gyre.Mesh(points, first[:, None] + CUBE @ strides, point_data={"U": field(points)})


def polyhedra(count=6, field=linear):
    mesh = hexahedra(count, field)
    corners = mesh.cells.reshape(-1, 8)
    faces = np.arange(6 * len(corners) + 1)
    lists = faces[::6], faces[:-1], 4 * faces, corners[:, CUBE_FACES].ravel()
    return gyre.Mesh(mesh.points, corners, "polyhedron", faces=lists, point_data=mesh.point_data)


def assert_linear(gradient, scale=1.0):
    expected = np.broadcast_to(scale * JACOBIAN.ravel(), np.shape(gradient))
    assert len(expected) > 0
    np.testing.assert_allclose(gradient, expected, atol=1e-10)
