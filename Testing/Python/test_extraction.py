"""The functions that contour, slice and resample, against exact solutions."""

import unittest

import numpy as np

import gyre
from flows import helix, hexahedra, linear, needs_pyvista, polyhedra

NORMAL = np.array([1.0, 0.3, 0.2])


class TestNumpy(unittest.TestCase):
    def test_a_contour_of_a_linear_field_is_its_plane(self):
        mesh = polyhedra()
        mesh.point_data["Height"] = mesh.points @ NORMAL
        for levels in (0.1, [0.1], np.array([0.1])):
            surface = gyre.contour(mesh, "Height", isosurfaces=levels)
            self.assertGreater(len(surface.points), 30)
            np.testing.assert_allclose(surface.points @ NORMAL, 0.1, atol=1e-12)
            np.testing.assert_allclose(surface.point_data["U"], linear(surface.points), atol=1e-12)

    def test_a_slice_takes_its_shape_as_keywords(self):
        plane = gyre.slice(hexahedra(), origin=(0.1, 0, 0), normal=NORMAL)
        self.assertGreater(len(plane.points), 30)
        np.testing.assert_allclose(plane.points @ NORMAL, 0.1, atol=1e-12)
        ball = gyre.slice(hexahedra(21), slice_type="Sphere", radius=0.75)
        np.testing.assert_allclose(np.linalg.norm(ball.points, axis=1).min(), 0.75, atol=0.1**2 / 8 / 0.7)

    def test_an_image_samples_a_linear_field_exactly(self):
        image = gyre.resample_to_image(polyhedra(), sampling_dimensions=(3, 4, 5))
        axes = [np.linspace(-1, 1, count) for count in (5, 4, 3)]
        points = np.stack(np.meshgrid(*axes, indexing="ij")[::-1], -1).reshape(-1, 3)
        np.testing.assert_allclose(image.point_data["U"], linear(points), atol=1e-12)

    def test_a_change_in_place_reaches_the_samples(self):
        mesh, probes = hexahedra(), hexahedra(3, helix)
        probes.points *= 0.9
        for factor in (1, 3):
            mesh.point_data["U"] *= factor
            sampled = gyre.resample_with_dataset(probes, mesh)
            np.testing.assert_allclose(sampled.point_data["U"], factor * linear(probes.points), atol=1e-12)


@needs_pyvista
class TestPyVista(unittest.TestCase):
    def test_the_accessor(self):
        import pyvista

        grid = pyvista.wrap(polyhedra().to_vtk())
        self.assertAlmostEqual(grid.gyre.slice(normal=(0, 0, 1)).area, 4)
        ball = pyvista.Sphere().gyre.resample_with_dataset(grid)
        np.testing.assert_allclose(ball["U"], linear(ball.points), atol=1e-6)
        self.assertIsInstance(grid.gyre.resample_to_image(), pyvista.ImageData)
