"""Abort is honoured within a second, at any moment of a long update.

A filter looks for the request each time it reports progress. So the longest wait is the longest silence,
plus the time that it takes to stop.
"""

import contextlib
import time
import unittest

import numpy as np
from paraview import simple

from contract.table import PROFILES
from reliability.large import flow
from support import datasets
from support.checks import for_each
from support.pipeline import Stage, listening

LONGEST_WAIT = 1
# Work that would go on for longer is aborted here.
WATCHED_SECONDS = 8


def usual_long_run(row):
    """A source with its default properties, or a filter on the benchmark's mesh."""

    def case():
        return Stage(row.proxy) if row.is_source else row.stage(flow(94))

    case.__name__ = row.proxy
    return case


CASES = tuple(case for each in PROFILES.values() for case in each.long_runs or [usual_long_run(each.sample)])


def run_for(stage, seconds):
    """The moments from the filter's own start to its end at which it looked."""
    algorithm, moments = stage.algorithm, []

    def note(*_):
        moments.append(time.perf_counter())
        if moments[-1] - moments[0] > seconds and algorithm.GetProgress() < 1:
            algorithm.SetAbortExecuteAndUpdateTime()

    observers = [algorithm.AddObserver(event, note) for event in ("StartEvent", "ProgressEvent", "EndEvent")]
    with listening() as messages:
        stage.algorithm.UpdateTimeStep(3)
    for observer in observers:
        algorithm.RemoveObserver(observer)
    if messages.errors:
        raise AssertionError(f"unexpected {messages}")
    return np.array(moments)


@contextlib.contextmanager
def started(case):
    try:
        with case() as stage:
            stage.proxy.UpdateVTKObjects()
            yield stage
    finally:
        for proxy in reversed(simple.GetSources().values()):
            simple.Delete(proxy)


class TestAbort(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        with Stage("GyreTestFlow", Resolution=2) as stage:
            stage.update()  # Starting a GPU cannot be interrupted.

    @for_each(CASES)
    def test_no_silence_is_longer_than_a_second(self, case):
        with started(case) as stage:
            moments = run_for(stage, WATCHED_SECONDS)
            waits, duration = np.diff(moments), moments[-1] - moments[0]
            print(f"{case.__name__}: {waits.max():.2f} s at most, in {duration:.1f} s")
            self.assertLess(waits.max(), LONGEST_WAIT, f"after {moments[waits.argmax()] - moments[0]:.1f} s")
            self.assertLess(duration, WATCHED_SECONDS + LONGEST_WAIT)
            if stage.algorithm.GetAbortOutput():
                self.assertEqual(datasets.leaves(stage.output), [])
