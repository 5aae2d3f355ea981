"""Pathlines and streaklines."""

import unittest

import numpy as np

from cores.common import LOCATIONS
from streamlines.common import LENGTH, OUT_OF_DOMAIN, REASON, scatter, uniform
from streamlines.unsteady import TIMES, box, carried, painted, paths, series, velocity
from support import datasets, files, lattices
from support.checks import EXACT, assert_close, assert_identical, for_each
from support.lines import lines_of
from support.mesh import CELLS, FIELD, POINTS
from support.pipeline import SeededStage, output_of

SEEDS = scatter(6, [0.2, 0.2, -0.5], [0.4, 0.4, 0.5])


def seeds_of_points(found):
    return SEEDS[np.repeat(found.of_cells("SeedIds"), [len(ids) for ids in found.ids])]


def drifting_box(time):
    return [box().moved(lambda x: np.add(x, [time, 0, 0])).painted(uniform([1, 0, 0]))]


class TestExactFlow(unittest.TestCase):
    def setUp(self):
        self.reader = self.enterContext(series(lambda time: [painted(box(), time)]))

    @for_each(LOCATIONS, ((0, None), (0, 1.25), (0.2, 1.6), (0.6, 0.9)))
    def test_pathlines(self, association, span):
        start, end = span
        with paths(self.reader, SEEDS, association, StartTime=start) as stage:
            found = lines_of(stage, end)
        times = start + found.values("IntegrationTime")[:, 0]
        self.assertEqual((found.of_cells(REASON), found.warnings), ([LENGTH] * 6, []))
        assert_close(times[found.last_ids], end or TIMES[-1], EXACT)
        assert_close(found.points, carried(seeds_of_points(found), start, times), EXACT)
        assert_close(found.values(FIELD), velocity(found.points, times[:, None]), EXACT)
        assert_close(found.values("Clock")[:, 0], times, EXACT)
        self.assertGreater(min(np.diff(times[ids]).min() for ids in found.ids), 0)

    @for_each(LOCATIONS, ((0, None), (1.6, 0.2), (5, 0.5)))
    def test_pathlines_backward(self, association, span):
        start, end = min(span[0], TIMES[-1]) or TIMES[-1], span[1] or TIMES[0]
        with paths(
            self.reader, SEEDS, association, StartTime=span[0], IntegrationDirection="BACKWARD"
        ) as stage:
            found = lines_of(stage, end)
        times = start + found.values("IntegrationTime")[:, 0]
        self.assertEqual((found.of_cells(REASON), found.warnings), ([LENGTH] * 6, []))
        assert_close(times[found.last_ids], end, EXACT, scale=1)
        assert_close(found.points, carried(seeds_of_points(found), start, times), EXACT)
        assert_close(found.values(FIELD), velocity(found.points, times[:, None]), EXACT)
        assert_close(found.values("Clock")[:, 0], times, EXACT)

    def test_streaklines_backward(self):
        with paths(self.reader, SEEDS[:1], LineType="Streaklines", IntegrationDirection="BACKWARD") as stage:
            assert_close(lines_of(stage, 0).line, carried(SEEDS[:1], TIMES, 0), EXACT)

    def test_the_default_integrator(self):
        with SeededStage("GyreParticlePaths", self.reader, Seeds=SEEDS) as stage:
            assert_close(lines_of(stage, 2).ends, carried(SEEDS, 0, 2), 1e-4)

    @for_each((1, 3))
    def test_streaklines(self, releases):
        with paths(self.reader, SEEDS, LineType="Streaklines", ReleasesPerStep=releases) as stage:
            found = lines_of(stage, 2)
        released = np.interp(np.arange(3 * releases + 1) / releases, range(4), TIMES)[::-1]
        assert_close(found.values("IntegrationTime")[:, 0], np.tile(2 - released, 6), EXACT)
        assert_close(found.points, carried(seeds_of_points(found), np.tile(released, 6), 2), EXACT)

    @for_each(("Pathlines", "Streaklines"), (0, 0.7))
    def test_at_the_start_the_particles_are_vertices(self, line_type, start):
        with paths(self.reader, SEEDS, LineType=line_type, StartTime=start) as stage:
            found = lines_of(stage, start)
        self.assertEqual((found.output.GetNumberOfVerts(), found.warnings), (6, []))
        assert_close(found.values(FIELD), velocity(SEEDS, start), EXACT)

    def test_before_the_start_it_says_so(self):
        with paths(self.reader, SEEDS, StartTime=1) as stage:
            self.assertRegex(lines_of(stage, 0.5).warnings[0], "before StartTime")

    @for_each(("Pathlines", "Streaklines"))
    def test_an_animation_reads_each_step_once_and_gives_the_same_bits(self, line_type):
        reads = []
        self.reader.GetClientSideObject().AddObserver("EndEvent", lambda *_: reads.append(1))
        with paths(self.reader, SEEDS, LineType=line_type) as stage:
            for time in TIMES:
                stage.proxy.UpdatePipeline(time)
            self.assertEqual(len(reads), len(TIMES))
            for time in (2, 0.9, 1.6, 1.7):
                stage.proxy.UpdatePipeline(time)
                with paths(self.reader, SEEDS, LineType=line_type) as fresh:
                    assert_identical(datasets.sites(stage.output, POINTS), lines_of(fresh, time).points)
            stage.set(Seeds=SEEDS[:2])
            stage.proxy.UpdatePipeline(2)
            self.assertEqual(stage.output.GetNumberOfLines(), 2)


