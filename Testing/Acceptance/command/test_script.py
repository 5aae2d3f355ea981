"""The ./gyre script, with mocks in place of the programs that install, build and run."""

import os
import re
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[3]
MOCKED = ("apt-get", "sudo", "cmake", "cpack", "ctest", "pvpython")
LINTERS = ("clang-format", "clang-tidy", "shellcheck")


class ScriptTest(unittest.TestCase):
    def setUp(self):
        self.root = Path(self.enterContext(tempfile.TemporaryDirectory())).resolve()
        shutil.copy(ROOT / "gyre", self.root)
        self.log = self.root / "calls.txt"
        for program in MOCKED + LINTERS:
            self.mock(program)
        self.mock("id", "echo 0", logged=False)
        self.lack()

    def mock(self, program, body="", logged=True, folder=".mocks"):
        path = self.root / folder / program
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("#!/bin/sh\n" + logged * f'echo "{program} $*" >>"{self.log}"\n' + body + "\n")
        path.chmod(0o755)

    def lack(self, *missing):
        """Makes every word of the script an installed package, except these."""
        words = set(re.findall(r"[a-z][a-z0-9+-]+", (ROOT / "gyre").read_text())) - set(missing)
        self.mock("dpkg-query", "printf 'installed %s\\n' " + " ".join(words), logged=False)

    def gyre(self, *arguments, status=0, display=""):
        self.log.write_text("")
        path = f"{self.root / '.mocks'}:{os.environ['PATH']}"
        result = subprocess.run(
            [self.root / "gyre", *arguments],
            env=os.environ | {"PATH": path, "DISPLAY": display},
            capture_output=True,
            text=True,
        )
        self.assertEqual(result.returncode, status, result.stderr)
        self.printed = result.stdout + result.stderr
        return self.log.read_text().splitlines()

    def test_help_and_misuse_touch_nothing(self):
        self.assertEqual(self.gyre(), [])
        self.assertIn("run [FILE]", self.printed)
        self.assertEqual(self.gyre("bulid", status=2), [])
        self.assertEqual(self.gyre("test", "--ful", status=2), [])

    def test_a_path_that_paraview_cannot_take_is_refused(self):
        self.assertEqual(self.gyre("run", b"caf\xe9.vtu", status=1), [])
        self.assertIn("UTF-8", self.printed)

    def test_a_command_installs_only_what_it_lacks_and_needs(self):
        self.lack("ninja-build", "clang-tidy", "xvfb")
        update, install, *rest = self.gyre("build")
        self.assertIn("installing ninja-build\n", self.printed)
        self.assertRegex(update, "^apt-get update")
        self.assertRegex(install, "^apt-get install .*recommends ninja-build$")
        self.assertEqual(rest, ["cmake --preset release", "cmake --build --preset release"])

    def test_sudo_is_used_when_not_root(self):
        self.lack("cmake")
        self.mock("id", "echo 1000", logged=False)
        self.assertRegex(self.gyre("build")[1], "^sudo .*apt-get install .* cmake$")

    def test_a_failed_install_or_build_stops_the_command(self):
        self.mock("cmake", '[ "$1" != --build ]')
        self.assertEqual(self.gyre("test", status=1)[-1], "cmake --build --preset release")
        self.lack("cmake")
        self.mock("apt-get", "exit 100")
        self.assertRegex(self.gyre("test", status=1)[-1], "^apt-get install")

    def test_full_adds_presets(self):
        def tested(*arguments):
            return [call.split()[-1] for call in self.gyre("test", *arguments) if call.startswith("ctest")]

        self.assertEqual(tested(), ["release"])
        self.mock("conda-environment", folder="Tools")
        others = ["cpu", "sanitize", "paraview6", "vtk", "windows", "paraview6-gui"]
        self.assertEqual(tested("--full"), ["release", "release-full", *others])
        self.assertIn("conda-environment paraview6", self.log.read_text())
        (self.root / "b.cxx").touch()
        self.assertRegex(self.gyre("test", "--full")[-1], r"^clang-tidy (?!.*-clang-analyzer).*b\.cxx$")
        self.mock("ctest", "exit 8")
        self.gyre("test", status=8)

    def test_package_has_a_build_of_its_own(self):
        *_, build, pack = self.gyre("package")
        self.assertEqual(build, "cmake --build --preset package")
        self.assertRegex(pack, "^cpack --config .*/build/package/CPackConfig.cmake")

    def test_the_package_runs_its_commands(self):
        self.assertRegex(self.gyre("run", "a.vtu")[-1], r"^pvpython .*-m gyre run --sample \S+ a\.vtu$")
        self.assertRegex(self.gyre("devices", "--json")[-1], r"-m gyre devices --json$")
        self.assertRegex(self.gyre("gui", display=":0")[-1], r"-m gyre gui .*--plugin \S+Gyre\.so$")
        self.assertEqual(self.gyre("gui", status=1), [])
        self.mock("pvpython", "exit 4")
        self.gyre("run", status=4)

    def test_wheels(self):
        self.mock("build-wheel", folder="Tools")
        (self.root / "build/wheel-venv").mkdir(parents=True)
        for name in ("Tools/wheel-requirements.txt", "build/wheel-venv/installed.txt"):
            (self.root / name).touch()
        self.assertEqual(self.gyre("wheel"), ["build-wheel linux", "build-wheel windows"])
        self.assertEqual(self.gyre("wheel", "cpu"), ["build-wheel cpu"])
        self.assertEqual(self.gyre("wheel", "mac", status=2), [])

    def test_run_builds_only_the_package_and_keeps_a_full_build(self):
        self.assertEqual(self.gyre("run")[1], "cmake --build --preset quick --target gyre_package")
        cache = self.root / "build/release/CMakeCache.txt"
        cache.parent.mkdir(parents=True)
        for value, preset in (("ON", "quick"), ("OFF", "release")):
            cache.write_text(f"GYRE_QUICK:BOOL={value}\n")
            self.assertEqual(self.gyre("run")[1], f"cmake --build --preset {preset} --target gyre_package")

    def test_bench_gives_paraview_its_threads(self):
        self.mock("pvpython", 'echo "$VTK_SMP_BACKEND_IN_USE"')
        self.assertRegex(self.gyre("bench", "--quick")[-1], r"bench\.py --plugin \S+Gyre\.so --quick$")
        self.assertIn("STDThread", self.printed)

    def test_lint_runs_every_check_and_names_those_that_fail(self):
        sources = (
            "b.cxx",
            "Filters/c.cxx",
            "Filters/d.cxx",
            "CudaKernels/Core/Exec/e.cxx",
            "CudaKernels/Core/Exec/f.cxx",
        )
        for name in ("Tools/lint-requirements.txt", "build/lint-venv/installed.txt", "Tools/a.py", *sources):
            (self.root / name).parent.mkdir(parents=True, exist_ok=True)
            (self.root / name).touch()
        (self.root / "build/generated.cxx").touch()
        for linter in ("ruff", "mypy"):
            self.mock(linter, folder="build/lint-venv/bin")
        calls = self.gyre("lint")
        self.assertEqual({call.split()[0] for call in calls}, {"cmake", "ruff", "mypy", *LINTERS})
        self.assertIn("shellcheck ./gyre", calls)
        batches = [re.findall(r"(\w)\.cxx", call) for call in calls if call.startswith("clang-tidy")]
        self.assertEqual(sorted(batches), [["b"], ["c", "d"], ["e"], ["f"]])
        self.assertNotIn("generated", "".join(calls))
        self.mock("clang-format", "exit 1")
        self.mock("clang-tidy", "exit 1")
        self.gyre("lint", status=1)
        self.assertIn("lint failed: format tidy", self.printed)
