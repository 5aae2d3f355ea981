"""Point 4, within one process: seams do not show, and walls do."""

import unittest

import numpy as np

from contract import walls
from contract.common import blocks_of, smooth_mesh
from contract.table import FEATURES, FIELD_FILTERS, FIELD_MAPS, FILTERS, MAPS
from support import datasets, fields, lattices, partition
from support.checks import ROUND_OFF, assert_close, assert_differs, for_each
from support.mesh import CELLS, FIELD, join
from support.partition import GHOSTS, original_ids, scattered, sectors, split

EDGE = 0.25
SIDED = (lattices.hexahedra, lattices.tetrahedra)


def undivided(row, mesh, data):
    """The whole mesh's result, in the order of the parts in data."""
    return row.of_parts(row.compute(mesh.grid()), data)


def separately(row, parts):
    return np.concatenate([row.compute(part.grid()) for part in parts])


def halves_with_a_gap(gap):
    mesh = lattices.hexahedra(4).painted(fields.smooth)
    left, right = split(mesh, (mesh.sites(CELLS)[:, 0] > 0.5).astype(int))
    return mesh, [left, right.moved(lambda x: x + gap * EDGE * np.array([0.8, 0.36, -0.48]))]


class TestSeams(unittest.TestCase):
    @for_each(FILTERS, (sectors, scattered), ("no ghosts", "ghosts"))
    def test_blocks(self, row, owners, ghosts):
        mesh = smooth_mesh()
        data = blocks_of(split(mesh, owners(mesh, 4), ghosts == "ghosts"))
        assert_close(row.compute(data), undivided(row, mesh, data), ROUND_OFF)

    @for_each(FILTERS, (lattices.tetrahedra, lattices.hexahedra, lattices.polyhedra))
    def test_partitions_of_one_cell_type(self, row, build):
        mesh = smooth_mesh(build)
        data = datasets.partitioned(*(part.grid() for part in split(mesh, sectors(mesh, 3))))
        assert_close(row.compute(data), undivided(row, mesh, data), ROUND_OFF)

    @for_each(FILTERS)
    def test_surface_blocks(self, row):
        mesh = lattices.jittered(lattices.triangles(6), 0.02).painted(fields.smooth)
        data = datasets.multiblock(*(part.poly_data() for part in split(mesh, sectors(mesh, 3))))
        assert_close(row.compute(data), undivided(row, mesh, data), ROUND_OFF)

    @for_each(FILTERS, (0, 1))
    def test_image_blocks(self, row, ghost_layers):
        whole = datasets.paint(datasets.image((0, 6, 0, 4, 0, 3)), fields.smooth)
        extents = ((0, 3 + ghost_layers, 0, 4, 0, 3), (3 - ghost_layers, 6, 0, 4, 0, 3))
        blocks = [datasets.paint(datasets.image(extent), fields.smooth) for extent in extents]
        for block, own in zip(blocks, ((0, 3, 0, 4, 0, 3), (3, 6, 0, 4, 0, 3)), strict=True):
            block.GenerateGhostArray(own)
        self.assertEqual(blocks[0].GetCellData().HasArray(GHOSTS), ghost_layers)
        data = datasets.multiblock(*blocks)
        distances = datasets.sites(data, row.location)[:, None] - datasets.sites(whole, row.location)
        assert_close(
            row.compute(data), row.at(row.compute(whole), np.abs(distances).sum(2).argmin(1)), ROUND_OFF
        )

    @for_each(FILTERS)
    def test_every_cell_on_its_own_points_in_one_block(self, row):
        mesh = smooth_mesh()
        data = join(split(mesh, np.arange(len(mesh.cells)))).grid()
        assert_close(row.compute(data), undivided(row, mesh, data), ROUND_OFF)

    @for_each(FILTERS)
    def test_coincident_points_take_their_mean(self, row):
        mesh = smooth_mesh()
        parts = partition.with_disagreeing_copies(split(mesh, sectors(mesh, 4)))
        for data in (blocks_of(parts), join(parts).grid()):
            assert_close(row.compute(data), undivided(row, mesh, data), ROUND_OFF)


class TestMergeOptions(unittest.TestCase):
    @for_each([row for row in MAPS if row.association == row.location and row.has_stencil])
    def test_without_merging_blocks_stand_alone(self, row):
        mesh, parts = halves_with_a_gap(0)
        result = row.compute(blocks_of(parts), MergePoints=0)
        assert_close(result, separately(row, parts), ROUND_OFF)
        assert_differs(result, undivided(row, mesh, blocks_of(parts)))

    @for_each(FILTERS)
    def test_a_gap_within_the_tolerance_closes(self, row):
        mesh, parts = halves_with_a_gap(2e-7)
        assert_close(row.compute(blocks_of(parts)), undivided(row, mesh, blocks_of(parts)), 1e-5)

    @for_each(FIELD_MAPS)
    def test_a_wider_gap_needs_a_wider_tolerance(self, row):
        mesh, parts = halves_with_a_gap(1e-5)
        data = blocks_of(parts)
        assert_close(row.compute(data), separately(row, parts), ROUND_OFF)
        assert_close(row.compute(data, MergeTolerance=1e-4), undivided(row, mesh, data), 1e-4)

    @for_each(FIELD_MAPS)
    def test_the_tolerance_follows_the_local_edge(self, row):
        # A tolerance from the bounds or the mean edge would melt the small mesh into one point.
        large = smooth_mesh()
        small = large.moved(lambda x: 1e-8 * x).subset(range(len(large.cells)))
        far = large.moved(lambda x: x + 1)
        data = blocks_of(split(small, sectors(small, 2)))
        result = row.compute(datasets.multiblock(data, far.grid()))
        expected = undivided(row, small, data)
        # A solver's tolerance is on the whole residual, of which the small mesh has next to none.
        assert_close(row.at(result, slice(len(expected))), expected, ROUND_OFF if row.is_local else 1e-9)