class TestHardCases(unittest.TestCase):
    def test_the_input_is_left_at_the_time_asked_for(self):
        with series(lambda time: [painted(box(), time)]) as reader, paths(reader, SEEDS) as stage:
            lines_of(stage, 0.6)
            left = datasets.values(datasets.leaves(output_of(reader))[0], POINTS, "Clock")
            with series(lambda time: [painted(box(), time)]) as fresh:
                fresh.UpdatePipeline(0.6)
                assert_identical(left, datasets.values(datasets.leaves(output_of(fresh))[0], POINTS, "Clock"))

    def test_a_flow_that_starts_from_rest_and_leaves(self):
        with series(lambda time: [lattices.hexahedra(4).painted(uniform([time, 0, 0]))]) as reader:
            with paths(reader, [0.1, 0.5, 0.5]) as stage:
                found = lines_of(stage, 2)
            self.assertEqual(found.of_cells(REASON), [OUT_OF_DOMAIN])
            assert_close(found.line[:, :1], 0.1 + found.values("IntegrationTime") ** 2 / 2, EXACT)
            assert_close(found.ends, [1, 0.5, 0.5], EXACT)
            self.assertLess(np.diff(found.line[:, 0]).max(), 0.004)
            with paths(reader, [0.1, 0.5, 0.5], LineType="Streaklines", ReleasesPerStep=3) as stage:
                found = lines_of(stage, 2)
            assert_close(found.line[:, 0], 0.1 + (4 - np.array([2, 1.75, 1.5]) ** 2) / 2, EXACT)

    def test_a_mesh_that_changes_converges_at_second_order(self):
        def error(steps):
            def parts_at(time):
                return [painted(box(lattices.tetrahedra, 2).moved(lambda x: x * (1 + time / 9)), time)]

            with series(parts_at, np.linspace(0, 2, steps + 1)) as reader, paths(reader, SEEDS) as stage:
                return np.abs(lines_of(stage, 2).ends - carried(SEEDS, 0, 2)).max()

        assert_close([error(4) / error(8)], 4, 0.1)

    @for_each((2, 1.1, 1.4))
    def test_particles_stay_in_a_box_that_moves_with_them(self, end):
        seeds = np.linspace([-0.95, 0.1, 0.2], [0.95, 0.1, 0.2], 20)
        with series(drifting_box, (0, 1, 2)) as reader:
            with paths(reader, seeds, InitialStepLength=0.03) as stage:
                found = lines_of(stage, end)
            self.assertEqual((found.of_cells(REASON), found.warnings), ([LENGTH] * 20, []))
            for seed, ids in zip(seeds, found.ids, strict=True):
                assert_close(
                    found.points[ids], seed + found.values("IntegrationTime")[ids] * [1, 0, 0], EXACT
                )
            assert_close(found.ends, np.add(seeds, [end, 0, 0]), EXACT)

    def test_a_moving_mesh_releases_no_more_streak_particles_and_leaves_seeds_behind(self):
        seeds = [[0.9, 0.1, 0.2], [-0.7, 0.1, 0.2], [1.5, 0.1, 0.2]]
        with (
            series(drifting_box, (0, 1)) as reader,
            paths(reader, seeds, LineType="Streaklines", ReleasesPerStep=2) as stage,
        ):
            found = lines_of(stage, 1)
        self.assertEqual(found.of_cells("SeedIds"), [0, 1, 2])
        assert_close(found.points[:, 0], [0.9, 1.4, 1.9, -0.2, 0.3, 1.5, 2], EXACT)
        self.assertRegex(found.warnings[0], "1 of 3")

    def test_a_steady_input_says_what_to_use(self):
        with paths(painted(box(), 0).grid(), SEEDS) as stage:
            self.assertRegex(lines_of(stage).warnings[0], "Gyre Stream Tracer")

    def test_particles_go_through_the_elbow(self):
        reader = files.openfoam_reader("elbow")
        seeds = scatter(20, [1, 2, 0], [1, 14, 0])
        with SeededStage("GyreParticlePaths", reader, Seeds=seeds, Vectors=[CELLS, "U"]) as stage:
            found = lines_of(stage)
            self.assertTrue(stage.info("LastMeshReused"))
        self.assertEqual((found.of_cells(REASON), found.warnings), ([LENGTH] * 20, []))
        # The inlet's speed is 1, and the duct is straight there.
        assert_close(found.ends[:, 0] - 1, np.ptp(reader.TimestepValues), 0.2)
