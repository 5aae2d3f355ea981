"""The Gyre menus, the panels, and what the first Apply shows."""

from pathlib import Path

import numpy as np
from paraview import simple
from vtkmodules.util.numpy_support import vtk_to_numpy

from contract import released
from contract.offers import Offer
from contract.table import PROFILES
from gui import window
from gui.inputs import IN_MENUS, flow, made_from_the_menu, shown
from gui.window import QtWidgets, WindowTest, apply, choose, control, create, entries, is_shown
from support.checks import for_each
from support.descriptions import DESCRIPTIONS, model
from support.mesh import POINTS

WING = Path(__file__).resolve().parents[3] / "Data" / "DeltaWing" / "DeltaWing.vtm"


def switched_by_a_choice(description):
    """For each choice that hides others, their widgets' names, with the choices that show them."""
    found = {}
    for each in (*description.inputs, *description.properties):
        switch = each.shown and description.find(each.shown.name)
        if isinstance(switch, model.Choice) and not isinstance(switch, model.Function):
            shows = {text for text in switch.choices if (text in each.shown.values) != each.shown.negated}
            found.setdefault(switch.name, {})[each.xml_name] = shows
    return found


def pixels_of(view):
    return vtk_to_numpy(view.CaptureWindow(1).GetPointData().GetScalars()).astype(int)


class TestFirstApply(WindowTest):
    @for_each(IN_MENUS)
    def test_it_shows_the_result(self, name):
        self.tearDown()
        view = simple.GetActiveView()
        proxy = made_from_the_menu(name)
        apply()
        simple.ResetCamera(view)
        window.screenshot(name)
        self.assertEqual(window.take_messages(), [])
        if DESCRIPTIONS[name].outputs[0].type == "vtkTable":
            self.assertGreater(proxy.GetDataInformation().GetNumberOfRows(), 0)
            self.assertEqual(simple.GetActiveView().GetXMLName(), "SpreadSheetView")
            return
        self.assertGreater(proxy.GetDataInformation().GetNumberOfCells(), 0)
        display = simple.GetDisplayProperties(proxy, view)
        self.assertEqual(display.Visibility, 1)
        if PROFILES[name].colour:
            self.assertEqual(display.ColorArrayName.GetArrayName(), PROFILES[name].colour)
        # Nothing hides it.
        with_it = pixels_of(view)
        display.Visibility = 0
        self.assertGreater(np.mean(np.abs(pixels_of(view) - with_it).max(axis=1) > 20), 3e-4)


class TestMenu(WindowTest):
    def test_every_entry_has_an_icon_of_its_own(self):
        simple.SetActiveSource(flow())
        actions = entries("Filters") | entries("Sources")
        self.assertEqual(set(actions), set(IN_MENUS))
        files = {name: each.icon for name, each in IN_MENUS.items() if each.icon}
        self.assertLessEqual(released.proxies(), set(files))
        icons = {name: actions[name].icon().pixmap(24, 24).toImage() for name in files}
        self.assertFalse(any(icon.isNull() for icon in icons.values()))
        pairs = [(a, b) for a in files for b in files]
        self.assertEqual([(a, b) for a, b in pairs if (icons[a] == icons[b]) != (files[a] == files[b])], [])
        window.screenshot("menu", window.gyre_menu("Filters"))

    def test_what_is_enabled(self):
        simple.SetActiveSource(shown(simple.Wavelet()))
        window.settle()
        self.assertEqual(
            {name for name, action in entries("Filters").items() if action.isEnabled()},
            Offer(3, POINTS, 1).suited(),
        )

    def test_the_menu_picks_the_velocity_and_a_script_keeps_its_default(self):
        wing = shown(simple.OpenDataFile(str(WING)))
        decoy = shown(
            simple.Calculator(Input=wing, AttributeType="Cell Data", Function="p * iHat", ResultArrayName="F")
        )
        self.assertEqual(create("GyreGradient", decoy).ScalarArray.GetArrayName(), "U")
        self.assertEqual(create("GyreVortexCores", decoy).VectorField.GetArrayName(), "U")
        apply()
        window.screenshot("wing")
        simple.SetActiveSource(decoy)
        ours, stock = simple.GyreGradient(Input=decoy), simple.Gradient(Input=decoy)
        self.assertEqual(
            (ours.ScalarArray.GetArrayName(), ours.ActivateResult), (stock.ScalarArray.GetArrayName(), 0)
        )
        self.assertNotEqual(stock.ScalarArray.GetArrayName(), "U")

    def test_second_inputs_come_from_the_pipeline(self):
        mesh, ball = flow(), shown(simple.Sphere(Center=[3, 3, 3], Radius=2))
        shown(simple.Sphere(Center=[30, 3, 3]))
        fractions = create("GyreVolumeFractions", mesh)
        self.assertEqual((list(fractions.Surfaces), fractions.Shapes), ([ball], ""))
        front = create("GyreFrontTracking", ball)
        self.assertEqual((front.Flow, front.Vectors.GetArrayName(), front.NormalSpeed), (mesh, "Velocity", 0))

    def test_a_front_without_a_flow_grows_until_the_panel_gives_it_one(self):
        front = create("GyreFrontTracking", shown(simple.Sphere(Center=[3, 3, 3], Radius=1)))
        apply()
        front.UpdatePipeline(1)
        self.assertAlmostEqual(front.GetDataInformation().GetBounds()[5], 4.5, delta=0.05)
        mesh = flow()
        simple.SetActiveSource(front)
        window.settle(300)
        choose("Flow", "GyreTestFlow1")
        apply()
        self.assertEqual((front.Flow, front.Vectors.GetArrayName()), (mesh, "Velocity"))


class TestPanels(WindowTest):
    @for_each(IN_MENUS)
    def test_tooltips_groups_and_help(self, name):
        self.tearDown()
        proxy = made_from_the_menu(name)
        window.show_advanced(True)
        panel = window.find("propertiesPanel/ProxyPanel")
        window.screenshot(f"{name}-panel")
        controls = [
            each for each in panel.findChildren(QtWidgets.QWidget, options=window.DIRECT) if each.isVisible()
        ]
        properties = [each for each in controls if proxy.SMProxy.GetProperty(each.objectName())]
        self.assertGreater(len(properties), 5)
        self.assertEqual([each.objectName() for each in properties if len(each.toolTip()) < 20], [])
        self.assertFalse(any(is_shown(hidden) for hidden in ("LastDevice", "LastTimings", "HeldMemory")))
        self.assertTrue(any("Device</b>" in label.text() for label in panel.findChildren(QtWidgets.QLabel)))

        window.find("propertiesPanel/Help").click()
        window.settle(300)
        (pages,) = (w for w in QtWidgets.QApplication.topLevelWidgets() if w.inherits("pqHelpWindow"))
        text = pages.findChild(QtWidgets.QTextBrowser).toPlainText()
        window.screenshot(f"{name}-help", pages)
        pages.hide()
        self.assertIn(f"({name})", text)
        self.assertNotIn("<!--", text)
        self.assertIn("falls back to the CPU", " ".join(text.split()))

    @for_each(IN_MENUS)
    def test_what_does_not_apply_is_hidden(self, name):
        self.tearDown()
        made_from_the_menu(name)
        window.show_advanced(True)
        for switch, dependents in switched_by_a_choice(DESCRIPTIONS[name]).items():
            for choice in DESCRIPTIONS[name].find(switch).choices:
                choose(switch, choice)
                expected = {each: choice in shows for each, shows in dependents.items()}
                self.assertEqual({each: is_shown(each) for each in dependents}, expected, choice)
            self.assertTrue(control(switch).isVisible())
