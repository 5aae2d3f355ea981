"""Exact solutions and published values for the flow solvers."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

# Growth rates from the linear dispersion relation, for the default beams and wave numbers.
TWO_STREAM_RATE, LANDAU_RATE = 0.225844, -0.153359
STROUHAL_NUMBER = 0.1643  # Williamson's fit, at Re 100.
# By Reynolds number: the minimum of u on the vertical centre line, and the maximum and minimum of v on the
# horizontal one (Botella and Peyret 1998).
CAVITY_EXTREMA = {100: (-0.214042, 0.179573, -0.253803), 1000: (-0.388570, 0.376945, -0.527077)}


def doswell(x: Array, y: Array, time: float, width: float) -> Array:
    """The temperature in Doswell's frontogenesis."""
    r = np.maximum(np.hypot(x, y), 1e-12)
    angle = time * np.tanh(r) / np.cosh(r) ** 2 / (0.385 * r)
    return np.asarray(-np.tanh((y * np.cos(angle) - x * np.sin(angle)) / width))


def cole_hopf(resolution: int, viscosity: float, time: float) -> Array:
    """GyreBurgers' u and v at its points, but for the repeated last ones. Its resolution must divide 1024."""
    fine = 1024
    x, y = np.meshgrid(*[2 * np.pi * np.arange(fine) / fine] * 2)
    potential = (3 * np.sin(2 * x) * np.sin(2 * y) + np.cos(x + 3 * y) + np.sin(3 * x - 2 * y)) / (24 * np.pi)
    kx, ky = np.meshgrid(*[2 * np.pi * np.fft.fftfreq(fine, 1 / fine)] * 2)
    heat = np.fft.fft2(np.exp(-potential / (2 * viscosity))) * np.exp(-viscosity * (kx**2 + ky**2) * time)
    slopes = np.stack([np.fft.ifft2(1j * k * heat).real for k in (kx, ky)], axis=-1)
    return np.asarray(-2 * viscosity * slopes / np.fft.ifft2(heat).real[..., None])[
        :: fine // resolution, :: fine // resolution
    ]


def sound_wave(x: Array, y: Array, time: float, amplitude: float, pressure: float, gamma: float) -> Array:
    """The density of Riemann's simple wave along the diagonal, before it breaks."""
    sound = np.sqrt(gamma * pressure)
    speed = np.zeros_like(x)
    for _ in range(200):
        speed = amplitude * np.sin(
            2 * np.pi * (x + y - np.sqrt(2) * (sound + (gamma + 1) / 2 * speed) * time)
        )
    return np.asarray((1 + (gamma - 1) / 2 * speed / sound) ** (2 / (gamma - 1)))


@dataclass(frozen=True)
class Gas:
    density: float
    speed: float
    pressure: float
    gamma: float

    @property
    def sound(self) -> float:
        return float(np.sqrt(self.gamma * self.pressure / self.density))

    def mirrored(self) -> "Gas":
        return Gas(self.density, -self.speed, self.pressure, self.gamma)

    def behind(self, pressure: float) -> "Gas":
        """The state behind a right-running shock or rarefaction that leaves this pressure."""
        gamma, ratio = self.gamma, pressure / self.pressure
        if ratio <= 1:
            gain = 2 * self.sound / (gamma - 1) * (ratio ** ((gamma - 1) / (2 * gamma)) - 1)
            return Gas(self.density * ratio ** (1 / gamma), self.speed + gain, pressure, gamma)
        density = self.density * ((gamma + 1) * ratio + gamma - 1) / ((gamma - 1) * ratio + gamma + 1)
        gain = np.sqrt((pressure - self.pressure) * (1 / self.density - 1 / density))
        return Gas(density, self.speed + gain, pressure, gamma)

    def profile(self, pressure: float, rays: Array) -> Array:
        """Density, speed and pressure through that wave, at each x / t."""
        star, gamma = self.behind(pressure), self.gamma
        if pressure > self.pressure:
            shock = (star.density * star.speed - self.density * self.speed) / (star.density - self.density)
            behind, ahead = ([gas.density, gas.speed, gas.pressure] for gas in (star, self))
            return np.where(rays[:, None] < shock, behind, ahead)
        within = np.clip(rays, star.speed + star.sound, self.speed + self.sound)
        sound = ((gamma - 1) * (within - self.speed) + 2 * self.sound) / (gamma + 1)
        density = (sound / self.sound) ** (2 / (gamma - 1))
        return np.stack([self.density * density, within - sound, self.pressure * density**gamma], axis=-1)


def contact(left: Gas, right: Gas) -> Gas:
    """The star state to the right of a Riemann problem's contact, by bisection."""
    low, high = 0.0, 100 * max(left.pressure, right.pressure)
    for _ in range(100):
        middle = (low + high) / 2
        parts = right.behind(middle).speed + left.mirrored().behind(middle).speed > 0
        low, high = (low, middle) if parts else (middle, high)
    return right.behind(low)


def riemann(left: Gas, right: Gas, rays: Array) -> Array:
    """The exact density, speed and pressure of a Riemann problem at each x / t."""
    star = contact(left, right)
    on_left = left.mirrored().profile(star.pressure, -rays) * [1, -1, 1]
    return np.where(rays[:, None] < star.speed, on_left, right.profile(star.pressure, rays))
