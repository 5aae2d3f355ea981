"""GyreUI's panel of times and devices, and its chart of residuals."""

from collections import Counter

from paraview import servermanager, simple

from gui import window
from gui.inputs import made_from_the_menu
from gui.window import WindowTest, apply, create, find

PHASES = {"Convert": 0xE69F00, "Upload": 0x56B4E9, "Compute": 0x009E73, "Download": 0xCC79A7}


def text_of(name):
    return find(f"pqGyreDock/{name}").text()


def cpu_row():
    window.settle(500)
    machine = find("pqGyreDock/Table").topLevelItem(0)
    return machine.text(0), *(machine.child(0).text(column) for column in range(2))


class TestDock(WindowTest):
    def setUp(self):
        find("pqGyreDock").show()
        self.source = simple.GyreTestFlow(Resolution=40, Device="CPU")
        self.source.UpdatePipeline()
        self.gradient = create("GyreGradient", self.source)
        window.choose("Device", "CPU")

    def test_the_bar_has_the_selected_filters_times(self):
        window.settle(500)
        self.assertEqual(text_of("Heading"), "GyreGradient1 has no result.")
        apply()
        window.settle(500)
        self.gradient.UpdatePropertyInformation()
        *seconds, total = self.gradient.LastTimings
        self.assertIn(f"GyreGradient1 ran on {self.gradient.LastDevice}", text_of("Heading"))
        for name, value in zip((*PHASES, "Total"), (*seconds, total), strict=True):
            self.assertAlmostEqual(float(text_of(name).removesuffix(" ms")), 1000 * value, delta=0.5)
        window.screenshot("dock")
        bar = window.screenshot("bar", find("pqGyreDock/Timings"))
        widths = Counter(bar.pixel(x, 5) & 0xFFFFFF for x in range(bar.width()))
        for colour, value in zip(PHASES.values(), seconds, strict=True):
            self.assertAlmostEqual(widths[colour], bar.width() * value / sum(seconds), delta=1.5)

        simple.SetActiveSource(simple.Sphere())
        window.settle(500)
        self.assertIn("Select a Gyre filter", text_of("Heading"))
        self.assertFalse(find("pqGyreDock/Timings").isVisible())

    def test_devices_and_release(self):
        apply()
        machine, name, held = cpu_row()
        ranks = servermanager.ActiveConnection.GetNumberOfDataPartitions()
        self.assertEqual(machine.endswith(f", {ranks} ranks"), ranks > 1)
        self.assertRegex(name, r"^CPU \(")
        # The connectivity alone is 4 ids of 4 bytes for each of 6 x 40^3 cells.
        self.assertGreater(float(held.removesuffix(" MiB")), 5.8)
        find("pqGyreDock/Release").click()
        self.assertEqual(cpu_row()[2], "0.0 MiB")
        self.assertIn("Gradient", self.gradient.CellData.keys())


class TestResidualChart(WindowTest):
    def test_the_menu_plots_residuals_on_a_log_scale(self):
        solver = made_from_the_menu("GyrePoisson")
        apply()
        (chart,) = set(simple.GetViews()) - set(simple.GetRenderViews())
        window.screenshot("residuals")
        curves = simple.GetDisplayProperties(simple.OutputPort(solver, 1), chart)
        self.assertEqual((curves.XArrayName, curves.UseIndexForXAxis), ("Iteration", 0))
        self.assertEqual(curves.SeriesVisibility, ["Residual"])
        self.assertEqual(chart.LeftAxisLogScale, 1)
        self.assertIn(simple.GetActiveView(), simple.GetRenderViews())

    def test_a_scripts_chart_is_left_alone(self):
        chart = simple.CreateXYPlotView()
        simple.AssignViewToLayout(chart)
        simple.Show(simple.OutputPort(simple.GyrePoisson(Input=simple.Wavelet()), 1), chart)
        window.settle()
        self.assertEqual(chart.LeftAxisLogScale, 0)
