"""Measures the flow solvers against what is known. The tests run these coarsely, and the benchmark finely."""

from dataclasses import dataclass

import numpy as np

import solver_exact
from solver_exact import Array, Gas
from solver_run import Solver


def rms(values: Array) -> float:
    return float(np.sqrt(np.mean(values**2)))


def drift(totals: Array) -> float:
    return float(np.ptp(totals) / np.abs(totals).max())


def one_frame(name: str, device: str, time: float, **properties: object) -> Solver:
    return Solver(name, device, EndTime=time, NumberOfFrames=2, **properties).at(time)


def advection_error(device: str, resolution: int, scheme: str, width: float, time: float) -> float:
    with one_frame(
        "GyreAdvection", device, time, Resolution=resolution, Scheme=scheme, FrontWidth=width
    ) as run:
        x, y = np.meshgrid(*run.axes()[:2])
        return rms(run.points("Temperature") - solver_exact.doswell(x, y, time, width))


def _density_amplitudes(run: Solver) -> tuple[Array, Array, float]:
    """The times, the amplitude of the density's first mode at each, and the mass's drift."""
    densities = np.array([run.at(time).points("Distribution").sum(axis=0) for time in run.times])
    return np.array(run.times), np.abs(np.fft.rfft(densities)[:, 1]), drift(densities.sum(axis=1))


def two_stream_rate(device: str, resolution: int) -> tuple[float, float]:
    """The linear growth rate, and the mass's drift through the nonlinear stage too."""
    properties = {"Resolution": resolution, "Amplitude": 1e-7, "EndTime": 100, "NumberOfFrames": 101}
    with Solver("GyreVlasovPoisson", device, **properties) as run:
        times, amplitudes, mass_drift = _density_amplitudes(run)
    # The stable waves have been outgrown by then, and the perturbation is still small.
    return float(np.polyfit(times[35:51], np.log(amplitudes[35:51]), 1)[0]), mass_drift


def landau_rate(device: str, resolution: int) -> tuple[float, float]:
    properties = {"Resolution": resolution, "Amplitude": 1e-4, "EndTime": 25, "NumberOfFrames": 251}
    with Solver("GyreVlasovPoisson", device, Problem="Landau Damping", **properties) as run:
        times, amplitudes, mass_drift = _density_amplitudes(run)
    is_peak = (
        (amplitudes > np.roll(amplitudes, 1))
        & (amplitudes > np.roll(amplitudes, -1))
        & (times > 4)
        & (times < 25)
    )
    return float(np.polyfit(times[is_peak], np.log(amplitudes[is_peak]), 1)[0]), mass_drift


def burgers_error(device: str, resolution: int, viscosity: float) -> float:
    time = 0.2  # The shocks have formed.
    with one_frame("GyreBurgers", device, time, Resolution=resolution, Viscosity=viscosity) as run:
        return rms(run.points("Velocity")[:-1, :-1, :2] - solver_exact.cole_hopf(resolution, viscosity, time))


def _peak(values: Array) -> float:
    """The vertex of the parabola through the greatest value and its neighbours."""
    before, top, after = values[values.argmax() - 1 : values.argmax() + 2]
    return float(top - (after - before) ** 2 / (8 * (before - 2 * top + after)))


