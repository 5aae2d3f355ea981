"""GyreInterfaceReconstruction keeps the fractions, and finds the interfaces at its methods' orders."""

import unittest

import numpy as np
from vtkmodules.util import vtkConstants as vtk
from vtkmodules.vtkFiltersVerdict import vtkCellSizeFilter

from contract.common import check_refused
from contract.test_cells import some_inverted
from materials.common import MIDDLE, SHEETS, SOLIDS, shaken
from support import datasets, files, lattices, partition, pipeline
from support.checks import assert_close, for_each
from support.materials import fill, line
from support.mesh import CELLS, Mesh
from support.pipeline import Stage

METHODS = ("Moment Of Fluid", "Youngs")
KEPT = 1e-10
# Ha's figure 10.
PAPER = (
    line("halfspace", 1, MIDDLE, [0.4, 0.3, 1])
    + line("sphere", 2, MIDDLE, 0.35)
    + line("sphere", 3, MIDDLE, 0.2)
)


class Rebuilt:
    def __init__(self, data, method=METHODS[0], **properties):
        with Stage("GyreInterfaceReconstruction", data, Method=method, **properties) as stage:
            self.pieces = datasets.copy_of(stage.update())
            self.interfaces = datasets.copy_of(stage.algorithm.GetOutputDataObject(1))

    def of_pieces(self, name):
        return datasets.values(self.pieces, CELLS, name)[:, 0]

    def of_interfaces(self, name):
        return datasets.values(self.interfaces, CELLS, name)

    def interface_points(self, material=None):
        mesh = Mesh.of(self.interfaces)
        chosen = np.ones(len(mesh.cells)) if material is None else self.of_interfaces("Material") == material
        return mesh.points[mesh.used_points(np.flatnonzero(chosen))]

    def check_fractions(self, fractions, sizes, tolerance=KEPT):
        volumes, cells, materials = (
            np.abs(Mesh.of(self.pieces).sizes()),
            *map(self.of_pieces, ("OriginalCellId", "Material")),
        )
        if len(set(zip(cells, materials, strict=True))) != len(cells):
            raise AssertionError("a material has two pieces in one cell")
        for material, expected in fractions.items():
            found = np.bincount(cells, volumes * (materials == material), len(sizes)) / np.abs(sizes)
            assert_close(found, expected, tolerance, scale=1)


def stretched(n):
    return lattices.hexahedra(n).moved(lambda x: x * [1, 1, 1e-3] + [0, 0, MIDDLE[2]])


def partly_inverted(n):
    return lattices.mixed(n).with_cells(some_inverted)


class TestFractionsAreKept(unittest.TestCase):
    @for_each(METHODS, (*lattices.SOLIDS, partly_inverted))
    def test_solids(self, method, build):
        mesh = shaken(build, 4)
        found = fill(mesh, PAPER)
        self.assertEqual(found.values("MaterialCount").max(), 4)
        Rebuilt(found.output, method).check_fractions(found.fractions, mesh.sizes())

    @for_each(METHODS, SHEETS)
    def test_sheets(self, method, build):
        mesh = shaken(build).moved(lambda x: lattices.rotate(x - [0.5, 0.5, 0]) + MIDDLE)
        found = fill(mesh, PAPER)
        rebuilt = Rebuilt(found.output, method)
        rebuilt.check_fractions(found.fractions, mesh.sizes())
        self.assertEqual(rebuilt.interfaces.GetNumberOfLines(), rebuilt.interfaces.GetNumberOfCells())

    @for_each(METHODS, SOLIDS)
    def test_noise_from_traces_to_nearly_full(self, method, build):
        mesh, rng = shaken(build, 3), np.random.default_rng(0)
        share = 10 ** rng.uniform(-11, 0, len(mesh.cells))
        share = np.where(rng.integers(2, size=len(share)), share, 1 - share)
        centroids = mesh.sites(CELLS) + rng.normal(0, 0.1, (len(share), 3))
        data = mesh.with_array(CELLS, "VolumeFraction_5", share).with_array(CELLS, "Centroid_5", centroids)
        Rebuilt(data.grid(), method).check_fractions({5: share, 0: 1 - share}, mesh.sizes(), 1e-12)

    @for_each(METHODS)
    def test_pieces_of_tetrahedra_are_tetrahedra_and_wedges(self, method):
        mesh = shaken(lattices.tetrahedra, 4)
        found = fill(mesh, line("sphere", 1, MIDDLE, 0.35))
        pieces = Rebuilt(found.output, method).pieces
        self.assertEqual({cell.kind for cell in Mesh.of(pieces).cells}, {vtk.VTK_TETRA, vtk.VTK_WEDGE})
        sizes = vtkCellSizeFilter()
        sizes.SetInputData(pieces)
        sizes.Update()
        assert_close(
            datasets.values(sizes.GetOutput(), CELLS, "Volume")[:, 0], Mesh.of(pieces).sizes(), 1e-12
        )

    @for_each((*lattices.SOLIDS, partly_inverted))
    def test_a_mirrored_mesh_gives_no_inverted_solid(self, build):
        mesh = shaken(build, 4).moved(lambda x: x * [-1, 1, 1] + [1, 0, 0])
        pieces = Rebuilt(fill(mesh, line("sphere", 1, MIDDLE, 0.35)).output).pieces
        assert_close([Mesh.of(pieces).sizes().sum()], np.abs(mesh.sizes()).sum(), 1e-12)

    @for_each(METHODS)
    def test_an_image_with_planes_through_its_nodes(self, method):
        data = datasets.image((0, 4) * 3, (0.25, 0.25, 0.25))
        found = fill(data, "halfspace in 1  0.5 0.5 0.5  0 1 1")
        rebuilt = Rebuilt(found.output, method)
        rebuilt.check_fractions(found.fractions, np.full(64, 1 / 64))
        self.assertEqual(rebuilt.pieces.GetNumberOfCells(), 64 + 16)
        if method == METHODS[0]:
            self.assertEqual(rebuilt.pieces.GetNumberOfPoints(), 125)

    @for_each(METHODS)
    def test_an_exodus_mesh(self, method):
        volume = datasets.leaves(data := files.public("disk_out_ref.ex2"))[0]
        found = fill(data, "sphere in 1  0 0 5  3.5")
        sizes = Mesh.of(volume).sizes()
        volumes = found.fractions[1][: len(sizes)] @ np.abs(sizes)
        assert_close([volumes], 4 / 3 * np.pi * 3.5**3, 1e-11)
        Rebuilt(found.output, method).check_fractions({1: found.fractions[1][: len(sizes)]}, sizes)


