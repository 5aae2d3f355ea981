"""A reduced model gives the result of the whole flow that it stands for, on any number of ranks."""

import unittest

from boundaries.common import DEFAULTS, EVERYTHING, in_mesh
from boundaries.test_cases import solved
from contract import models
from cores.common import LOCATIONS
from ranks.common import gathered, symmetric
from support import datasets, files
from support.checks import assert_close, for_each
from support.mesh import CELLS
from support.pipeline import run


@symmetric
class TestReducedModels(unittest.TestCase):
    @for_each(models.MODELS, models.MAPS)
    def test_fields(self, model, row):
        models.check_map(model, row)

    @for_each(models.MODELS, LOCATIONS)
    def test_lines(self, model, association):
        models.check_lines(model, association)

    @for_each(models.MODELS, LOCATIONS)
    def test_cores(self, model, association):
        models.check_cores(model, association)


@symmetric
class TestCases(unittest.TestCase):
    @for_each(
        ("cavity3D_decomposed", "cavityPoly", "mixerVessel2D", "periodicChannel"), (DEFAULTS, EVERYTHING)
    )
    def test_finite_volume_matches_openfoam(self, case, loading):
        """Only the first is decomposed. The others leave all ranks but one without a case."""
        output = run("GyreGradient", solved(case, loading), ScalarArray=[CELLS, "U"], Method="Finite Volume")
        ours, theirs = (
            gathered(in_mesh(output, name) if datasets.leaves(output) else []).reshape(-1, 9)
            for name in ("Gradient", "grad(U)")
        )
        assert_close(ours, files.as_vtk_gradient(theirs), 1e-5)
