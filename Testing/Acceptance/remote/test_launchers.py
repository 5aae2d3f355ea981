"""Every proxy gives the serial result in each way of running, and the server speaks for itself."""

import unittest

from remote import launch
from remote.common import check_run, needs_mpi, results_of, through_server
from support.checks import for_each
from support.settings import settings


class TestLaunchers(unittest.TestCase):
    @needs_mpi
    @for_each((1, 4))
    def test_pvpython_drives_pvserver(self, ranks):
        check_run(self, through_server(ranks), ranks)

    @needs_mpi
    @for_each((1, 2, 4), ([], ["--symmetric"]))
    def test_pvbatch(self, ranks, mode):
        check_run(self, results_of([*launch.on_ranks(ranks), launch.program("pvbatch"), *mode]), ranks)

    def test_reports_come_from_the_server(self):
        results = through_server(0, OMP_NUM_THREADS="1")
        check_run(self, results, 1)
        self.assertEqual(results["devices"]["Names"][0], "CPU (1 thread)")
        if settings.device == "CPU":
            self.assertEqual(results["whole", "GyreGradient"]["device"], "CPU (1 thread)")

    @needs_mpi
    def test_a_client_without_cuda_drives_a_server_with_it(self):
        if settings.cpu_only_build or settings.is_python_plugin or not settings.client_plugin.exists():
            self.skipTest("needs a build with CUDA, and one without as --client-plugin")
        results = through_server(2, "--client-plugin", settings.client_plugin)
        check_run(self, results, 2)
        self.assertNotIn("without CUDA", results["why no GPU"])
