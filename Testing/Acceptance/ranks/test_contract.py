"""Point 4 of the contract across MPI ranks: each rank's result is the undivided mesh's."""

import os
import unittest

import numpy as np
from paraview import simple
from vtkmodules.util.numpy_support import vtk_to_numpy
from vtkmodules.vtkCommonDataModel import vtkUnstructuredGrid

from contract import walls
from contract.common import blocks_of, smooth_mesh
from contract.table import FIELD_MAPS, FILTERS, PROXIES, SOLVERS, SOURCES
from contract.test_progress import watching
from ranks.common import alone, gathered, matching, symmetric
from support import datasets, fields, lattices, partition
from support.checks import ROUND_OFF, assert_close, for_each
from support.mesh import FIELD, attributes
from support.partition import original_ids, scattered, sectors, split
from support.pipeline import Stage, rank, rank_count

LAST = rank_count() - 1


def serial(row, data=None):
    with alone():
        return row.compute(data)


def my_part(mesh, owners=sectors, ghosts=False):
    return split(mesh, owners(mesh, rank_count()), ghosts)[rank()]


def on(owner, block):
    return block if rank() == owner else None


def check_share(row, result, expected, tolerance=ROUND_OFF, scale=None):
    """The first rank gets a feature whole, and the others none of it."""
    if row.aim and rank() != 0:
        if len(result):
            raise AssertionError(f"rank {rank()} has {len(result)} points of the feature")
    else:
        assert_close(result, expected, tolerance, scale)


def check_part(row, result, part, whole):
    check_share(row, result, row.of_parts(whole, part), scale=np.abs(whole).max())


