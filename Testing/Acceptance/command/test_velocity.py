"""Which array is taken for the velocity, under the names that solvers give it."""

import sys
import unittest

from paraview import simple
from vtkmodules.vtkCommonCore import vtkDoubleArray
from vtkmodules.vtkCommonDataModel import vtkImageData

from harness import ROOT

sys.path.insert(0, str(ROOT / "Python"))
from gyre_run import velocity
from gyre_run.errors import GyreError
from gyre_run.proxies import output_of


def find(points, cells=None, wanted=None):
    """Where the velocity is found among arrays of constant tuples, and its value."""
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
    source = simple.TrivialProducer()
    source.GetClientSideObject().SetOutput(image)
    source.UpdatePipeline()
    found = velocity.find(source, wanted)
    found.source.UpdatePipeline()
    result = output_of(found.source)
    data = result.GetCellData() if found.association == "CELLS" else result.GetPointData()
    return found.association, data.GetArray(found.name).GetTuple(0)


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

    def test_two_components_are_a_plane_flow(self):
        self.assertEqual(find({"U": (1,), "V": (2,)}), ("POINTS", (1, 2, 0)))

    def test_cells_come_before_points(self):
        self.assertEqual(find({"U": (9, 9, 9)}, {"U": (1, 2, 3)}), ("CELLS", (1, 2, 3)))

    def test_momentum_is_divided_by_density(self):
        self.assertEqual(find({"Momentum": (2, 4, 6), "Density": (2,)}), ("POINTS", (1, 2, 3)))

    def test_a_lone_vector_is_taken_but_normals_are_not(self):
        self.assertEqual(find({"Normals": (0, 0, 1), "wind": (1, 2, 3)}), ("POINTS", (1, 2, 3)))
        self.assertRaisesRegex(GyreError, "no velocity", find, {"Normals": (0, 0, 1)})

    def test_two_unknown_vectors_are_not_guessed_between(self):
        arrays = {"a": (1, 2, 3), "b": (4, 5, 6)}
        self.assertRaisesRegex(GyreError, "--array", find, arrays)
        self.assertEqual(find(arrays, wanted="b"), ("POINTS", (4, 5, 6)))
