"""The Python plugin's menu, panels and first Apply."""

from paraview import simple

from gui import window
from gui.inputs import IN_MENUS, flow, made_from_the_menu, shown
from gui.menu import WING
from gui.window import WindowTest, apply, choose, create, entries, is_shown
from support.checks import for_each


class TestPythonPlugin(WindowTest):
    def test_the_menu_has_every_entry(self):
        simple.SetActiveSource(shown(simple.Wavelet()))
        self.assertEqual(set(entries("Filters") | entries("Sources")), set(IN_MENUS))

    def test_the_cores_of_the_wing_beside_another_vector(self):
        wing = shown(simple.OpenDataFile(str(WING)))
        decoy = simple.Calculator(
            Input=wing, AttributeType="Cell Data", Function="p * iHat", ResultArrayName="F", ResultNormals=1
        )
        cores = create("GyreVortexCores", shown(simple.PassArrays(Input=decoy, CellDataArrays=["F", "U"])))
        apply()
        window.screenshot("wing")
        self.assertGreater(cores.CellData["CoreLength"].GetRange()[1], 1.4)

    def test_a_front_takes_the_velocity_of_a_flow_that_the_panel_gives_it(self):
        front = create("GyreFrontTracking", shown(simple.Sphere(Center=[3, 3, 3], Radius=1)))
        flow()
        simple.SetActiveSource(front)
        window.settle(300)
        choose("Flow", "GyreTestFlow1")
        apply()
        before = front.GetDataInformation().GetBounds()
        front.UpdatePipeline(0.2)
        self.assertNotEqual(front.GetDataInformation().GetBounds(), before)

    def test_the_panel_hides_what_does_not_apply(self):
        made_from_the_menu("GyreStreamTracer")
        window.show_advanced(True)
        self.assertTrue(is_shown("MaximumError"))
        choose("IntegratorType", "Runge-Kutta 4")
        self.assertFalse(is_shown("MaximumError"))

    # Without the menu's defaults these two have no shape to start from.
    @for_each(sorted(set(IN_MENUS) - {"GyreVolumeFractions", "GyreInterfaceReconstruction"}))
    def test_the_first_apply(self, name):
        self.tearDown()
        proxy = made_from_the_menu(name)
        apply()
        self.assertEqual(window.take_messages(), [])
        information = proxy.GetDataInformation()
        self.assertGreater(information.GetNumberOfCells() + information.GetNumberOfRows(), 0)
