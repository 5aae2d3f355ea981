"""How the shared tests run the flow solvers."""

import numpy as np

from contract.profile import Profile
from contract.row import row_of
from support.pipeline import Stage


def _flow_solver(proxy, result, small, large, impossible, **properties):
    """`small` and `large` are a resolution and an end time, and `impossible` maps properties to values."""
    shared = {"Resolution": 2, "EndTime": -1, "NumberOfFrames": 1, "StepFactor": 1e-12}
    return row_of(
        proxy,
        result=result,
        properties={"Resolution": small[0], "EndTime": small[1], "NumberOfFrames": 2, **properties},
        impossible=tuple(({name: value}, name) for name, value in (shared | impossible).items()),
        large={"Resolution": large[0], "EndTime": large[1]},
        too_large={"Resolution": 1_000_000},
    )


def cylinder():
    return Stage("GyreIncompressibleFlow", Resolution=4096, EndTime=100)


def bubble():
    return Stage("GyreCompressibleFlow", Problem="Shock Bubble", Resolution=400)


def _profile(*rows, **others):
    return Profile(rows[0].proxy, rows, **others)


# The spacings are short decimals, since ParaView sends only six of their digits to a client.
PROFILES = (
    _profile(
        _flow_solver("GyreAdvection", "Temperature", (20, 1), (400, 0.05), {"FrontWidth": 0}),
        examples={"advection": (3, 5e-2)},
    ),
    _profile(
        _flow_solver(
            "GyreVlasovPoisson",
            "Distribution",
            (20, 1),
            (400, 0.2),
            {"Amplitude": 2, "WaveNumber": -1},
            WaveNumber=np.pi / 10,
        ),
        examples={"vlasov_poisson": (0.225844, 1e-2)},
    ),
    _profile(
        _flow_solver(
            "GyreBurgers", "Velocity", (20, 0.2), (400, 0.004), {"Viscosity": 0, "Speed": -1}, Viscosity=0.01
        ),
        examples={"burgers": (8 * np.pi**2 * 4 * 0.05, 3e-2)},
    ),
    _profile(
        _flow_solver(
            "GyreIncompressibleFlow",
            "Velocity",
            (48, 1),
            (384, 0.06),
            {"ReynoldsNumber": 0, "Tolerance": 0},
            Tolerance=1e-12,
        ),
        long_runs=(cylinder,),
        examples={"incompressible_flow": (-0.214042, 1e-2), "karman_street": (0.1643, 5e-2)},
    ),
    _profile(
        _flow_solver(
            "GyreCompressibleFlow",
            "Density",
            (16, 0.2),
            (160, 0.003),
            {"Gamma": 1, "Pressure": 0.5, "NumberOfWaves": 9},
        ),
        _flow_solver(
            "GyreCompressibleFlow",
            "Pressure",
            (20, 0.2),
            (8000, 5e-5),
            {"SecondGamma": 0, "PressureRatio": 0},
            Problem="Shock Tube",
        ),
        long_runs=(bubble,),
        examples={"compressible_flow": (0.92745, 3e-3)},  # Sod's.
    ),
    _profile(
        _flow_solver("GyrePhaseSeparation", "Phase", (20, 1), (800, 0.2), {"Mobility": 0, "CellSize": -1}),
        examples={"phase_separation": ((np.pi / 4) ** 2 * (1 - (np.pi / 4) ** 2), 1e-2)},
    ),
)
