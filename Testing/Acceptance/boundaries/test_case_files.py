"""A case's dictionaries as people write them, and inputs that are no longer their case."""

import gzip
import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

import numpy as np
from paraview import simple

from boundaries import common
from boundaries.common import DEFAULTS, EVERYTHING, count_kinds, in_mesh, opened
from boundaries.foam_box import CENTRES, SIDES, Box, header, nonuniform
from streamlines.common import trace
from support import datasets, files
from support.checks import assert_close, assert_differs, for_each
from support.mesh import CELLS
from support.pipeline import Stage, read

SINGLE = 1e-5  # The reader's values are single, and the cells a quarter wide.
SLOPE = np.array([2.0, -3.0, 0.0])
# As Reflect does up to ParaView 5.13: the image's points come after the mesh's own.
MIRROR = """
from vtkmodules.vtkFiltersGeneral import vtkReflectionFilter
mirror, case = vtkReflectionFilter(), self.GetOutputDataObject(0)
case.ShallowCopy(self.GetInputDataObject(0, 0))
mirror.SetInputData(case.GetBlock(0))
mirror.SetPlaneToZMin()
mirror.Update()
case.SetBlock(0, mirror.GetOutput())
"""
SIDEWAYS = '"(back|front)" { type zeroGradient; }'


def gradient_stage(source, name="T"):
    return Stage("GyreGradient", source, ScalarArray=[CELLS, name], Method="Finite Volume")


def gradient(box, loading=DEFAULTS, name="T"):
    """This method takes the cell's value where a face has none, so it shows any condition that is missed."""
    with opened(box.folder, loading) as reader, gradient_stage(reader, name) as stage:
        return in_mesh(stage.update(1), "Gradient")


def heated(test, binary=False):
    """A linear temperature, held by each kind of condition."""
    box = Box(test)
    conditions = f"""
        left {{ type fixedValue; value {nonuniform(box.faces["left"] @ SLOPE, binary)}; }}
        right {{ type fixedGradient; gradient uniform 2; }}
        bottom {{ type fixedGradient; gradient {nonuniform([3] * 16, binary)}; }}
        top {{ type calculated; value {nonuniform(box.faces["top"] @ SLOPE, binary)}; }}
        {SIDEWAYS}"""
    return box, box.write_field("T", CENTRES @ SLOPE, conditions, binary)


class TestConditions(unittest.TestCase):
    @for_each(("text", "binary"), ("plain", "compressed"), (DEFAULTS, EVERYTHING))
    def test_each_format(self, form, packing, loading):
        box, path = heated(self, form == "binary")
        for each in (path, box.folder / "constant/polyMesh/points") if packing == "compressed" else ():
            Path(f"{each}.gz").write_bytes(gzip.compress(each.read_bytes()))
            each.unlink()
        assert_close(gradient(box, loading), SLOPE, SINGLE)

    def test_line_ends_tabs_and_comments(self):
        box, path = heated(self)
        for each in (path, box.folder / "constant/polyMesh/boundary"):
            text = (
                each.read_bytes()
                .replace(b"{ type ", b"{/* a { brace; */\ttype ")
                .replace(b"; }", b";// }\n}")
            )
            each.write_bytes(text.replace(b"\n", b"\r\n"))
        assert_close(gradient(box), SLOPE, SINGLE)

    def test_macros_includes_groups_and_patterns(self):
        box = Box(self, left="patch", right="patch")
        box.write("1/include/settings", "flux 2;\nheated { type fixedGradient; gradient uniform $flux; }\n")
        conditions = """
            ".*" { type fixedValue; value uniform 99; }
            wall { type zeroGradient; }
            "l.*" { type fixedValue; value uniform 0; }
            right { $heated; }"""
        # ParaView's reader does not expand all of these, so it gets a plain file.
        box.write_field("T", 2 * CENTRES[:, 0], '".*" { type zeroGradient; }')
        data = read(files.openfoam_reader(box.folder, patches=False), 1)
        box.write_field("T", 2 * CENTRES[:, 0], conditions, before='#include "include/settings"')
        with gradient_stage(data) as stage:
            assert_close(in_mesh(stage.update(), "Gradient"), [2, 0, 0], SINGLE)
            box.write("1/include/settings", "heated { type fixedGradient; gradient uniform 6; }")
            self.assertAlmostEqual(in_mesh(stage.update(), "Gradient")[:, 0].max(), 4, places=4)

    def test_a_symmetric_tensors_components_keep_their_order(self):
        box, weights = Box(self), np.arange(1, 7)
        conditions = "".join(
            f"{side} {{ type fixedValue; value {nonuniform(np.outer(box.faces[side] @ SLOPE, weights))}; }}"
            for side in SIDES
        )
        box.write_field("R", np.outer(CENTRES @ SLOPE, weights), conditions)
        assert_close(gradient(box, name="R"), np.outer([1, 4, 6, 2, 5, 3], SLOPE).ravel(), SINGLE)

    @for_each((DEFAULTS, EVERYTHING))
    def test_a_patch_that_slips_is_a_wall(self, loading):
        box = Box(self, bottom="patch", top="patch")
        conditions = '".*" { type zeroGradient; } bottom { type slip; }'
        box.write_field("U", CENTRES * [0, 1, 0] + [1, 0, 0], conditions)
        assert_close(gradient(box, loading, "U")[CENTRES[:, 1] < 0.5], np.diag([0, 1, 0]).ravel(), SINGLE)
        with opened(box.folder, loading) as reader:
            self.assertEqual(count_kinds(reader, 1), {common.WALL: 80, common.OPENING: 16})

    @for_each(("left", "right"))
    def test_a_field_that_jumps_is_not_periodic(self, owner):
        box = Box(self, left="cyclic; neighbourPatch right", right="cyclic; neighbourPatch left")
        conditions = '".*" { type zeroGradient; }'
        for side, value in (("left", 0), ("right", 2)):
            jump = "jump uniform 2;" * (side == owner)
            conditions += f"{side} {{ type fixedJump; patchType cyclic; {jump} value uniform {value}; }}"
        box.write_field("T", 2 * CENTRES[:, 0], conditions)
        assert_close(gradient(box), [2, 0, 0], SINGLE)

    def test_a_setting_reaches_a_patch_that_is_not_loaded(self):
        box, _ = heated(self)
        with opened(box.folder) as reader:
            kinds = count_kinds(reader, 1, Openings=["group/wall"], Symmetry=["patch/top"], Walls=["left"])
        self.assertEqual(kinds, {common.OPENING: 64, common.SYMMETRY: 16, common.WALL: 16})


