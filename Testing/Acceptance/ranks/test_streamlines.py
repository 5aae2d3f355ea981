"""Lines travel between ranks, and are the same as on one."""

import unittest

import numpy as np
from paraview import simple
from vtkmodules.util.numpy_support import vtk_to_numpy

from cores.common import LOCATIONS
from ranks.common import alone, gathered, symmetric
from streamlines.common import REASON, TRACER, rotation, scatter, trace
from streamlines.test_boundaries import DRIFT, INLET, two_blocks
from streamlines.unsteady import box, carried, painted, paths, series
from support import datasets, fields, files, lattices, partition
from support.checks import EXACT, ROUND_OFF, assert_close, for_each
from support.lines import lines_of
from support.mesh import CELLS, FIELD, POINTS, Mesh
from support.pipeline import Stage, rank, rank_count

SEEDS = scatter(30, 0.15, 0.85)
TOP_SWIRL = 2.5  # The vorticity of swirl() is 2, and a little from the smooth field.
BOTH = {"IntegrationDirection": "BOTH", "MaximumStreamlineLength": 3}


def swirl(x):
    return rotation(x - 0.5) + 0.1 * fields.smooth(x)


def time_errors(lines):
    """Round-off in a position, over the lowest speed so far on its line.

    Ranks sum in another order, which moves a point by round-off. A line that creeps up to a stagnation point
    takes that distance over its speed to make it up, and keeps the delay from there on.
    """
    speeds = np.linalg.norm(vtk_to_numpy(lines.output.GetPointData().GetVectors()), axis=1)
    lowest = np.concatenate([np.minimum.accumulate(speeds[ids]) for ids in lines.ids])
    return ROUND_OFF * np.ptp(lines.points) / np.maximum(lowest, np.finfo(float).tiny)


def everywhere(found, name=None, location=POINTS):
    """All ranks' points, or an array of theirs, flat."""
    return gathered(found.points if name is None else found.values(name, location))


@symmetric
class TestStreamlines(unittest.TestCase):
    def check(self, found, whole, *arrays, tolerance=EXACT):
        ours = [everywhere(found, name) for name in (None, *arrays)]
        times = everywhere(found, "IntegrationTime")
        labels = [everywhere(found, name, CELLS).tolist() for name in ("SeedIds", REASON)]
        self.assertEqual(gathered([len(ids) for ids in found.ids]).tolist(), [len(ids) for ids in whole.ids])
        self.assertEqual(labels, [whole.of_cells(name) for name in ("SeedIds", REASON)])
        for values, name in zip(ours, (None, *arrays), strict=True):
            assert_close(values, (whole.points if name is None else whole.values(name)).ravel(), tolerance)
        expected = whole.values("IntegrationTime")[:, 0]
        np.testing.assert_array_less(
            np.abs(times - expected), tolerance * np.abs(expected).max() + time_errors(whole)
        )

    @for_each(LOCATIONS, (partition.sectors, partition.scattered), ("Runge-Kutta 4", "Runge-Kutta 4-5"))
    def test_same_as_on_one_rank(self, association, owners, integrator):
        mesh = lattices.irregular(lattices.mixed, 5).painted(swirl)
        mesh = mesh.with_array(CELLS, "Label", np.arange(len(mesh.cells)))
        part = partition.split(mesh, owners(mesh, rank_count()))[rank()].grid()
        found = trace(part, SEEDS, association, IntegratorType=integrator, **BOTH)
        with alone():
            whole = trace(mesh.grid(), SEEDS, association, IntegratorType=integrator, **BOTH)
        self.check(found, whole, FIELD, "Label")
        # Rotation is the swirl times the time. It turns Normals, which also follow the velocity.
        for name, width in (("Rotation", 1), ("Normals", 3)):
            errors = np.abs(everywhere(found, name).reshape(-1, width) - whole.values(name)).max(axis=1)
            np.testing.assert_array_less(errors, EXACT + 2 * TOP_SWIRL * time_errors(whole))

    @for_each((0, rank_count() - 1), (0, 1))
    def test_an_empty_rank_and_small_batches(self, empty, limit):
        mesh = lattices.tetrahedra(3).painted(swirl)
        others = [each for each in range(rank_count()) if each != empty] or [0]
        parts = dict(zip(others, partition.split(mesh, partition.sectors(mesh, len(others))), strict=True))
        seeds = scatter(400, 0.15, 0.85)
        data = datasets.multiblock(parts[rank()].grid() if rank() in parts else None)
        found = trace(data, seeds, DeviceMemoryLimit=limit, MaximumSteps=40)
        with alone():
            whole = trace(mesh.grid(), seeds, MaximumSteps=40)
        self.check(found, whole, FIELD)

    @for_each(((0, 2), (0.01 / 8, 1)))
    def test_hanging_nodes_and_a_gap_between_ranks(self, case):
        gap, outlet = case
        parts = [
            part.grid() if i % rank_count() == rank() else None for i, part in enumerate(two_blocks(gap=gap))
        ]
        ends = gathered(trace(datasets.multiblock(*parts), INLET).ends).reshape(-1, 3)
        assert_close(ends, INLET + (outlet - INLET[:, :1]) * DRIFT, EXACT)

    @for_each(("on every rank", "shared out"))
    def test_each_seed_counts_once(self, layout):
        mesh = lattices.hexahedra(4).painted(swirl)
        seeds = np.array([[0.5, 0.5, 0.5], [0.5, 0.25, 0.5], [0.25, 0.5, 0.3], [3, 3, 3]])
        own = seeds if layout == "on every rank" else np.array_split(seeds, rank_count())[rank()]
        part = partition.split(mesh, partition.sectors(mesh, rank_count()))[rank()]
        found = trace(part.grid(), Mesh(own, []).poly_data(), **BOTH)
        self.assertEqual(everywhere(found, "SeedIds", CELLS).tolist(), [0, 1, 2] * 2)
        self.assertEqual(found.warnings, ["1 of 4 seeds lies outside the mesh."] * (rank() == 0))

    def test_a_seed_source_that_splits_itself(self):
        def count_lines():
            sphere = simple.Sphere(Center=[3, 3, 3])
            with (
                Stage("GyreTestFlow", Flow="ABC", Resolution=8) as flow,
                Stage(TRACER, flow.proxy, SeedSource=sphere, MaximumSteps=5) as stage,
            ):
                count = stage.update().GetNumberOfLines()
            simple.Delete(sphere)
            return count

        self.assertEqual(gathered([count_lines()]).sum(), 2 * 50)

    def test_the_decomposed_case(self):
        def run():
            seeds = scatter(40, 0.002, 0.098)
            options = {
                "Precision": "Double",
                "MaximumStreamlineLength": 0.3,
                "IntegratorType": "Runge-Kutta 4",
            }
            return trace(files.openfoam("cavity3D_decomposed"), seeds, CELLS, "U", **options)

        found = run()
        with alone():
            whole = run()
        self.check(found, whole, "U", tolerance=1e-7)

    @for_each(("Pathlines", "Streaklines"))
    def test_particle_paths(self, line_type):
        def parts_at(time):
            return partition.split(painted(box(), time), partition.sectors(box(), 4))

        seeds = scatter(5, 0.2, 0.4)
        with (
            series(parts_at) as reader,
            paths(reader, seeds, LineType=line_type, InitialStepLength=0.004) as stage,
        ):
            ends = gathered(lines_of(stage, 2).ends).reshape(-1, 3)
        assert_close(ends, carried(seeds, 0, 2), EXACT)
