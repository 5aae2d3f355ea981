"""The installed tree and the packages work away from the checkout, in a clean environment."""

import re
import shutil
import tempfile
import unittest
from pathlib import Path

import fatbin
from harness import PLUGIN, PVPYTHON, ROOT, call, vortex, write_image

BUILD = Path(PLUGIN).parents[2]
# The gradient of (x - y, x + z, y) has a divergence of 1.
PROBE = """
from paraview.simple import *
flow = GyreTestFlow(Flow="Linear", CellType="Polyhedra", Resolution=4)
gradient = GyreGradient(Input=flow, ScalarArray=["CELLS", "Velocity"], ComputeDivergence=1)
gradient.UpdatePipeline()
print(*(round(value, 9) for value in gradient.CellData["Divergence"].GetRange()))
loaded = {line.split(maxsplit=5)[-1] for line in open("/proc/self/maps") if "/Gyre" in line}
print("".join(sorted(loaded)), end="")
"""


class InstallTest(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory())).resolve()

    def cleanly(self, *command, **environment):
        return call(
            *command, cwd=self.folder, env={"PATH": "/usr/bin:/bin", "HOME": str(self.folder), **environment}
        )

    def check_tree(self, prefix, has_gui=True):
        plugins = [
            prefix / "lib" / "gyre" / name / f"{name}.so" for name in ("Gyre", "GyreUI")[: 1 + has_gui]
        ]
        expected = "\n".join(["1.0 1.0", *map(str, plugins), ""])
        self.assertEqual(
            self.cleanly(PVPYTHON, "-c", PROBE, PV_PLUGIN_PATH=str(prefix / "lib" / "gyre")), expected
        )
        example = self.cleanly(PVPYTHON, prefix / "share" / "doc" / "gyre" / "Examples" / "vortex_cores.py")
        self.assertAlmostEqual(float(example.split()[-1]), 2)
        flow = write_image(self.folder / "flow.vti", (9, 9, 9), U=vortex)
        path = f"{Path(PVPYTHON).parent}:/usr/bin:/bin"
        self.assertRegex(
            self.cleanly(prefix / "bin" / "gyre", "run", flow, PATH=path), r"Found +1 core line\n"
        )
        self.assertEqual([path.name for path in (prefix / "lib").rglob("*.a")], [])
        needs = call("readelf", "--dynamic", plugins[0])
        self.assertNotRegex(needs, r"libQt|libpq|libcud|PATH")
        return expected

    def check_found_by_itself(self, prefix, expected):
        """As if the tree lay on ParaView's own."""
        program = shutil.copy(Path(PVPYTHON).resolve(), prefix / "bin")
        self.assertEqual(self.cleanly(program, "-c", PROBE), expected)


class TestInstall(InstallTest):
    def test_a_tree_that_was_moved(self):
        call("cmake", "--install", BUILD, "--prefix", self.folder / "first")
        moved = (self.folder / "first").rename(self.folder / "some where else")
        expected = self.check_tree(moved, (BUILD / "lib" / "GyreUI").exists())
        if PVPYTHON.startswith("/usr/"):  # A copy of any other would not find its libraries.
            self.check_found_by_itself(moved, expected)


class TestPackages(InstallTest):
    def test_from_a_clone(self):
        clone = self.folder / "clone"
        call("git", "clone", "--quiet", ROOT.as_uri(), clone)
        call(clone / "gyre", "package")
        deb, archive = (
            shutil.move(next(clone.glob(f"build/package/gyre-*.{end}")), self.folder)
            for end in ("deb", "tar.gz")
        )
        shutil.rmtree(clone)

        with self.subTest("tar.gz"):
            call("tar", "-xf", archive, "-C", self.folder)
            self.check_tree(Path(archive.removesuffix(".tar.gz")))
        with self.subTest("deb"):
            self.assertIn("Inst gyre", call("apt-get", "install", "--simulate", deb))
            call("dpkg-deb", "--extract", deb, self.folder / "root")
            prefix = self.folder / "root" / "usr"
            self.check_found_by_itself(prefix, self.check_tree(prefix))
        if "-cuda" in deb:
            self.check_architectures(prefix / "lib" / "gyre" / "Gyre" / "Gyre.so")

    def check_architectures(self, plugin):
        """A GPU runs code for its own generation and an earlier revision, or else compiles the PTX."""
        cache = (BUILD / "CMakeCache.txt").read_text()
        nvcc = re.search("CMAKE_CUDA_COMPILER:.*=(.*)", cache)[1]
        supported = {int(number) for number in re.findall(r"sm_(\d+)", call(nvcc, "--list-gpu-code"))}
        units = list(fatbin.code_in(plugin, self.folder))
        self.assertNotEqual(units, [])
        for built, portable in units:
            self.assertEqual(
                {gpu for gpu in supported if not any(gpu // 10 * 10 <= code <= gpu for code in built)}, set()
            )
            self.assertIn(max(supported) // 10 * 10, portable)
