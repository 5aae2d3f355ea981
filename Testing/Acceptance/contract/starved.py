"""Updates with too little address space. test_bad_input runs this in a child, since it may crash."""

import contextlib
import resource
import unittest

from contract.common import large_input, process_mib
from contract.table import ROWS
from support import datasets
from support.checks import assert_identical, for_each

# Each step fails at a later allocation, until the update fits.
SPARE_MIB = (2, 4, 8, 12, 18, 26, 36, 50, 70)


@contextlib.contextmanager
def spare_memory(mib):
    before = resource.getrlimit(resource.RLIMIT_AS)
    resource.setrlimit(resource.RLIMIT_AS, (int((process_mib("VmSize") + mib) * 2**20), before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_AS, before)


class TestStarved(unittest.TestCase):
    @for_each(ROWS)
    def test_an_error_or_the_right_result(self, row):
        data = large_input(36)
        expected = row.compute(data, **row.large)
        for mib in SPARE_MIB:
            with row.stage(data, **row.large) as stage:
                with spare_memory(mib):
                    messages = stage.attempt()
                if not messages.errors:
                    self.assertGreater(mib, SPARE_MIB[0], "memory never ran out")
                    assert_identical(row.read(stage.output), expected)
                    break
                self.assertRegex("\n".join(messages.errors), "(?i)memory")
                self.assertEqual(datasets.leaves(stage.output), [])
                assert_identical(row.read(stage.update()), expected)
