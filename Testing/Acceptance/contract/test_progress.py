"""Point 9: long work reports progress and honours abort."""

import contextlib
import unittest

from contract.common import large_input
from contract.table import ROWS
from support import datasets
from support.checks import assert_identical, for_each
from support.mesh import attributes


@contextlib.contextmanager
def watching(stage, abort=False):
    """Yields the list of progress reports. The executive sends 0 and 1 by itself, so they are left out."""
    reports = []

    def note(algorithm, _event):
        if 0 < algorithm.GetProgress() < 1:
            reports.append(algorithm.GetProgress())
            if abort:
                algorithm.SetAbortExecuteAndUpdateTime()

    observer = stage.algorithm.AddObserver("ProgressEvent", note)
    try:
        yield reports
    finally:
        stage.algorithm.RemoveObserver(observer)
        stage.algorithm.SetAbortExecute(0)


class TestProgress(unittest.TestCase):
    @for_each(ROWS)
    def test_progress_rises(self, row):
        with row.stage(large_input(24), **row.large) as stage, watching(stage) as reports:
            stage.update()
        self.assertTrue(reports, "no progress between start and end")
        self.assertEqual(reports, sorted(reports))

    @for_each(ROWS)
    def test_abort_leaves_no_result_and_the_next_update_works(self, row):
        data = large_input(24)
        expected = row.compute(data, **row.large)
        with row.stage(data, **row.large) as stage:
            with watching(stage, abort=True) as reports:
                messages = stage.attempt()
            self.assertTrue(reports, "no chance to abort")
            self.assertEqual(messages.errors, [])
            for leaf in datasets.leaves(stage.output):
                self.assertFalse(attributes(leaf, row.location).HasArray(row.result))
            assert_identical(row.read(stage.update()), expected)
