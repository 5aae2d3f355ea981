"""The functions for loads and flow rates, on a shear flow over the wall y = -1."""

import unittest

import numpy as np

import gyre
from flows import hexahedra, needs_pyvista, polyhedra


def shear(points):
    return np.outer(3 * (1 + points[:, 1]), [1, 0, 0])


class TestNumpy(unittest.TestCase):
    def test_the_force_on_the_wall(self):
        walls, forces, _ = gyre.wall_loads(polyhedra(field=shear), viscosity=0.5)
        np.testing.assert_allclose(walls.cell_data["WallShearStress"], [[1.5, 0, 0]] * 25, atol=1e-12)
        self.assertEqual(forces["Patch"][-1], "total")
        np.testing.assert_allclose(forces["ViscousForce"][-1], [1.5 * 4, 0, 0], atol=1e-12)

    def test_the_flow_through_the_openings(self):
        rates = gyre.flow_rates(hexahedra(field=shear))
        np.testing.assert_allclose(sorted(rates["FlowRate"]), [-12, 12])

    def test_a_missing_viscosity_is_an_exception(self):
        with self.assertRaisesRegex(gyre.GyreError, "Viscosity"):
            gyre.wall_loads(hexahedra(field=shear))


@needs_pyvista
class TestPyVista(unittest.TestCase):
    def test_the_accessor(self):
        import pyvista

        grid = pyvista.wrap(hexahedra(field=shear).to_vtk())
        loads = grid.gyre.wall_loads(viscosity=0.5)
        self.assertAlmostEqual(loads.walls.area, 4)
        self.assertAlmostEqual(loads.forces["ViscousForce"][-1, 0], 6)
        disc = pyvista.Plane(direction=(1, 0, 0), i_size=9, j_size=9)
        self.assertAlmostEqual(grid.gyre.flow_rates(surfaces=disc)["FlowRate"][-1], 12, places=5)
