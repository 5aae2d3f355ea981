"""Real OpenFOAM results, against OpenFOAM's own grad(U)."""

import unittest

import numpy as np
from paraview import simple

from gradient.common import EXACT_METHODS, FINITE_VOLUME, gradient, gradient_stage
from support import datasets, fields, files
from support.checks import EXACT, SINGLE, assert_close, for_each, relative_l2
from support.mesh import CELLS, POINTS, Mesh, set_array

TOLERANCES = {"cavity": 1e-5, "pitzDaily": 1e-5, "cavityPoly": 1e-5, "motorBike": 1e-3}
POLYHEDRAL = ("cavityPoly", "motorBike")


def error_against_foam(output):
    volume = datasets.leaves(output)[0]
    result, theirs, volumes = (datasets.values(volume, CELLS, name) for name in ("Gradient", "grad(U)", "V"))
    return relative_l2(result, files.as_vtk_gradient(theirs), volumes)


class TestOpenFoam(unittest.TestCase):
    @for_each(TOLERANCES)
    def test_finite_volume_matches(self, case):
        with gradient_stage(files.openfoam(case), CELLS, "U", Method=FINITE_VOLUME) as stage:
            self.assertLess(error_against_foam(stage.update()), TOLERANCES[case])

    @for_each(("elbow", "damBreak"))
    def test_every_time_step_matches_and_reuses_the_mesh(self, case):
        reader = files.openfoam_reader(case)
        self.addCleanup(simple.Delete, reader)
        with gradient_stage(reader, CELLS, "U", Method=FINITE_VOLUME) as stage:
            for index, time in enumerate(reader.TimestepValues):
                self.assertLess(error_against_foam(stage.update(time)), 1e-4, f"at t = {time}")
                self.assertEqual(stage.info("LastMeshReused"), int(index > 0))

    def test_the_decomposed_case_in_one_process(self):
        data = files.openfoam("cavity3D_decomposed")
        theirs = files.as_vtk_gradient(datasets.values(datasets.leaves(data)[0], CELLS, "grad(U)"))
        result = gradient(data, CELLS, array="U", Method=FINITE_VOLUME)
        self.assertLess(relative_l2(result[: len(theirs)], theirs), 1e-5)

    @for_each(TOLERANCES)
    def test_the_other_methods_stay_near(self, case):
        # They are other discretisations of a barely resolved flow, so only its size and direction must agree.
        data = files.openfoam(case)
        theirs = files.as_vtk_gradient(datasets.values(datasets.leaves(data)[0], CELLS, "grad(U)"))
        for method in EXACT_METHODS:
            with self.subTest(method), gradient_stage(data, CELLS, "U", Method=method) as stage:
                output = stage.update()
                self.assertLess(error_against_foam(output), 0.7)
                self.assertLess(
                    np.abs(datasets.values(output, CELLS, "Gradient")).max(), 5 * np.abs(theirs).max()
                )

    @for_each(EXACT_METHODS)
    def test_the_empty_patch_of_a_2d_case_does_not_weaken_the_wall_shear(self, method):
        with gradient_stage(files.openfoam("pitzDaily"), CELLS, "U", Method=method) as stage:
            self.assertLess(error_against_foam(stage.update()), 0.1)

    @for_each((*((case, True) for case in POLYHEDRAL), ("cavityPoly", False)))
    def test_a_linear_field_is_exact_on_real_polyhedra_and_their_pieces(self, case):
        volume = datasets.leaves(files.openfoam(case[0], patches=False, whole_polyhedra=case[1]))[0]
        mesh = Mesh.of(volume)
        for association in (POINTS, CELLS):
            set_array(volume, association, "U", fields.linear(mesh.sites(association)))
            for method in EXACT_METHODS:
                with self.subTest(association=association, method=method):
                    result = gradient(volume, association, array="U", Method=method)
                    assert_close(result, fields.JACOBIAN.ravel(), EXACT)

    @for_each(POLYHEDRAL, (True, False), EXACT_METHODS)
    def test_split_polyhedra_give_the_result_of_whole_ones(self, case, patches, method):
        def in_cells(**options):
            data = files.openfoam(case, patches=patches, **options)
            with gradient_stage(data, CELLS, "U", Method=method) as stage:
                return datasets.values(datasets.leaves(stage.update())[0], CELLS, "Gradient")

        whole, split = in_cells(), in_cells(whole_polyhedra=False)
        self.assertGreater(len(split), len(whole))
        assert_close(split[: len(whole)], whole, SINGLE)
        self.assertLessEqual({row.tobytes() for row in split}, {row.tobytes() for row in split[: len(whole)]})

    @for_each(("cavity", "pitzDaily", "elbow", "damBreak"), (POINTS, CELLS))
    def test_the_readers_defaults_give_no_false_alarm(self, case, association):
        result = gradient(files.openfoam(case, patches=False, whole_polyhedra=False), association, array="U")
        self.assertTrue(np.isfinite(result).all() and result.any())
