"""The one way of running that CI has time for."""

import unittest

from remote.common import check_run, needs_mpi, through_server


class TestQuick(unittest.TestCase):
    @needs_mpi
    def test_pvpython_drives_two_ranks(self):
        check_run(self, through_server(2), 2)
