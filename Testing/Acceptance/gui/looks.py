"""What GyreUI makes of the first Apply on real cases."""

import numpy as np
from paraview import simple

from gui import window
from gui.history import step
from gui.inputs import shown
from gui.menu import WING, pixels_of
from gui.window import QtGui, QtWidgets, WindowTest, apply, choose, control, create, find
from support import files
from support.checks import for_each

CASES = ("wing", "motorBike", "cylinderWake")


def opened(case):
    """As after File > Open and Apply, seen from the side and above unless it is flat."""
    reader = simple.OpenDataFile(str(WING)) if case == "wing" else files.openfoam_reader(case, patches=False)
    scene = simple.GetAnimationScene()
    scene.UpdateAnimationUsingDataTimeSteps()
    scene.GoToLast()
    view = simple.GetActiveView()
    view.CameraFocalPoint = [0, 0, 0]
    view.CameraPosition, view.CameraViewUp = (
        ([0, 0, 1], [0, 1, 0]) if case == "cylinderWake" else ([-1, -2, 1.2], [0, 0, 1])
    )
    return shown(reader)


def share_of(proxy):
    """Of the view's pixels, those that change without it."""
    view = simple.GetActiveView()
    display, with_it = simple.GetDisplayProperties(proxy, view), pixels_of(view)
    display.Visibility = 0
    share = np.mean(np.abs(pixels_of(view) - with_it).max(axis=1) > 20)
    display.Visibility = 1
    return share


class TestLooks(WindowTest):
    def first_apply(self, case, name, prepare=lambda: None):
        self.tearDown()
        for scale in simple.servermanager.ProxyManager().GetProxiesInGroup("lookup_tables").values():
            simple.Delete(scale)
        self.reader = opened(case)
        proxy = create(name, self.reader)
        prepare()
        apply()
        window.settle(500)  # A see-through view takes a while to draw.
        window.screenshot(f"look-{case}-{name}")
        self.assertEqual(window.take_messages(), [])
        return proxy

    @for_each(CASES)
    def test_cores_and_centres_stand_out_among_the_walls(self, case):
        self.assertGreater(
            share_of(self.first_apply(case, "GyreVortexCores")), 1e-4 if case == "cylinderWake" else 2e-3
        )
        self.assertEqual(simple.GetDisplayProperties(self.reader).Visibility, 1)

    @for_each(CASES)
    def test_streamlines_are_apart_and_coloured(self, case):
        lines = self.first_apply(case, "GyreStreamTracer")
        self.assertEqual(lines.SeedType.Resolution, 59)
        self.assertTrue(2e-3 < share_of(lines) < 0.2)
        self.assertIsNotNone(simple.GetDisplayProperties(lines).LookupTable)

    @for_each(CASES)
    def test_q_has_a_useful_scale_and_an_isosurface(self, case):
        gradient = self.first_apply(
            case, "GyreGradient", lambda: control("ComputeQCriterion").findChild(QtWidgets.QCheckBox).click()
        )
        surface = simple.FindSource("Q Criterion Isosurface")
        scale = simple.GetDisplayProperties(gradient).LookupTable.RGBPoints
        np.testing.assert_allclose([scale[0], scale[-4]], np.multiply([-4, 4], surface.Isosurfaces[0]))
        del surface
        step("Undo")
        self.assertIsNone(simple.FindSource("Q Criterion Isosurface"))
        step("Redo")
        if case != "cylinderWake":
            self.assertGreater(share_of(simple.FindSource("Q Criterion Isosurface")), 0.01)

    @for_each(CASES[:2])
    def test_an_isosurface_is_coloured_by_the_velocity(self, case):
        surface = self.first_apply(case, "GyreContour", lambda: choose("Quantity", "Q Criterion"))
        self.assertGreater(share_of(surface), 0.01)
        self.assertEqual(simple.GetDisplayProperties(surface).ColorArrayName.GetArrayName(), "U")

    def test_a_slice_among_the_walls(self):
        self.assertGreater(share_of(self.first_apply("motorBike", "GyreSlice")), 0.01)

    @for_each(("cylinderWake", "symmetryCavity"))
    def test_walls_show_their_friction(self, case):
        walls = self.first_apply(case, "GyreWallLoads")
        simple.SetActiveView(simple.GetRenderViews()[0])
        self.assertEqual(simple.GetDisplayProperties(walls).ColorArrayName.GetArrayName(), "Cf")
        self.assertGreater(share_of(walls), 2e-3)

    def test_forces_over_time_open_as_a_chart(self):
        loads = self.first_apply("cylinderWake", "GyreWallLoads")
        self.assertEqual(simple.GetViews("XYChartView"), [])
        control("OverTime").findChild(QtWidgets.QCheckBox).click()
        apply()
        window.settle(500)
        window.screenshot("force-history")
        (chart,) = simple.GetViews("XYChartView")
        curves = simple.GetDisplayProperties(simple.OutputPort(loads, 1), chart)
        self.assertEqual((curves.XArrayName, sorted(curves.SeriesVisibility)), ("Time", ["Cd", "Cl"]))
        self.assertEqual(window.take_messages(), [])

    def test_the_dock_starts_closed_and_the_selector_is_an_array(self):
        self.assertFalse(find("pqGyreDock").isVisible())
        create("GyreGradient", opened("wing"))
        labels = [
            QtGui.QTextDocumentFragment.fromHtml(each.text()).toPlainText()
            for each in find("propertiesPanel/ProxyPanel").findChildren(QtWidgets.QLabel)
        ]
        self.assertEqual([text for text in labels if text in ("Array", "Scalar Array")], ["Array"])
