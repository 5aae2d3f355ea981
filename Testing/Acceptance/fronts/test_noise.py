"""Curvatures of surfaces whose points are noisy, and of features that are no noise."""

import unittest

import numpy as np
from paraview import simple

from fronts.common import curved, tracked
from fronts.surfaces import TORUS_RADIUS, TUBE_RADIUS, Surface, sheet, torus_curvatures
from fronts.test_curvature import MEAN, of_data, orders
from support import datasets, lattices
from support.checks import assert_close, for_each
from support.materials import ShapedStage
from support.mesh import POINTS, set_array
from support.pipeline import read, run

RADIUS = 0.3


def lattice_of(cells, sides):
    """An image about the origin, with no node on a plane of symmetry, and its points."""
    spacing, origin = sides[0] / cells, -0.5 * np.array(sides) * [1.006, 0.996, 1.002]
    counts = np.round(np.array(sides) / spacing).astype(int)
    image = datasets.image(np.ravel([(0, n) for n in counts]), [spacing] * 3, origin)
    return image, np.indices(counts[::-1] + 1).reshape(3, -1)[::-1].T * spacing + origin


def contour_of(distance, cells, sides=(0.7, 0.7, 0.7)):
    image, points = lattice_of(cells, sides)
    set_array(image, POINTS, "Distance", distance(points))
    producer = simple.TrivialProducer()
    producer.GetClientSideObject().SetOutput(image)
    surface = read(simple.Contour(Input=producer, ContourBy=[POINTS, "Distance"], Isosurfaces=[0]))
    simple.Delete(producer)
    return surface


def drop_of_a_distance(cells):
    return contour_of(lambda x: np.linalg.norm(x, axis=1) - RADIUS, cells)


def drop_of_a_volume_fraction(cells):
    with ShapedStage(lattice_of(cells, (0.7, 0.7, 0.7))[0], f"sphere in 1 0 0 0 {RADIUS}") as stage:
        stage.update()
        nodal = simple.CellDatatoPointData(Input=stage.proxy)
        surface = read(simple.Contour(Input=nodal, ContourBy=[POINTS, "VolumeFraction_1"], Isosurfaces=[0.5]))
        simple.Delete(nodal)
    return surface


def from_torus(x):
    return np.hypot(np.hypot(x[:, 0], x[:, 1]) - TORUS_RADIUS, x[:, 2]) - TUBE_RADIUS


class TestIsosurfaces(unittest.TestCase):
    @for_each((drop_of_a_distance, drop_of_a_volume_fraction))
    def test_a_drop_converges(self, drop):
        errors = [np.abs(RADIUS * of_data(drop(cells)) - 1) for cells in (17, 34, 68)]
        self.assertGreater(orders([error.mean() for error in errors]).min(), 1.5)
        np.testing.assert_array_less([error.max() for error in errors], [0.05, 0.025, 0.0125])

    def test_a_torus_converges(self):
        errors = []
        for cells in (40, 160):
            found = Surface.of(run("GyreSurfaceCurvature", contour_of(from_torus, cells, (3, 3, 1))))
            exact = torus_curvatures(found.points.astype(float))
            names = ("Minimum_Curvature", "Maximum_Curvature")
            errors.append(TUBE_RADIUS * np.abs([found.arrays[name] for name in names] - np.array(exact)))
        self.assertLess(errors[1].mean(), errors[0].mean() / 3)
        self.assertLess(errors[1].max(), errors[0].max() / 3)
        self.assertLess(np.percentile(errors[1], 99), 0.02)

    def test_the_walls_of_a_bubble_stay_apart(self):
        bubble = contour_of(lambda x: np.abs(np.linalg.norm(x, axis=1) - 0.28) - 0.03, 34)
        found = Surface.of(run("GyreSurfaceCurvature", bubble))
        assert_close(found.arrays[MEAN] * np.linalg.norm(found.points, axis=1), 1, 0.025)

    def test_a_front_has_it_too(self):
        front = tracked(drop_of_a_distance(34), 0, NormalSpeed=1)
        assert_close(front.arrays[MEAN], 1 / RADIUS, 0.025)


class TestFeatures(unittest.TestCase):
    def test_a_ripple_of_ten_points_is_no_noise(self):
        flat, wave = sheet(80), 2 * np.pi * 8
        inner = (np.abs(flat.points[:, :2] - 0.5) < 0.4).all(axis=1)
        heights = 1e-4 * np.cos(wave * flat.points[:, 0])
        found = curved(flat.moved(lambda x: x + np.outer(heights, [0, 0, 1])))[MEAN]
        assert_close(found[inner], wave**2 / 2 * heights[inner], 0.1)

    def test_nor_is_a_small_bump(self):
        flat, width = sheet(60), 3 / 60
        squares = ((flat.points[:, :2] - 0.5) ** 2).sum(axis=1) / (2 * width**2)
        heights = 1e-4 * np.exp(-squares)
        found = curved(flat.moved(lambda x: x + np.outer(heights, [0, 0, 1])))[MEAN]
        assert_close(found, heights * (1 - squares) / width**2, 0.15)

    def test_a_crease_does_not_spread(self):
        cube = lattices.hexahedra(16).patch()
        away = np.sort(np.abs(cube.points - 0.5), axis=1)[:, 1] < 0.5 - 2.5 / 16
        assert_close(of_data(cube.poly_data())[away], 0, 1e-9, scale=1)
