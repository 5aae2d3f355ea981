"""The runner's options, and what the machine has."""

import ctypes
import functools
import unittest
from pathlib import Path


class Settings:
    plugin = Path()
    client_plugin = Path("absent")
    device = "CPU"
    data = Path()
    cpu_only_build = False

    @property
    def is_python_plugin(self):
        return self.plugin.suffix == ".py"

    @functools.cached_property
    def has_gpu(self):
        """Asks the driver, not the plugin: a plugin that misses a GPU must fail its tests, not skip them."""
        if self.cpu_only_build:
            return False
        try:
            driver = ctypes.CDLL("libcuda.so.1")
        except OSError:
            return False
        count = ctypes.c_int(0)
        return driver.cuInit(0) == 0 and driver.cuDeviceGetCount(ctypes.byref(count)) == 0 and count.value > 0

    def data_file(self, name):
        """The path of a real data file. Skips the calling test if it is missing."""
        path = self.data / name
        if not path.exists():
            raise unittest.SkipTest(f"{path} is missing; --data names the folder")
        return str(path)


settings = Settings()
