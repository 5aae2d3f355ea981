"""Runs the named unittest suites for CTest, and exits with 77 when all of their tests were skipped."""

import sys
import unittest

suite = unittest.defaultTestLoader.loadTestsFromNames(sys.argv[1:])
result = unittest.TextTestRunner(verbosity=2).run(suite)
if not result.wasSuccessful():
    sys.exit(1)
# A class that is skipped as a whole counts as one skip and no test.
skipped = sum(isinstance(test, unittest.TestCase) for test, _ in result.skipped)
sys.exit(77 if result.skipped and skipped >= result.testsRun else 0)
