"""Fluent's zones and EnSight's parts, as ParaView's readers give them."""

import tempfile
import unittest
from pathlib import Path

import numpy as np
from paraview import simple

from boundaries.common import in_mesh
from boundaries.solver_files import face_zones, write_ensight, write_fluent
from cores.common import LOCATIONS, cores
from streamlines.common import trace, uniform
from support import datasets, fields, lattices
from support.cells import Cell
from support.checks import EXACT, assert_close, for_each
from support.mesh import CELLS, FIELD, Mesh
from support.pipeline import read, run

# Eighths are exact in single precision, and in EnSight's six digits.
CUBE = lattices.hexahedra(4)
CELL_ZONES = {"fluid:below": range(32), "fluid:above": range(32, 64)}


def helix(x):
    return np.column_stack([1 + 0 * x[:, 0], 0.5625 - x[:, 2], x[:, 1] - 0.5625])


def zone_at(centre, cells):
    if cells == 1:
        return "velocity-inlet:in" if centre[0] == 0 else "wall:sides"
    return "radiator:screen" if centre[0] == 0.5 else "interior:interior-fluid"


FACE_ZONES = face_zones(CUBE, zone_at)


def surface(*zones):
    faces = [Cell(9, face) for zone in zones for face, _ in FACE_ZONES[zone]]
    return Mesh(CUBE.points, faces).subset(range(len(faces)))


class ReaderTest(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))


class TestFluent(ReaderTest):
    def from_this_reader(self):
        write_fluent(self.folder / "cube.cas", CUBE, CELL_ZONES, FACE_ZONES, fields.linear)
        return read(simple.OpenDataFile(str(self.folder / "cube.cas")))

    def as_paraview_6_gives_it(self):
        """A face zone has the cells beside its faces in the cells' order, and values in the faces' order."""
        blocks = {}
        for zone, members in (CELL_ZONES | FACE_ZONES).items():
            if zone in CELL_ZONES:
                cells, sites = members, CUBE.sites(CELLS)[members]
            else:
                cells, sites = sorted(c for _, beside in members for c in beside), surface(zone).sites(CELLS)
            mesh = Mesh(CUBE.points, [CUBE.cells[cell] for cell in cells])
            if not zone.startswith("interior"):
                mesh = mesh.with_array(CELLS, "X_VELOCITY", fields.linear(sites)[:, 0])
            blocks[":".join(reversed(zone.split(":")))] = mesh.grid()
        return datasets.multiblock(**blocks)

    @for_each((from_this_reader, as_paraview_6_gives_it))
    def test_all_zones_get_the_gradient(self, load):
        output = run("GyreGradient", load(self), ScalarArray=[CELLS, "X_VELOCITY"])
        assert_close(datasets.values(output, CELLS, "Gradient"), fields.JACOBIAN[0], EXACT)

    @for_each((from_this_reader, as_paraview_6_gives_it))
    def test_each_cell_counts_once(self, load):
        fractions = run("GyreVolumeFractions", load(self), Shapes="halfspace in 1 0.3 0 0 1 0 0")
        pieces = run("GyreInterfaceReconstruction", fractions)
        self.assertAlmostEqual(Mesh.of(pieces).sizes().sum(), 1)


class TestEnSight(ReaderTest):
    def read(self, location, flow, **surfaces):
        write_ensight(self.folder / "cube.case", {"fluid": (CUBE, flow), **surfaces}, location)
        return read(simple.OpenDataFile(str(self.folder / "cube.case")))

    @for_each(LOCATIONS, (("int_fluid", None), ("default-interior", uniform([0, 0, 0])), ("faces", helix)))
    def test_a_part_of_all_inner_faces_is_not_seen(self, location, part):
        name, flow = part
        inner = surface("interior:interior-fluid", "radiator:screen")
        data = self.read(location, helix, **{name: (inner, flow)})
        self.assertAlmostEqual(trace(data, [0.1, 0.55, 0.55], location).ends[0, 0], 1)
        self.assertAlmostEqual(np.ptp(cores(data, location, MinimumLength=0).line[:, 0]), 1)

    @for_each(("plate", "interior-wall"))
    def test_another_inner_part_without_values_is_a_baffle(self, name):
        data = self.read(CELLS, helix, **{name: (surface("radiator:screen"), None)})
        self.assertAlmostEqual(trace(data, [0.1, 0.55, 0.55], CELLS).ends[0, 0], 0.5)

    @for_each(LOCATIONS)
    def test_an_outer_part_may_lack_the_array(self, location):
        parts = {"sides": (surface("wall:sides"), None), "in": (surface("velocity-inlet:in"), helix)}
        output = run("GyreGradient", self.read(location, helix, **parts), ScalarArray=[location, FIELD])
        assert_close(in_mesh(output, "Gradient", location), [0, 0, 0, 0, 0, -1, 0, 1, 0], EXACT)
