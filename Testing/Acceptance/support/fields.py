"""Velocity fields with known Jacobians. Each maps n x 3 positions to n x 3 vectors."""

import numpy as np

# No symmetry and no zeros, so that a transposed or missing component shows. It swirls in every plane that
# the tests use.
JACOBIAN = np.array([[0.3, -2.0, 0.7], [1.6, -0.4, -1.1], [-0.5, 0.9, 0.6]])
OFFSET = np.array([0.8, -1.3, 0.4])

_WAVES = np.array([[0.9, -1.1, 1.2], [-1.3, -0.7, 0.9], [-0.6, 1.5, 0.8]])
_PHASES = np.array([2.0, -0.3, 1.1])
# A vortex passes through here, and so through the unit cube and square, rotated or not.
_AT_REST = np.array([0.27, 0.63, 0.36])


def linear(x, jacobian=JACOBIAN):
    return x @ jacobian.T + OFFSET


def smooth(x):
    """Not linear, so a stencil cut short at a seam gives another answer."""
    return np.sin(x @ _WAVES.T + _PHASES) - np.sin(_WAVES @ _AT_REST + _PHASES)


def smooth_gradient(x):
    """In VTK's order: component 3i + j is du_i/dx_j."""
    return (np.cos(x @ _WAVES.T + _PHASES)[:, :, None] * _WAVES).reshape(-1, 9)


def across(normal):
    """The projection onto the plane with this normal."""
    normal = np.asarray(normal, float)
    return np.eye(3) - np.outer(normal, normal) / (normal @ normal)