def cavity_error(device: str, resolution: int, reynolds: int) -> float:
    """The greatest relative error of the three extrema."""
    properties = {"Problem": "Cavity", "Resolution": resolution, "ReynoldsNumber": reynolds}
    with one_frame("GyreIncompressibleFlow", device, 10 + reynolds / 20, **properties) as run:
        velocity = run.points("Velocity")
    u, v = velocity[:, resolution // 2, 0], velocity[resolution // 2, :, 1]
    found = np.array([-_peak(-u), _peak(v), -_peak(-v)])
    return float(np.abs(found / solver_exact.CAVITY_EXTREMA[reynolds] - 1).max())


def shedding(device: str, resolution: int, reynolds: int, end: float) -> tuple[float, float]:
    """The Strouhal number of the second half, and the greatest divergence at any frame."""
    properties = {"Resolution": resolution, "ReynoldsNumber": reynolds, "EndTime": end}
    with Solver("GyreIncompressibleFlow", device, **properties) as run:
        times, v = run.at(end).history("Time"), run.history("CrossFlow")
        divergence = max(run.history("Divergence").max(), rms(run.cells("Divergence")))
    rises = np.flatnonzero((v[:-1] < 0) & (v[1:] >= 0) & (times[1:] > end / 2))
    crossings = times[rises] - v[rises] * times[1] / (v[rises + 1] - v[rises])
    return float(1 / np.diff(crossings).mean()), float(divergence)


def sound_wave_error(device: str, resolution: int) -> float:
    time, amplitude, pressure, gamma = 0.25, 0.05, 1.0, 1.4
    properties = {"Resolution": resolution, "Amplitude": amplitude, "Pressure": pressure, "Gamma": gamma}
    with one_frame("GyreCompressibleFlow", device, time, Problem="Sound Wave", **properties) as run:
        x, y = np.meshgrid(*run.axes()[:2])
        return rms(run.points("Density") - solver_exact.sound_wave(x, y, time, amplitude, pressure, gamma))


def rayleigh_taylor_growth(device: str, resolution: int) -> float:
    """The early rate over linear theory's, which is sqrt(A g k tanh(k H / 2)) between walls."""
    properties = {"Resolution": resolution, "Amplitude": 1e-4, "NumberOfWaves": 1}
    with Solver("GyreCompressibleFlow", device, EndTime=2.5, NumberOfFrames=11, **properties) as run:
        times = np.array(run.times[5:])
        rises = [run.at(time).points("Velocity")[resolution // 2, :-1, 1] for time in times]
    amplitudes = np.abs(np.fft.rfft(rises)[:, 1])
    # From a flat interface the speed goes as cosh, which by these times is an exponential to within 3%.
    return float(np.polyfit(times, np.log(amplitudes), 1)[0] / np.sqrt(2 * np.pi / 3 * np.tanh(np.pi)))


def rayleigh_taylor_drift(device: str, resolution: int, **properties: object) -> float:
    """The mass's drift through the whole animation."""
    with Solver("GyreCompressibleFlow", device, Resolution=resolution, NumberOfFrames=7, **properties) as run:
        return drift(np.array([run.at(time).cells("Density").sum() for time in run.times]))


def shock_tube_errors(device: str, resolution: int, right: Gas, time: float = 0.2) -> tuple[float, float]:
    """The worst mean error of density, speed and pressure over their ranges; and the front's in cells."""
    left = Gas(1, 0, 1, 1.4)
    properties = {
        "DensityRatio": right.density,
        "PressureRatio": 1 / right.pressure,
        "SecondGamma": right.gamma,
    }
    with one_frame(
        "GyreCompressibleFlow", device, time, Problem="Shock Tube", Resolution=resolution, **properties
    ) as run:
        found = np.stack([run.points("Density"), run.points("Velocity")[..., 0], run.points("Pressure")], -1)
        exact = solver_exact.riemann(left, right, (run.axes()[0] - 0.5) / time)
        offsets = run.front()[:, 0] - 0.5 - solver_exact.contact(left, right).speed * time
    errors = np.abs(found - exact).mean(axis=(0, 1, 2)) / np.ptp(exact, axis=0)
    return float(errors.max()), float(np.abs(offsets).max() * resolution)


def moving_bubble_errors(device: str, resolution: int, time: float) -> tuple[float, float]:
    """The pressure's greatest relative wiggle, and the front's greatest distance from the sphere in cells."""
    with one_frame(
        "GyreCompressibleFlow", device, time, Problem="Moving Bubble", Resolution=resolution
    ) as run:
        radii = np.linalg.norm(run.front() - [0.5 + 0.5 * time, 0.1 * time, 0.05 * time], axis=1)
        return drift(run.points("Pressure")), float(np.abs(radii - 0.2).max() * resolution / 2)


@dataclass
class ShockedBubble:
    volume: float  # Over that of an adiabatic squeeze to the pressure behind the shock.
    mass: float  # Over the initial mass.
    # Its speed over the wind's, from 0 where they match to 1 for a rigid sphere in a sudden wind.
    lead: float


def shocked_bubble(device: str, resolution: int, time: float) -> ShockedBubble:
    mach, air, helium = 1.22, Gas(1, 0, 1 / 1.4, 1.4), Gas(0.138, 0, 1 / 1.4, 1.667)
    wind = air.behind(air.pressure * (2.8 * mach**2 - 0.4) / 2.4)
    with one_frame(
        "GyreCompressibleFlow", device, time, Problem="Shock Bubble", Resolution=resolution
    ) as run:
        volumes, masses = run.history("FrontVolume"), run.history("SecondMass")
        speed = run.points("Velocity")[run.points("Gas") == 1, 0].mean()
    squeeze = (helium.pressure / wind.pressure) ** (1 / helium.gamma)
    rigid = 3 / (1 + 2 * helium.density)
    return ShockedBubble(
        volumes[1] / volumes[0] / squeeze, masses[1] / masses[0], (speed / wind.speed - 1) / (rigid - 1)
    )


def phase_growth(device: str, resolution: int, mode: list[int]) -> float:
    """A mode's rate over L k^2 (tau - C k^2). A mode along z makes it 3D."""
    mobility, quench, stiffness, spacing, time = 0.7, 1.3, 2.0, 0.8, 10
    properties = {
        "Mobility": mobility,
        "QuenchDepth": quench,
        "GradientEnergy": stiffness,
        "CellSize": spacing,
    }
    properties |= {"Resolution": resolution, "Dimension": 3 if mode[2] else 2, "Amplitude": 1e-6}
    with one_frame("GyrePhaseSeparation", device, time, InitialState="Mode", Mode=mode, **properties) as run:
        rate = np.log(run.points("Phase").max() / 1e-6) / time
    squared = np.sum(np.square(mode)) * (2 * np.pi / (resolution * spacing)) ** 2
    return float(rate / (mobility * squared * (quench - stiffness * squared)))


def free_energy(psi: Array) -> float:
    """The Ginzburg-Landau energy, with the default coefficients."""
    slopes = sum((np.roll(psi, 1, axis) - psi) ** 2 for axis in range(psi.ndim))
    return float((psi**4 / 4 - psi**2 / 2 + slopes / 2).sum())


def separation(device: str, **properties: object) -> tuple[float, float]:
    """The free energy's greatest rise from frame to frame, and the mass's drift."""
    with Solver("GyrePhaseSeparation", device, Mean=0.2, **properties) as run:
        fields = (run.at(time).points("Phase") for time in run.times)
        energies, masses = np.array([(free_energy(psi), psi.sum()) for psi in fields]).T
    return float(np.diff(energies).max()), drift(masses)
