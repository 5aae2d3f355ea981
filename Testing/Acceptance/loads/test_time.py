"""Force histories, and means over time."""

import unittest

import numpy as np

from loads.common import Loads, along, columns_of, loads
from loads.series import source_of
from support import lattices
from support.checks import EXACT, assert_close
from support.mesh import FIELD, POINTS
from support.pipeline import Stage

TIMES = np.array([0, 1, 2, 4.0])
MESH = lattices.hexahedra(3)


def shear_flow(rate, mesh=MESH):
    return mesh.painted(lambda x: along(0, rate * x[:, 2]))


class TestOverTime(unittest.TestCase):
    def test_a_flow_from_rest_that_reverses(self):
        """At the first step the velocity vanishes on all faces, and only the floor is a wall."""
        rates = dict(zip(TIMES, (0, 4, -2, -1), strict=True))
        with source_of(lambda time: shear_flow(rates[time]).grid(), TIMES) as source:
            result = loads(source, POINTS, time=0, Viscosity=1, OverTime=1)
            late = loads(source, POINTS, time=1, Viscosity=1, OverTime=1, TimeWindow=[2, 4])
        history = columns_of(result.table)
        assert_close(history["Time"], TIMES, 0)
        assert_close(history["ViscousForce"], along(0, list(rates.values())), EXACT)
        assert_close(history["Area"], 1, EXACT)
        assert_close(result.on_faces(), 0, EXACT, scale=1)
        assert_close(result.on_faces("MeanWallShearStress"), 0, EXACT, scale=1)
        assert_close(result.on_faces("TAWSS"), 2, EXACT)
        assert_close(result.on_faces("OSI"), 0.5, EXACT)
        assert_close(late.on_faces(), [4, 0, 0], EXACT)
        assert_close(late.on_faces("MeanWallShearStress"), [-1.5, 0, 0], EXACT)
        assert_close(late.on_faces("OSI"), 0, EXACT, scale=1)

    def test_playing_reads_only_the_step_that_is_shown(self):
        reads = []

        def data_at(time):
            reads.append(time)
            return shear_flow(1 + time).grid()

        with (
            source_of(data_at, TIMES) as source,
            Stage("GyreWallLoads", source, Viscosity=1, OverTime=1) as stage,
        ):
            stage.update(0)
            self.assertEqual(set(reads), set(TIMES))
            reads.clear()
            stage.proxy.UpdatePipeline(2)
            self.assertEqual(reads, [2])
            assert_close(Loads.of(stage).on_faces(), [3, 0, 0], EXACT)
            stage.update(2, Viscosity=2)
            assert_close(Loads.of(stage).on_faces("TAWSS"), 6, EXACT)

    def test_a_mean_turns_with_its_wall(self):
        def data_at(time):
            turn = np.array([[np.cos(time), np.sin(time), 0], [-np.sin(time), np.cos(time), 0], [0, 0, 1]])
            return MESH.moved(lambda x: x @ turn).painted(lambda x: np.outer(x[:, 2], turn[0])).grid()

        with source_of(data_at, TIMES) as source:
            result = loads(source, POINTS, time=2, Viscosity=1, OverTime=1)
        assert_close(result.on_faces("MeanWallShearStress"), [np.cos(2), np.sin(2), 0], EXACT)
        assert_close(result.on_faces("OSI"), 0, EXACT, scale=1)

    def test_a_mesh_that_changes_keeps_its_forces(self):
        def data_at(time):
            return shear_flow(1 + time, lattices.hexahedra(2 + int(time))).grid()

        with (
            source_of(data_at, TIMES) as source,
            Stage("GyreWallLoads", source, Viscosity=1, OverTime=1) as stage,
        ):
            self.assertRegex(stage.attempt(1).warnings[0], "no means over time")
            result = Loads.of(stage)
        assert_close(columns_of(result.table)["ViscousForce"], along(0, 1 + TIMES), EXACT)
        self.assertFalse(result.walls.GetCellData().HasArray("OSI"))

    def test_a_steady_flow_is_its_own_mean(self):
        result = loads(shear_flow(2).grid(), POINTS, Viscosity=1, OverTime=1)
        self.assertEqual(result.table.GetNumberOfRows(), 1)
        assert_close(result.on_faces("MeanWallShearStress"), [2, 0, 0], EXACT)

    def test_a_range_without_a_step_is_an_error(self):
        settings = {"Vectors": [POINTS, FIELD], "Viscosity": 1, "OverTime": 1, "TimeWindow": [5, 6]}
        with (
            source_of(lambda _: shear_flow(1).grid(), TIMES) as source,
            Stage("GyreWallLoads", source, **settings) as stage,
        ):
            self.assertRegex(stage.attempt(0).errors[0], "TimeWindow holds none.*from 0 to 4")
