"""Runs the tools as ./gyre does once it has built, on a virtual display."""

import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

import numpy as np
from vtkmodules.util.numpy_support import numpy_to_vtk, vtk_to_numpy
from vtkmodules.vtkCommonDataModel import vtkImageData
from vtkmodules.vtkIOImage import vtkPNGReader
from vtkmodules.vtkIOXML import vtkXMLGenericDataObjectReader, vtkXMLImageDataWriter

ROOT = Path(__file__).resolve().parents[3]
SHARED = ROOT.parent / "shared" / "data"
SAMPLE = ROOT / "Data" / "DeltaWing" / "DeltaWing.vtm"
PLUGIN = os.environ.get("GYRE_PLUGIN", str(ROOT / "build/release/lib/Gyre/Gyre.so"))
PVPYTHON = os.environ.get("GYRE_PVPYTHON", "pvpython")

RENDER_STATE = """
import sys
from paraview import simple
simple.LoadPlugin(sys.argv[1])
simple.LoadState(sys.argv[2])
simple.SaveScreenshot(sys.argv[3], simple.GetRenderView(), ImageResolution=(1400, 900))
simple.Disconnect()
"""


def tool(command, *arguments):
    own = ["--sample", SAMPLE, *(["--plugin", PLUGIN] if command == "gui" else [])]
    return [PVPYTHON, "--force-offscreen-rendering", "-m", "gyre", command, *own, *arguments]


def call(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, check=False, **options)
    if done.returncode != 0:
        raise AssertionError(f"{command} failed:\n{done.stdout}{done.stderr}")
    return done.stdout


def coloured_share(pixels):
    """The share of RGB pixels that are neither grey nor white."""
    return np.mean(np.ptp(pixels.reshape(-1, 3), axis=1) > 40)


def read_png(path):
    """Rows of RGB pixels, the lowest first."""
    reader = vtkPNGReader()
    reader.SetFileName(str(path))
    reader.Update()
    width, height, _ = reader.GetOutput().GetDimensions()
    return vtk_to_numpy(reader.GetOutput().GetPointData().GetScalars()).reshape(height, width, -1)[..., :3]


def write_image(path, size, **fields):
    """Writes a grid over [-1, 1] whose point arrays are functions of x, y and z."""
    image = vtkImageData()
    image.SetDimensions(size)
    image.SetOrigin(-1, -1, -1)
    image.SetSpacing([2 / max(count - 1, 1) for count in size])
    z, y, x = np.meshgrid(*(np.linspace(-1, 1, count) for count in reversed(size)), indexing="ij")
    for name, field in fields.items():
        array = numpy_to_vtk(np.transpose(field(x.ravel(), y.ravel(), z.ravel())).copy(), deep=True)
        array.SetName(name)
        image.GetPointData().AddArray(array)
    writer = vtkXMLImageDataWriter()
    writer.SetFileName(str(path))
    writer.SetInputData(image)
    writer.Write()
    return path


def read_data(path):
    reader = vtkXMLGenericDataObjectReader()
    reader.SetFileName(path)
    reader.Update()
    return reader.GetOutputDataObject(0)


def vortex(x, y, _):
    decay = np.exp(-4 * (x * x + y * y))
    return -y * decay, x * decay, 0.1 * decay


class ToolTest(unittest.TestCase):
    """Gives each test a folder, and each class an X server whose screen is the file `screen`."""

    @classmethod
    def setUpClass(cls):
        if shutil.which("Xvfb") is None:
            raise unittest.SkipTest("Xvfb is not installed")
        folder = cls.enterClassContext(tempfile.TemporaryDirectory())
        command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1600x1000x24", "-noreset", "-fbdir", folder]
        server = cls.enterClassContext(
            subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True)
        )
        cls.addClassCleanup(server.terminate)
        cls.environment = os.environ | {"DISPLAY": f":{server.stdout.readline().strip()}"}
        cls.screen = Path(folder) / "Xvfb_screen0"

    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.output = self.folder / "gyre-output"

    def execute(self, command):
        return subprocess.run(
            command, cwd=self.folder, env=self.environment, capture_output=True, text=True, timeout=300
        )

    def assert_runs(self, *arguments, warning=""):
        """Checks what every good run gives, and returns the first line of its report for each label."""
        result = self.execute(tool("run", *arguments))
        report = {line[:10].strip(): line[10:] for line in reversed(result.stdout.splitlines())}
        self.assertEqual(result.returncode, 0, result.stderr)
        no_cores = r"gyre: warning: No vortex core was found: .*\n" if report["Found"].startswith("0") else ""
        self.assertRegex(result.stderr, rf"\A{no_cores}{warning}\Z")
        for label in ("Gradient", "Cores", "Lines"):
            self.assertRegex(report[label], r"^[\d.]+ ms on (CPU|CUDA) \(.+\): convert .* download [\d.]+$")
        report["Core file"] = report["Data"].rpartition("-gradient.")[0] + "-cores.vtp"
        report["Line file"] = report["Core file"].replace("-cores.vtp", "-streamlines.vtp")
        for label in ("Data", "Core file", "Line file", "Picture", "State"):
            self.assertTrue(Path(report[label]).is_file(), label)
        return report

    def assert_shows_flow(self, report):
        above_legend = read_png(report["Picture"])[120:]
        self.assertGreater(coloured_share(above_legend), 0.002)

    def assert_state_shows_picture(self, report):
        script, again = self.folder / "render.py", self.folder / "again.png"
        script.write_text(RENDER_STATE)
        result = self.execute([PVPYTHON, script, PLUGIN, report["State"], again])
        self.assertEqual((result.returncode, result.stderr), (0, ""))
        # ParaView draws its own legend and axes, which lie in the lowest rows.
        difference = np.abs(read_png(again).astype(int) - read_png(report["Picture"]))[120:]
        self.assertLess(difference.mean(), 1)

    def assert_fails(self, command, *phrases, status=1):
        result = self.execute(command)
        self.assertEqual(result.returncode, status, result.stderr)
        self.assertRegex(result.stderr, r"\Agyre: [^\n]+\n\Z")
        for phrase in phrases:
            self.assertIn(phrase, result.stderr)
