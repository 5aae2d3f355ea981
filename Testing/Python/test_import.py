"""The package asks for little."""

import os
import subprocess
import sys
import unittest

import gyre


@unittest.skipUnless(os.path.exists(sys.executable), "ParaView's Python cannot start another")
class TestImport(unittest.TestCase):
    def printed(self, *arguments):
        return subprocess.run([sys.executable, *arguments], capture_output=True, text=True, check=True).stdout

    def test_it_loads_no_vtk(self):
        code = "import sys, gyre; gyre.test_flow(resolution=2); print(*sys.modules)"
        self.assertEqual({"vtkmodules", "pyvista", "paraview"} & set(self.printed("-c", code).split()), set())

    def test_the_commands_that_need_no_vtk(self):
        self.assertEqual(self.printed("-m", "gyre", "plugin").strip(), str(gyre.plugin_path()))
        self.assertRegex(self.printed("-m", "gyre", "devices"), r"\ACPU.* GiB\n")
