"""Examples/alpha_from_stl.py writes a field that OpenFOAM reads."""

import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

import numpy as np
from paraview import simple
from vtkmodules.util.numpy_support import vtk_to_numpy

from harness import PLUGIN, PVPYTHON, ROOT


@unittest.skipUnless(shutil.which("blockMesh"), "OpenFOAM is not installed")
class TestExample(unittest.TestCase):
    def setUp(self):
        folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.case = Path(shutil.copytree(ROOT / "Examples" / "Tank", folder / "tank"))

    def call(self, *command):
        environment = {"WM_PROJECT_DIR": "/usr/share/openfoam"} | dict(os.environ)
        return subprocess.run(
            command, cwd=self.case, env=environment, capture_output=True, text=True, check=False
        )

    def example(self):
        return self.call(
            PVPYTHON, ROOT / "Examples" / "alpha_from_stl.py", "--plugin", PLUGIN, ".", "block.stl"
        )

    def test_openfoam_finds_the_block_where_it_was_put(self):
        block = simple.Box(XLength=0.5, YLength=0.25, ZLength=0.375, Center=[0.41, 0.62, 0.53])
        simple.SaveData(str(self.case / "block.stl"), simple.Triangulate(Input=block))
        for step in (
            lambda: self.call("blockMesh"),
            self.example,
            self.example,
            lambda: self.call("foamToVTK", "-no-boundary"),
        ):
            done = step()
            self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        written = simple.OpenDataFile(str(next(self.case.glob("VTK/*/internal.vtu"))))
        cells = simple.servermanager.Fetch(simple.CellCenters(Input=simple.CellSize(Input=written)))
        alpha, sizes = (
            vtk_to_numpy(cells.GetPointData().GetArray(name)) for name in ("alpha.water", "Volume")
        )
        self.assertAlmostEqual(alpha @ sizes / (0.5 * 0.25 * 0.375), 1, delta=1e-5)
        centre = np.average(vtk_to_numpy(cells.GetPoints().GetData()), axis=0, weights=alpha * sizes)
        np.testing.assert_allclose(centre, [0.41, 0.62, 0.53], atol=5e-4)

    def test_a_case_without_a_mesh_is_refused(self):
        done = self.example()
        self.assertNotEqual(done.returncode, 0)
        self.assertIn("polyMesh is missing", done.stderr)
