"""Examples/InSitu follows a vortex whose decay is known, on any number of ranks."""

import contextlib
import re
import tempfile
import unittest

import numpy as np
from paraview import simple

from examples.test_scripts import EXAMPLES
from remote import launch
from support import datasets
from support.checks import assert_close, for_each
from support.mesh import POINTS
from support.pipeline import read
from support.settings import settings

SOLVER = settings.plugin.parents[2] / "bin" / "decaying_vortex"
REPORT = r"t = (\S+): vorticity (\S+) in the core; mesh (\w+)"


@unittest.skipUnless(SOLVER.exists(), "this ParaView has no MPI")
class TestInSitu(unittest.TestCase):
    @for_each((1, 2, 4))
    def test_the_decay(self, ranks):
        with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
            command = [*launch.on_ranks(ranks), SOLVER, EXAMPLES / "InSitu" / "pipeline.py"]
            printed = launch.finish(
                command, PV_PLUGIN_PATH=str(settings.plugin.parent), PYTHONDONTWRITEBYTECODE="1"
            )
            core, lines = (read(simple.OpenDataFile(f"{name}-60.pvtp")) for name in ("cores", "streamlines"))
        # Catalyst itself gives the first step to its producer twice.
        self.assertNotRegex(printed, r"WARN\|(?!.*New time step is not after)|ERR\|")
        times, peaks, meshes = zip(*re.findall(REPORT, printed), strict=True)
        self.assertEqual(times, ("0", "0.5", "1", "1.5"))
        # The squared radius grows from 0.1 by 4 nu t. Central differences miss the peak by h^2 over it.
        exact = 2 * (0.1 / (0.1 + 0.04 * np.array(times, float))) ** 2
        assert_close(np.array(peaks, float) / exact, 1, 0.02)
        self.assertEqual(meshes, ("built", "reused", "reused", "reused"))

        self.assertEqual(core.GetNumberOfCells(), 1)
        assert_close(core.GetBounds(), [-1, 1, 0, 0, 0, 0], 1e-6)
        self.assertEqual(lines.GetNumberOfCells(), 10)
        radii = np.hypot(*datasets.sites(lines, POINTS)[:, 1:].T) / 0.05
        assert_close(radii, radii.round(), 0.02, scale=1)