class TestAccuracy(unittest.TestCase):
    @for_each((*lattices.SOLIDS, *SHEETS, stretched))
    def test_moment_of_fluid_recovers_a_plane(self, build):
        mesh = lattices.jittered(stretched(4), 0.03, 2) if build is stretched else shaken(build, 6)
        is_flat = build in SHEETS
        for normal in np.random.default_rng(3).normal(size=(12, 3)) * [1, 1, not is_flat]:
            unit = normal / np.linalg.norm(normal)
            rebuilt = Rebuilt(fill(mesh, "fill 1\n" + line("halfspace", 0, MIDDLE, unit)).output)
            assert_close((rebuilt.interface_points() - MIDDLE) @ unit, 0, 1e-9, scale=1)
            assert_close(rebuilt.of_interfaces("Normals") @ unit, 1, 1e-9)

    @for_each((*SOLIDS, lattices.polygons))
    def test_nested_cuts_recover_a_junction_and_a_thin_layer(self, build):
        is_flat = build is lattices.polygons
        first, second = (
            n / np.linalg.norm(n) for n in np.array([[1, 0.3, 0.2], [-0.2, 1, 0.4]]) * [1, 1, not is_flat]
        )
        shapes = line("halfspace", 1, MIDDLE, second) + line("halfspace", 3, MIDDLE + 0.02 * first, first)
        found = fill(shaken(build, 4), shapes + line("halfspace", 2, MIDDLE, first))
        rebuilt = Rebuilt(found.output)
        cells, materials = map(rebuilt.of_pieces, ("OriginalCellId", "Material"))
        expected = [found.centroids(material)[cell] for cell, material in zip(cells, materials, strict=True)]
        assert_close(Mesh.of(rebuilt.pieces).sites(CELLS), expected, 1e-9)

    @for_each(("Image", "Tetrahedra"), zip(METHODS, (1.9, 0.9), strict=True))
    def test_order_on_a_sphere(self, cell_type, case):
        method, order = case
        errors = []
        for n in (24, 48):
            data = pipeline.run("GyreTestFlow", Flow="Linear", CellType=cell_type, Resolution=n)
            interfaces = Mesh.of(
                Rebuilt(fill(data, "sphere in 1  0.02 -0.03 0.01  0.6").output, method).interfaces
            )
            off = np.abs(np.linalg.norm(interfaces.points - [0.02, -0.03, 0.01], axis=1) - 0.6)
            errors.append(
                np.average(
                    [off[list(cell.ids)].mean() for cell in interfaces.cells], weights=interfaces.sizes()
                )
            )
        self.assertGreater(np.log2(errors[0] / errors[1]), order)
        self.assertLess(errors[1], 0.05 * 2 / 48)

    def test_the_paper_s_spheres_and_plane(self):
        rebuilt = Rebuilt(fill(datasets.image((0, 20) * 3, (0.05,) * 3), PAPER).output)
        x = rebuilt.interface_points() - MIDDLE
        radii, heights = np.linalg.norm(x, axis=1), x @ [0.4, 0.3, 1] / np.sqrt(1.25)
        distances = np.abs([radii - 0.35, radii - 0.2, np.where(radii > 0.34, heights, 1)]).min(axis=0)
        self.assertLess(distances.max(), 0.1 * 0.05)
        assert_close(heights[radii > 0.45], 0, 1e-9, scale=1)


