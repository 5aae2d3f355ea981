"""Exact flows. The errors fall as the mesh is refined, on tetrahedra and polyhedra, for point and cell data.

Cell data gets a finite-volume solver's one-sided difference. On exact values that is of first order, with a
relative error of d u'' / 2 u' at the distance d, plus the facets' sag over d.
"""

import unittest

import numpy as np
from paraview import simple

from loads import flows
from loads.common import LOCATIONS, along, columns_of, flow_rates, loads
from loads.flows import VISCOSITY
from loads.series import series
from support import lattices
from support.checks import assert_close, for_each, relative_l2
from support.mesh import CELLS, POINTS, Mesh

BUILDS = (lattices.tetrahedra, lattices.polyhedra)
SIZES = (6, 12)


class TestExactFlows(unittest.TestCase):
    def assert_converges(self, errors, bound):
        """At an order of 0.8 or more, unless it is at a tenth of the bound already."""
        print(f"\n# {self._subtest}: errors of {errors[0]:.4f} and {errors[1]:.4f}")
        self.assertLess(errors[1], bound)
        self.assertLess(errors[1], max(errors[0] / 2**0.8, bound / 10))

    @for_each(BUILDS, LOCATIONS)
    def test_poiseuilles_shear(self, build, location):
        errors = []
        for n in SIZES:
            result = loads(flows.poiseuille(build, n), location, Viscosity=VISCOSITY)
            self.assertEqual(list(result.rows), ["tube", "total"])
            sizes = Mesh.of(result.walls).sizes()
            errors.append(relative_l2(result.on_faces(), along(2, np.full(len(sizes), 2 * VISCOSITY)), sizes))
        self.assert_converges(errors, {POINTS: 0.02, CELLS: 0.2}[location])

    @for_each(BUILDS, LOCATIONS)
    def test_poiseuilles_flow_rate(self, build, location):
        plane = simple.Plane(Origin=[-2, -2, 0.1], Point1=[2, -2, 0.5], Point2=[-2, 2, 0.45])
        self.addCleanup(simple.Delete, plane)
        errors = []
        for n in SIZES:
            rows = flow_rates(flows.poiseuille(build, n), location, Surfaces=[plane])
            self.assertEqual(list(rows), ["a", "b", "surface 1"])
            errors.append(
                np.abs(
                    np.array([row["FlowRate"] for row in rows.values()]) * [-1, 1, 1] / (np.pi / 2) - 1
                ).max()
            )
        self.assert_converges(errors, 0.01)

    @for_each(BUILDS, LOCATIONS)
    def test_stokess_drag(self, build, location):
        errors = []
        for n in SIZES:
            total = loads(flows.stokes(build, n), location, Viscosity=VISCOSITY).total
            forces = np.array([total["PressureForce"], total["ViscousForce"]]) / (2 * np.pi * VISCOSITY)
            errors.append(relative_l2(forces, along(0, [1, 2])))
        self.assert_converges(errors, {POINTS: 0.04, CELLS: 0.17}[location])

    @for_each(BUILDS, LOCATIONS)
    def test_couettes_torque(self, build, location):
        errors = []
        for n in SIZES:
            rows = loads(flows.couette(build, n), location, Viscosity=VISCOSITY).rows
            torques = np.array([rows["rotor"]["Moment"], rows["stator"]["Moment"]]) / flows.COUETTE_TORQUE
            errors.append(relative_l2(torques, along(2, [-1, 1])))
        self.assert_converges(errors, {POINTS: 0.02, CELLS: 0.09}[location])

    @for_each(BUILDS, LOCATIONS)
    def test_womersleys_oscillation_index(self, build, location):
        """The files have no patches, and the steps are uneven."""
        pulse, errors = flows.Womersley(), []
        times = np.linspace(0, 1, 17)
        times += 0.03 * np.sin(2 * np.pi * times)
        for n in (3, 9):
            with series(flows.pipe(build, n)[0], location, pulse.velocity, times) as reader:
                result = loads(reader, location, Viscosity=VISCOSITY, OverTime=1)
            sizes = Mesh.of(result.walls).sizes()
            assert_close([sizes.sum()], 2 * np.pi, 0.02)
            errors.append(
                relative_l2(
                    result.on_faces("OSI"), np.full((len(sizes), 1), pulse.oscillation_index(times)), sizes
                )
            )
        self.assert_converges(errors, 0.02)
        assert_close(result.on_faces("OSI"), pulse.oscillation_index(np.linspace(0, 1, 10_000)), 0.05)
        bound = {POINTS: 0.03, CELLS: 0.3}[location]
        assert_close(
            sizes @ result.on_faces("MeanWallShearStress") / sizes.sum(), [0, 0, 2 * VISCOSITY], bound
        )
        assert_close(columns_of(result.table)["ViscousForce"][:, 2], 2 * np.pi * pulse.shear(times), bound)
