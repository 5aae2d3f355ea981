"""Each example ends with a number that is known exactly."""

import unittest
from pathlib import Path

from contract import released
from contract.table import PROFILES
from remote import launch
from support.checks import for_each
from support.settings import settings

EXAMPLES = Path(__file__).resolve().parents[3] / "Examples"
EXPECTED = {name: value for profile in PROFILES.values() for name, value in profile.examples.items()}
# One has a test of its own, which needs OpenFOAM.
OTHERS = {"alpha_from_stl", "common"}


class TestScripts(unittest.TestCase):
    def test_every_script_is_run_and_every_released_proxy_has_one(self):
        self.assertEqual({path.stem for path in EXAMPLES.glob("*.py")} - OTHERS, set(EXPECTED))
        subjects = {(EXAMPLES / f"{name}.py").read_text()[3:].partition(":")[0] for name in EXPECTED}
        self.assertLessEqual(released.proxies(), subjects)
        self.assertLessEqual(subjects, set(PROFILES))

    @for_each(EXPECTED)
    def test_result(self, name):
        command = [launch.program("pvpython"), "--dr", EXAMPLES / f"{name}.py"]
        printed = launch.finish(
            command, PV_PLUGIN_PATH=str(settings.plugin.parent), PYTHONDONTWRITEBYTECODE="1"
        )
        self.assertNotRegex(printed, r"WARN\||ERR\|")
        exact, tolerance = EXPECTED[name]
        self.assertAlmostEqual(float(printed.split()[-1]) / exact, 1, delta=tolerance)