class TestInputs(unittest.TestCase):
    def test_dam_break(self):
        data = files.openfoam("damBreak")
        volume = datasets.leaves(data)[0]
        alpha = np.clip(datasets.values(volume, CELLS, "alpha.water")[:, 0].astype(float), 0, 1)
        rebuilt = Rebuilt(data, "Youngs")
        rebuilt.check_fractions({1: alpha, 0: 1 - alpha}, Mesh.of(volume).sizes())
        assert_close(rebuilt.of_interfaces("Normals")[:, 2], 0, 1e-9, scale=1)
        cells = Rebuilt(data, "Youngs", MinimumFraction=1e-3).of_interfaces("OriginalCellId")[:, 0]
        self.assertEqual(cells.tolist(), np.flatnonzero((alpha > 1e-3) & (alpha < 1 - 1e-3)).tolist())

    def test_without_centroids_it_warns_and_takes_youngs(self):
        data = fill(shaken(lattices.mixed), PAPER, ComputeCentroids=0).output
        with Stage("GyreInterfaceReconstruction", data) as stage:
            self.assertRegex("".join(stage.attempt().warnings), "centroids.*Youngs")
            points = datasets.sites(stage.output, "POINTS")
        assert_close(points, datasets.sites(Rebuilt(data, "Youngs").pieces, "POINTS"), 0)

    @for_each((lattices.mixed, lattices.polygons), ([], ["VolumeFraction_1"]))
    def test_centroids_left_behind_by_a_move_are_not_trusted(self, build, arrays):
        data = fill(shaken(build, 4), line("halfspace", 1, MIDDLE, [1, 0.3, 0])).output
        moved = Mesh.of(data).moved(lambda x: np.add(x, [0, 5, 0])).grid()
        moved.GetCellData().ShallowCopy(data.GetCellData())
        with Stage("GyreInterfaceReconstruction", moved, FractionArrays=arrays) as stage:
            self.assertRegex("".join(stage.attempt().warnings), "do not fit.*Youngs")
            normals = datasets.values(stage.algorithm.GetOutputDataObject(1), CELLS, "Normals")
        assert_close(normals, Rebuilt(data, "Youngs", FractionArrays=arrays).of_interfaces("Normals"), 1e-9)

    def test_phases_that_sum_to_one_leave_no_rest(self):
        mesh = shaken(lattices.hexahedra)
        found = fill(mesh, PAPER).fractions
        for material, name in enumerate(("alpha.air", "alpha.oil", "alpha.sand", "alpha.water")):
            mesh = mesh.with_array(CELLS, name, found[material].astype(np.float32))
        for name in ("alphat", "alpha.air_0"):
            mesh = mesh.with_array(CELLS, name, found[0])
        Rebuilt(mesh.grid(), "Youngs").check_fractions({m + 1: found[m] for m in found}, mesh.sizes(), 1e-6)
        chosen = Rebuilt(mesh.grid(), "Youngs", FractionArrays=["alpha.water", "alphat"])
        chosen.check_fractions({0: found[1] + found[2], 1: found[3], 2: found[0]}, mesh.sizes(), 1e-6)

    def test_a_cell_with_nan_stays_whole(self):
        mesh = lattices.hexahedra(2).with_array(
            CELLS, "alpha", np.array([np.nan, 0.5, 0, 0, 1, 1, 1.001, -1e-4])
        )
        self.assertEqual(
            Rebuilt(mesh.grid(), "Youngs").of_pieces("Material").tolist(), [-1, 0, 0, 1, 1, 1, 0, 0, 1]
        )

    @for_each(METHODS, (False, True))
    def test_blocks_and_ghosts_do_not_show(self, method, ghosts):
        mesh = shaken(lattices.mixed, 4)
        parts = partition.split(mesh, partition.sectors(mesh, 3), ghosts)
        found = Rebuilt(fill(datasets.multiblock(*(part.grid() for part in parts)), PAPER).output, method)
        whole = Rebuilt(fill(mesh, PAPER).output, method)
        places = zip(found.of_pieces("OriginalBlockId"), found.of_pieces("OriginalCellId"), strict=True)
        cells = [parts[block - 1].arrays[CELLS, partition.ORIGINAL_IDS][cell] for block, cell in places]
        order = np.lexsort([found.of_pieces("Material"), cells])
        expected = Mesh.of(whole.pieces).sites(CELLS)[
            np.lexsort([*map(whole.of_pieces, ("Material", "OriginalCellId"))])
        ]
        assert_close(Mesh.of(found.pieces).sites(CELLS)[order], expected, 1e-8)

    @for_each((([], "no cell array"), (["absent"], "'absent'.*not a cell array"), (["level"] * 2, "twice")))
    def test_missing_arrays(self, case):
        data = lattices.hexahedra(2).with_array(CELLS, "level", np.full(8, 0.5)).grid()
        with Stage("GyreInterfaceReconstruction", data, Method="Youngs", FractionArrays=case[0]) as stage:
            check_refused(self, stage, case[1])
            self.assertEqual(stage.update(FractionArrays=["level"]).GetNumberOfCells(), 16)
