"""Manufactured solutions, and residuals from operators that the tests assemble themselves."""

import functools
import unittest

import numpy as np
from vtkmodules.util.numpy_support import vtk_to_numpy

from contract.test_cells import higher_order, some_inverted, with_a_flat_layer
from poisson.common import (
    CONDITIONS,
    LOCATIONS,
    TIGHT,
    box,
    error,
    exact,
    grid,
    laplacian,
    lattice,
    manufactured,
    planes_of,
    sites,
    solve,
    with_arrays,
)
from support import datasets, lattices
from support.checks import assert_close, for_each
from support.mesh import CELLS, POINTS

SLOPE = np.array([0.7, -1.9, 1.2])
CHECKED = 1.01 * TIGHT


def stretched(count):
    return np.sinh(2 * np.linspace(0, 1, count)) / np.sinh(2)


MESHES = {
    "2D image": lambda n: box([2 * n + 1, 3 * n + 1]),
    "3D image": lambda n: box([n + 1, 5 * n // 4 + 1, n + 1], (1, 1.2, 0.7)),
    "rectilinear": lambda n: grid([stretched(n + 1)] * 3),
    "triangles": lambda n: unit_square(lattices.triangles, 2 * n),
    "polygons": lambda n: unit_square(lattices.polygons, 2 * n),
    **{name: functools.partial(lattice, name) for name in ("Tetrahedra", "Hexahedra", "Polyhedra", "Mixed")},
}


def unit_square(build, n):
    mesh = build(n)
    inner = (mesh.points > 0) & (mesh.points < 1)
    return mesh.moved(lambda x: np.where(inner, lattices.jittered(mesh, 0.15 / n).points, x)).grid()


class TestOrder(unittest.TestCase):
    @for_each(MESHES, LOCATIONS)
    def test_second_order(self, name, location):
        meshes = [MESHES[name](n) for n in (8, 32)]
        dimension = 2 if meshes[0].GetBounds()[5] == 0 else 3
        for condition, properties in CONDITIONS.items():
            errors = []
            for mesh in meshes:
                solution = solve(manufactured(mesh, location, dimension), location, **properties).solution
                expected = exact(sites(mesh, location))
                # The share of fixed points falls with the spacing, and would bend the order.
                free = np.abs(solution - expected) > 1e-13
                errors.append(
                    error(solution[free], expected[free], condition == "Neumann") * expected[free].std()
                )
            self.assertGreater(np.log(errors[0] / errors[1]) / np.log(4), 1.85, condition)
            self.assertLess(errors[1], 0.01, condition)

    @for_each(LOCATIONS)
    def test_on_a_sphere(self, location):
        errors = []
        for n in (8, 16):
            shell = lattices.hexahedra(n).patch().moved(lambda x: np.tan(np.pi / 2 * (x - 0.5)))
            data = shell.moved(lambda x: x / np.linalg.norm(x, axis=1)[:, None]).poly_data()
            x = sites(data, location) / np.linalg.norm(sites(data, location), axis=1)[:, None]
            with_arrays(data, location, f=lambda _, x=x: -6 * x[:, 0] * x[:, 1])
            errors.append(error(solve(data, location).solution, x[:, 0] * x[:, 1], up_to_a_constant=True))
        self.assertGreater(errors[0] / errors[1], 3.5)


class TestLinearFields(unittest.TestCase):
    def check(self, data, location, condition="Dirichlet", where=slice(None)):
        with_arrays(data, POINTS, g=lambda x: x @ SLOPE, slope=lambda x: 0 * x + SLOPE)
        with_arrays(data, location, f=lambda x: 0 * x[:, 0])
        solution = solve(data, location, **CONDITIONS[condition], Tolerance=1e-12).solution
        expected = sites(data, location) @ SLOPE
        self.assertLess(error(solution[where], expected[where], condition == "Neumann"), 1e-9)

    @for_each(lattices.SOLIDS, LOCATIONS, ("Dirichlet", "Neumann"))
    def test_warped_and_inverted_cells(self, build, location, condition):
        plain = build(4)
        inner = (plain.points > 0) & (plain.points < 1)
        mesh = plain.moved(lambda x: np.where(inner, lattices.irregular(build, 4).points, x))
        if build is not lattices.prisms:
            mesh = mesh.with_cells(some_inverted)
        self.check(mesh.moved(lattices.rotate).grid(), location, condition)

    @for_each((lattices.triangles, lattices.quads, lattices.polygons, lattices.strips), LOCATIONS)
    def test_tilted_surfaces(self, build, location):
        self.check(lattices.jittered(build(6), 0.02, axes=2).moved(lattices.rotate).poly_data(), location)

    @for_each(LOCATIONS)
    def test_cells_without_volume(self, location):
        mesh = with_a_flat_layer()
        self.check(mesh.grid(), location, where=mesh.sizes() > 1e-12 if location == CELLS else slice(None))

    @for_each((24, 25))
    def test_higher_order_nodes_are_interpolated(self, kind):
        self.check(higher_order(kind).grid(), POINTS)

    @for_each(LOCATIONS, ("Dirichlet", "Neumann"))
    def test_a_turned_and_mirrored_image(self, location, condition):
        data = datasets.image((2, 9, -3, 3, 0, 4), (0.2, -0.1, 0.3), (5, 1, 2), lattices.ROTATION)
        self.check(data, location, condition)


def seven_points(u, planes):
    """The Laplacian at the inner points, times their volumes. Axis 0 of `u` is z."""
    total, inner = 0, (slice(1, -1),) * 3
    widths = np.meshgrid(*[(x[2:] - x[:-2]) / 2 for x in planes[::-1]], indexing="ij", sparse=True)
    for axis, x in enumerate(planes[::-1]):
        slopes = np.diff(u, axis=axis) / np.diff(x).reshape([-1 if a == axis else 1 for a in range(3)])
        total = (
            total
            + np.diff(slopes, axis=axis)[(*inner[:axis], slice(None), *inner[axis + 1 :])] / widths[axis]
        )
    return total, widths[0] * widths[1] * widths[2]


def finite_elements(data, u, f):
    """The residual of linear elements with a lumped source, at every point."""
    ids = vtk_to_numpy(data.GetCells().GetConnectivityArray()).reshape(-1, 4)
    corners = np.concatenate([sites(data, POINTS)[ids], np.ones((*ids.shape, 1))], axis=2)
    slopes, volumes = np.linalg.inv(corners)[:, :3], np.abs(np.linalg.det(corners))[:, None] / 6
    terms = volumes * (np.einsum("cdi,cdj,cj->ci", slopes, slopes, u[ids]) + f[ids] / 4)
    return np.bincount(ids.ravel(), terms.ravel())


class TestResiduals(unittest.TestCase):
    def check(self, data, residual_of, **properties):
        solved = solve(manufactured(data, POINTS), **CONDITIONS["Dirichlet"], **properties)
        x = sites(data, POINTS)
        inner = ((x > x.min(axis=0) + 1e-9) & (x < x.max(axis=0) - 1e-9)).all(axis=1)
        assert_close(solved.solution[~inner], exact(x)[~inner], 1e-14)
        last, first = (
            np.linalg.norm(residual_of(u, inner)) for u in (solved.solution, np.where(inner, 0, exact(x)))
        )
        self.assertLess(last / first, CHECKED)
        self.assertAlmostEqual(last / first / solved.residuals[-1], 1, delta=0.01)
        self.assertEqual(solved.residuals[0], 1)

    @for_each(("3D image", "rectilinear"), ("Multigrid", "SOR", "Jacobi"))
    def test_seven_points(self, name, solver):
        data = MESHES[name](12)
        shape = data.GetDimensions()[::-1]

        def residual_of(u, inner):
            image, volumes = seven_points(u.reshape(shape), planes_of(data))
            return (image - laplacian(sites(data, POINTS))[inner].reshape(image.shape)) * volumes

        self.check(data, residual_of, Solver=solver, MaximumIterations=5000)

    @for_each(("Multigrid", "SOR", "Jacobi"))
    def test_linear_elements(self, solver):
        data = lattice("Tetrahedra", 10)
        source = laplacian(sites(data, POINTS))
        self.check(
            data,
            lambda u, inner: finite_elements(data, u, source)[inner],
            Solver=solver,
            MaximumIterations=5000,
        )

    def test_cells_of_an_image(self):
        data = with_arrays(box([14, 9, 11]), CELLS, f=laplacian)
        u = np.pad(solve(data, CELLS).solution.reshape(10, 8, 13), 1)
        for axis in range(3):  # Mirror cells make the faces zero.
            np.moveaxis(u, axis, 0)[[0, -1]] = -np.moveaxis(u, axis, 0)[[1, -2]]
        image, _ = seven_points(u, [(np.arange(n + 2) - 0.5) / n for n in (13, 8, 10)])
        source = laplacian(sites(data, CELLS))
        self.assertLess(np.linalg.norm(image.ravel() - source) / np.linalg.norm(source), CHECKED)
