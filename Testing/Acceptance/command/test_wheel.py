"""The wheels work in fresh environments, away from the checkout."""

import json
import os
import re
import shutil
import tempfile
import tomllib
import unittest
import zipfile
from pathlib import Path

import gyre
from harness import PVPYTHON, ROOT, SAMPLE, SHARED, call, coloured_share, read_png

ENVIRONMENTS = ROOT / "build" / "environments"
NEWEST = ("pyvista==0.49.*", "vtk==9.7.*")
OLDEST = ("numpy==1.21.*", "vtk==9.2.*")
CLEAN = {
    name: value
    for name, value in os.environ.items()
    if not name.startswith(("PYTHON", "DISPLAY", "OMPI", "PMIX"))
}
CLEAN |= {"GYRE_ROOT": str(ROOT), "PYTHONDONTWRITEBYTECODE": "1"}


def build(kind, platform):
    call(ROOT / "gyre", "wheel", kind, env=CLEAN)
    return max((ROOT / "build" / "wheel").glob(f"gyre_cfd-*-py3-none-{platform}.whl"), key=os.path.getmtime)


class WheelTest(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        shutil.copytree(ROOT / "Testing" / "Python", self.folder / "tests")

    def outside(self, *command, **environment):
        return call(*command, cwd=self.folder, env=CLEAN | environment)

    def install(self, *requirements, python="/usr/bin/python3"):
        """Returns the folder of the new environment's programs."""
        self.outside(python, "-m", "venv", "venv")
        programs = self.folder / "venv" / "bin"
        self.outside(programs / "pip", "install", "--quiet", *requirements)
        return programs

    def check_package(self, programs):
        self.outside(programs / "python", "-m", "unittest", "discover", "-s", "tests")

    def check_run(self, programs, path, fewest_cores):
        self.outside(programs / "gyre", "run", path)
        (step,) = json.loads((self.folder / "gyre-output" / f"{path.stem}-summary.json").read_text())["steps"]
        compile(Path(step["files"]["script"]).read_text(), "state", "exec")
        self.assertGreaterEqual(step["cores"]["count"], fewest_cores)
        self.assertGreater(coloured_share(read_png(step["files"]["picture"])[120:]), 0.002)

    def check_readme(self, programs):
        (self.folder / "Data").symlink_to(ROOT / "Data")
        example = re.search(
            r"```python\n(import pyvista.*?)```", (ROOT / "README.md").read_text(), re.DOTALL
        )[1]
        self.outside(
            "xvfb-run", "-a", "-s", "-screen 0 1280x1024x24 -noreset", programs / "python", "-c", example
        )
        self.assertGreater(coloured_share(read_png(self.folder / "wing.png")), 0.02)

    def check_c_example(self, programs):
        package = Path(self.outside(programs / "gyre", "plugin").strip()).parents[1]
        linking = (f"-L{package}", f"-Wl,-rpath,{package}", "-lgyre")
        self.outside("cc", ROOT / "Examples" / "vorticity.c", f"-I{package}/include", *linking)
        self.assertIn("2.000", self.outside("./a.out"))

    def check_plugin(self, programs, pvpython, *modules):
        plugin = self.outside(programs / "gyre", "plugin").strip()
        self.assertIn(str(self.folder.resolve()), str(Path(plugin).resolve()))
        self.outside(pvpython, "--dr", ROOT / "Testing/Acceptance/run.py", "--plugin", plugin, *modules)


class TestBuiltPackage(WheelTest):
    """Stands in for a wheel, which takes minutes to compile."""

    def test_with_pyvista(self):
        programs = self.install(*NEWEST)
        (site,) = programs.parent.glob("lib/python*/site-packages")
        (site / "gyre.pth").write_text(str(Path(gyre.__file__).parents[1]))
        points = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["entry-points"]
        metadata = site / "gyre_cfd-0.dist-info"
        metadata.mkdir()
        (metadata / "METADATA").write_text("Name: gyre-cfd\nVersion: 0\n")
        (metadata / "entry_points.txt").write_text(
            f"[pyvista.accessors]\ngyre = {points['pyvista.accessors']['gyre']}\n"
        )
        self.check_package(programs)
        self.check_readme(programs)


class TestCpuWheel(WheelTest):
    def test_with_pyvista_and_paraview(self):
        programs = self.install(f"{build('cpu', 'linux_x86_64')}[run]", *NEWEST)
        self.check_package(programs)
        self.check_run(programs, SAMPLE, 2)
        self.check_readme(programs)
        self.check_c_example(programs)
        self.check_plugin(programs, PVPYTHON, "gradient.test_derived")


class TestLinuxWheel(WheelTest):
    @classmethod
    def setUpClass(cls):
        cls.wheel = build("linux", "manylinux_2_28_x86_64")

    def test_size(self):
        self.assertLess(self.wheel.stat().st_size, 100e6)

    def test_numpy_alone(self):
        programs = self.install(self.wheel)
        self.assertNotIn("vtk", self.outside(programs / "pip", "list"))
        self.assertNotIn("built without CUDA", self.outside(programs / "gyre", "devices"))
        self.check_package(programs)

    def test_the_newest_vtk(self):
        programs = self.install(f"{self.wheel}[run]", *NEWEST)
        self.check_package(programs)
        self.check_run(programs, SAMPLE, 2)
        if SHARED.is_dir():
            self.check_run(programs, SHARED / "openfoam" / "motorBike", 10)

    def test_the_oldest_python_numpy_and_vtk(self):
        self.outside(ROOT / "Tools" / "conda-environment", "old-python")
        programs = self.install(f"{self.wheel}[run]", *OLDEST, python=ENVIRONMENTS / "old-python/bin/python")
        self.check_package(programs)
        self.check_run(programs, SAMPLE, 2)

    def test_both_paraviews(self):
        self.outside(ROOT / "Tools" / "conda-environment", "paraview6")
        programs = self.install(self.wheel)
        for pvpython in (PVPYTHON, ENVIRONMENTS / "paraview6/bin/pvpython"):
            with self.subTest(pvpython):
                modules = (
                    "contract.test_states",
                    "contract.test_cells",
                    "gui.test_paraview.TestPythonPlugin",
                )
                self.check_plugin(programs, pvpython, *modules)


class TestWindowsWheel(WheelTest):
    def test_under_wine(self):
        wheel, site = build("windows", "win_amd64"), self.folder / "site"
        self.outside(ROOT / "Tools" / "conda-environment", "windows-python")
        platform = (
            "--platform=win_amd64",
            "--python-version=3.11",
            "--only-binary=:all:",
            f"--target={site}",
        )
        # Debian 12's Wine lacks functions that numpy 2 calls.
        self.install(*platform, wheel, "numpy==1.26.*", "vtk==9.3.*")
        library = zipfile.ZipFile(wheel).extract("gyre/libgyre.dll", self.folder)
        self.assertNotRegex(call("x86_64-w64-mingw32-objdump", "-p", library), "DLL Name: (lib|zlib)")
        python = ENVIRONMENTS / "windows-python" / "python.exe"
        wine = {"WINEPREFIX": str(ROOT / "build" / "wine"), "WINEDEBUG": "-all", "PYTHONPATH": str(site)}
        self.outside("wine", python, "-m", "unittest", "discover", "-s", "tests", **wine)
        printed = self.outside(
            "wine", python, "-m", "gyre", "run", SAMPLE, "--outputs", "cores,summary", **wine
        )
        self.assertRegex(printed, r"Found +\d+ core lines")


class TestGitUrl(WheelTest):
    def test_pip_builds_it(self):
        self.check_package(self.install(f"git+{ROOT.as_uri()}"))
