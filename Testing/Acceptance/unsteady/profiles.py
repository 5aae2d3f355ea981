"""How the shared tests run GyreFTLE and GyreVortexTracks."""

from paraview import simple

from contract.profile import Profile
from contract.row import row_of
from reliability.large import flow
from support.mesh import CELLS, FIELD, POINTS
from support.pipeline import Stage


def long_ftle():
    return Stage("GyreFTLE", flow(60), IntegrationTime=2, NumberOfSteps=20_000)


def long_tracks():
    return Stage(
        "GyreVortexTracks", simple.GenerateTimeSteps(Input=flow(60), TimeStepValues=list(range(500)))
    )


PROFILES = (
    Profile(
        "GyreFTLE",
        rows=tuple(
            row_of("GyreFTLE", each, impossible=(({"StepLength": 0}, "StepLength"),))
            for each in (POINTS, CELLS)
        ),
        long_runs=(long_ftle,),
        examples={"ftle": (0.1633024, 0.01)},
    ),
    Profile(
        "GyreVortexTracks",
        sample=row_of(
            "GyreVortexTracks", result=FIELD, properties={"Criterion": "Sujudi-Haimes", "MinimumLength": 0}
        ),
        on_server={"Criterion": "Sujudi-Haimes", "MinimumLength": 0},
        long_runs=(long_tracks,),
        colour="Swirling Strength",
        examples={"vortex_tracks": (0.5, 0.01)},
    ),
)
