"""A 2D mesh that turns about an axis, against exact axisymmetric flows."""

import unittest

import numpy as np

from boundaries.common import AXIS, UNKNOWN, count_kinds, in_mesh
from cores.common import LOCATIONS, cores
from streamlines.common import fixed_steps, trace
from support import datasets, lattices
from support.checks import EXACT, assert_close, for_each
from support.mesh import FIELD, POINTS, set_array
from support.pipeline import run

SHEETS = {
    "quads": lambda n: lattices.quads(n).grid(),
    "triangles": lambda n: lattices.triangles(n).grid(),
    "image": lambda n: datasets.image((0, n, 0, n, 0, 0), (1 / n, 1 / n, 1)),
}


def burgers(x):
    return x[:, [0, 1, 1]] * [2, -1, 1]


def about_x(sheet, flow, n=8):
    return run("GyreBoundaries", datasets.paint(SHEETS[sheet](n), flow), Axisymmetry="X")


class TestMeridional(unittest.TestCase):
    def test_the_axis_is_shown(self):
        self.assertEqual(count_kinds(about_x("quads", burgers)), {AXIS: 8, UNKNOWN: 24})

    @for_each(SHEETS, LOCATIONS)
    def test_the_gradient_has_its_hoop_terms(self, sheet, association):
        output = run("GyreGradient", about_x(sheet, burgers), ScalarArray=[association, FIELD])
        assert_close(in_mesh(output, "Gradient", association), [2, 0, 0, 0, -1, -1, 0, 1, -1], EXACT)

    @for_each(SHEETS, LOCATIONS)
    def test_the_core_lies_on_the_axis(self, sheet, association):
        line = cores(about_x(sheet, burgers), association).line
        assert_close(line[np.argsort(line[:, 0])], np.outer(np.linspace(0, 1, 9), [1, 0, 0]), EXACT)

    @for_each(SHEETS, LOCATIONS)
    def test_lines_run_through_the_body(self, sheet, association):
        found = trace(about_x(sheet, burgers), [0.01, 0, 0.9], association, **fixed_steps(0.004))
        time = found.values("IntegrationTime")[:, 0]
        across = 0.9j * np.exp((1j - 1) * time)
        exact = np.column_stack([0.01 * np.exp(2 * time), across.real, across.imag])
        assert_close(found.line[:-1], exact[:-1], 1e-7)  # The last point is where a chord meets the boundary.
        self.assertAlmostEqual(found.ends[0, 0], 1)

    @for_each(SHEETS, LOCATIONS)
    def test_swirl_raises_the_pressure(self, sheet, association):
        data = about_x(sheet, lambda x: x[:, [1]] * [0, 0, 1] + [1, 0, 0], 16)
        pressure = in_mesh(
            run("GyrePressureFromVelocity", data, Vectors=[association, FIELD]), "Pressure", association
        )
        error = pressure[:, 0] - datasets.sites(data, association)[:, 1] ** 2 / 2
        self.assertLess(np.ptp(error), 2e-3)

    @for_each(SHEETS)
    def test_the_laplacian_carries_the_radius(self, sheet):
        """The Laplacian of r^2 is 4 in a body of revolution, and would be 2 in the plane."""
        data = about_x(sheet, burgers, 16)
        radius = datasets.sites(data, POINTS)[:, 1]
        set_array(data, POINTS, "Four", np.full(len(radius), 4.0))
        set_array(data, POINTS, "Exact", radius**2)
        output = run("GyrePoisson", data, SourceArray=[POINTS, "Four"], BoundaryValues=[POINTS, "Exact"])
        assert_close(in_mesh(output, "Solution", POINTS)[:, 0], radius**2, 2e-3)
