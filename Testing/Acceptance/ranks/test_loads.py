"""Loads and flow rates are the same on any number of ranks, to round-off."""

import unittest

import numpy as np
from paraview import simple

from boundaries.common import opened
from loads import flows, test_lines
from loads.common import LOCATIONS, at_rest, flow_rates, loads, with_flow
from ranks.common import alone, gathered, symmetric
from support import datasets, fields, lattices, partition
from support.checks import ROUND_OFF, assert_close, for_each
from support.mesh import POINTS, point_positions
from support.pipeline import rank, rank_count

FORCES = ("Area", "PressureForce", "ViscousForce", "Moment")


def own_part(mesh, cut, ghosts=False):
    return partition.split(mesh, cut(mesh, rank_count()), ghosts)[rank()]


def numbers_of(rows, names):
    return np.array([x for row in rows.values() for name in names for x in np.atleast_1d(row[name])])


def duct(build):
    def velocity(x):
        return np.add(fields.smooth(x), [0, 0, 9]) * (x[:, :2] * (1 - x[:, :2])).prod(axis=1, keepdims=True)

    return with_flow(flows.cube(build, 6), velocity, lambda x: np.sin(x @ [1, 2, 3]))


@symmetric
class TestLoads(unittest.TestCase):
    def check(self, divided, whole, tolerance=ROUND_OFF):
        """Only the first rank has rows."""
        assert_close(gathered(divided), whole, tolerance)

    @for_each(
        (lattices.tetrahedra, lattices.mixed),
        LOCATIONS,
        (partition.sectors, partition.scattered),
        ("bare", "ghosts", "patch"),
    )
    def test_forces_and_flow_rates(self, build, location, cut, form):
        mesh = duct(build)
        whole, part = mesh.grid(), own_part(mesh, cut, form == "ghosts").grid()
        if form == "patch":
            # The last rank has all of the patch.
            floor = at_rest(flows.side(mesh, 0, 0))
            whole = datasets.multiblock(fluid=whole, floor=floor)
            part = datasets.multiblock(fluid=part, floor=floor if rank() == rank_count() - 1 else None)

        def results(data):
            plane = simple.Plane(Origin=[-2, -2, 0.1], Point1=[2, -2, 0.5], Point2=[-2, 2, 0.45])
            rates = flow_rates(data, location, Surfaces=[plane])
            simple.Delete(plane)
            forces = numbers_of(loads(data, location, Viscosity=1).rows, FORCES)
            return np.r_[forces, numbers_of(rates, ("Area", "FlowRate", "Pressure (flux mean)"))]

        with alone():
            expected = results(whole)
        self.check(results(part), expected)

    @for_each((partition.sectors, partition.scattered))
    def test_a_line_stays_whole(self, cut):
        mesh = test_lines.over_floor(lattices.triangles, test_lines.open_separation)
        with alone():
            expected = point_positions(loads(mesh.grid(), POINTS, Viscosity=1).lines)
        self.check(
            point_positions(loads(own_part(mesh, cut).grid(), POINTS, Viscosity=1).lines),
            expected.ravel(),
        )

    @for_each(("cavity3D_decomposed", "mixerVessel2D"))
    def test_a_case(self, case):
        """The second leaves all ranks but one without a case."""
        with alone(), opened(case) as reader:
            expected = numbers_of(loads(reader, time=1e9, Viscosity=0.01 * ("3D" in case)).rows, FORCES)
        with opened(case) as reader:
            self.check(
                numbers_of(loads(reader, time=1e9, Viscosity=0.01 * ("3D" in case)).rows, FORCES), expected
            )
