"""Point 7: host memory running out."""

import os
import subprocess
import sys
import unittest
from pathlib import Path

from support.settings import settings


class TestHostMemory(unittest.TestCase):
    @unittest.skipUnless(settings.device == "CPU", "contract.test_cuda covers device memory")
    def test_host_memory_running_out(self):
        runner = Path(sys.argv[0]).resolve()
        command = [os.readlink("/proc/self/exe"), "--no-mpi", runner, "--plugin", settings.plugin]
        # Freed memory that malloc keeps would hide the limit.
        environment = os.environ | {"MALLOC_ARENA_MAX": "1", "MALLOC_MMAP_THRESHOLD_": "65536"}
        child = subprocess.run(
            [*command, "contract.starved"],
            env=environment,
            capture_output=True,
            text=True,
            check=False,
        )
        self.assertEqual(child.returncode, 0, child.stdout + child.stderr)
