"""The Gyre menus, the panels, and what the first Apply shows."""

from pathlib import Path

import numpy as np
from paraview import simple
from vtkmodules.util.numpy_support import vtk_to_numpy

from contract.stored_state import PROPERTIES, SOLVERS
from gui import window
from gui.window import QtWidgets, WindowTest, apply, choose, control, create, entries, is_shown
from support.checks import for_each

SOURCES = {"GyreTestFlow", "GyreHimeno", *SOLVERS}
FILTERS = sorted(set(PROPERTIES) - SOURCES)
WING = Path(__file__).resolve().parents[3] / "Data" / "DeltaWing" / "DeltaWing.vtm"
COLOURS = {
    "GyreGradient": "Gradient",
    "GyreVortexCores": "Swirling Strength",
    "GyreVolumeFractions": "VolumeFraction_1",
    "GyreInterfaceReconstruction": "Material",
    "GyreSurfaceCurvature": "Mean_Curvature",
    "GyreFrontTracking": "Mean_Curvature",
    "GyrePoisson": "Solution",
    "GyrePressureFromVelocity": "Pressure",
    "GyreHelmholtzDecomposition": "Solenoidal",
    "GyreAdvection": "Temperature",
    "GyreVlasovPoisson": "Distribution",
    "GyreBurgers": "Speed",
    "GyreIncompressibleFlow": "Speed",
    "GyreCompressibleFlow": "Density",
    "GyrePhaseSeparation": "Phase",
}


def shown(source):
    """As after a reader's Apply."""
    simple.Show(source)
    simple.ResetCamera()
    simple.Render()
    return source


def flow():
    return shown(simple.GyreTestFlow(CellType="Polyhedra", Resolution=20))


def series_of_files():
    """GenerateTimeSteps would not do: in ParaView 6's GUI, any Apply empties its list."""
    steady = simple.GyreTestFlow(Resolution=12)
    paths = [str(Path(window.JOB["folder"], f"flow{step}.vtk")) for step in range(2)]
    for path in paths:
        simple.SaveData(path, steady)
    return simple.OpenDataFile(paths)


def input_for(name):
    if name == "GyreSurfaceCurvature":
        return shown(simple.Superquadric(ThetaResolution=64, PhiResolution=64))
    if name == "GyreFrontTracking":
        simple.Hide(flow())
        return shown(simple.Sphere(Center=[3, 3, 3], Radius=1.5, ThetaResolution=32, PhiResolution=32))
    if name == "GyrePoisson":
        return shown(simple.Wavelet(WholeExtent=[-20, 20, -20, 20, 0, 0]))
    if name == "GyreInterfaceReconstruction":
        source = create("GyreVolumeFractions", flow())
        apply()
        return source
    simple.PointSource(
        registrationName="Seeds", Center=[3, 3, 3], Radius=2, NumberOfPoints=200
    ).UpdatePipeline()
    if name == "GyreParticlePaths":
        source = series_of_files()
        simple.GetAnimationScene().UpdateAnimationUsingDataTimeSteps()
        simple.GetAnimationScene().AnimationTime = 1
        return shown(source)
    return flow()


def made_from_the_menu(name):
    has_seeds = name in ("GyreStreamTracerWithCustomSource", "GyreParticlePaths")
    return create(name, None if name in SOURCES else input_for(name), "Seeds" if has_seeds else None)


def pixels_of(view):
    return vtk_to_numpy(view.CaptureWindow(1).GetPointData().GetScalars()).astype(int)


class TestFirstApply(WindowTest):
    @for_each(PROPERTIES)
    def test_it_shows_the_result(self, name):
        self.tearDown()
        view = simple.GetActiveView()
        proxy = made_from_the_menu(name)
        apply()
        simple.ResetCamera(view)
        window.screenshot(name)
        self.assertEqual(window.take_messages(), [])
        self.assertGreater(proxy.GetDataInformation().GetNumberOfCells(), 0)
        display = simple.GetDisplayProperties(proxy, view)
        self.assertEqual(display.Visibility, 1)
        if name in COLOURS:
            self.assertEqual(display.ColorArrayName.GetArrayName(), COLOURS[name])
        # Nothing hides it.
        with_it = pixels_of(view)
        display.Visibility = 0
        self.assertGreater(np.mean(np.abs(pixels_of(view) - with_it).max(axis=1) > 20), 3e-4)


class TestMenu(WindowTest):
    def test_every_entry_has_an_icon_of_its_own(self):
        simple.SetActiveSource(flow())
        actions = entries("Filters") | entries("Sources")
        self.assertEqual(set(actions), set(PROPERTIES))
        icons = [action.icon().pixmap(24, 24).toImage() for action in actions.values()]
        self.assertFalse(any(icon.isNull() for icon in icons))
        self.assertEqual(
            sum(a == b for a in icons for b in icons), len(icons) + 2, "only the two tracers match"
        )
        window.screenshot("menu", window.gyre_menu("Filters"))

    def test_what_is_enabled(self):
        simple.SetActiveSource(shown(simple.Wavelet()))
        window.settle()
        self.assertEqual(
            {name for name, action in entries("Filters").items() if action.isEnabled()},
            {
                "GyreBoundaries",
                "GyreGradient",
                "GyrePoisson",
                "GyreVolumeFractions",
                "GyreSurfaceCurvature",
                "GyreFrontTracking",
            },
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
    @for_each(PROPERTIES)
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
        self.assertIn("falls back to the CPU", " ".join(text.split()))

    @for_each(
        (
            ("GyreTestFlow", "CellType", "Image", "Mixed", "Jitter"),
            ("GyreHimeno", "Device", "CPU", "CUDA", "DeviceIndex"),
            ("GyreVortexCores", "Criterion", "Levy", "Custom", "FirstVector"),
            ("GyreStreamTracer", "IntegratorType", "Runge-Kutta 4", "Runge-Kutta 4-5", "MaximumError"),
            ("GyreVolumeFractions", "Method", "Exact", "Sampling", "SamplesPerCell"),
            ("GyreFrontTracking", "Velocity", "None", "Flow", "Flow"),
            ("GyreFrontTracking", "Velocity", "Flow", "Shear", "Period"),
            ("GyrePoisson", "BoundaryCondition", "Dirichlet", "Neumann", "BoundaryGradient"),
            ("GyreCompressibleFlow", "Problem", "Sound Wave", "Shock Bubble", "SecondGamma"),
        )
    )
    def test_what_does_not_apply_is_hidden(self, case):
        name, switch, off, on, dependent = case
        self.tearDown()
        made_from_the_menu(name)
        window.show_advanced(True)
        for choice in (off, on):
            choose(switch, choice)
            self.assertEqual(is_shown(dependent), choice == on)
        self.assertTrue(control(switch).isVisible())
