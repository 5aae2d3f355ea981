"""Runs the tracers, and flows whose lines are known exactly."""

import numpy as np

from support.lines import lines_of
from support.mesh import FIELD, POINTS
from support.pipeline import SeededStage

TRACER = "GyreStreamTracerWithCustomSource"
OUT_OF_DOMAIN, NOT_A_NUMBER, LENGTH, STEPS, STAGNATION = 1, 3, 4, 5, 6
REASON = "ReasonForTermination"
GROWTH = 0.3


def fixed_steps(length, integrator="Runge-Kutta 4"):
    return {"IntegratorType": integrator, "IntegrationStepUnit": "Length", "InitialStepLength": length}


def tracer(data, seeds, association=POINTS, array=FIELD, **properties):
    """Forward, and as far as the flow goes, unless the properties say otherwise."""
    defaults = {"IntegrationDirection": "FORWARD", "MaximumStreamlineLength": 1e30}
    return SeededStage(TRACER, data, Seeds=seeds, Vectors=[association, array], **defaults | properties)


def trace(*arguments, **properties):
    with tracer(*arguments, **properties) as stage:
        return lines_of(stage)


def scatter(count, low, high):
    return np.random.default_rng(count).uniform(low, high, (count, 3))


def uniform(velocity):
    return lambda x: np.tile(np.asarray(velocity, float), (len(x), 1))


def rotation(x):
    """About the z axis, once in 2 pi."""
    return np.cross([0, 0, 1], x)


def spiral(x):
    """Linear, with a speed that changes along its lines."""
    return rotation(x) + GROWTH * x


def turned(x, angle):
    plane = (x[:, 0] + 1j * x[:, 1]) * np.exp(1j * angle)
    return np.column_stack([plane.real, plane.imag, x[:, 2] + 0 * angle])


def spiral_after(seeds, length):
    """The positions and times at this length along the spiral's lines."""
    scale = 1 + GROWTH * length / np.linalg.norm(spiral(seeds), axis=1)
    times = np.log(scale) / GROWTH
    return turned(seeds, times) * scale[:, None], times
