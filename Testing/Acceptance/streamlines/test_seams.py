"""Lines that run along hanging nodes, through thin cells beside them, and over creases."""

import itertools
import unittest

import numpy as np
from paraview import simple

from streamlines.common import OUT_OF_DOMAIN, REASON, STAGNATION, scatter, trace, uniform
from support import datasets, lattices
from support.checks import assert_close, for_each
from support.mesh import Mesh, join
from support.pipeline import read

AXES = ((1, 0, 0), (0, 1, 0), (0, 0, 1))


def chequered(build, dimension):
    """The unit square or cube in blocks of 1/4, whose cells are 1/8 and 1/12 by turns."""
    corners = itertools.product(range(4), range(4), range(4 if dimension == 3 else 1))
    return join([build(2 + sum(at) % 2).moved(lambda x, at=at: (x + at) / 4) for at in corners])


def trace_tilted(mesh, seeds, velocity, thickness, kind):
    """Flattens the mesh along y and turns it. Returns the lines, and their ends in the unit cube."""
    scale = np.array([1, thickness, 1])
    flow = uniform(lattices.rotate(np.asarray(velocity) * scale))
    data = mesh.moved(lambda x: lattices.rotate(x * scale).astype(kind)).painted(flow).grid()
    found = trace(data, lattices.rotate(seeds * scale), Precision="Double")
    return found, found.ends @ lattices.ROTATION / scale


class TestHangingNodes(unittest.TestCase):
    @for_each(((lattices.quads, 2), (lattices.hexahedra, 3), (lattices.tetrahedra, 3)), (3e-4, 1e-5))
    def test_lines_cross_the_short_faces_of_thin_cells(self, cells, thickness):
        flat = np.array([1, 1, cells[1] - 2])
        seeds, drift = scatter(200, [0, 0.1, 0.1], [0.1, 0.8, 0.8]) * flat, [1, 0.1, 0.1] * flat
        found, ends = trace_tilted(chequered(*cells), seeds, drift, thickness, np.float64)
        self.assertEqual(found.of_cells(REASON), [OUT_OF_DOMAIN] * len(seeds))
        assert_close(ends, seeds + (1 - seeds[:, :1]) * drift, 1e-7)

    @for_each((lattices.hexahedra, lattices.tetrahedra), AXES, (1, 1e-3), (np.float64, np.float32))
    def test_lines_run_along_the_seams(self, build, axis, thickness, kind):
        seeds = np.array(list(itertools.product((0.25, 0.375, 0.41, 0.5), repeat=3)))
        found, ends = trace_tilted(chequered(build, 3), seeds, axis, thickness, kind)
        times = 1 - seeds @ np.array([axis]).T
        tolerance = 1e-8 if kind is np.float64 else 1e-5 / thickness
        self.assertEqual(found.of_cells(REASON), [OUT_OF_DOMAIN] * len(seeds))
        assert_close(ends, seeds + times * axis, tolerance)
        assert_close(found.values("IntegrationTime")[found.last_ids], times, tolerance)

    def test_one_step_crosses_two_hundred_seams_and_no_more(self):
        layers = [lattices.extruded(lattices.quads(2 + k % 2), 1, 1 / 256) for k in range(256)]
        stack = join(
            [layer.moved(lambda x, k=k: x + np.array([0, 0, k / 256])) for k, layer in enumerate(layers)]
        )
        steps = {"IntegratorType": "Runge-Kutta 4", "IntegrationStepUnit": "Length", "InitialStepLength": 0.9}
        found = trace(
            stack.painted(uniform([0, 0, 1])).grid(), [[0.4, 0.4, 0.001], [0.4, 0.4, 0.701]], **steps
        )
        self.assertEqual(found.of_cells("SeedIds"), [1])
        assert_close(found.ends, [[0.4, 0.4, 1]], 1e-9)


def cube_surface(is_welded):
    box = simple.Box(Center=[0.5] * 3)
    mesh = Mesh.of(read(simple.Triangulate(Input=box))) if not is_welded else lattices.tetrahedra(3).patch()
    simple.Delete(box)
    return mesh


class TestCreases(unittest.TestCase):
    @for_each((True, False))
    def test_lines_on_a_cube_stagnate_in_its_far_corner(self, is_welded):
        data = datasets.paint(cube_surface(is_welded).poly_data(), uniform([1, 0.7, 0.4]))
        found = trace(data, scatter(30, [0, 0.1, 0.1], [0, 0.9, 0.9]))
        self.assertEqual(found.of_cells(REASON), [STAGNATION] * 30)
        assert_close(found.ends, 1, 1e-3)
        self.assertLess(max(map(len, found.lines)), 500)
