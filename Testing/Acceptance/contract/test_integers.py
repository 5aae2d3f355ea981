"""Integers that a filter takes along onto its own geometry keep every bit."""

import unittest

import numpy as np
from vtkmodules.util import vtkConstants as vtk
from vtkmodules.util.numpy_support import numpy_to_vtk
from vtkmodules.vtkCommonCore import vtkSOADataArrayTemplate

from cores.common import LOCATIONS, cores
from fronts import surfaces
from fronts.common import Tracker
from streamlines import unsteady
from streamlines.common import trace
from support import datasets, lattices, partition
from support.checks import for_each
from support.lines import lines_of
from support.mesh import CELLS, POINTS, attributes

SIGNED = np.array([2**53 + 1, 2**63 - 1, -(2**63) + 1], np.int64)
UNSIGNED = np.array([2**53 + 1, 2**64 - 1, 2**63 + 1], np.uint64)
TUPLES = {vtk.VTK_ID_TYPE: SIGNED, vtk.VTK_LONG_LONG: SIGNED, vtk.VTK_UNSIGNED_LONG_LONG: UNSIGNED}


def helix(x):
    return np.column_stack([1 + 0 * x[:, 0], 0.53 - x[:, 2], x[:, 1] - 0.52])


def lines(data):
    return trace(data, [0.1, 0.5, 0.5]).output


def core_lines(data):
    return cores(data, MinimumLength=0).output


def add_labels(data, location, values, kind=None):
    array = numpy_to_vtk(np.ascontiguousarray(values), deep=True, array_type=kind)
    array.SetName("Label")
    attributes(data, location).AddArray(array)
    return data


def labels_of(output):
    return datasets.values(output, POINTS, "Label").tolist()


def distinct_labels(output):
    return set(map(tuple, labels_of(output)))


class TestWideIntegers(unittest.TestCase):
    mesh = lattices.hexahedra(4).painted(helix)

    @for_each((lines, core_lines), LOCATIONS, TUPLES)
    def test_each_type(self, extract, location, kind):
        values = np.tile(TUPLES[kind], (len(self.mesh.sites(location)), 1))
        output = extract(add_labels(self.mesh.grid(), location, values, kind))
        self.assertEqual(output.GetPointData().GetArray("Label").GetDataType(), kind)
        self.assertEqual(distinct_labels(output), {tuple(TUPLES[kind].tolist())})

    @for_each((lines, core_lines))
    def test_each_point_has_its_nearest_label(self, extract):
        planes = np.rint(4 * self.mesh.points[:, 0]).astype(np.int64)
        data = self.mesh.grid()
        array = vtkSOADataArrayTemplate["int64"]()
        array.SetName("Label")
        array.SetNumberOfComponents(2)
        array.SetNumberOfTuples(len(planes))
        for point, plane in enumerate(planes.tolist()):
            array.SetTypedTuple(point, (2**62 - 2 + plane, plane))
        data.GetPointData().AddArray(array)
        output = extract(data)
        self.assertEqual(distinct_labels(output), {(2**62 - 2 + plane, plane) for plane in range(5)})
        distances = 4 * datasets.sites(output, POINTS)[:, 0] - np.array(labels_of(output))[:, 1]
        self.assertLessEqual(np.abs(distances).max(), 0.5 + 1e-9)

    @for_each((lines, core_lines))
    def test_blocks_may_differ_in_type(self, extract):
        halves = partition.split(self.mesh, (self.mesh.sites(CELLS)[:, 0] > 0.5).astype(int))
        labels = np.int32(-7), np.int64(2**63 - 1)
        blocks = [
            add_labels(half.grid(), CELLS, np.full(32, label))
            for half, label in zip(halves, labels, strict=True)
        ]
        self.assertEqual(distinct_labels(extract(datasets.multiblock(*blocks))), {(-7,), (2**63 - 1,)})

    def test_particle_paths(self):
        def parts_at(time):
            mesh = unsteady.painted(unsteady.box(lattices.hexahedra), time)
            return [mesh.with_array(POINTS, "Label", np.tile(UNSIGNED, (len(mesh.points), 1)))]

        with unsteady.series(parts_at) as reader, unsteady.paths(reader, [0.3, 0.3, 0]) as stage:
            self.assertEqual(distinct_labels(lines_of(stage, 2).output), {tuple(UNSIGNED.tolist())})

    def test_a_front_that_is_remeshed(self):
        sphere = surfaces.sphere(2).poly_data()
        count = sphere.GetNumberOfPoints()
        given = 2**63 - 1 - np.arange(count) * (2**32 + 1)
        with Tracker(add_labels(sphere, POINTS, given), Velocity="None", NormalSpeed=1, EndTime=1) as tracker:
            tracker.at(1)
            found = [label for (label,) in labels_of(tracker.output)]
        self.assertGreater(len(found), count)
        self.assertLessEqual(set(found), set(given.tolist()))
        self.assertGreater(len(set(found)), count / 2)
