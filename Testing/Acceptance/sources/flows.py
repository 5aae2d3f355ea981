"""GyreTestFlow's formulas, written again in numpy, each with the bounds of its cube."""

import numpy as np
from numpy import cos, pi, sin


def abc(x, y, z):
    a, b, c = np.sqrt([3, 2, 1])
    return a * sin(z) + c * cos(y), b * sin(x) + a * cos(z), c * sin(y) + b * cos(x)


def linear(x, y, z):
    return x - y, x + z, y


def lamb_oseen(x, y, z):
    squared = np.maximum(x**2 + y**2, 1e-300)
    rate = -np.expm1(-squared / 0.04) / squared
    return -rate * y, rate * x, np.ones_like(z)


def dipole(x, y, z):
    radius = 0.25
    r = np.maximum(np.sqrt(x**2 + y**2 + z**2), 1e-3)
    outside, strength = r >= radius, radius**3 / (2 * r**3)
    pull = -3 * strength * x / r**2
    return outside * (1 + strength + pull * x), outside * pull * y, outside * pull * z


def tornado(x, y, z):
    x, y = x - (0.5 + 0.1 * sin(10 * z)), y - (0.5 + 0.1 * cos(3 * z))
    d = np.hypot(x, y)
    r, r2 = 0.1 + 0.4 * z**2 + 0.1 * z * sin(8 * z), 0.2 + 0.1 * z
    g = np.where(np.abs(r - d) > r2, 0.8 - np.abs(r - d), 1)
    z0 = np.maximum(0, 0.1 * (0.1 - d * z))
    distance = np.hypot(d, z0)
    s = (r + r2 - distance) * g / ((distance + 1e-11) * (1 + z))
    return s * y + 0.1 * x, -s * x + 0.1 * y, s * z0


def deformation(x, y, z):
    return (
        2 * sin(pi * x) ** 2 * sin(2 * pi * y) * sin(2 * pi * z),
        -sin(2 * pi * x) * sin(pi * y) ** 2 * sin(2 * pi * z),
        -sin(2 * pi * x) * sin(2 * pi * y) * sin(pi * z) ** 2,
    )


def shear(x, y, _z):
    return (
        sin(pi * x) ** 2 * sin(2 * pi * y),
        -sin(2 * pi * x) * sin(pi * y) ** 2,
        (1 - 2 * np.hypot(x - 0.5, y - 0.5)) ** 2,
    )


FLOWS = {
    "ABC": (abc, (0, 2 * pi)),
    "Linear": (linear, (-1, 1)),
    "Tornado": (tornado, (0, 1)),
    "Dipole": (dipole, (-1, 1)),
    "Lamb-Oseen": (lamb_oseen, (-1, 1)),
    "Deformation": (deformation, (0, 1)),
    "Shear": (shear, (0, 1)),
}


def velocity(flow, positions):
    return np.column_stack(FLOWS[flow][0](*positions.T))
