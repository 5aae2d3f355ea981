"""How the shared tests run GyreVortexCores."""

import numpy as np

from contract.profile import Profile
from contract.row import row_of
from reliability.large import flow
from support import fields
from support.mesh import CELLS, FIELD, POINTS
from support.pipeline import Stage


def _vortex_cores(association):
    def along_the_axis(jacobian, positions, aimed):
        values, vectors = np.linalg.eig(jacobian)
        axis, reference = vectors[:, np.abs(values.imag).argmin()].real, aimed["ReferenceVelocity"]
        return reference + np.outer((fields.linear(positions) - reference) @ axis, axis)

    return row_of(
        "GyreVortexCores",
        result=FIELD,  # It varies along and across a core, so it shows where the core is.
        properties={"MinimumLength": 0},
        association=association,
        exact=along_the_axis,
        aim=lambda position: {"ReferenceVelocity": fields.linear(position).tolist()},
        length_power=0,
        speed_power=1,
        impossible=(
            ({"VectorField": [association, "Scalar"]}, "component"),
            ({"MaximumAngle": 120}, "MaximumAngle"),
            ({"MinimumStrength": -1}, "MinimumStrength"),
            ({"Criterion": "Custom", "SecondVector": "Velocity"}, "SecondVector"),
        ),
    )


def cores():
    return Stage("GyreVortexCores", flow(80, "Polyhedra"), VectorField=[CELLS, FIELD], PreFilter=0)


PROFILES = (
    Profile(
        "GyreVortexCores",
        rows=(_vortex_cores(POINTS), _vortex_cores(CELLS)),
        on_server={"MinimumLength": 0},
        long_runs=(cores,),
        colour="Swirling Strength",
        examples={"vortex_cores": (2, 1e-9)},
    ),
)
