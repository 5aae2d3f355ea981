"""GyreUI's editor for Shapes."""

from math import pi

from paraview import simple

from gui import window
from gui.window import WindowTest, apply, control, create, type_into


def part(name):
    return window.find(name, control("Shapes"))


def add(keyword):
    part("AddMenu").aboutToShow.emit()
    part(keyword).trigger()
    window.settle()


def listed():
    return [part("List").item(row).text() for row in range(part("List").count())]


class TestShapes(WindowTest):
    def setUp(self):
        mesh = simple.GyreTestFlow(Flow="Shear", CellType="Hexahedra", Resolution=10)
        mesh.UpdatePipeline()
        self.fractions = create("GyreVolumeFractions", mesh)
        part("Remove").click()

    def check_volumes(self, **exact):
        apply()
        integrals = simple.IntegrateVariables(Input=self.fractions)
        integrals.UpdatePipeline()
        for name, volume in exact.items():
            self.assertAlmostEqual(
                integrals.CellData[f"VolumeFraction_{name[1:]}"].GetRange()[0], volume, delta=1e-4
            )
        simple.Delete(integrals)
        simple.SetActiveSource(self.fractions)
        window.settle()

    def test_each_kind_lands_in_the_middle_of_the_mesh(self):
        for keyword, volume in (
            ("sphere", pi / 48),
            ("box", 1 / 8),
            ("cylinder", pi / 16),
            ("halfspace", 1 / 2),
        ):
            add(keyword)
            self.check_volumes(m1=volume)
            part("Remove").click()
        self.assertEqual(listed(), [])

    def test_fields_order_and_undo(self):
        add("halfspace")
        add("box")
        type_into(part("Word3"), "1e-1")
        self.assertEqual(listed(), ["Half-space: material 1 inside", "Box: material 2 inside"])
        self.check_volumes(m1=0.4, m2=0.65 / 4)
        window.screenshot("shapes")
        part("List").setCurrentRow(1)
        part("Up").click()
        self.check_volumes(m1=0.5, m2=0.25 / 4)
        part("List").setCurrentRow(1)
        part("Word1").setCurrentIndex(1)
        part("Word2").setValue(5)
        part("Background").setValue(3)
        self.check_volumes(m2=0.1, m3=0.4, m5=0.5)
        add("sphere")
        apply()
        window.find("actionEditUndo").trigger()
        window.settle()
        self.assertEqual(listed(), ["Box: material 2 inside", "Half-space: material 5 outside"])

    def test_typed_text_keeps_its_comments_and_shows_its_faults(self):
        part("Text").setPlainText("# a drop\nsphere in 1 0.5 0.5 0.5 0.1 # small\n")
        type_into(part("Word6"), "-1")
        self.assertIn("line 2: the radius must be above 0", part("Problem").text())
        type_into(part("Word6"), "0.25")
        self.assertFalse(part("Problem").isVisible())
        apply()
        self.assertEqual(self.fractions.Shapes, "# a drop\nsphere in 1 0.5 0.5 0.5 0.25 # small\n")

    def test_surfaces_stay_when_the_first_shape_comes(self):
        part("AddMenu").aboutToShow.emit()
        self.assertFalse(part("surface").isEnabled())
        self.fractions.Surfaces = [simple.Box(XLength=0.2, YLength=0.2, ZLength=0.2, Center=[0.1, 0.1, 0.1])]
        simple.SetActiveSource(self.fractions)
        window.settle()
        add("box")
        self.check_volumes(m1=0.008, m2=1 / 8)
