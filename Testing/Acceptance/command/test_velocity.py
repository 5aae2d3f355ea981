"""Which array is taken for the velocity, under the names that solvers give it."""

import unittest

from paraview import servermanager, simple
from vtkmodules.vtkCommonCore import vtkDoubleArray
from vtkmodules.vtkCommonDataModel import vtkImageData

from gyre.command.analysis import velocity
from gyre.command.errors import Failure
from gyre.command.recipe import Recipe, Source
from harness import PLUGIN


def setUpModule():
    simple.LoadPlugin(PLUGIN)


def source_of(points, cells=None):
    """One cell, with arrays of constant tuples."""
    image = vtkImageData()
    image.SetDimensions(2, 2, 2)
    for data, count, arrays in ((image.GetPointData(), 8, points), (image.GetCellData(), 1, cells or {})):
        for name, value in arrays.items():
            array = vtkDoubleArray()
            array.SetName(name)
            array.SetNumberOfComponents(len(value))
            for _ in range(count):
                array.InsertNextTuple(value)
            data.AddArray(array)
    return Source(image, Recipe("TrivialProducer", "Cell"))


def find(points, cells=None, wanted=None):
    """Where the command finds the velocity, and its value."""
    found = velocity.find(source_of(points, cells), wanted)
    result = found.source.data
    data = result.GetCellData() if found.association == "CELLS" else result.GetPointData()
    return found.association, data.GetArray(found.name).GetTuple(0)


def menu_default(source):
    """The array that a filter from the menu starts with. The plugin knows the GUI by its undo recording."""
    producer = simple.TrivialProducer()
    producer.GetClientSideObject().SetOutput(source.data)
    producer.UpdatePipeline()
    manager, builder = (
        servermanager.vtkSMProxyManager.GetProxyManager(),
        servermanager.vtkSMUndoStackBuilder(),
    )
    builder.SetUndoStack(servermanager.vtkSMUndoStack())
    manager.SetUndoStackBuilder(builder)
    builder.Begin("Create a filter")
    try:
        chosen = simple.GyreVortexCores(Input=producer).VectorField
        return chosen.GetAssociation(), chosen.GetArrayName()
    finally:
        builder.End()
        manager.SetUndoStackBuilder(None)


class OneRuleTest(unittest.TestCase):
    def assert_both_take(self, association, name, points, cells=()):
        source = source_of(dict.fromkeys(points, (1, 2, 3)), dict.fromkeys(cells, (1, 2, 3)))
        found = velocity.find(source, None)
        self.assertEqual((found.association, found.name), (association, name), "the command")
        self.assertEqual(menu_default(source), (association, name), "the menu")

    def test_the_likelier_name_wins(self):
        # Each loser sorts before its winner, so that no tie can pass for a win.
        for winner, loser in (
            ("Velocity", "V"),
            ("vel", "UMean"),
            ("UMean", "Angular Velocity"),
            ("Urel", "B"),
            ("U (m/s)", "B"),
            ("[m/s] U", "B"),
            ("mean(Velocity)", "B"),
            ("wind velocity", "Normal Velocity"),
            ("wind", "curl(Velocity)"),
            ("wind", "grad(p)"),
            ("wind", "Acceleration"),
            ("wind", "Centroid"),
            ("wind", "Displacement"),
            ("wind", "Force"),
            ("wind", "wallShearStress"),
            ("rhoU", "B"),
        ):
            with self.subTest(winner=winner, loser=loser):
                self.assert_both_take("POINTS", winner, [loser, winner])

    def test_cells_win_between_names_that_are_as_likely(self):
        self.assert_both_take("CELLS", "Velocity", ["U"], ["Velocity"])
        self.assert_both_take("POINTS", "U", ["U"], ["V"])

    def test_the_command_refuses_a_lone_vector_that_the_rule_excludes(self):
        for name in ("Displacement", "wallShearStress", "Velocity Gradient"):
            with self.subTest(name):
                self.assertRaisesRegex(Failure, "no velocity", find, {name: (1, 2, 3)})


class VelocityTest(unittest.TestCase):
    def test_vectors_by_name(self):
        for name in ("U", "U [m/s]", "VELOCITY", "vel", "V", "UMean", "Fluid Velocity"):
            with self.subTest(name):
                self.assertEqual(find({"Force": (9, 9, 9), name: (1, 2, 3)}), ("POINTS", (1, 2, 3)))

    def test_components_by_name(self):
        for names in (
            ("u", "v", "w"),
            ("VelocityX", "VelocityY", "VelocityZ"),
            ("x-velocity", "y-velocity", "z-velocity"),
            ("U_x [m/s]", "U_y [m/s]", "U_z [m/s]"),
        ):
            with self.subTest(names):
                arrays = dict(zip(names, ((1,), (2,), (3,)), strict=True))
                self.assertEqual(find({}, arrays), ("CELLS", (1, 2, 3)))

    def test_components_beat_only_a_vector_whose_name_is_less_clear(self):
        components = {"u": (1,), "v": (2,), "w": (3,)}
        self.assertEqual(find({**components, "Grid Velocity": (9, 9, 9)}), ("POINTS", (1, 2, 3)))
        self.assertEqual(find({**components, "UMean": (9, 9, 9)}), ("POINTS", (9, 9, 9)))

    def test_two_components_are_a_plane_flow(self):
        self.assertEqual(find({"U": (1,), "V": (2,)}), ("POINTS", (1, 2, 0)))

    def test_cells_come_before_points(self):
        self.assertEqual(find({"U": (9, 9, 9)}, {"U": (1, 2, 3)}), ("CELLS", (1, 2, 3)))

    def test_momentum_is_divided_by_density(self):
        self.assertEqual(find({"Momentum": (2, 4, 6), "Density": (2,)}), ("POINTS", (1, 2, 3)))

    def test_a_lone_vector_is_taken_but_normals_are_not(self):
        self.assertEqual(find({"Normals": (0, 0, 1), "wind": (1, 2, 3)}), ("POINTS", (1, 2, 3)))
        self.assertRaisesRegex(Failure, "no velocity", find, {"Normals": (0, 0, 1)})

    def test_two_unknown_vectors_are_not_guessed_between(self):
        arrays = {"a": (1, 2, 3), "b": (4, 5, 6)}
        self.assertRaisesRegex(Failure, "--array", find, arrays)
        self.assertEqual(find(arrays, wanted="b"), ("POINTS", (4, 5, 6)))
