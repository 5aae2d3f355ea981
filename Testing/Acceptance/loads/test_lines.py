"""Separation and attachment lines, on floors whose shear is known."""

import unittest

import numpy as np
from paraview import simple

from loads import flows
from loads.common import ATTACHMENT, LOCATIONS, SEPARATION, loads
from support import datasets, lattices, partition
from support.checks import assert_close, for_each
from support.descriptions import load
from support.mesh import CELLS, POINTS, point_positions
from support.pipeline import read

SHEETS = (lattices.quads, lattices.triangles, lattices.polygons)


def over_floor(sheet, shear, n=24):
    """The flow over the plane z = 0, with this function of x and y for its shear."""
    floor = sheet(n)
    is_inner = (floor.points > 0) & (floor.points < 1)
    floor = floor.moved(lambda x: np.where(is_inner, lattices.jittered(floor, 0.2 / n, 2).points, x))
    mesh = lattices.extruded(floor, 3, 0.01)
    return mesh.painted(lambda x: np.column_stack([*shear(*x.T[:2]), np.zeros(len(x))]) * x[:, 2:])


def lines_of(result, kind):
    lines, points = result.lines, point_positions(result.lines)
    chosen = np.flatnonzero(datasets.values(lines, CELLS, "Kind")[:, 0] == kind) if len(points) else []
    return [points[list(lattices.Mesh.of(lines).cells[i].ids)] for i in chosen]


def wavy(x):
    return 0.5 + 0.05 * np.sin(2 * np.pi * x)


def open_separation(x, y):
    return 0.2 * np.ones_like(x), 0.02 * np.pi * np.cos(2 * np.pi * x) - 8 * (y - wavy(x))


class TestLines(unittest.TestCase):
    @for_each(SHEETS, LOCATIONS)
    def test_a_saddle_has_one_line_of_each_kind(self, sheet, location):
        """Its axes are not at right angles."""
        axes = np.array([[1, 0.2], [0.5, 1]]).T
        jacobian = axes @ np.diag([1, -1.5]) @ np.linalg.inv(axes)
        result = loads(
            over_floor(sheet, lambda x, y: jacobian @ [x - 0.51, y - 0.48]).grid(), location, Viscosity=1
        )
        for kind, axis in ((SEPARATION, axes[:, 0]), (ATTACHMENT, axes[:, 1])):
            (line,) = lines_of(result, kind)
            # Within a face, since the means at the floor's edges are one-sided.
            assert_close((line[:, :2] - [0.51, 0.48]) @ [axis[1], -axis[0]], 0, 1 / 24, scale=1)
            self.assertGreater(np.ptp(line, axis=0).max(), 0.8)

    @for_each(SHEETS, LOCATIONS, (1, -1))
    def test_an_open_line_runs_with_the_shear(self, sheet, location, sign):
        mesh = over_floor(sheet, lambda x, y: sign * np.array(open_separation(x, y)))
        result = loads(mesh.grid(), location, Viscosity=1)
        (line,) = lines_of(result, SEPARATION if sign > 0 else ATTACHMENT)
        self.assertEqual(result.lines.GetNumberOfCells(), 1)
        assert_close(line[:, 1], wavy(line[:, 0]), 0.02, scale=1)
        assert_close(line[[0, -1], 0], [0, 1][::sign], 1e-9, scale=1)

    def test_seams_do_not_show(self):
        mesh = over_floor(lattices.triangles, open_separation)
        parts = datasets.multiblock(
            *(part.grid() for part in partition.split(mesh, partition.sectors(mesh, 5)))
        )
        whole, divided = (loads(data, POINTS, Viscosity=1).lines for data in (mesh.grid(), parts))
        assert_close(point_positions(divided), point_positions(whole), 1e-9)

    @for_each((lattices.tetrahedra, lattices.polyhedra), LOCATIONS)
    def test_an_attached_flow_has_none(self, build, location):
        for data in (flows.poiseuille(build, 12), flows.couette(build, 6)):
            self.assertEqual(loads(data, location, Viscosity=1).lines.GetNumberOfCells(), 0)

    @for_each(LOCATIONS)
    def test_a_2d_flow_has_points(self, location):
        mesh = lattices.quads(20).painted(lambda x: np.outer(np.cos(6 * x[:, 0]) * x[:, 1], [1, 0, 0]))
        result = loads(mesh.grid(), location, Viscosity=1)
        for kind, x in ((SEPARATION, np.pi / 12), (ATTACHMENT, np.pi / 4)):
            assert_close(np.concatenate(lines_of(result, kind)), [[x, 0, 0]], 1e-3, scale=1)

    def test_the_delta_wing_has_its_secondary_separation(self):
        """On each half of the upper side, between the vortex and the leading edge."""
        wing = read(simple.OpenDataFile(str(load.ROOT / "Data/DeltaWing/DeltaWing.vtm")))
        result = loads(wing, Viscosity=1e-6, WallFunction="Spalding")
        on_top = [line for line in lines_of(result, SEPARATION) if line[:, 2].min() > -1e-3]
        for sign in (1, -1):
            longest = max(
                (line for line in on_top if sign * line[:, 1].mean() > 0), key=lambda line: np.ptp(line[:, 0])
            )
            share_of_span = sign * longest[:, 1] / (longest[:, 0] * np.tan(np.radians(20)))
            self.assertGreater(np.ptp(longest[:, 0]), 0.3)
            assert_close(share_of_span, 0.85, 0.12, scale=1)
