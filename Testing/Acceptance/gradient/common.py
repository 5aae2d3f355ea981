"""Shorthand for GyreGradient."""

from support import datasets
from support.mesh import FIELD
from support.pipeline import Stage

EXACT_METHODS = ("Green-Gauss", "Least Squares")
FINITE_VOLUME = "Finite Volume"
METHODS = (*EXACT_METHODS, FINITE_VOLUME)
DERIVED = {
    "ComputeDivergence": "Divergence",
    "ComputeVorticity": "Vorticity",
    "ComputeQCriterion": "Q Criterion",
    "ComputeLambda2": "Lambda2",
    "ComputeSwirlingStrength": "Swirling Strength",
    "ComputeEigenHelicity": "Eigen Helicity",
    "ComputeLiutex": "Liutex",
}
EVERYTHING = dict.fromkeys(DERIVED, 1)


def gradient_stage(data, association, array=FIELD, **properties):
    return Stage("GyreGradient", data, ScalarArray=[association, array], **properties)


def gradient(data, association, location=None, array=FIELD, **properties):
    """The gradient over all leaves, at the input's own location unless another is given."""
    if location:
        properties["ResultLocation"] = location.title()
    with gradient_stage(data, association, array, **properties) as stage:
        return datasets.values(stage.update(), location or association, "Gradient")
