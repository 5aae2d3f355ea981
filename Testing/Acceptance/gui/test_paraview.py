"""Starts ParaView's GUI for each of the suites that run inside it. Screenshots go beside the build's lib."""

import json
import shutil
import tempfile
import unittest
from importlib.util import find_spec
from pathlib import Path

from remote import launch
from remote.common import needs_mpi
from support.settings import settings

HERE = Path(__file__).resolve().parent
USER_INTERFACE = settings.plugin.parents[1] / "GyreUI" / "GyreUI.so"
DISPLAY = ["xvfb-run", "--auto-servernum", "--server-args=-screen 0 1600x1200x24 -noreset"]


@unittest.skipUnless(
    shutil.which("xvfb-run") and (find_spec("PyQt5") or find_spec("PyQt6")), "needs Xvfb and PyQt"
)
class GuiTest(unittest.TestCase):
    def check(
        self, *suites, plugins=(settings.plugin, USER_INTERFACE), port=None, label="", python_plugin=""
    ):
        folder = self.enterContext(tempfile.TemporaryDirectory())
        screenshots = settings.plugin.parents[2] / "screenshots" / label
        screenshots.mkdir(parents=True, exist_ok=True)
        job = {
            "suites": suites,
            "screenshots": str(screenshots),
            "folder": folder,
            "python_plugin": str(python_plugin),
            "data": str(settings.data),
        }
        server = [f"--url=cs://localhost:{port}"] if port else []
        printed = launch.finish(
            [*DISPLAY, launch.program("paraview"), "--dr", *server, "--script", HERE / "start.py"],
            GYRE_GUI_JOB=json.dumps(job),
            PV_PLUGIN_PATH=":".join(str(plugin.parent) for plugin in plugins),
            PYTHONPATH=f"{HERE.parent}:{python_plugin and python_plugin.with_name('startup')}",
            PYTHONDONTWRITEBYTECODE="1",
            XDG_CONFIG_HOME=folder,
            XDG_RUNTIME_DIR=folder,
        )
        self.assertRegex(printed, r"\nOK\n")


class TestPythonPlugin(GuiTest):
    def test_from_the_menu(self):
        built = settings.plugin.parents[2] / "python" / "gyre" / "plugin" / "GyrePlugin.py"
        plugin = settings.plugin if settings.is_python_plugin else built
        self.check("gui.python_plugin", plugins=[], label="python", python_plugin=plugin)


@unittest.skipUnless(USER_INTERFACE.exists(), "GyreUI was not built")
class TestParaView(GuiTest):
    def test_with_both_plugins(self):
        self.check("gui.menu", "gui.history", "gui.dock", "gui.shapes")

    def test_the_first_apply_on_real_cases(self):
        for case in ("openfoam/motorBike", "cases/cylinderWake"):
            settings.data_file(case)
        self.check("gui.looks")

    def test_gyre_alone(self):
        self.check("gui.menu", plugins=[settings.plugin], label="alone")

    @needs_mpi
    def test_connected_to_two_ranks(self):
        # ParaView greets a server that has no display with a dialog, before any script runs.
        with launch.server(2, DISPLAY, PV_PLUGIN_PATH=str(settings.plugin.parent)) as port:
            self.check("gui.menu.TestFirstApply", "gui.dock", port=port, label="server")