class TestWalls(unittest.TestCase):
    @for_each(FIELD_MAPS, SIDED, ("one block", "two blocks"), ("one patch", "a patch a side"))
    def test_baffle_with_doubled_points(self, row, build, blocks, patches):
        sides = walls.sides_with_a_jump(build)
        volume = join(sides).grid() if blocks == "one block" else blocks_of(sides)
        covers = [
            walls.wall_of(side).poly_data() for side in (sides[:1] if patches == "one patch" else sides)
        ]
        expected = separately(row, sides)
        assert_close(row.compute(datasets.multiblock(volume, *covers))[: len(expected)], expected, ROUND_OFF)
        if row.has_stencil:
            assert_differs(row.compute(volume), expected, 0.1)

    @for_each([row for row in FIELD_FILTERS if row.location == CELLS], SIDED)
    def test_baffle_with_shared_points(self, row, build):
        mesh = walls.shared_points_with_a_jump(build)
        sides = split(mesh, walls.two_cubes(build)[1])
        result = row.compute(datasets.multiblock(mesh.grid(), walls.wall_of(sides[0]).poly_data()))
        assert_close(result[original_ids(blocks_of(sides), CELLS)], separately(row, sides), ROUND_OFF)

    @for_each([row for row in FILTERS if row.is_local and row.association == row.location == CELLS], SIDED)
    def test_a_baffle_that_ends_in_the_volume(self, row, build):
        mesh, owners = walls.two_cubes(build)
        plate = walls.wall_of(split(mesh, owners)[0])
        plate = plate.subset(np.flatnonzero(plate.sites(CELLS)[:, 2] < 0.8))
        mesh, x = mesh.painted(fields.smooth), mesh.sites(CELLS)
        behind = (x[:, :1] > 1) & (x[:, 2:] < 0.25)
        stirred = mesh.with_array(CELLS, FIELD, mesh.arrays[CELLS, FIELD] + 10 * behind)
        before = np.flatnonzero((x[:, 0] < 1) & (x[:, 2] < 0.25))
        results = (
            row.compute(datasets.multiblock(each.grid(), plate.poly_data())) for each in (mesh, stirred)
        )
        assert_close(*(result[before] for result in results), ROUND_OFF)

    @for_each(FIELD_MAPS, ("multiblock", "collection"))
    def test_an_interface_is_crossed_and_its_values_ignored(self, row, container):
        mesh, owners = walls.two_cubes()
        mesh = mesh.painted(fields.smooth)
        sides = split(mesh, owners)
        grids = [side.grid() for side in sides]
        cover = walls.wall_of(sides[0]).painted(lambda x: x + partition.POISON).poly_data()
        if container == "multiblock":
            data = datasets.multiblock(*grids, boundary=datasets.multiblock(rotor=cover))
        else:
            data = datasets.collection(fluid=grids, rotor=[cover])
        expected = undivided(row, mesh, blocks_of(sides))
        assert_close(row.compute(data, InterfaceBlocks=["rotor"])[: len(expected)], expected, ROUND_OFF)
        # Between two locations, a stencil may not reach across at all.
        if row.has_stencil and row.location == row.association:
            assert_differs(row.compute(data)[: len(expected)], expected)

    @for_each(FILTERS)
    def test_a_seam_that_ends_on_a_wall_still_merges(self, row):
        mesh = smooth_mesh()
        volume = blocks_of(split(mesh, sectors(mesh, 3)))
        expected = undivided(row, mesh, volume)
        result = row.compute(datasets.multiblock(volume, wall=mesh.patch().poly_data()))
        assert_close(row.at(result, slice(len(expected))), expected, ROUND_OFF)


class TestFeaturesAtSeams(unittest.TestCase):
    """The smooth field's feature runs through the plane between two halves: whole, or cut in two."""

    def cuts(self, row, data, **properties):
        with row.stage(data, **properties) as stage, row.stage(halves_with_a_gap(0)[0].grid()) as whole:
            return stage.update().GetNumberOfCells() - whole.update().GetNumberOfCells()

    @for_each(FEATURES)
    def test_merge_options(self, row):
        closed, gaping = (blocks_of(halves_with_a_gap(gap)[1]) for gap in (0, 1e-5))
        self.assertEqual([self.cuts(row, closed, MergePoints=merge) for merge in (1, 0)], [0, 1])
        self.assertEqual([self.cuts(row, gaping, MergeTolerance=each) for each in (1e-4, 1e-6)], [0, 1])

    @for_each(FEATURES, ("shared points", "doubled points"))
    def test_a_wall_cuts_and_an_interface_does_not(self, row, points):
        mesh, halves = halves_with_a_gap(0)
        cover = halves[0].patch(lambda x: np.abs(x[:, 0] - 0.5) < 1e-9).poly_data()
        data = datasets.multiblock(
            mesh.grid() if points == "shared points" else blocks_of(halves), plate=cover
        )
        self.assertEqual(self.cuts(row, data), 1)
        assert_close(row.compute(data, InterfaceBlocks=["plate"]), row.compute(mesh.grid()), ROUND_OFF)
