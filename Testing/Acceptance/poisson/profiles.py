"""How the shared tests run the filters that solve a Poisson equation, and GyreHimeno."""

from paraview import simple

from contract.profile import Profile
from contract.row import row_of
from reliability.large import flow
from support.mesh import CELLS, FIELD, POINTS
from support.pipeline import Stage

EXACT = {"Tolerance": 1e-12}  # So that two solutions agree to round-off.


def _solver(proxy, association, **changes):
    return row_of(
        proxy,
        properties=EXACT,
        association=association,
        impossible=(
            ({"Vectors": [association, "Scalar"]}, "component"),
            ({"Tolerance": -1}, "Tolerance"),
            ({"MaximumIterations": -1}, "MaximumIterations"),
            ({"ValidMask": [association, "Absent"]}, "Absent.*ValidMask"),
        ),
        **changes,
    )


def poisson():
    speed = simple.Calculator(Input=flow(94), Function=f"mag({FIELD})")
    return Stage("GyrePoisson", speed, SourceArray=[POINTS, "Result"])


def pressure():
    return Stage("GyrePressureFromVelocity", flow(94), Vectors=[CELLS, FIELD])


def helmholtz():
    return Stage("GyreHelmholtzDecomposition", flow(256, "Image"), Vectors=[POINTS, FIELD])


def himeno():
    return Stage("GyreHimeno", Size="L", Iterations=10**6)


PROFILES = (
    Profile(
        "GyreHelmholtzDecomposition",
        rows=(_solver("GyreHelmholtzDecomposition", POINTS, result="Potential", length_power=1),),
        on_server=EXACT,
        long_runs=(helmholtz,),
        examples={"helmholtz_decomposition": (-4 / 16, 1e-2)},
    ),
    Profile(
        "GyrePressureFromVelocity",
        rows=(_solver("GyrePressureFromVelocity", CELLS),),
        on_server={"Vectors": [CELLS, FIELD], **EXACT},
        long_runs=(pressure,),
        examples={"pressure_from_velocity": (1000, 1e-6)},
    ),
    # It takes a scalar, and solves as the two above do.
    Profile("GyrePoisson", on_server=EXACT, long_runs=(poisson,), examples={"poisson": (1, 2e-3)}),
    # It has no size past the limits, and is single by default.
    Profile(
        "GyreHimeno",
        sample=row_of("GyreHimeno", properties={"Size": "XS"}),
        large_for_gpu={"Size": "M"},
        on_server={"Precision": "Double"},
        long_runs=(himeno,),
        examples={"himeno": (3.296794e-3, 1e-6)},
    ),
)