@symmetric
class TestSeams(unittest.TestCase):
    @for_each(FILTERS, (sectors, scattered), ("no ghosts", "ghosts"))
    def test_one_part_a_rank(self, row, owners, ghosts):
        mesh = smooth_mesh()
        part = my_part(mesh, owners, ghosts == "ghosts").grid()
        check_part(row, row.compute(part), part, serial(row, mesh.grid()))

    @for_each(FILTERS)
    def test_slabs_one_cell_thin(self, row):
        # A wall cell's stencil may then reach a rank that it does not touch.
        mesh = smooth_mesh(lattices.hexahedra)
        part = my_part(mesh, lambda _, count: np.minimum(np.arange(64) // 16, count - 1)).grid()
        check_part(row, row.compute(part), part, serial(row, mesh.grid()))

    @for_each(FILTERS)
    def test_several_blocks_a_rank_with_disagreeing_points(self, row):
        mesh = smooth_mesh()
        parts = partition.with_disagreeing_copies(split(mesh, sectors(mesh, 2 * rank_count())))
        data = datasets.multiblock(*(on(i % rank_count(), part.grid()) for i, part in enumerate(parts)))
        check_part(row, row.compute(data), data, serial(row, mesh.grid()))

    @for_each(FILTERS)
    def test_surface(self, row):
        mesh = lattices.jittered(lattices.triangles(6), 0.02).painted(fields.smooth)
        part = my_part(mesh).poly_data()
        check_part(row, row.compute(part), part, serial(row, mesh.poly_data()))

    @for_each(FILTERS)
    def test_seams_that_match_only_within_the_tolerance(self, row):
        mesh = smooth_mesh()
        part = my_part(mesh).moved(lambda x: x + 5e-9 * rank()).grid()
        result, whole = row.compute(part), serial(row, mesh.grid())
        check_share(row, result, row.of_parts(whole, part), 1e-5)

    @for_each(FILTERS, ("Tetrahedra", "Polyhedra", "Image"))
    def test_a_source_that_splits_itself(self, row, cell_type):
        def compute():
            with (
                Stage("GyreTestFlow", CellType=cell_type, Resolution=11) as source,
                row.stage(source.proxy) as stage,
            ):
                output = stage.update()
            return row.read(output), datasets.sites(output, row.location)

        result, positions = compute()
        with alone():
            whole, everywhere = compute()
        expected = whole if row.aim else whole[matching(positions, everywhere)]
        check_share(row, result, expected, scale=np.abs(whole).max())

    @for_each(FIELD_MAPS, (0, 1, 2))
    def test_paraviews_own_image_with_ghost_layers(self, row, layers):
        def compute():
            wavelet = simple.Wavelet(WholeExtent=[-4, 4] * 3)
            vectors = simple.Calculator(
                Input=wavelet, Function="RTData*iHat + sqrt(RTData)*jHat", ResultArrayName=FIELD
            )
            cells = simple.PointDatatoCellData(Input=vectors, PassPointData=1)
            name = FIELD if row.selector == "Vectors" else "RTData"
            with row.stage(cells, Precision="Double", **row.select(name)) as stage:
                stage.algorithm.UpdatePiece(rank(), rank_count(), layers)
                output = stage.output
            for proxy in (cells, vectors, wavelet):
                simple.Delete(proxy)
            return row.read(output), datasets.sites(output, row.location)

        result, positions = compute()
        with alone():
            whole, everywhere = compute()
        assert_close(result, whole[matching(positions, everywhere)], ROUND_OFF)

    @for_each(FILTERS)
    def test_repeats_bit_for_bit(self, row):
        part = my_part(smooth_mesh(), scattered).grid()
        first, second = (row.compute(part, NumberOfThreads=count) for count in (1, 3))
        check_share(row, first, second, 0)

    @for_each(SOLVERS)
    def test_the_first_rank_runs_a_solver(self, row):
        with row.stage() as stage:
            piece = stage.update()
        with alone():
            whole = row.compute()
        self.assertEqual(list(gathered([piece.GetNumberOfPoints()])), [len(whole)] + [0] * (rank_count() - 1))
        if rank() == 0:
            assert_close(row.read(piece), whole, 0)

    @for_each([row for row in SOURCES if row not in SOLVERS])
    def test_each_rank_makes_its_piece(self, row):
        with row.stage() as stage:
            piece = stage.update()
        with alone(), row.stage() as stage:
            whole = stage.update()
        counts = gathered([piece.GetNumberOfCells()])
        self.assertEqual(counts.sum(), whole.GetNumberOfCells())
        self.assertGreater(counts.min(), 0)
        places = matching(datasets.sites(piece, row.location), datasets.sites(whole, row.location))
        assert_close(row.read(piece), row.read(whole)[places], ROUND_OFF)


@symmetric
class TestPatches(unittest.TestCase):
    @for_each(FILTERS, ("with its cells", "on the last rank"))
    def test_a_patch_with_values(self, row, place):
        mesh = smooth_mesh()
        surface, cells = mesh.surface()
        patch = surface.subset(range(len(cells))).painted(lambda x: 1.5 * fields.smooth(x))
        owners = (
            sectors(mesh, rank_count())[cells] if place == "with its cells" else np.full(len(cells), LAST)
        )
        my_patch = split(patch, owners)[rank()].poly_data() if rank() in owners else None
        part = my_part(mesh).grid()
        result = row.compute(datasets.multiblock(part, my_patch))
        whole = serial(row, datasets.multiblock(mesh.grid(), patch.poly_data()))
        places = [original_ids(part, row.location)]
        if my_patch:
            places.append(original_ids(my_patch, row.location) + len(mesh.sites(row.location)))
        check_share(row, result, row.at(whole, np.concatenate(places)))

    @for_each(FIELD_MAPS, ("wall", "interface"))
    def test_a_baffle_between_ranks(self, row, kind):
        # With three ranks or more, the patch is on a rank that has no cells.
        sides = walls.sides_with_a_jump()
        owners = (0, min(1, LAST))
        options = {"InterfaceBlocks": ["baffle"] if kind == "interface" else []}
        cover = on(LAST, walls.wall_of(sides[0]).poly_data())
        volume = datasets.multiblock(
            *(on(owner, side.grid()) for owner, side in zip(owners, sides, strict=True))
        )
        result = row.compute(datasets.multiblock(volume, baffle=cover), **options)
        if kind == "interface":
            expected = np.split(serial(row, blocks_of(sides)), 2)
        else:
            expected = [serial(row, side.grid()) for side in sides]
        mine = [values for owner, values in zip(owners, expected, strict=True) if owner == rank()]
        if mine:
            assert_close(result[: sum(map(len, mine))], np.concatenate(mine), ROUND_OFF)


@symmetric
class TestTrouble(unittest.TestCase):
    @unittest.skipIf(LAST == 0, "needs two ranks")
    @for_each(FILTERS, (0, LAST), ("grid", "blocks"))
    def test_an_empty_rank(self, row, empty, container):
        mesh = smooth_mesh()
        grids = [part.grid() for part in split(mesh, sectors(mesh, LAST))]
        grids.insert(empty, vtkUnstructuredGrid() if container == "grid" else None)
        data = grids[rank()] if container == "grid" else datasets.multiblock(grids[rank()])
        result, whole = row.compute(data), serial(row, mesh.grid())
        if rank() == empty and not row.aim:
            self.assertEqual(len(result), 0)
        else:
            check_part(row, result, data, whole)

    @for_each(FILTERS, ("point id", "array size", "device"))
    def test_an_error_on_one_rank_reaches_all_and_the_next_update_works(self, row, fault):
        if fault == "array size" and not row.selector:
            self.skipTest("it reads no array")
        mesh = smooth_mesh(lattices.tetrahedra)
        good, bad = my_part(mesh).grid(), my_part(mesh).grid()
        with row.stage(good) as stage:
            device = stage.proxy.Device.GetData()
            if rank() == LAST and fault == "point id":
                vtk_to_numpy(bad.GetCells().GetConnectivityArray())[0] = 10**6
            elif rank() == LAST and fault == "array size":
                attributes(bad, row.association).GetArray(FIELD).SetNumberOfTuples(1)
            elif rank() == LAST:
                stage.set(Device="CUDA", DeviceIndex=99)
            stage.feed(bad)
            messages, left = stage.attempt(), datasets.leaves(stage.output)
            stage.feed(good)
            result = row.read(stage.update(Device=device, DeviceIndex=-1))
        check_part(row, result, good, serial(row, mesh.grid()))
        self.assertEqual(left, [])
        self.assertTrue(messages.errors or rank() != LAST)

    @for_each(FILTERS)
    def test_abort_on_one_rank_hangs_none(self, row):
        mesh = smooth_mesh()
        part = my_part(mesh).grid()
        with row.stage(part) as stage:
            with watching(stage, abort=rank() == 0):
                stage.attempt()
            result = row.read(stage.update())
        check_part(row, result, part, serial(row, mesh.grid()))

    @for_each(FILTERS)
    def test_a_change_on_one_rank_is_seen_by_all(self, row):
        mesh = smooth_mesh()
        owners = sectors(mesh, rank_count())
        private = np.ones(len(mesh.points), bool)
        private[mesh.used_points(np.flatnonzero(owners != LAST))] = False
        changed = mesh.moved(lambda x: x + 0.01 * private[:, None])
        part = split(changed, owners)[rank()].grid()
        with row.stage(split(mesh, owners)[rank()].grid()) as stage:
            stage.update()
            stage.update()
            reused = stage.info("LastMeshReused")
            stage.feed(part)
            result = row.read(stage.update())
        check_part(row, result, part, serial(row, changed.grid()))
        self.assertEqual(reused, 1)


@symmetric
class TestReports(unittest.TestCase):
    @for_each(PROXIES)
    def test_ranks_share_the_cores_and_report_the_slowest(self, row):
        with row.stage(my_part(smooth_mesh()).grid(), Device="CPU") as stage:
            stage.update()
            device, total = stage.info("LastDevice"), stage.info("LastTimings")[-1]
        totals = gathered([total])
        threads = int(device.removeprefix("CPU (").split()[0])
        self.assertLessEqual(threads, -(-len(os.sched_getaffinity(0)) // rank_count()))
        self.assertEqual(set(totals), {totals.max()})
