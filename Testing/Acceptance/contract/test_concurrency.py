"""Python threads and forked children never hang."""

import contextlib
import faulthandler
import multiprocessing
import threading
import time
import unittest

from contract.common import large_input
from support import datasets, fields
from support.checks import EXACT, assert_close
from support.mesh import FIELD, POINTS
from support.pipeline import Stage
from support.settings import settings

PATIENCE = 60  # seconds


def gradient():
    data = datasets.paint(large_input(12, "Image"), fields.linear)
    return Stage("GyreGradient", data, ScalarArray=[POINTS, FIELD], NumberOfThreads=2)


def check(stage):
    assert_close(datasets.values(stage.output, POINTS, "Gradient"), fields.JACOBIAN.ravel(), EXACT)


def update_observed(algorithm, action):
    """Calls action() at each report from within the filter's own work."""
    # VTK runs an observer with the state of the thread that added it.
    observer = algorithm.AddObserver("ProgressEvent", lambda *_: 0 < algorithm.GetProgress() < 1 and action())
    algorithm.Modified()
    algorithm.Update()
    algorithm.RemoveObserver(observer)


@contextlib.contextmanager
def in_mid_update(stage, pause):
    """Enters once another thread's update of the stage is in its observer, which calls pause()."""
    has_begun = threading.Event()
    thread = threading.Thread(
        target=update_observed, args=(stage.algorithm, lambda: (has_begun.set(), pause()))
    )
    thread.start()
    has_begun.wait()
    try:
        yield
    finally:
        thread.join()


class TestThreads(unittest.TestCase):
    def setUp(self):
        # A deadlock holds the interpreter's lock, so nothing in Python could end it.
        faulthandler.dump_traceback_later(PATIENCE, exit=True)
        self.addCleanup(faulthandler.cancel_dump_traceback_later)

    def test_two_updates_with_observers(self):
        with gradient() as first, gradient() as second:
            with in_mid_update(first, lambda: time.sleep(0.05)):
                update_observed(second.algorithm, lambda: time.sleep(0.01))
            check(first)
            check(second)

    def test_deleting_a_filter_during_an_update(self):
        with gradient() as stage:
            other = type(stage.algorithm)() if settings.is_python_plugin else stage.algorithm.NewInstance()
            with in_mid_update(stage, lambda: time.sleep(0.05)):
                del other
            check(stage)


class TestFork(unittest.TestCase):
    def check_child(self, stage):
        def work():
            stage.update(Device="Auto")
            check(stage)
            self.assertEqual(stage.info("LastDevice"), "CPU (2 threads)")

        child = multiprocessing.get_context("fork").Process(target=work)
        child.start()
        child.join(PATIENCE)
        status = child.exitcode
        child.kill()
        self.assertEqual(status, 0, "None is a hang")

    def test_after_an_update(self):
        with gradient() as stage:
            stage.update()
            self.check_child(stage)
            stage.update()
            check(stage)

    def test_during_an_update_on_another_thread(self):
        has_forked = threading.Event()
        with gradient() as busy, gradient() as stage:
            stage.update()
            with in_mid_update(busy, has_forked.wait):
                try:
                    self.check_child(stage)
                finally:
                    has_forked.set()
            check(busy)
