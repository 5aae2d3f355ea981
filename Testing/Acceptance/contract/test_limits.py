"""Point 8: a request past a limit is refused before anything is allocated."""

import mmap
import resource
import unittest

import numpy as np
from vtkmodules.util.numpy_support import numpy_to_vtk

from contract.common import LIMIT, check_refused, process_mib
from contract.table import FILTERS, SOURCES
from support import datasets, fields
from support.checks import assert_identical, for_each
from support.mesh import CELLS, FIELD, attributes
from support.pipeline import Stage, survey_devices

MAP_NORESERVE = 0x4000


def huge_image(association, side=2000):
    """With a field of the right size, on pages that take no memory until they are written."""
    data = datasets.image((0, side - 1) * 3)
    count = (side - (association == CELLS)) ** 3
    pages = mmap.mmap(-1, 3 * count, flags=mmap.MAP_PRIVATE | mmap.MAP_ANONYMOUS | MAP_NORESERVE)
    array = numpy_to_vtk(np.frombuffer(pages, np.uint8).reshape(count, 3))
    array.SetName(FIELD)
    attributes(data, association).AddArray(array)
    return data


class TestLimits(unittest.TestCase):
    def check_refused_cheaply(self, stage):
        before = process_mib("VmHWM")
        check_refused(self, stage, LIMIT)
        self.assertLess(process_mib("VmHWM") - before, 64, "MiB touched before refusing")

    @for_each(FILTERS)
    def test_too_many_points(self, row):
        small = datasets.paint(datasets.image(), fields.smooth)
        with row.stage(small) as stage:
            expected = row.read(stage.update())
            # Past the proxy, since ParaView would scan every value for the arrays' ranges.
            connection = stage.algorithm.GetInputConnection(0, 0)
            stage.algorithm.SetInputDataObject(huge_image(row.association or CELLS))
            self.check_refused_cheaply(stage)
            stage.algorithm.SetInputConnection(connection)
            assert_identical(row.read(stage.update()), expected)

    @for_each(SOURCES)
    def test_too_large_a_request(self, row):
        with row.stage() as stage:
            expected = row.read(stage.update())
            stage.set(**row.too_large)
            self.check_refused_cheaply(stage)
            assert_identical(row.read(stage.update(**row.properties)), expected)

    @for_each(((resource.RLIMIT_AS, "VmSize"), (resource.RLIMIT_DATA, "VmData")))
    def test_a_job_has_only_the_memory_of_its_limit(self, limit):
        kind, usage = limit
        with Stage("GyreTestFlow", Device="CPU", CellType="Tetrahedra", Resolution=4) as stage:
            stage.update()
            survey_devices()
            before = resource.getrlimit(kind)
            stage.set(Resolution=160)
            touched = process_mib("VmHWM")
            resource.setrlimit(kind, (int(process_mib(usage) + 500) * 2**20, before[1]))
            try:
                self.assertAlmostEqual(survey_devices().FreeMemory[0], 500, delta=16)
                check_refused(self, stage, "host memory")
            finally:
                resource.setrlimit(kind, before)
            self.assertLess(process_mib("VmHWM") - touched, 64, "MiB touched before refusing")
