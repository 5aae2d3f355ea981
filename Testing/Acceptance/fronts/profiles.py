"""How the shared tests run GyreSurfaceCurvature and GyreFrontTracking."""

import numpy as np
from paraview import simple

from contract.profile import Profile
from contract.row import row_of
from reliability.large import sphere
from support.mesh import FIELD, POINTS
from support.pipeline import Stage


def curvature():
    return Stage("GyreSurfaceCurvature", sphere(1000))


def front():
    return Stage("GyreFrontTracking", sphere(400, Center=[0.35] * 3, Radius=0.15), Velocity="Deformation")


def _front_on_server(flow):
    motion = {"Flow": flow, "Vectors": [POINTS, FIELD], "EndTime": 0.5, "NumberOfFrames": 3}
    return {"Input": simple.Sphere(Center=[3, 3, 3], Radius=1), "RemeshInterval": 0, **motion}


def _ball_in_a_flow(inputs):
    simple.Hide(inputs.flow())
    return inputs.shown(sphere(32, Center=[3, 3, 3], Radius=1.5))


PROFILES = (
    Profile(
        "GyreSurfaceCurvature",
        # The rows read the normals, since a flat surface has no curvature to compare.
        rows=(row_of("GyreSurfaceCurvature", faces_with_most_cells=True),),
        fetched=(POINTS, "Mean_Curvature"),
        long_runs=(curvature,),
        gui_input=lambda inputs: inputs.shown(simple.Superquadric(ThetaResolution=64, PhiResolution=64)),
        colour="Mean_Curvature",
        examples={"surface_curvature": (1 / 2, 3e-3)},
    ),
    # test_contract holds it to the rest of the contract.
    Profile(
        "GyreFrontTracking",
        sample=row_of("GyreFrontTracking", properties={"NormalSpeed": 0.1, "RemeshInterval": 0}),
        on_server=_front_on_server,
        long_runs=(front,),
        gui_input=_ball_in_a_flow,
        colour="Mean_Curvature",
        examples={"front_tracking": (4 / 3 * np.pi * 1.5**3, 5e-3)},
    ),
)
