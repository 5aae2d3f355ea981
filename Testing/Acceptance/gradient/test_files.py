"""Files from other solvers, as ParaView's readers give them."""

import unittest
from pathlib import Path

import numpy as np
from vtkmodules.vtkFiltersGeneral import vtkGradientFilter

from gradient.common import EXACT_METHODS, METHODS, gradient
from support import datasets, fields, files
from support.checks import EXACT, assert_close, for_each, relative_l2
from support.mesh import CELLS, POINTS

EXODUS = "disk_out_ref.ex2"
CYLINDER = "EnSight/CylinderCrossflow/cylinder_Re35.case"
ARRAYS = {
    EXODUS: (POINTS, "V"),
    "bluntfinxyz.bin": (POINTS, "Velocity"),
    "office.binary.vtk": (POINTS, "vectors"),
    CYLINDER: (POINTS, "velocity"),
    "cgns/multi.cgns": (CELLS, "Momentum"),
    "flow.tec": (POINTS, "U"),
    "notch_disp.vtu": (POINTS, "Nodal Displacement"),
    "QuadraticTetra.vtu": (POINTS, "Polynomial"),
}
# The normal of the meshes that are flat, or one cell thick, for the data that cannot see across them.
BLIND = {
    **{(name, location): [0, 0, 1] for name in (CYLINDER, "flow.tec") for location in (POINTS, CELLS)},
    ("cgns/multi.cgns", CELLS): [0, 1, 0],
}


def has_netcdf():
    """A ParaView packed for a GPU host has a tiny stand-in for NetCDF, which aborts when called."""
    with open("/proc/self/maps") as maps:
        paths = {line.split()[-1] for line in maps if "/libnetcdf" in line}
    return all(Path(path).stat().st_size > 500_000 for path in paths)


def load(name):
    if name == EXODUS and not has_netcdf():
        raise unittest.SkipTest("this ParaView has no NetCDF")
    return files.public(name)


def stock_gradient(dataset, association, array):
    stock = vtkGradientFilter()
    stock.SetInputData(dataset)
    stock.SetInputScalars(int(association == CELLS), array)
    stock.SetResultArrayName("Gradient")
    stock.Update()
    return datasets.values(stock.GetOutput(), association, "Gradient")


class TestFiles(unittest.TestCase):
    @for_each(ARRAYS)
    def test_its_own_field(self, name):
        # The stock filter is another discretisation, and wrong at walls: compare the typical value only.
        data, (association, array) = load(name), ARRAYS[name]
        theirs = stock_gradient(datasets.leaves(data)[0], association, array)
        size = np.linalg.norm(theirs, axis=1)
        for method in METHODS:
            with self.subTest(method):
                result = gradient(data, association, array=array, Method=method)
                self.assertTrue(np.isfinite(result).all() and result.any())
                # On two cubes a side, corners alone cannot follow what the quadratic cells hold.
                if association == POINTS and name != "QuadraticTetra.vtu":
                    differences = np.linalg.norm(result[: len(theirs)] - theirs, axis=1)
                    self.assertLess(np.median(differences[size > 0] / size[size > 0]), 0.3)

    @for_each((*(name for name in ARRAYS if name != "notch_disp.vtu"), "polyhedron2pieces.vtu"))
    def test_a_linear_field_on_its_mesh(self, name):
        data = datasets.paint(load(name), fields.linear)
        # Four cells are too few to span space.
        for association in (POINTS,) if name == "polyhedron2pieces.vtu" else (POINTS, CELLS):
            normal = BLIND.get((name, association))
            expected = fields.JACOBIAN @ fields.across(normal) if normal else fields.JACOBIAN
            for method in EXACT_METHODS:
                with self.subTest(association=association, method=method):
                    assert_close(gradient(data, association, Method=method), expected.ravel(), EXACT)

    def test_a_linear_field_on_curved_quadratic_cells(self):
        data = datasets.paint(load("notch_disp.vtu"), fields.linear)
        for method in EXACT_METHODS:
            assert_close(gradient(data, POINTS, Method=method), fields.JACOBIAN.ravel(), EXACT)

    def test_one_cell_thick_blocks_have_a_gradient_in_their_plane(self):
        data = load("cgns/multi.cgns")
        results = {name: gradient(data, CELLS, array="Momentum", Method=name) for name in METHODS}
        for method, result in results.items():
            with self.subTest(method):
                self.assertGreater(np.mean(np.abs(result[:, [0, 2, 6, 8]]).min(axis=1) > 0), 0.99)
                assert_close(result[:, 1::3], 0, 1e-6, scale=np.abs(result).max())
                differences = np.linalg.norm(result - results[METHODS[0]], axis=1)
                self.assertLess(np.median(differences / np.linalg.norm(result, axis=1)), 0.1)

    def test_vorticity_matches_the_solvers_own(self):
        fluid = datasets.leaves(load(CYLINDER))[0]
        result = gradient(fluid, POINTS, array="velocity")
        vorticity = np.abs(result[:, 3:4] - result[:, 1:2])
        self.assertLess(relative_l2(vorticity, datasets.values(fluid, POINTS, "vorticity_mag")), 0.2)
