"""A saved state opens with its properties, and gives the same result."""

import runpy
import tempfile
import unittest
from pathlib import Path

from paraview import simple, smstate

from contract import stored_state
from contract.table import PROXIES
from support.checks import assert_identical, for_each
from support.pipeline import Stage, listening, output_of


def save_python(path):
    Path(path).write_text(smstate.get_state())


FORMATS = {"pvsm": (simple.SaveState, simple.LoadState), "py": (save_python, runpy.run_path)}


def delete_sources():
    for proxy in reversed(simple.GetSources().values()):
        simple.Delete(proxy)


class TestStates(unittest.TestCase):
    @for_each(PROXIES, FORMATS)
    def test_round_trip(self, row, extension):
        save, load = FORMATS[extension]
        path = str(Path(self.enterContext(tempfile.TemporaryDirectory()), f"state.{extension}"))
        with (
            Stage("GyreTestFlow", Flow="Lamb-Oseen", Resolution=8) as source,
            row.stage(source.proxy, NumberOfThreads=3) as stage,
        ):
            simple.RenameSource("Saved", stage.proxy)
            expected = row.read(stage.update())
            save(path)
        try:
            load(path)
            loaded = simple.FindSource("Saved")
            loaded.UpdatePipeline(row.runner.usual_time)
            self.assertEqual(loaded.NumberOfThreads, 3)
            assert_identical(row.read(output_of(loaded)), expected)
        finally:
            delete_sources()

    def test_the_stored_states_have_every_proxy(self):
        self.assertEqual(set(stored_state.PROPERTIES), {row.proxy for row in PROXIES})

    @for_each(sorted(path.name for path in stored_state.STORED.glob("*.p*")))
    def test_a_released_state_opens_whole(self, name):
        _, load = FORMATS[name.rpartition(".")[2]]
        try:
            with listening() as messages:
                load(str(stored_state.STORED / name))
                differences = stored_state.differences(name.rpartition(".")[0])
            self.assertEqual((differences, messages.errors), ([], []))
        finally:
            delete_sources()
