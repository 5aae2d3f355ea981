"""A GPU's results are pinned when their memory is filled again. That must never show in their values."""

import multiprocessing
import unittest

import numpy as np

from contract.common import large_input
from support import datasets, fields
from support.checks import EXACT, assert_close
from support.mesh import FIELD, POINTS
from support.pipeline import Stage


def flow(factor):
    return datasets.paint(large_input(48, "Image"), lambda x: factor * fields.linear(x))


def check(output, factor):
    assert_close(datasets.values(output, POINTS, "Gradient"), factor * fields.JACOBIAN.ravel(), EXACT)


class TestResultMemory(unittest.TestCase):
    def test_a_result_that_is_held_outlasts_later_filters(self):
        held = {}
        for factor in range(1, 7):
            with Stage("GyreGradient", flow(factor), ScalarArray=[POINTS, FIELD]) as stage:
                check(stage.update(), factor)
                if factor % 3 == 0:
                    held[factor] = datasets.copy_of(stage.output)
                    held[factor].ShallowCopy(stage.output)
        for factor, output in held.items():
            check(output, factor)

    def test_a_forked_child_reads_them_and_the_parent_goes_on(self):
        with Stage("GyreGradient", flow(1), ScalarArray=[POINTS, FIELD]) as stage:
            for _ in range(3):
                stage.update()
            child = multiprocessing.get_context("fork").Process(target=check, args=(stage.output, 1))
            child.start()
            np.asarray(memoryview(stage.output.GetPointData().GetArray("Gradient")))[:] = 0
            stage.feed(flow(2))
            check(stage.update(), 2)
            child.join()
            self.assertEqual(child.exitcode, 0)