class TestRotation(unittest.TestCase):
    def relative(self, entry):
        box = Box(self)
        box.write_field("U", np.tile([0, 0, 1.0], (64, 1)), '".*" { type zeroGradient; }')
        body = f"speed 3;\nMRF {{ selectionMode all; origin (0.5 0 0); axis (0 0 2); {entry} }}"
        box.write("constant/MRFProperties", header("dictionary", "MRFProperties") + body)
        with opened(box.folder) as reader:
            reader.UpdatePipeline(1)
            found = trace(reader, [0.5, 0.5, 0.5], CELLS, "U", Frame="Relative", MaximumSteps=1)
        return found.values("U")[:1], found.warnings

    @for_each(
        (
            "omega 3;",
            "omega constant 3;",
            "omega $speed;",
            "omega table ((0 0) (2 6));",
            "omega { type constant; value 3; }",
            f"rpm {90 / np.pi};",
            f"omega {90 / np.pi} [rpm];",
        )
    )
    def test_each_way_to_give_the_rate(self, entry):
        velocity, warnings = self.relative(entry)
        assert_close(velocity, [1.5, 0, 1], SINGLE)
        self.assertEqual(warnings, [])

    @for_each(
        (('omega #calc "2 * 3";', "omega of 'MRF'.*RotationRate"), ("omega 3; active no;", "nothing rotates"))
    )
    def test_a_rate_that_is_not_used_is_named(self, case):
        velocity, warnings = self.relative(case[0])
        assert_close(velocity, [0, 0, 1], SINGLE)
        self.assertRegex(warnings[0], case[1])


