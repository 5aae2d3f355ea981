"""Flows whose pressure is known."""

import numpy as np

from poisson.common import sites
from support import datasets
from support.mesh import FIELD, set_array
from support.pipeline import run


def taylor_green(x):
    a, b = 2 * np.pi * x[:, 0], 2 * np.pi * x[:, 1]
    return np.column_stack([np.sin(a) * np.cos(b), -np.cos(a) * np.sin(b), 0 * a])


def taylor_green_pressure(x):
    return (np.cos(4 * np.pi * x[:, 0]) + np.cos(4 * np.pi * x[:, 1])) / 4


def painted(data, location, flow):
    for leaf in datasets.leaves(data):
        set_array(leaf, location, FIELD, flow(sites(leaf, location)))
    return data


def pressure(data, location, **properties):
    output = run("GyrePressureFromVelocity", data, **{"Vectors": [location, FIELD], **properties})
    return datasets.values(output, location, "Pressure")[:, 0]


def worst(found, expected):
    """The largest error, up to a constant, over the range of the expected values."""
    difference = found - expected
    return np.abs(difference - difference.mean()).max() / np.ptp(expected)
