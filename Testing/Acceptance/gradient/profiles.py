"""How the shared tests run GyreGradient."""

import numpy as np

from contract.profile import Profile
from contract.row import row_of
from reliability.large import flow
from support.mesh import CELLS, FIELD, POINTS
from support.pipeline import Stage


def _gradient(method, association, location):
    def jacobian_everywhere(jacobian, positions):
        return np.tile(jacobian.ravel(), (len(positions), 1))

    return row_of(
        "GyreGradient",
        location=location,
        properties={"Method": method, "ResultLocation": location.title()},
        association=association,
        exact=None if method == "Finite Volume" else jacobian_everywhere,
        impossible=(({"ScalarArray": [association, "Scalar"], "ComputeVorticity": 1}, "component"),),
    )


def gradient():
    return Stage(
        "GyreGradient", flow(94), ScalarArray=[CELLS, FIELD], Method="Least Squares", ComputeLambda2=1
    )


PROFILES = (
    Profile(
        "GyreGradient",
        rows=(
            _gradient("Green-Gauss", POINTS, POINTS),
            _gradient("Green-Gauss", POINTS, CELLS),
            _gradient("Green-Gauss", CELLS, CELLS),
            _gradient("Green-Gauss", CELLS, POINTS),
            _gradient("Least Squares", POINTS, POINTS),
            _gradient("Least Squares", CELLS, CELLS),
            _gradient("Finite Volume", CELLS, CELLS),
        ),
        on_server={"ScalarArray": [CELLS, FIELD]},
        fetched=(CELLS, "Gradient"),
        long_runs=(gradient,),
        examples={"gradient": (np.sqrt(3) + 1, 1e-2)},  # The vorticity of the ABC flow is its velocity.
    ),
)
