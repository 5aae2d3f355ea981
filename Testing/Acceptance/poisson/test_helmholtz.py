"""GyreHelmholtzDecomposition of fields whose parts are known."""

import unittest

import numpy as np

from poisson.common import LOCATIONS, box, error, exact, gradient, lattice, sites
from poisson.flows import painted, taylor_green
from poisson.test_accuracy import unit_square
from support import datasets, lattices
from support.checks import assert_close, for_each, relative_l2
from support.mesh import CELLS, FIELD, POINTS, attributes
from support.pipeline import run

MESHES = {
    "2D image": lambda: box([65, 80]),
    "polygons": lambda: unit_square(lattices.polygons, 64),
    "one layer": lambda: lattices.extruded(lattices.quads(64), 1, 0.01).grid(),
    "3D image": lambda: box([49, 50, 40]),
    "polyhedra": lambda: lattice("Polyhedra", 40),
}


def stream_function(x):
    return np.sin(2 * np.pi * x[:, 0]) * np.sin(2 * np.pi * x[:, 1]) / (2 * np.pi)


def decompose(data, location, flow, **properties):
    output = run(
        "GyreHelmholtzDecomposition", painted(data, location, flow), Vectors=[location, FIELD], **properties
    )
    arrays = attributes(output, location)
    names = [arrays.GetArrayName(i) for i in range(arrays.GetNumberOfArrays())]
    return {name: datasets.values(output, location, name) for name in names}


class TestParts(unittest.TestCase):
    @for_each(MESHES, LOCATIONS)
    def test_a_vortex_and_a_gradient(self, name, location):
        data, is_plane = MESHES[name](), name not in ("3D image", "polyhedra")
        seen = np.array([1, 1, not is_plane])
        parts = decompose(data, location, lambda x: taylor_green(x) + gradient(x * seen) * seen)
        x = sites(data, location) * seen
        self.assertLess(relative_l2(parts["Solenoidal"], taylor_green(x)), 0.04)
        self.assertLess(relative_l2(parts["Irrotational"], gradient(x) * seen), 0.02)
        self.assertLess(error(parts["Potential"], exact(x), up_to_a_constant=True), 0.003)
        assert_close(parts["Solenoidal"] + parts["Irrotational"], parts[FIELD], 1e-14)
        self.assertEqual("Stream Function" in parts, is_plane)
        if is_plane:
            self.assertLess(error(parts["Stream Function"], stream_function(x)), 0.015)

    @for_each(LOCATIONS)
    def test_the_flow_through_the_boundary_goes_where_it_is_told(self, location):
        data = box([41, 41])
        x = sites(data, location)
        stream = np.array([2.0, 0.5, 0])
        assert_close(
            decompose(data, location, lambda x: stream + 0 * x)["Irrotational"], 0 * x + stream, 1e-7
        )

        def bump(x):
            a, b = np.pi * x[:, 0], np.pi * x[:, 1]
            return (
                np.column_stack([np.sin(2 * a) * np.sin(b) ** 2, np.sin(a) ** 2 * np.sin(2 * b), 0 * a]) / 4
            )

        parts = decompose(data, location, lambda x: stream + bump(x), ThroughFlow="Solenoidal")
        assert_close(parts["Solenoidal"], 0 * x + stream, 0.01)
        self.assertLess(
            error(parts["Stream Function"], 2 * x[:, 1] - 0.5 * x[:, 0], up_to_a_constant=True), 1e-3
        )

    def test_a_tilted_plane_has_a_stream_function(self):
        flat = lattices.triangles(24)
        turned = flat.moved(lattices.rotate).poly_data()
        parts = decompose(turned, POINTS, lambda x: lattices.rotate(taylor_green(x @ lattices.ROTATION)))
        self.assertLess(error(parts["Stream Function"], stream_function(flat.points)), 0.03)

    def test_a_curved_surface_has_none(self):
        bent = lattices.quads(8).moved(lambda x: x + np.outer(x[:, 0] ** 2, [0, 0, 1])).poly_data()
        self.assertNotIn("Stream Function", decompose(bent, CELLS, taylor_green))

    @for_each(LOCATIONS)
    def test_holes_stay_holes(self, location):
        data = box([40, 40])
        is_hole = np.linalg.norm(sites(data, location)[:, :2] - 0.5, axis=1) < 0.2
        parts = decompose(data, location, lambda x: np.where(is_hole[:, None], np.nan, x * [1, -1, 0]))
        for name in ("Solenoidal", "Irrotational", "Potential", "Stream Function"):
            self.assertEqual(np.isnan(parts[name]).all(axis=1).tolist(), is_hole.tolist(), name)
        assert_close(parts["Solenoidal"][~is_hole], 0, 0.02, scale=1)
