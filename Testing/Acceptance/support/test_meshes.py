"""The test meshes and their centroids are right, by geometry and by VTK. Needs no Gyre filter."""

import unittest

import numpy as np
from vtkmodules.vtkFiltersVerdict import vtkCellSizeFilter

from support import fields, lattices, partition
from support.checks import ROUND_OFF, assert_close, for_each
from support.datasets import values
from support.mesh import CELLS, POINTS, Mesh

SHEETS = (lattices.triangles, lattices.quads, lattices.polygons, lattices.strips)


class TestMeshes(unittest.TestCase):
    @for_each(lattices.SOLIDS)
    def test_solids_conform(self, build):
        self.assertAlmostEqual(build(4).patch().sizes().sum(), 6)

    @for_each(lattices.SOLIDS)
    def test_jitter_inverts_nothing(self, build):
        self.assertGreater(lattices.irregular(build, 6).sizes().min(), 0)

    @for_each(lattices.SOLIDS + SHEETS)
    def test_cells_add_up_to_the_box_and_its_centroid(self, build):
        def jitter_inside(x):
            inside = (x > 0) & (x < 1)
            return x + inside * np.random.default_rng(0).uniform(-0.03, 0.03, x.shape)

        mesh = Mesh.of(build(4).moved(jitter_inside).grid())
        assert_close([mesh.sizes().sum()], [1], ROUND_OFF)
        assert_close(mesh.sizes() @ mesh.sites(CELLS), mesh.points.max(axis=0) / 2, ROUND_OFF)

    @for_each((lattices.tetrahedra, lattices.hexahedra, lattices.wedges, lattices.pyramids))
    def test_vtk_agrees_on_volumes_and_their_sign(self, build):
        mesh, sizes = build(2), vtkCellSizeFilter()
        sizes.SetInputData(mesh.grid())
        sizes.Update()
        assert_close(values(sizes.GetOutput(), CELLS, "Volume")[:, 0], mesh.sizes(), ROUND_OFF)

    @for_each((POINTS, CELLS))
    def test_parts_with_ghosts_own_everything_once(self, location):
        mesh = lattices.mixed(4)
        parts = partition.split(mesh, partition.sectors(mesh, 3), ghosts=True)
        owned = [
            part.arrays[location, partition.ORIGINAL_IDS][part.arrays[location, partition.GHOSTS] == 0]
            for part in parts
        ]
        self.assertEqual(sorted(np.concatenate(owned)), list(range(len(mesh.sites(location)))))

    def test_the_smooth_gradient_is_the_fields(self):
        x = lattices.hexahedra(2).points
        columns = [(fields.smooth(x + step) - fields.smooth(x - step)) / 2e-5 for step in 1e-5 * np.eye(3)]
        assert_close(np.stack(columns, axis=2).reshape(-1, 9), fields.smooth_gradient(x), 1e-8)
