"""GyreVolumeFractions' arrays, shape files and saved states."""

import tempfile
import unittest
from pathlib import Path

import numpy as np
from paraview import simple

from contract.common import check_refused
from contract.test_states import FORMATS, delete_sources
from materials.common import FLAT, MIDDLE, ball, block, box_surface, check_totals, shaken
from support import lattices
from support.checks import assert_close, assert_identical, for_each
from support.materials import Materials, ShapedStage, fill, line
from support.mesh import CELLS
from support.pipeline import Stage, output_of

STORED = Path(__file__).with_name("stored") / "format-1.txt"
TWO = line("halfspace", 8, MIDDLE, [1, 2, 3]) + line("sphere", 3, MIDDLE, 0.3)


class TestArrays(unittest.TestCase):
    def test_counts_and_dominant_materials(self):
        found = fill(shaken(lattices.mixed), TWO)
        table = np.array(list(found.fractions.values()))
        self.assertEqual(found.values("MaterialCount")[:, 0].tolist(), (table > 0).sum(axis=0).tolist())
        self.assertEqual(
            found.values("DominantMaterial")[:, 0].tolist(), np.take(found.ids, table.argmax(axis=0)).tolist()
        )

    def test_centroids_balance_and_an_absent_material_has_the_cell_s(self):
        mesh = shaken(lattices.mixed)
        found = fill(mesh, TWO)
        assert_close(
            sum(found.fractions[m][:, None] * found.centroids(m) for m in found.ids), mesh.sites(CELLS), FLAT
        )
        absent = found.fractions[3] == 0
        assert_close(found.centroids(3)[absent], mesh.sites(CELLS)[absent], FLAT)

    def test_a_second_filter_replaces_the_first_s_materials(self):
        found = fill(
            fill(shaken(lattices.mixed), TWO).output, line("sphere", 1, MIDDLE, 0.3), ComputeCentroids=0
        )
        arrays = found.output.GetCellData()
        self.assertEqual(
            {arrays.GetArrayName(i) for i in range(arrays.GetNumberOfArrays())},
            {"VolumeFraction_0", "VolumeFraction_1", "MaterialCount", "DominantMaterial"},
        )

    def test_no_shapes_is_a_warning(self):
        found = fill(lattices.hexahedra(2), "fill 3", warns=True)
        self.assertEqual(found.ids, [3])
        self.assertRegex("".join(found.warnings), "no shapes")

    def test_a_surface_with_nan_is_an_error(self):
        surface = box_surface([0, 0, 0], [1, np.nan, 1])
        with ShapedStage(lattices.hexahedra(2).grid(), surfaces=[surface]) as stage:
            check_refused(self, stage, "surface 0 is not a finite number")


class TestFiles(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    @for_each((b"\n", b"\r\n"), (b"", b"\xef\xbb\xbf"))
    def test_a_stored_file(self, newline, mark):
        path = self.folder / "gouttes d'été.txt"
        path.write_bytes(mark + STORED.read_bytes().replace(b"\n", newline))
        lid = [0.5, 0.5, 0.6], [0.9, 0.8, 0.8]
        expected = {
            0: block([0, 0, 0.9], [1, 1, 1]),
            1: block([0.1, 0.1, 0.1], [0.3, 0.4, 0.5]),
            2: ball([0.7, 0.25, 0.3], 0.15),
            3: (np.pi * 0.1**2 * 0.5, [0.2, 0.75, 0.35]),
            4: (0.3**3 / 6, [0.675, 0.675, 0.175]),
            5: block(*lid),
        }
        found = check_totals(
            shaken(lattices.mixed), "", expected, surfaces=[box_surface(*lid)], ShapesFile=str(path)
        )
        self.assertEqual(found.ids, list(range(7)))

    def test_refresh_reads_an_edited_file(self):
        path = self.folder / "shapes.txt"
        with ShapedStage(lattices.hexahedra(1).grid(), ShapesFile=str(path)) as stage:
            for level in (0.25, 0.75):
                path.write_text(f"halfspace in 1  0 0 {level}  0 0 1")
                stage.proxy.Refresh()
                stage.proxy.UpdatePipeline()
                assert_close(Materials(stage.output).fractions[1], level, 1e-14)

    def test_errors_name_the_file(self):
        (self.folder / "bad.txt").write_text("fill 0\nbox in 1 0 0 0\n")
        with ShapedStage(lattices.hexahedra(2).grid()) as stage:
            for name, pattern in (
                ("bad.txt", "bad.txt', line 2"),
                ("absent", "absent' cannot be read"),
                ("", "cannot be read"),
            ):
                stage.set(ShapesFile=str(self.folder / name))
                check_refused(self, stage, pattern)

    @for_each(FORMATS)
    def test_a_state_keeps_the_text_and_the_order_of_surfaces(self, extension):
        save, load = FORMATS[extension]
        path = str(self.folder / f"state.{extension}")
        shapes = "# 'one' & \"two\" <\\n>\nsurface in 1 1\t# first\r\nsurface in 2 0\n"
        surfaces = [simple.Sphere(Radius=0.4), simple.Box(Center=[0.3, 0, 0])]
        try:
            with (
                Stage("GyreTestFlow", Flow="Linear", Resolution=4) as source,
                ShapedStage(source.proxy, shapes, surfaces) as stage,
            ):
                simple.RenameSource("Saved", stage.proxy)
                expected = Materials(stage.update())
                save(path)
            delete_sources()
            load(path)
            simple.FindSource("Saved").UpdatePipeline()
            assert_identical(
                Materials(output_of(simple.FindSource("Saved"))).fractions[1], expected.fractions[1]
            )
        finally:
            delete_sources()
