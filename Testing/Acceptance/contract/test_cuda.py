"""What needs a GPU: agreement with the CPU (point 6), and device memory running out (point 7)."""

import tempfile
import unittest
from pathlib import Path

from vtkmodules.vtkCommonCore import vtkLogger

from contract import test_datasets, test_repeats, test_units
from contract.common import check_refused, large_input, paint_smooth, smooth_mesh
from contract.table import FILTERS, PROFILES, PROXIES, ROWS, SOURCES
from support import datasets, fields, lattices
from support.checks import EXACT, ROUND_OFF, assert_close, for_each
from support.mesh import FIELD, POINTS
from support.pipeline import Stage, survey_devices
from support.settings import settings

SMALL = (*test_datasets.SINGLE_BLOCKS, *test_datasets.COMPOSITE, test_datasets.volume_with_a_patch)
LARGE = (test_repeats.blocks_with_ghosts, test_repeats.tetrahedra, test_repeats.polyhedra, test_repeats.image)


def computing(rows):
    return tuple(row for row in rows if PROFILES[row.proxy].computes)


def check_agreement(row, data=None, **properties):
    with row.stage(data, **properties) as stage:
        on_cpu = row.read(stage.update(Device="CPU"))
        assert_close(row.read(stage.update(Device="CUDA")), on_cpu, ROUND_OFF)


@unittest.skipUnless(settings.device == "CUDA", "runs with --device CUDA")
class TestCuda(unittest.TestCase):
    @for_each(FILTERS, SMALL)
    def test_agrees_on_every_dataset(self, row, build):
        data = build()
        paint_smooth(data)
        check_agreement(row, data)

    @for_each(FILTERS, (test_units.one_cell_thick, test_units.surface))
    def test_agrees_on_flat_meshes(self, row, build):
        check_agreement(row, build(1, 0))

    @for_each(FILTERS, LARGE)
    def test_agrees_on_larger_meshes(self, row, build):
        check_agreement(row, build())

    @for_each(FILTERS)
    def test_agrees_when_transfers_take_many_chunks(self, row):
        check_agreement(row, large_input(64))

    @for_each(SOURCES)
    def test_sources_agree(self, row):
        check_agreement(row, **row.large)

    @for_each(computing(ROWS))
    def test_past_the_memory_limit_cuda_is_an_error(self, row):
        data = large_input()
        expected = row.compute(data, **row.large)
        with row.stage(data, **row.large) as stage:
            stage.update(Device="CPU")
            stage.set(Device="CUDA", DeviceMemoryLimit=1)
            check_refused(self, stage, "DeviceMemoryLimit")
            assert_close(row.read(stage.update(DeviceMemoryLimit=0)), expected, ROUND_OFF)

    @for_each(ROWS)
    def test_a_limit_above_the_peak_is_enough(self, row):
        data = large_input()
        with row.stage(data, **row.large) as stage:
            expected, peak = row.read(stage.update()), stage.info("LastPeakMemory")
        assert_close(row.compute(data, DeviceMemoryLimit=int(peak) + 2, **row.large), expected, ROUND_OFF)

    def test_a_moved_mesh_needs_no_room_beside_the_old_one(self):
        mesh = lattices.tetrahedra(40).painted(fields.linear)
        with Stage("GyreGradient", mesh.grid(), ScalarArray=[POINTS, FIELD]) as stage:
            stage.update()
            stage.set(DeviceMemoryLimit=int(stage.info("LastPeakMemory")) + 2)
            stage.feed(mesh.moved(lambda x: 2 * x).grid())
            assert_close(
                datasets.values(stage.update(), POINTS, "Gradient"), fields.JACOBIAN.ravel() / 2, EXACT
            )

    def test_deep_stacks_count_and_are_given_back(self):
        def free_mib():
            return max(survey_devices().FreeMemory[1:])

        data, shapes = smooth_mesh().grid(), "sphere in 1 0.5 0.5 0.5 0.3\nbox in 2 0 0 0 0.4 0.4 0.4"
        with Stage("GyreVolumeFractions", data, Shapes=shapes) as stage:
            stage.update()
            peak, free = stage.info("LastPeakMemory"), free_mib()
            self.assertGreater(peak, 16, "the buffers alone take under 1 MiB")
            survey_devices().ReleaseMemory()
            self.assertGreater(free_mib() - free, 0.8 * peak)
            stage.set(DeviceMemoryLimit=int(peak / 2))
            check_refused(self, stage, "DeviceMemoryLimit")

    @for_each(computing(PROXIES))
    def test_past_the_memory_limit_auto_falls_back_and_logs_why(self, row):
        data, size = large_input(64), PROFILES[row.proxy].large_for_gpu or row.large
        with row.stage(data, **size) as stage:
            expected = row.read(stage.update())
            stage.update(Device="Auto")
            self.assertRegex(stage.info("LastDevice"), "^CUDA", "a started GPU pays at this size")
        with (
            row.stage(data, Device="Auto", DeviceMemoryLimit=1, **size) as stage,
            tempfile.TemporaryDirectory() as folder,
        ):
            log = Path(folder, "log")
            vtkLogger.LogToFile(str(log), vtkLogger.TRUNCATE, vtkLogger.VERBOSITY_INFO)
            messages = stage.attempt()
            vtkLogger.EndLogToFile(str(log))
            self.assertEqual(messages.errors, [])
            self.assertRegex(log.read_text(), "(?i)memory")
            self.assertRegex(stage.info("LastDevice"), "^CPU")
            assert_close(row.read(stage.output), expected, ROUND_OFF)

    @for_each(PROXIES)
    def test_device_index(self, row):
        with row.stage(smooth_mesh().grid(), DeviceIndex=99) as stage:
            check_refused(self, stage, "DeviceIndex")
            stage.update(DeviceIndex=0)
            self.assertRegex(stage.info("LastDevice"), r"^CUDA \(.+\)$")
