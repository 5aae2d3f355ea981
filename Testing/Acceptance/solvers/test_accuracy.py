"""Each solver against exact solutions and published values."""

import math
import unittest

import numpy as np

import solver_exact
import solver_studies as studies
from solver_exact import Gas
from solver_run import Solver
from support.checks import assert_close, for_each
from support.settings import settings

ROUND_OFF = 1e-13
SCHEMES = ("Cubic Semi-Lagrangian", "CIP")


def order_of(study, resolution, *arguments):
    coarse, fine = (study(settings.device, count, *arguments) for count in (resolution // 2, resolution))
    return math.log2(coarse / fine), fine


def one_frame(name, time, **properties):
    return studies.one_frame(name, settings.device, time, **properties)


class TestAdvection(unittest.TestCase):
    @for_each(SCHEMES)
    def test_third_order_on_a_smooth_field(self, scheme):
        order, error = order_of(studies.advection_error, 256, scheme, 1, 1)
        self.assertAlmostEqual(order, 3, delta=0.15)
        self.assertLess(error, 1e-5)

    @for_each(SCHEMES)
    def test_a_sharp_front_converges(self, scheme):
        order, error = order_of(studies.advection_error, 192, scheme, 0.05, 2)
        self.assertGreater(order, 0.7)
        self.assertLess(error, 0.06)

    def test_the_error_and_the_velocity(self):
        with one_frame("GyreAdvection", 1, Resolution=32) as run:
            x, y = np.meshgrid(*run.axes()[:2])
            error = run.points("Temperature") - solver_exact.doswell(x, y, 1, 0.05)
            assert_close(run.points("Error"), error, 1e-11)
            self.assertAlmostEqual(run.history("Error")[1], studies.rms(error))
            assert_close(
                run.points("Velocity")[16, 20], [0, np.tanh(1) / np.cosh(1) ** 2 / 0.385, 0], ROUND_OFF
            )


class TestVlasovPoisson(unittest.TestCase):
    @for_each(
        (
            (studies.two_stream_rate, solver_exact.TWO_STREAM_RATE),
            (studies.landau_rate, solver_exact.LANDAU_RATE),
        )
    )
    def test_rate_and_mass(self, case):
        rate, drift = case[0](settings.device, 64)
        self.assertAlmostEqual(rate / case[1], 1, delta=0.005)
        self.assertLess(drift, ROUND_OFF)

    def test_the_first_field(self):
        with Solver("GyreVlasovPoisson", settings.device, Resolution=64, Amplitude=0.1) as run:
            assert_close(run.at(0).points("Electric Field"), -0.5 * np.sin(0.2 * run.axes()[0])[None], 1e-5)

    def test_the_field_takes_its_energy_from_the_beams(self):
        with one_frame("GyreVlasovPoisson", 35, Resolution=64) as run:
            gained, lost = np.diff(run.history("FieldEnergy")), -np.diff(run.history("KineticEnergy"))
        self.assertGreater(gained[0], 1)
        assert_close(gained, lost, 0.02)

    def test_a_strong_wave_keeps_its_electrons_on_the_grid(self):
        with one_frame("GyreVlasovPoisson", 5, Resolution=128, Amplitude=0.8) as run:
            energies = run.history("FieldEnergy") + run.history("KineticEnergy")
        assert_close(energies, energies[0], 0.005)


class TestBurgers(unittest.TestCase):
    def test_second_order_to_cole_and_hopf(self):
        order, error = order_of(studies.burgers_error, 128, 0.01)
        self.assertAlmostEqual(order, 2, delta=0.1)
        self.assertLess(error, 2e-4)

    def test_units_do_not_show(self):
        def velocity(speed):
            with one_frame(
                "GyreBurgers", 0.2 / speed, Resolution=32, Speed=speed, Viscosity=0.01 * speed
            ) as run:
                return run.points("Velocity") / speed

        for speed in (1e-9, 1e9):
            assert_close(velocity(speed), velocity(1), 1e-12)


class TestIncompressibleFlow(unittest.TestCase):
    def test_the_cavity_at_re_100(self):
        self.assertLess(studies.cavity_error(settings.device, 40, 100), 0.02)

    def test_the_cavity_at_re_1000_is_as_near_as_second_order_allows(self):
        """The benchmark holds 128 cells to 2%."""
        self.assertLess(studies.cavity_error(settings.device, 64, 1000), 4 * 0.02)

    def test_the_cylinder_sheds_at_re_100(self):
        number, divergence = studies.shedding(settings.device, 192, 100, 100)
        self.assertAlmostEqual(number / solver_exact.STROUHAL_NUMBER, 1, delta=0.05)
        self.assertLess(divergence, 1e-6)

    @for_each(("Cylinder", "Square", "Cavity"), (1e-4, 1e-11))
    def test_the_divergence_meets_the_tolerance(self, problem, tolerance):
        properties = {"Problem": problem, "Resolution": 75, "ReynoldsNumber": 2000, "Tolerance": tolerance}
        with one_frame("GyreIncompressibleFlow", 3, **properties) as run:
            self.assertLess(studies.rms(run.cells("Divergence")), tolerance)
            self.assertLess(run.points("Speed").max(), 2.5)

    @for_each((("Cylinder", np.pi / 4), ("Square", 1)))
    def test_the_body_is_blanked_and_stops_the_stream(self, case):
        with one_frame("GyreIncompressibleFlow", 4, Problem=case[0], Resolution=240) as run:
            self.assertAlmostEqual(np.count_nonzero(run.cells("vtkGhostType")) / 100, case[1], delta=0.02)
            speed, pressure = run.points("Speed")[60, :66], run.points("Pressure")[60, :66]
        self.assertEqual((speed[0], speed[-1]), (1, 0))
        # Bernoulli's law, along the streamline that ends on the body.
        assert_close(pressure - pressure[0], (1 - speed**2) / 2, 0.15)


class TestOneGas(unittest.TestCase):
    def test_fourth_order_on_a_sound_wave(self):
        order, error = order_of(studies.sound_wave_error, 64)
        self.assertAlmostEqual(order, 4, delta=0.15)
        self.assertLess(error, 2e-7)

    def test_early_growth(self):
        self.assertAlmostEqual(studies.rayleigh_taylor_growth(settings.device, 48), 1, delta=0.1)

    @for_each(({}, {"DensityRatio": 30, "Pressure": 30}))
    def test_mass_is_kept(self, properties):
        self.assertLess(studies.rayleigh_taylor_drift(settings.device, 24, **properties), ROUND_OFF)

    def test_stable_layers_stay_at_rest(self):
        with one_frame("GyreCompressibleFlow", 1, Resolution=32, DensityRatio=0.5, Amplitude=0) as run:
            self.assertLess(np.abs(run.points("Velocity")).max(), 1e-3)


class TestTwoGases(unittest.TestCase):
    def check_tube(self, right, time, front_cells):
        (coarse, _), (fine, offset) = (
            studies.shock_tube_errors(settings.device, n, right, time) for n in (100, 200)
        )
        self.assertLess(fine, min(0.65 * coarse, 0.015))
        self.assertLess(offset, front_cells)

    @for_each((Gas(0.125, 0, 0.1, 1.667), Gas(3, 0, 5, 1.1)))
    def test_the_shock_tube_converges(self, right):
        self.check_tube(right, 0.2, front_cells=0.1)

    def test_a_pressure_ratio_of_1000(self):
        self.check_tube(Gas(0.01, 0, 0.001, 1.667), 0.1, front_cells=1)

    def test_the_contact_stays_sharp(self):
        with one_frame("GyreCompressibleFlow", 0.2, Problem="Shock Tube", Resolution=100) as run:
            beside = np.flatnonzero(run.points("Gas")[0, 0])[0] + np.array([-1, 0])
            density, rays = run.points("Density")[0, 0, beside], (run.axes()[0][beside] - 0.5) / 0.2
        assert_close(
            density, solver_exact.riemann(Gas(1, 0, 1, 1.4), Gas(0.125, 0, 0.1, 1.667), rays)[:, 0], 0.03
        )

    def test_no_wiggle_at_a_moving_contact(self):
        """The bubble is half out of the grid by then."""
        wiggle, offset = studies.moving_bubble_errors(settings.device, 32, 3)
        self.assertLess(wiggle, ROUND_OFF)
        self.assertLess(offset, 0.05)

    def test_a_shock_squeezes_a_bubble_and_drives_it_ahead(self):
        bubble = studies.shocked_bubble(settings.device, 64, 0.8)
        assert_close([bubble.volume, bubble.mass], 1, 0.05)
        self.assertTrue(0.1 < bubble.lead < 1, bubble)


class TestPhaseSeparation(unittest.TestCase):
    @for_each(((64, [3, 2, 0]), (61, [0, 4, 0]), (27, [1, 1, 1])))
    def test_a_mode_grows_at_its_rate(self, case):
        self.assertAlmostEqual(studies.phase_growth(settings.device, *case), 1, delta=0.02)

    @for_each(
        (
            {"Resolution": 37, "EndTime": 6, "NumberOfFrames": 301, "Amplitude": 0.8},  # A frame each step.
            {"Resolution": 48, "NumberOfFrames": 51},
            {"Resolution": 19, "Dimension": "3D", "EndTime": 60, "NumberOfFrames": 61},
        )
    )
    def test_the_energy_falls_and_the_mass_stays(self, properties):
        rise, drift = studies.separation(settings.device, **properties)
        self.assertLess(rise, 0)
        self.assertLess(drift, ROUND_OFF)

    def test_a_flat_interface_and_its_energy(self):
        properties = {"InitialState": "Mode", "Mode": [1, 0, 0], "Amplitude": 1.2, "GradientEnergy": 4.5}
        with one_frame("GyrePhaseSeparation", 400, Resolution=48, **properties) as run:
            x = run.axes()[0]
            assert_close(run.points("Phase"), (np.tanh((12 - x) / 3) + np.tanh((x - 36) / 3) + 1)[None], 0.01)
            # Two interfaces, each with a tension of sqrt(8 C / 9), between phases of -1/4.
            self.assertAlmostEqual(run.history("FreeEnergy")[1] / 48, 4 - 12, delta=0.03)
