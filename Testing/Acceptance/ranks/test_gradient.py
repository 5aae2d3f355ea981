"""A decomposed OpenFOAM case gives the same gradient on any number of ranks."""

import unittest

import numpy as np

from gradient.common import FINITE_VOLUME, METHODS, gradient
from ranks.common import alone, gathered, matching, symmetric
from support import datasets, files
from support.checks import ROUND_OFF, assert_close, for_each, relative_l2
from support.mesh import CELLS, POINTS

CASE = "cavity3D_decomposed"


@symmetric
class TestDecomposedCase(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.piece = files.openfoam(CASE)
        with alone():
            cls.whole = files.openfoam(CASE)
        cls.volume, whole_volume = (datasets.leaves(data)[0] for data in (cls.piece, cls.whole))
        cls.sites = {
            location: (datasets.sites(cls.volume, location), datasets.sites(whole_volume, location))
            for location in (POINTS, CELLS)
        }

    def test_the_reader_divides_the_cells(self):
        self.assertEqual(gathered([self.volume.GetNumberOfCells()]).sum(), 8000)
        self.assertEqual(len(self.sites[CELLS][1]), 8000)

    @for_each(METHODS, (POINTS, CELLS), (POINTS, CELLS))
    def test_same_as_on_one_rank(self, method, association, location):
        options = {"array": "U", "Method": method, "Precision": "Double"}
        result = gradient(self.piece, association, location, **options)
        with alone():
            whole = gradient(self.whole, association, location, **options)
        places = matching(*self.sites[location])
        assert_close(result[: len(places)], whole[places], ROUND_OFF, scale=np.abs(whole).max())

    def test_finite_volume_matches_openfoam(self):
        theirs = files.as_vtk_gradient(datasets.values(self.volume, CELLS, "grad(U)"))
        result = gradient(self.piece, CELLS, array="U", Method=FINITE_VOLUME)[: len(theirs)]
        self.assertLess(relative_l2(*(gathered(each).reshape(-1, 9) for each in (result, theirs))), 1e-5)