class TestOtherInputs(unittest.TestCase):
    def warning_of(self, source):
        with Stage("GyreGradient", source, ScalarArray=[CELLS, "T"]) as stage:
            messages = stage.attempt(1)
            self.assertEqual((messages.errors, len(messages.warnings)), ([], 1))
            return messages.warnings[0], in_mesh(stage.output, "Gradient")

    @for_each(("Calculator", "MergeBlocks", "PassArrays"))
    def test_a_filter_that_keeps_the_mesh_keeps_the_case(self, name):
        box, _ = heated(self)
        with opened(box.folder) as reader:
            options = {
                "Calculator": {"Function": "1"},
                "PassArrays": {"CellDataArrays": ["T"], "FieldDataArrays": ["CasePath"]},
            }
            between = getattr(simple, name)(Input=reader, **options.get(name, {}))
            with gradient_stage(between) as stage:
                assert_close(in_mesh(stage.update(1), "Gradient"), SLOPE, SINGLE)
            simple.Delete(between)

    def test_a_group_keeps_the_case_through_a_gyre_filter(self):
        box, _ = heated(self)
        data = datasets.multiblock(case=read(files.openfoam_reader(box.folder, patches=False), 1))
        with Stage("GyreBoundaries", data) as first, gradient_stage(first.proxy) as second:
            assert_close(in_mesh(second.update(), "Gradient"), SLOPE, SINGLE)

    @for_each(("moved", "cut", "mirrored"))
    def test_another_mesh_does_not_take_the_cases_patches(self, change):
        box, _ = heated(self)
        with opened(box.folder) as reader:
            if change == "moved":
                changed = simple.Transform(Input=reader)
                changed.Transform.Translate = [0.25, 0, 0]
            elif change == "cut":
                changed = simple.Threshold(
                    Input=reader, Scalars=[CELLS, "T"], LowerThreshold=-9, UpperThreshold=1
                )
            else:
                changed = simple.ProgrammableFilter(Input=reader, Script=MIRROR)
            warning, result = self.warning_of(changed)
            simple.Delete(changed)
        self.assertRegex(warning, "my box.*no longer its mesh.*patches.*Gyre Boundaries")
        assert_close(result, SLOPE, SINGLE)

    def test_a_case_that_has_moved(self):
        box, _ = heated(self)
        data = read(files.openfoam_reader(box.folder), 1)
        box.folder.rename(box.folder.with_name("elsewhere"))
        warning, result = self.warning_of(data)
        self.assertIn("its folder is not there", warning)
        assert_close(result, SLOPE, SINGLE)

    def test_other_values_under_the_fields_name(self):
        box, _ = heated(self)
        with opened(box.folder) as reader:
            doubled = simple.Calculator(
                Input=reader, AttributeType="Cell Data", ResultArrayName="T", Function="2 * T"
            )
            warning, result = self.warning_of(doubled)
            simple.Delete(doubled)
        self.assertIn("no boundary conditions for 'T'", warning)
        assert_close(result, 2 * SLOPE, SINGLE)

    @for_each(
        (
            (lambda text: text[: text.index("top") + 45], "ends inside"),
            (lambda text: text.replace("List<scalar> 16", "List<scalar> 1e12"), "no valid length"),
            (lambda text: text[: text.index("top")], "ends inside 'boundaryField'"),
            (lambda text: "", "no FoamFile header"),
            (lambda text: text + '#include "T"', "nest more than"),
            (lambda text: text + "a 1;" + "a $a $a;" * 40, "without end"),
        )
    )
    def test_a_damaged_file_is_named(self, case):
        box, path = heated(self)
        data = read(files.openfoam_reader(box.folder, patches=False), 1)
        path.write_text(case[0](path.read_text()))
        warning, result = self.warning_of(data)
        self.assertRegex(warning, f"1/T cannot be read: .*{case[1]}")
        assert_close(result, SLOPE, SINGLE)

    def test_files_are_read_again_only_when_they_change(self):
        box, path = heated(self)
        data = read(files.openfoam_reader(box.folder, patches=False), 1)
        with gradient_stage(data) as stage:
            stage.update()
            original = path.read_text()
            # Spoilt files that look unchanged would give warnings if they were read.
            for each in (path, *box.folder.glob("constant/polyMesh/*")):
                text, stamp = each.read_text(), each.stat()
                each.write_text(" " * len(text))
                os.utime(each, ns=(stamp.st_atime_ns, stamp.st_mtime_ns))
            assert_close(in_mesh(stage.update(), "Gradient"), SLOPE, SINGLE)
            self.assertEqual(stage.info("LastMeshReused"), 1)
            path.write_text(original.replace("uniform 2", "uniform 7"))
            assert_differs(in_mesh(stage.update(), "Gradient"), SLOPE)


@unittest.skipUnless(shutil.which("decomposePar"), "needs OpenFOAM")
class TestDecomposed(unittest.TestCase):
    @for_each(("periodicChannel", "mixerVessel2D", "cavityPoly", "symmetryCavity"), (DEFAULTS, EVERYTHING))
    def test_pieces_give_the_whole_cases_gradient(self, case, loading):
        folder = Path(self.enterContext(tempfile.TemporaryDirectory()), case)
        shutil.copytree(files.case_folder(case), folder, copy_function=shutil.copyfile)
        for each in (folder, *folder.rglob("*/")):
            each.chmod(0o755)
        method = "numberOfSubdomains 4; method simple; simpleCoeffs { n (2 2 1); delta 0.001; }"
        (folder / "system/decomposeParDict").write_text(header("dictionary", "decomposeParDict") + method)
        environment = {"WM_PROJECT_DIR": "/usr/share/openfoam", **os.environ}
        subprocess.run(
            ["decomposePar", "-latestTime", "-case", folder], env=environment, check=True, capture_output=True
        )
        with opened(folder, loading) as reader, gradient_stage(reader, "U") as stage:
            mesh = datasets.leaves(stage.update(reader.TimestepValues[:][-1]))[0]
        assert_close(in_mesh(mesh, "Gradient"), files.as_vtk_gradient(in_mesh(mesh, "grad(U)")), 1e-5)
