"""The Python plugin and the package's functions stand in for the C++ plugin."""

import json
import re
import sys
import tempfile
import unittest
from pathlib import Path

from paraview import simple, smstate

from contract import front_end, stored_state
from contract.common import smooth_mesh
from contract.table import FIELD_MAPS
from contract.test_states import delete_sources
from remote import launch
from support import digests
from support.checks import for_each
from support.mesh import FIELD
from support.pipeline import Stage, listening
from support.settings import settings

PACKAGES = settings.plugin.parents[2] / "python"
sys.path.insert(0, str(PACKAGES))

import gyre  # noqa: E402


def snake_case(name):
    return re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", "_", name).lower()


class TestPlugins(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.addCleanup(delete_sources)

    def in_python_plugin(self, *arguments):
        command = [launch.program("pvpython"), "--dr", front_end.__file__, gyre.plugin_path(), *arguments]
        launch.finish([*command, self.folder / "answer"], PYTHONPATH=str(Path(__file__).parents[1]))
        return json.loads((self.folder / "answer").read_text())

    def test_the_same_proxies_properties_help_and_ports(self):
        self.maxDiff = None
        self.assertEqual(self.in_python_plugin("describe"), front_end.describe())

    @for_each(("pvsm", "py"))
    def test_a_state_of_either_opens_with_the_other(self, extension):
        ours, theirs = (self.folder / f"{name}.{extension}" for name in ("ours", "theirs"))
        stored_state.build()
        simple.SaveState(str(ours)) if extension == "pvsm" else ours.write_text(smstate.get_state())
        delete_sources()
        self.assertEqual(self.in_python_plugin("load", ours), [])
        self.in_python_plugin("save", theirs)
        with listening() as messages:
            self.assertEqual(front_end.load(theirs), [])
        delete_sources()
        self.assertEqual(messages.errors, [])


class TestFunctions(unittest.TestCase):
    @for_each([row for row in FIELD_MAPS if row.runner is Stage])
    def test_the_same_bits(self, row):
        data = smooth_mesh().grid()
        with row.stage(data) as stage:
            expected = digests.of(stage.update())
        given = {**row.select(FIELD), **row.properties, "Device": settings.device}
        function = getattr(gyre, snake_case(row.proxy.removeprefix("Gyre")))
        result = function(data, **{snake_case(name): value for name, value in given.items()})
        self.assertEqual(digests.of(result[0] if isinstance(result, tuple) else result), expected)
