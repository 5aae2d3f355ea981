"""Holds a run of every_proxy.py to the serial one."""

import functools
import pickle
import re
import shutil
import tempfile
import unittest
from importlib.util import find_spec
from pathlib import Path

from contract.table import PROFILES, PROXIES
from remote import launch
from support.checks import assert_close
from support.settings import settings

SCRIPT = Path(__file__).with_name("every_proxy.py")
TOLERANCE = 1e-9

needs_mpi = unittest.skipUnless(
    find_spec("vtkmodules.vtkParallelMPI") and shutil.which("mpirun"), "this ParaView has no MPI"
)


def results_of(launcher, *options):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "results")
        own = ["--plugin", settings.plugin, "--device", settings.device]
        launch.finish([*launcher, "--dr", SCRIPT, path, *own, *options])
        return pickle.loads(path.read_bytes())


@functools.cache
def serial():
    return results_of([launch.program("pvpython")])


def through_server(ranks, *options, **environment):
    with launch.server(ranks, **environment) as port:
        return results_of([launch.program("pvpython")], "--port", str(port), *options)


def check_proxy(test, results, row):
    expected = serial()["whole", row.proxy]["rows"]
    for situation in ("whole",) if row.is_source else ("whole", "empty rank", "mended"):
        with test.subTest(row.proxy, situation=situation):
            outcome = results[situation, row.proxy]
            test.assertEqual(outcome["errors"], [])
            test.assertEqual(outcome["rows"].shape, expected.shape)
            assert_close(outcome["rows"], expected, TOLERANCE)
            test.assertRegex(outcome["device"], f"^{settings.device}")
            test.assertTrue(0 < outcome["timings"][2] <= outcome["timings"][4])
    if not row.is_source:
        with test.subTest(row.proxy, situation="broken"):
            test.assertEqual(len(results["broken", row.proxy]["rows"]), 0)
            if not PROFILES[row.proxy].fails_upstream:
                test.assertRegex("\n".join(results["broken", row.proxy]["errors"]), "point id out of range")


def check_run(test, results, ranks):
    test.assertEqual(len(results["cells", "whole"]), ranks)
    test.assertNotIn(0, results["cells", "whole"])
    test.assertEqual(0 in results["cells", "empty rank"], ranks > 1)
    for row in PROXIES:
        check_proxy(test, results, row)

    devices = results["devices"]
    test.assertEqual(set(devices["Ranks"]), {ranks})
    test.assertEqual(len(devices["Names"]) > 1, settings.has_gpu)
    total = re.search(r"MemTotal: *(\d+)", Path("/proc/meminfo").read_text())[1]
    test.assertEqual(devices["TotalMemory"][0], int(total) / 1024)
    used = int(settings.device == "CUDA")
    test.assertTrue(0 < devices["FreeMemory"][used] < devices["TotalMemory"][used])
    test.assertGreater(devices["HeldMemory"][used], 0)
    test.assertFalse(any(results["released"]))
