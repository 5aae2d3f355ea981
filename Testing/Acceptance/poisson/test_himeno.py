"""GyreHimeno against the benchmark's published residuals. Kernels/HimenoTest.cxx covers the mixed terms."""

import unittest

import numpy as np

from contract.common import check_refused
from support import datasets
from support.checks import assert_close, assert_identical, for_each
from support.mesh import POINTS
from support.pipeline import Stage, run

# Size S, summed in double.
GOSA = {
    ("Auto", 3): 3.296794e-03,
    ("Auto", 503): 9.675111e-04,
    ("Double", 3): 3.295448e-03,
    ("Double", 503): 9.672885e-04,
}


def gosa_of(output):
    return output.GetFieldData().GetArray("Gosa").GetValue(0)


def relaxed(side, iterations):
    """The pressure, with z first."""
    p = np.broadcast_to((np.arange(side) / (side - 1)) ** 2, (2 * side, side, side)).copy()
    for _ in range(iterations):
        mean = sum(np.roll(p, shift, axis) for shift in (-1, 1) for axis in range(3)) / 6
        p[1:-1, 1:-1, 1:-1] += 0.8 * (mean - p)[1:-1, 1:-1, 1:-1]
    return p


class TestHimeno(unittest.TestCase):
    @for_each(GOSA)
    def test_gosa(self, case):
        found = gosa_of(run("GyreHimeno", Precision=case[0], Iterations=case[1]))
        self.assertEqual(f"{found:.6e}", f"{GOSA[case]:.6e}")

    def test_the_pressure(self):
        output = run("GyreHimeno", Size="XS", Iterations=7, Precision="Double")
        self.assertEqual(output.GetDimensions(), (32, 32, 64))
        assert_close(datasets.values(output, POINTS, "Pressure")[:, 0], relaxed(32, 7).ravel(), 1e-14)

    def test_defaults(self):
        output = run("GyreHimeno")
        self.assertEqual(output.GetDimensions(), (64, 64, 128))
        self.assertEqual(datasets.values(output, POINTS, "Pressure").dtype, np.float32)

    def test_any_thread_count_gives_the_same_bits(self):
        assert_identical(*(np.array([gosa_of(run("GyreHimeno", NumberOfThreads=count))]) for count in (1, 5)))

    def test_no_iterations_are_refused(self):
        with Stage("GyreHimeno", Iterations=0) as stage:
            check_refused(self, stage, "Iterations")
