"""A saved state opens with its properties, and gives the same result."""

import runpy
import tempfile
import unittest
from pathlib import Path

from paraview import servermanager, simple, smstate

from contract import released, stored_state
from contract.table import PROXIES
from support.checks import assert_identical, for_each
from support.descriptions import DESCRIPTIONS, model
from support.mesh import CELLS
from support.pipeline import Stage, listening, output_of, proxies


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


def other_value(each):
    """A valid value that is not the default, or None for a property that holds no value."""
    match each:
        case model.Number():
            steps = (1, -1) if each.is_integer else (0.0625, -0.0625)
            values = [next(x + step for step in steps if x + step in each.range) for x in each.default]
            return values if len(values) > 1 else values[0]
        case model.Numbers():
            return [0.25, -3.0]
        case model.Function():
            return None  # extraction.test_stock saves its widget.
        case model.Switch():
            return int(not each.default)
        case model.Choice():
            return next(text for text in each.choices if text != each.default)
        case model.Text():
            return f"{each.default} changed"
        case model.Names():
            return ["one", "two"]
        case model.Selector():
            return [CELLS, "Other"]
    return None


def value_of(proxy, name):
    value = proxy.GetProperty(name)
    if isinstance(value, servermanager.ArraySelectionProperty):
        return [value.GetAssociation(), value.GetArrayName()]
    return value.GetData()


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

    @for_each(DESCRIPTIONS, FORMATS)
    def test_every_property_keeps_a_value_that_is_not_its_default(self, name, extension):
        save, load = FORMATS[extension]
        path = str(Path(self.enterContext(tempfile.TemporaryDirectory()), f"state.{extension}"))
        description = DESCRIPTIONS[name]
        values = {
            each.name: other_value(each)
            for each in description.properties
            if not (each.ignored or each.part_of)
        }
        values = {key: value for key, value in values.items() if value is not None}
        try:
            inputs = {each.name: simple.GyreTestFlow(Resolution=2) for each in description.inputs}
            proxy = proxies[name](registrationName="Saved", **inputs)
            self.assertEqual([key for key in values if value_of(proxy, key) == values[key]], [])
            simple.SetProperties(proxy, **values)
            save(path)
            delete_sources()
            load(path)
            self.assertEqual({key: value_of(simple.FindSource("Saved"), key) for key in values}, values)
        finally:
            delete_sources()

    def test_the_stored_states_have_every_released_proxy(self):
        self.assertEqual(set(stored_state.PROPERTIES), released.proxies())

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
