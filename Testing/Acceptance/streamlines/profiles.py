"""How the shared tests run the stream tracers and GyreParticlePaths."""

from paraview import simple

from contract.profile import Profile
from contract.row import row_of
from reliability.large import cloud, flow
from support import fields
from support.mesh import CELLS, FIELD, POINTS
from support.pipeline import Stage

STEPS = {"IntegratorType": "Runge-Kutta 4", "MaximumSteps": 40}


def _streamlines(proxy, association):
    def on_the_line(jacobian, positions, aimed):
        if association == POINTS:
            return fields.linear(positions)
        return fields.linear(aimed["Seeds"]) + (positions - aimed["Seeds"]) @ jacobian.T

    return row_of(
        proxy,
        result=FIELD,
        properties={
            "IntegratorType": "Runge-Kutta 4",
            "IntegrationDirection": "FORWARD",
            "MaximumSteps": 8,  # Further on lie sinks, where round-off grows.
            "MaximumStreamlineLength": -1,
        },
        association=association,
        exact=on_the_line,
        aim=lambda position: {"Seeds": position},
        length_power=0,
        speed_power=1,
        impossible=(
            ({"Vectors": [association, "Scalar"]}, "component"),
            ({"InitialStepLength": 0}, "InitialStepLength"),
            ({"MaximumSteps": -1}, "MaximumSteps"),
            ({"TerminalSpeed": -1}, "TerminalSpeed"),
            ({"GapTolerance": 2}, "GapTolerance"),
            ({"IntegratorType": "Runge-Kutta 4-5", "MinimumStepLength": 1}, "MinimumStepLength"),
        ),
    )


def many_streamlines():
    return Stage("GyreStreamTracerWithCustomSource", flow(94), SeedSource=cloud(100_000), MaximumSteps=100)


def one_endless_streamline():
    steps = {"IntegratorType": "Runge-Kutta 4", "InitialStepLength": 1e-9, "MaximumSteps": 2**31 - 1}
    return Stage("GyreStreamTracerWithCustomSource", flow(8), SeedSource=cloud(1), **steps)


def streaklines():
    steps = simple.GenerateTimeSteps(Input=flow(40, "Polyhedra"), TimeStepValues=[0, 1, 2, 3])
    return Stage(
        "GyreParticlePaths", steps, SeedSource=cloud(10_000), LineType="Streaklines", ReleasesPerStep=50
    )


PROFILES = (
    Profile(
        "GyreStreamTracerWithCustomSource",
        rows=tuple(_streamlines("GyreStreamTracerWithCustomSource", each) for each in (POINTS, CELLS)),
        on_server={"Vectors": [CELLS, FIELD], "MaximumStreamlineLength": 5, **STEPS},
        long_runs=(many_streamlines, one_endless_streamline),
        examples={"stream_tracer_with_custom_source": (0.5, 5e-3)},
    ),
    # These two trace as the rows above do.
    Profile(
        "GyreStreamTracer",
        sample=_streamlines("GyreStreamTracer", POINTS),
        on_server={"MaximumStreamlineLength": 5, **STEPS},
        examples={"stream_tracer": (10 * 0.5, 5e-3)},
    ),
    Profile(
        "GyreParticlePaths",
        sample=row_of("GyreParticlePaths", result=FIELD),
        on_server=STEPS,
        long_runs=(streaklines,),
        examples={"particle_paths": (0.5, 1e-9)},
    ),
)
