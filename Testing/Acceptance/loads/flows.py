"""Exact flows on irregular meshes: Poiseuille's, Stokes's, Couette's and Womersley's."""

import functools

import numpy as np

from loads.common import along, at_rest, with_flow
from support import datasets, lattices
from support.mesh import join

VISCOSITY = 0.3


@functools.cache
def cube(build, n):
    """Only the inner points are jittered."""
    flat = build(n)
    is_inner = ((flat.points > 0) & (flat.points < 1)).all(axis=1, keepdims=True)
    return flat.moved(lambda x: np.where(is_inner, lattices.irregular(build, n).points, x))


def side(mesh, axis, level):
    return mesh.patch(lambda x: np.abs(x[:, axis] - level) < 1e-9)


def _o_grid(mesh, with_core=True):
    """Four blocks around a square core. Their faces do not all match."""

    def outer(turns):
        def move(x):
            core = 0.45 * (1 + 1j * (2 * x[:, 1] - 1))
            place = (core + x[:, 0] * (np.exp(0.5j * np.pi * (x[:, 1] - 0.5)) - core)) * 1j**turns
            return np.column_stack([place.real, place.imag, x[:, 2]])

        return mesh.moved(move)

    core = mesh.moved(lambda x: (x - [0.5, 0.5, 0]) * [0.9, 0.9, 1])
    return join([*map(outer, range(4)), *[core] * with_core])


@functools.cache
def pipe(build, n):
    """Of radius 1 and length 1 along z, with its wall, inlet and outlet."""
    mesh = cube(build, n)
    return (
        _o_grid(mesh),
        _o_grid(side(mesh, 0, 1), with_core=False),
        _o_grid(side(mesh, 2, 0)),
        _o_grid(side(mesh, 2, 1)),
    )


def poiseuille_velocity(x):
    return along(2, 1 - x[:, 0] ** 2 - x[:, 1] ** 2)


def poiseuille_pressure(x):
    return -4 * VISCOSITY * x[:, 2]


def poiseuille(build, n, with_patches=True):
    """The wall shear is twice the viscosity, and the flow rate is pi / 2. The names tell nothing."""
    volume, wall, *ends = pipe(build, n)
    volume, first, last = (
        with_flow(each, poiseuille_velocity, poiseuille_pressure) for each in (volume, *ends)
    )
    if not with_patches:
        return volume.grid()
    return datasets.multiblock(
        fluid=volume.grid(), tube=at_rest(wall), a=first.poly_data(), b=last.poly_data()
    )


def _panels(mesh):
    """The six blocks of a cubed sphere, between the radii 1 and 3."""

    def panel(axis, sign):
        def move(x):
            rays = np.column_stack([*np.tan((x[:, :2].T - 0.5) * np.pi / 2), np.ones(len(x))])
            rays *= 3 ** x[:, 2:] / np.linalg.norm(rays, axis=1, keepdims=True)
            return np.roll(rays * [sign, 1, sign], axis, axis=1)

        return mesh.moved(move)

    return join([panel(axis, sign) for axis in range(3) for sign in (1, -1)])


def stokes(build, n):
    """A unit stream along x past a unit sphere. Pressure gives a third of the drag of 6 pi mu."""

    def velocity(x):
        r = np.linalg.norm(x, axis=1, keepdims=True)
        return along(0, 1 - 0.75 / r - 0.25 / r**3) - 0.75 * x * x[:, :1] * (r**-3 - r**-5)

    def pressure(x):
        return -1.5 * VISCOSITY * x[:, 0] / np.linalg.norm(x, axis=1) ** 3

    mesh = cube(build, n)
    volume = with_flow(_panels(mesh), velocity, pressure)
    return datasets.multiblock(fluid=volume.grid(), ball=at_rest(_panels(side(mesh, 2, 0))))


def to_annulus(mesh, first=0, count=6):
    """Sectors of 60 degrees about z, between the radii 1 and 2."""

    def sector(k):
        def move(x):
            angle = (x[:, 1] + k) * np.pi / 3
            return np.column_stack([(1 + x[:, 0]) * np.cos(angle), (1 + x[:, 0]) * np.sin(angle), x[:, 2]])

        return mesh.moved(move)

    return join([sector(k) for k in range(first, first + count)])


def spin(x):
    return np.cross([0, 0, 1], x)


def couette_velocity(x):
    return spin(x) * (4 / (x[:, :1] ** 2 + x[:, 1:2] ** 2) - 1) / 3


COUETTE_TORQUE = 4 * np.pi * VISCOSITY * 4 / 3


def couette(build, n, count=6, **more):
    """The inner cylinder turns at unit rate, and the fluid brakes it."""
    mesh = cube(build, n)
    volume, inner, outer = (to_annulus(each, 0, count) for each in (mesh, side(mesh, 0, 0), side(mesh, 0, 1)))
    return datasets.multiblock(
        fluid=volume.painted(couette_velocity).grid(),
        rotor=inner.painted(spin).poly_data(),
        stator=at_rest(outer),
        **more,
    )


class Womersley:
    """Poiseuille's flow with one harmonic, of period 1, in the pipe."""

    ALPHA, AMPLITUDE = 3, 2.5
    ARGUMENT = 1j**1.5 * ALPHA

    @staticmethod
    def _bessel(order, z):
        angles = (np.arange(64) + 0.5) * np.pi / 64
        return np.cos(order * angles - np.multiply.outer(z, np.sin(angles))).mean(axis=-1)

    def velocity(self, x, time):
        r = np.hypot(x[:, 0], x[:, 1])
        wave = 1 - self._bessel(0, self.ARGUMENT * r) / self._bessel(0, self.ARGUMENT)
        return along(2, 1 - r**2 + self.AMPLITUDE * (wave * np.exp(2j * np.pi * time)).real)

    def shear(self, times):
        slope = self.ARGUMENT * self._bessel(1, self.ARGUMENT) / self._bessel(0, self.ARGUMENT)
        return VISCOSITY * (2 - self.AMPLITUDE * (slope * np.exp(2j * np.pi * times)).real)

    def oscillation_index(self, times):
        """By the trapezoidal rule."""
        shear, weights = self.shear(times), np.convolve(np.diff(times), [0.5, 0.5])
        return (1 - abs(shear @ weights) / (np.abs(shear) @ weights)) / 2
