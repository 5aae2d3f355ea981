"""Undo, tracing and states."""

import runpy
from pathlib import Path

from paraview import simple, smstate, smtrace

from contract import stored_state
from gui import window
from gui.inputs import IN_MENUS, flow, made_from_the_menu, seeds_for
from gui.window import JOB, WindowTest, apply, choose, create
from support.checks import for_each
from support.descriptions import DESCRIPTIONS, mesh_input


def step(action):
    window.find(f"actionEdit{action}").trigger()
    window.settle()


def summary(proxy):
    proxy.UpdatePipeline(simple.GetAnimationScene().AnimationTime)
    arrays = [
        (array.Name, array.GetRange(-1))
        for data in (proxy.PointData, proxy.GetCellDataInformation())
        for array in data
    ]
    return proxy.GetDataInformation().GetNumberOfCells(), arrays


class TestHistory(WindowTest):
    def test_undo_and_redo(self):
        cores = create("GyreVortexCores", flow())
        apply()
        first = summary(cores)
        choose("Criterion", "Levy")
        apply()
        second = summary(cores)
        self.assertNotEqual(first, second)
        step("Undo")
        self.assertEqual((cores.Criterion, summary(cores)), ("Sujudi-Haimes", first))
        step("Redo")
        self.assertEqual((cores.Criterion, summary(cores)), ("Levy", second))
        del cores
        for _ in range(3):
            step("Undo")
        self.assertIsNone(simple.FindSource("GyreVortexCores1"))
        for _ in range(2):
            step("Redo")
        self.assertEqual(summary(simple.FindSource("GyreVortexCores1")), first)

    @for_each(IN_MENUS)
    def test_a_trace_repeats_what_the_menu_did(self, name):
        self.tearDown()
        made_from_the_menu(name)
        apply()
        expected = summary(simple.GetActiveSource())
        source = DESCRIPTIONS[name].inputs and getattr(
            simple.GetActiveSource(), mesh_input(DESCRIPTIONS[name])
        )
        simple.Delete(simple.GetActiveSource())

        smtrace.start_trace()
        create(name, source or None, seeds_for(name))
        apply()
        script = smtrace.stop_trace()
        simple.Delete(simple.FindSource(f"{name}1"))
        exec(script, {})
        self.assertEqual(summary(simple.FindSource(f"{name}1")), expected, script)

    @for_each(("0.1.pvsm", "0.1.py", "0.1-solvers.pvsm"), ("pvsm", "py"))
    def test_a_stored_state_opens_and_is_saved_again(self, stored, extension):
        def load(path):
            window.delete_all()
            (simple.LoadState if path.suffix == ".pvsm" else runpy.run_path)(str(path))
            if not simple.GetViews():
                simple.AssignViewToLayout(simple.CreateRenderView())
            window.settle()
            self.assertEqual(stored_state.differences(Path(stored).stem), [])

        load(stored_state.STORED / stored)
        for proxy in simple.GetSources().values():
            simple.SetActiveSource(proxy)  # Opening its panel must change nothing.
            window.settle()
        again = Path(JOB["folder"], f"state.{extension}")
        simple.SaveState(str(again)) if extension == "pvsm" else again.write_text(smstate.get_state())
        load(again)
        # ParaView 6 remarks on any script from an older ParaView.
        self.assertEqual([text for text in window.take_messages() if "Compatibility version" not in text], [])
