"""The first rank has the front, and it is the same however the surface and the flow are shared out."""

import unittest

import numpy as np
from paraview import simple

from fronts.common import Tracker, curved, tracked
from fronts.surfaces import sphere, torus
from ranks.common import alone, gathered, symmetric
from streamlines import unsteady
from streamlines.common import spiral
from support import partition
from support.checks import assert_close
from support.mesh import POINTS, Mesh
from support.pipeline import Stage, rank, rank_count

RING = torus(8, 0.2).moved(lambda x: 0.4 * x)


def my_part(mesh):
    return partition.split(mesh, partition.sectors(mesh, rank_count()))[rank()]


def everywhere(points):
    return gathered(points).reshape(-1, 3)


@symmetric
class TestFronts(unittest.TestCase):
    def test_a_shared_surface_in_a_shared_flow(self):
        flow, properties = unsteady.box().painted(spiral), {"EdgeLength": 0.12}
        ring = Mesh.of(RING.poly_data()).with_array(POINTS, "Origin", RING.points)
        found = tracked(my_part(ring).grid(), 1, my_part(flow).grid(), **properties)
        self.assertEqual(np.flatnonzero(gathered([len(found.points)])).tolist(), [0])
        with alone():
            whole = tracked(ring.grid(), 1, flow.grid(), **properties)
        assert_close(everywhere(found.points), whole.points, 1e-9)
        assert_close(everywhere(found.arrays.get("Origin", [])), whole.arrays["Origin"], 1e-9)

    def test_a_front_that_merges_and_meets_the_boundary(self):
        flow, properties = unsteady.box().painted(spiral), {"EdgeLength": 0.2, "NormalSpeed": 0.6}
        found = tracked(RING, 0.8, my_part(flow).grid(), **properties)
        with alone():
            whole = tracked(RING, 0.8, flow.grid(), **properties)
        self.assertEqual(whole.euler(), 2)
        assert_close(
            gathered([found.area(), found.volume()] if rank() == 0 else []),
            [whole.area(), whole.volume()],
            5e-3,
        )

    def test_an_open_surface_that_every_rank_holds_counts_once(self):
        half = RING.where(RING.centres()[:, 0] > 0)
        found = curved(half)["Mean_Curvature"]
        with alone():
            assert_close(found, curved(half)["Mean_Curvature"], 1e-12)

    def test_an_unsteady_flow(self):
        def parts_at(time):
            return partition.split(
                unsteady.painted(unsteady.box(), time), partition.sectors(unsteady.box(), 4)
            )

        ball = sphere(1, 0.3)
        with (
            unsteady.series(parts_at) as reader,
            Tracker(ball, reader, RemeshInterval=0, NumberOfFrames=3) as tracker,
        ):
            for time in (0.7, 2):
                assert_close(
                    everywhere(tracker.at(time).points), unsteady.carried(ball.points, 0, time), 1e-4
                )
            self.assertEqual(gathered([len(tracker.table()["Time"])]).sum(), 3)

    def test_sources_that_split_themselves_and_the_limit_on_all_ranks(self):
        ball = simple.Sphere(Center=[3, 3, 3], ThetaResolution=24, PhiResolution=16)
        with (
            Stage("GyreTestFlow", Flow="ABC", Resolution=12) as flow,
            Tracker(ball, flow.proxy, EdgeLength=0.2, NumberOfFrames=2) as tracker,
        ):
            front = tracker.at(0.5)
            tracker.set(MaximumTriangles=800, EdgeLength=0.12)
            errors = tracker.attempt(1).errors
            tracker.set(MaximumTriangles=100, EdgeLength=1)
            refusals = tracker.attempt(1).errors
        simple.Delete(ball)
        assert_close(
            gathered([front.volume(), front.euler() / 4] if rank() == 0 else []), [np.pi / 6, 0.5], 0.05
        )
        self.assertRegex(errors[0], "front needs more than 800.*MaximumTriangles")
        self.assertRegex(refusals[0], "surface has more than 100.*MaximumTriangles")
