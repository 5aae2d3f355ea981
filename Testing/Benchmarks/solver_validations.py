"""The flow solvers' long validations."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import solver_exact
import solver_studies as studies
from report import markdown

ROUND_OFF = 1e-12


@dataclass
class Finding:
    what: str
    value: float
    low: float = -math.inf
    high: float = math.inf

    @property
    def is_right(self) -> bool:
        return self.low <= self.value <= self.high


def _near(what: str, value: float, exact: float, share: float) -> Finding:
    return Finding(what, value, exact - share * abs(exact), exact + share * abs(exact))


def _convergence(what: str, error_at: Callable[[int], float], fine: int, order: float) -> Iterator[Finding]:
    coarse_error, error = error_at(fine // 2), error_at(fine)
    yield Finding(f"{what}: error at {fine}", error, high=coarse_error)
    yield Finding(f"{what}: order", math.log2(coarse_error / error), low=order)


def _advection(device: str) -> Iterator[Finding]:
    for scheme in ("Cubic Semi-Lagrangian", "CIP"):
        for width, order in ((1.0, 2.9), (0.05, 1)):

            def error_at(resolution: int, scheme: str = scheme, width: float = width) -> float:
                return studies.advection_error(device, resolution, scheme, width, 4)

            yield from _convergence(f"{scheme}, width {width}", error_at, 2048, order)


def _plasma(device: str) -> Iterator[Finding]:
    for name, study, exact in (
        ("two streams", studies.two_stream_rate, solver_exact.TWO_STREAM_RATE),
        ("Landau damping", studies.landau_rate, solver_exact.LANDAU_RATE),
    ):
        rate, drift = study(device, 256)
        yield _near(f"{name}: rate", rate, exact, 0.03)
        yield Finding(f"{name}: mass drift", drift, high=ROUND_OFF)


def _burgers(device: str) -> Iterator[Finding]:
    yield from _convergence("Burgers", lambda n: studies.burgers_error(device, n, 0.005), 512, 1.9)


def _cavity(device: str) -> Iterator[Finding]:
    for reynolds, resolution in ((100, 64), (1000, 128), (1000, 256)):
        error = studies.cavity_error(device, resolution, reynolds)
        yield Finding(f"cavity, Re {reynolds}, {resolution}: error of the extrema", error, high=0.02)


def _cylinder(device: str) -> Iterator[Finding]:
    for resolution in (384, 768):
        number, divergence = studies.shedding(device, resolution, 100, 160)
        yield _near(
            f"cylinder, Re 100, {resolution}: Strouhal number", number, solver_exact.STROUHAL_NUMBER, 0.05
        )
        yield Finding(f"cylinder, Re 100, {resolution}: divergence", divergence, high=1e-6)
    number, divergence = studies.shedding(device, 1024, 2000, 80)
    yield Finding("cylinder, Re 2000, 1024: Strouhal number", number, 0.15, 0.3)
    yield Finding("cylinder, Re 2000, 1024: divergence", divergence, high=1e-6)


def _one_gas(device: str) -> Iterator[Finding]:
    yield from _convergence("sound wave", lambda n: studies.sound_wave_error(device, n), 256, 3.9)
    yield _near("Rayleigh-Taylor: rate over theory's", studies.rayleigh_taylor_growth(device, 256), 1, 0.1)
    yield Finding("Rayleigh-Taylor: mass drift", studies.rayleigh_taylor_drift(device, 256), high=ROUND_OFF)


def _two_gases(device: str) -> Iterator[Finding]:
    for resolution in (400, 1600):
        error, offset = studies.shock_tube_errors(device, resolution, solver_exact.Gas(0.125, 0, 0.1, 1.667))
        yield Finding(f"shock tube, {resolution}: mean error", error, high=2 / resolution)
        yield Finding(f"shock tube, {resolution}: front's error in cells", offset, high=0.5)
    wiggle, offset = studies.moving_bubble_errors(device, 128, 2)
    yield Finding("moving bubble: pressure wiggle", wiggle, high=ROUND_OFF)
    yield Finding("moving bubble: front's error in cells", offset, high=0.1)
    resolution = 256 if device == "CUDA" else 128
    squeezed, ring = (studies.shocked_bubble(device, resolution, time) for time in (0.8, 1.5))
    yield Finding("squeezed bubble: lead on the wind", squeezed.lead, 0, 1)
    yield _near("squeezed bubble: volume over theory's", squeezed.volume, 1, 0.05)
    yield _near("squeezed bubble: mass over the first", squeezed.mass, 1, 0.05)
    # The gases slip past each other as the ring rolls up, and the ghost fluid method then leaks.
    yield Finding("ring: volume over theory's, as a report", ring.volume)
    yield Finding("ring: mass over the first, as a report", ring.mass)


def _phases(device: str) -> Iterator[Finding]:
    for dimension, resolution, mode in (("2D", 256, [12, 9, 0]), ("3D", 96, [4, 3, 3])):
        growth = studies.phase_growth(device, resolution, mode)
        yield _near(f"phases, {dimension}: rate over theory's", growth, 1, 0.02)
        rise, drift = studies.separation(device, Dimension=dimension)
        yield Finding(f"phases, {dimension}: greatest rise of the energy", rise, high=0)
        yield Finding(f"phases, {dimension}: mass drift", drift, high=ROUND_OFF)


VALIDATIONS: dict[str, Callable[[str], Iterator[Finding]]] = {
    "advection": _advection,
    "plasma": _plasma,
    "Burgers": _burgers,
    "cavity": _cavity,
    "cylinder": _cylinder,
    "one gas": _one_gas,
    "two gases": _two_gases,
    "phases": _phases,
}


def table(rows: list[Finding]) -> str:
    lines = [
        [
            row.what,
            f"{row.value:.5g}" + ("" if row.is_right else " WRONG"),
            f"{row.low:.4g} to {row.high:.4g}",
        ]
        for row in rows
    ]
    return "The flow solvers, on the first device:\n\n" + markdown(["what", "found", "allowed"], lines)
