"""Whether the cost of an update is in proportion to its size."""

import time
import unittest

from support.settings import settings

MOST_GROWTH = 15
TRIES = 5


def cost_of(stage, at=None):
    """The seconds of this process, which a busy machine hardly changes, and the MiB at the peak."""
    stage.set(Device="CPU", NumberOfThreads=1)
    start = time.process_time()
    stage.update(at)
    return time.process_time() - start, stage.info("LastPeakMemory")


def assert_linear(measure, size):
    """measure(size) gives cost_of() a new stage. Ten times the size may cost MOST_GROWTH times as much."""
    if settings.device != "CPU":
        raise unittest.SkipTest("it times one CPU thread")
    growths = []
    # Both sizes are timed in each try, so that they share the state of the machine.
    while len(growths) < TRIES and not any(max(growth) <= MOST_GROWTH for growth in growths):
        small, large = min(measure(size), measure(size)), measure(10 * size)
        growths.append((large[0] / small[0], large[1] / small[1]))
    if min(map(max, growths)) > MOST_GROWTH:
        raise AssertionError(f"time and memory grew by {growths}")
