"""Mortars, overlaps, thin layers and high-order cells whose two sides lie on different ranks."""

import unittest

import numpy as np

from cores.common import cores
from gradient.common import gradient
from meshes import test_high_order, test_overlaps, test_thin_layers
from meshes.common import LOCATIONS, amr, halves, overset, painted, sliding, vortex
from poisson import common as poisson
from ranks.common import alone, gathered, symmetric
from streamlines.common import scatter, trace
from support import datasets
from support.checks import assert_close, for_each
from support.mesh import CELLS, FIELD, POINTS, Mesh
from support.pipeline import rank, rank_count

FLOW = vortex((1, 0.1, 0.05), (0.5, 0.52, 0.47), 0.5)
MESHES = {
    "hanging nodes": lambda: halves(6, 12, ("hexahedra", "image")),
    "tetrahedra 3:2": lambda: halves(6, 10, ("image", "tetrahedra")),
    "sliding": lambda: sliding(48, 6, 42),
    "levels": lambda: amr(8, 3),
    "levels, not blanked": lambda: amr(8, 3, blanked=False),
    "halos": lambda: test_overlaps.with_halo("tetrahedra", 1),
    "overset": lambda: overset(10),
    "high order": lambda: datasets.multiblock(
        *(
            test_high_order.moved(
                test_high_order.unit_cube("LAGRANGE_HEXAHEDRON", order),
                lambda x, s=shift: x * [0.5, 1, 1] + [s, 0, 0],
            )
            for order, shift in ((3, 0), (3, 0.5))
        )
    ),
}


def own_share(data):
    """The blocks are dealt out in order, so the ranks' results follow each other as the blocks do."""
    leaves = datasets.leaves(data)
    return datasets.multiblock(
        *(leaf if i * rank_count() // len(leaves) == rank() else None for i, leaf in enumerate(leaves))
    )


@symmetric
class TestMeshes(unittest.TestCase):
    @for_each(MESHES, LOCATIONS)
    def test_ranks_give_the_serial_result(self, mesh, location):
        if mesh == "high order" and location == CELLS:
            return
        data = datasets.multiblock(
            *datasets.leaves(poisson.manufactured(painted(MESHES[mesh](), FLOW, [location]), location))
        )
        seeds = scatter(20, (0.55, 0.4, 0.4), (0.6, 0.6, 0.6))

        def results(each):
            solved = poisson.solve(each, location, **poisson.CONDITIONS["Dirichlet"])
            lines = trace(each, seeds, location, IntegrationDirection="BOTH", MaximumStreamlineLength=0.5)
            return gradient(each, location), solved.solution, cores(each, location).points, lines.points

        with alone():
            serial = results(data)
        ours = [gathered(values) for values in results(own_share(data))]
        for found, expected in zip(ours[:3], serial[:3], strict=True):
            assert_close(found, expected.ravel(), 1e-8)
        reach = [np.ptp(np.reshape(points, (-1, 3)), axis=0) for points in (ours[3], serial[3])]
        assert_close(*reach, 1e-6)

    def test_a_thin_layer_cut_along_itself(self):
        layer = test_thin_layers.Layer("tetrahedra", 1e3, 24, 12)
        mesh = (
            Mesh.of(layer.grid)
            .with_array(CELLS, FIELD, layer.profile())
            .with_array(CELLS, "f", layer.profile())
        )
        level = np.digitize(layer.in_cells(layer.height), layer.height[[4, 7]])
        parts = datasets.multiblock(*(mesh.subset(np.flatnonzero(level == i)).grid() for i in range(3)))
        poisson.with_arrays(parts, POINTS, g=lambda x: x[:, 0])

        def results(each):
            return gradient(each, CELLS), poisson.solve(each, CELLS, BoundaryValues=[POINTS, "g"]).solution

        with alone():
            serial = results(parts)
        for found, expected in zip(results(own_share(parts)), serial, strict=True):
            assert_close(gathered(found), expected.ravel(), 1e-7)
