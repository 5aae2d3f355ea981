"""Real flows, whose vortices are found in the data by other means."""

import unittest
from pathlib import Path

import numpy as np
from paraview import simple
from vtkmodules.vtkFiltersCore import vtkProbeFilter

from cores.common import LOCATIONS, cores
from support import datasets, files, pipeline
from support.checks import assert_close, for_each
from support.lines import length_of
from support.mesh import CELLS, POINTS, Mesh, point_positions

DELTA_WING = Path(__file__).resolve().parents[3] / "Data" / "DeltaWing" / "DeltaWing.vtm"


def probed_speed(dataset, array, points):
    """By VTK's interpolation, relative to the greatest."""
    probe, cloud = vtkProbeFilter(), Mesh(np.asarray(points), []).poly_data()
    probe.SetInputData(cloud)
    probe.SetSourceData(dataset)
    probe.Update()
    if not datasets.values(probe.GetOutput(), POINTS, "vtkValidPointMask").all():
        raise AssertionError("a point lies outside the mesh")
    speeds = (
        np.linalg.norm(datasets.values(each, POINTS, array), axis=1) for each in (probe.GetOutput(), dataset)
    )
    return next(speeds) / next(speeds).max()


class TestRealFlows(unittest.TestCase):
    @for_each(("Sujudi-Haimes", "Levy", "Eigen Helicity"))
    def test_leading_edge_vortices_follow_the_pressure_minimum(self, criterion):
        data = pipeline.read(simple.OpenDataFile(str(DELTA_WING)))
        volume = datasets.leaves(data)[0]
        centres = pipeline.read(simple.CellCenters(Input=simple.OpenDataFile(str(DELTA_WING))))
        x, pressure = point_positions(datasets.leaves(centres)[0]), datasets.values(volume, CELLS, "p")[:, 0]
        lines = cores(data, CELLS, "U", Criterion=criterion).lines[:2]
        self.assertEqual(sorted(np.sign(line[0, 1]) for line in lines), [-1, 1])
        for line in lines:
            self.assertLess(line[0, 0], 0.25, "it starts near the apex")
            self.assertGreater(line[-1, 0], 1.5, "and runs on behind the wing, whose chord is 1")
            for station in (0.5, 0.7, 0.9):
                slab = np.flatnonzero((np.abs(x[:, 0] - station) < 0.01) & (x[:, 1] * line[0, 1] > 0))
                lowest = x[slab[pressure[slab].argmin()]]
                self.assertLess(np.linalg.norm(line - lowest, axis=1).min(), 0.02)

    def test_the_blunt_fins_horseshoe_vortex(self):
        data = files.public("bluntfinxyz.bin")
        lines = cores(data).lines
        horseshoe = min(lines, key=lambda line: line[:, 0].min())
        # It leaves a stagnation point in the plane of symmetry, ahead of the fin, whose nose is at x = 0.
        self.assertTrue(-1 < horseshoe[0, 0] < -0.5 and abs(horseshoe[0, 1]) < 1e-6)
        self.assertLess(
            probed_speed(datasets.leaves(data)[0], "Velocity", horseshoe[:1] + np.array([0, 1e-6, 0]))[0],
            1e-3,
        )
        self.assertLess(horseshoe[horseshoe[:, 0] < 5, 2].max(), 0.35, "it stays close to the plate")
        self.assertGreater(horseshoe[:, 0].max(), 3)
        self.assertLess(len(lines), 8)

    def test_the_motor_bikes_wake_is_a_counter_rotating_pair(self):
        found = cores(files.openfoam("motorBike"), CELLS, "U")
        spins = [found.values("Vorticity")[ids, 0].mean() for ids in found.ids[:2]]
        self.assertLess(spins[0] * spins[1], 0)
        self.assertGreater(min(length_of(line) for line in found.lines[:2]), 4)
        self.assertLess(len(found.lines), 40)
        self.assertEqual(found.warnings, [])

    def test_split_polyhedra_give_the_cores_of_whole_ones(self):
        split, whole = (
            cores(files.openfoam("motorBike", whole_polyhedra=each), CELLS, "U") for each in (0, 1)
        )
        self.assertEqual(split.warnings, [])
        assert_close(np.sort(split.points, axis=0), np.sort(whole.points, axis=0), 1e-5)

    @for_each(LOCATIONS, (True, False))
    def test_the_cavitys_centre(self, association, patches):
        data = files.openfoam("cavity", patches=patches)
        u = datasets.values(datasets.leaves(data)[0], CELLS, "U")[:, 0].reshape(20, 20)
        stream_function = np.cumsum(u, axis=0) - u / 2
        row, column = np.unravel_index(stream_function.argmin(), u.shape)

        def lowest(values, i):
            return 0.005 * (
                i + 0.5 + (values[i - 1] - values[i + 1]) / (2 * np.diff(values[i - 1 : i + 2], 2)[0])
            )

        expected = [lowest(stream_function[row], column), lowest(stream_function[:, column], row), 0.005]
        found = cores(data, association, "U")
        self.assertEqual(found.output.GetNumberOfVerts(), 1)
        assert_close(found.line, expected, 0.2, scale=0.005)

    @for_each(("cavityPoly", "cavity3D_decomposed"), LOCATIONS)
    def test_a_3d_cavity_has_one_core_across_it(self, case, association):
        line = cores(files.openfoam(case), association, "U").line
        self.assertGreater(np.ptp(line[:, 2]), 0.075)

    def test_the_pair_behind_a_cylinder(self):
        data = files.public("EnSight/CylinderCrossflow/cylinder_Re35.case")
        found = cores(data, POINTS, "velocity")
        self.assertEqual(found.output.GetNumberOfVerts(), 2)
        assert_close(found.points[0], found.points[1] * [1, -1, 1], 0.005, scale=1)
        self.assertLess(probed_speed(datasets.leaves(data)[0], "velocity", found.points).max(), 1e-5)
        self.assertLess(np.prod(found.values("Vorticity")[:, 2]), 0)
