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
TEXTS = (
    ("GyreVolumeFractions", "Shapes", "# from C:\\new\\tank.txt\nsphere in 1 0 0 0 0.5\n"),
    ("GyreVolumeFractions", "Shapes", 'sphere in 1 0 0 0 0.5\nbox in 2 0 0 0 1 1 1 # <2> & 2"'),
    ("GyreBoundaries", "Walls", ["pipe\\nozzle", "it's 5\""]),
    ("GyreGradient", "ResultArrayName", "\\nabla u"),
    ("GyreInterfaceReconstruction", "FractionArrays", ["\\nu"]),
)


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

    @for_each(FORMATS)
    def test_text_stays_as_it_is(self, extension):
        save, load = FORMATS[extension]
        path = str(Path(self.enterContext(tempfile.TemporaryDirectory()), f"state.{extension}"))
        source = simple.Wavelet(WholeExtent=[0, 2] * 3)
        try:
            for number, (proxy, name, text) in enumerate(TEXTS):
                getattr(simple, proxy)(registrationName=f"Text {number}", Input=source, **{name: text})
            save(path)
            delete_sources()
            load(path)
            for number, (_, name, text) in enumerate(TEXTS):
                self.assertEqual(simple.FindSource(f"Text {number}").GetProperty(name).GetData(), text)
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
