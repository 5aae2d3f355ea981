"""GyreDevices lists what the machine has, and frees the caches."""

import socket
import unittest

from contract.common import large_input
from contract.table import FILTERS
from support.checks import assert_identical, for_each
from support.pipeline import survey_devices
from support.settings import settings


class TestDevices(unittest.TestCase):
    def test_the_list(self):
        devices = survey_devices()
        self.assertEqual(set(devices.Hosts), {socket.gethostname()})
        self.assertRegex(devices.Names[0], r"^CPU \(\d+ threads?\)$")
        self.assertEqual(any(name.startswith("CUDA (") for name in devices.Names), settings.has_gpu)
        self.assertEqual(devices.WhyNoGpu == "", settings.has_gpu)

    @for_each(FILTERS)
    def test_releasing_frees_the_mesh_and_keeps_the_result(self, row):
        with row.stage(large_input(16)) as stage:
            expected = row.read(stage.update())
            devices = survey_devices()
            used = list(devices.Names).index(stage.info("LastDevice"))
            self.assertGreater(devices.HeldMemory[used], 0.1)
            devices.ReleaseMemory()
            self.assertEqual(survey_devices().HeldMemory[used], 0)
            assert_identical(row.read(stage.output), expected)
            assert_identical(row.read(stage.update()), expected)
            self.assertEqual(stage.info("LastMeshReused"), 0)
