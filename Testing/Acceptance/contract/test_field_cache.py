"""Fields stay on a GPU, and a changed one is never served stale."""

import unittest

import numpy as np
from vtkmodules.util.numpy_support import vtk_to_numpy

from contract.common import large_input, smooth_mesh
from contract.table import FIELD_FILTERS
from support import datasets, files
from support.checks import assert_differs, assert_identical, for_each
from support.mesh import CELLS, FIELD, POINTS, attributes
from support.pipeline import Stage, survey_devices
from support.settings import settings

MIB = 2**20
on_gpu = unittest.skipUnless(settings.device == "CUDA", "only a GPU keeps fields")


def upload_seconds(stage):
    return stage.info("LastTimings")[1]


class TestChanges(unittest.TestCase):
    @for_each(FIELD_FILTERS)
    def test_values_changed_in_place_without_a_word(self, row):
        data = smooth_mesh().grid()
        values = vtk_to_numpy(attributes(data, row.association).GetArray(FIELD))
        with row.stage(data) as stage:
            stage.update()

            values[::16] *= 1.25
            changed = row.read(stage.update())
        assert_identical(changed, row.compute(data))

    def test_a_result_changed_in_place(self):
        with Stage(
            "GyreGradient", smooth_mesh().grid(), ScalarArray=[POINTS, FIELD], ComputeVorticity=1
        ) as first:
            data = datasets.copy_of(first.update())
            with Stage(
                "GyreGradient", data, ScalarArray=[POINTS, "Vorticity"], ResultArrayName="Second"
            ) as second:
                before = datasets.values(second.update(), POINTS, "Second")
                vtk_to_numpy(data.GetPointData().GetArray("Vorticity"))[0, 1] += 1
                assert_differs(datasets.values(second.update(), POINTS, "Second"), before)


@on_gpu
class TestReuse(unittest.TestCase):
    def test_the_next_filter_does_not_upload_the_field_again(self):
        data = large_input(64)
        values = vtk_to_numpy(data.GetCellData().GetArray(FIELD))
        with Stage("GyreGradient", data, ScalarArray=[CELLS, FIELD]) as first:
            first.update()
            values *= 2
            first.update()
            held = first.info("HeldMemory")
            with Stage(
                "GyreGradient", data, ScalarArray=[CELLS, FIELD], ComputeGradient=0, ComputeDivergence=1
            ) as second:
                second.update()
                self.assertLess(upload_seconds(second), upload_seconds(first) / 10)
                self.assertLess(second.info("HeldMemory") - held, values.nbytes / MIB / 2)

    @for_each(("Single", "Double"))
    def test_nor_what_the_last_one_made(self, precision):
        data = large_input(64)
        with Stage(
            "GyreGradient", data, ScalarArray=[CELLS, FIELD], ComputeVorticity=1, Precision=precision
        ) as first:
            first.update()
            with Stage(
                "GyreGradient", first.proxy, ScalarArray=[CELLS, "Vorticity"], ResultArrayName="Second"
            ) as second:
                kept = datasets.values(second.update(), CELLS, "Second")
                seconds = upload_seconds(second)
                survey_devices().ReleaseMemory()
                self.assertEqual(second.info("HeldMemory"), 0)
                assert_identical(datasets.values(second.update(), CELLS, "Second"), kept)
                vtk_to_numpy(first.output.GetCellData().GetArray("Vorticity"))[:] *= 2
                second.update()
                self.assertLess(seconds, upload_seconds(second) / 10)

    def test_patches_that_were_read_from_the_case_keep_their_own_values(self):
        data = files.openfoam("pitzDaily", patches=False)
        with Stage("GyreGradient", data, ScalarArray=[CELLS, "U"], ComputeVorticity=1) as first:
            expected = datasets.values(first.update(), CELLS, "Gradient")
            assert_identical(datasets.values(first.update(), CELLS, "Gradient"), expected)
            with Stage(
                "GyreContour", first.proxy, ContourBy=[CELLS, "Vorticity"], Isosurfaces=[500]
            ) as second:
                kept = datasets.sites(second.update(), POINTS)
                survey_devices().ReleaseMemory()
                assert_identical(datasets.sites(second.update(), POINTS), kept)

    def test_time_steps_do_not_pile_up(self):
        data, held = large_input(30), []
        with Stage("GyreContour", data, ContourBy=[CELLS, FIELD], Quantity="Q Criterion") as stage:
            for _ in range(5):
                vtk_to_numpy(data.GetCellData().GetArray(FIELD))[:] *= 1.1
                stage.update()
                held.append(stage.info("HeldMemory"))
        self.assertEqual(np.ptp(held), 0)

    def test_kept_fields_give_way_to_the_memory_limit(self):
        data = large_input(64)
        with Stage("GyreGradient", data, ScalarArray=[CELLS, FIELD]) as stage:
            expected = datasets.values(stage.update(), CELLS, "Gradient")
            stage.set(DeviceMemoryLimit=int(stage.info("LastPeakMemory")) + 2)
            for factor in (2, 4):
                vtk_to_numpy(data.GetCellData().GetArray(FIELD))[:] *= 2
                assert_identical(datasets.values(stage.update(), CELLS, "Gradient"), factor * expected)
                self.assertEqual(stage.info("LastMeshReused"), 1)
