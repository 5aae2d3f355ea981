"""The reader of descriptions names the file and key of each mistake, and the manual's tables are current."""

import re
import shutil
import tempfile
import unittest
from pathlib import Path

from support.checks import for_each
from support.descriptions import load, manual, model, table

PAGES = sorted((load.ROOT / "docs").glob("*.md"))
VALID = """
summary = "Scales a vector."
help = "Multiplies a vector by a number."
shared = ["Mesh", "Device"]

[inputs.Input]
help = "Any dataset with a vector."

[outputs.Output]
type = "input"
arrays = ["Scaled"]

[properties.Vectors]
type = "array"
holds = "vector"
help = "The vector to scale."

[properties.Mode]
type = "choice"
choices = ["Double", "Custom"]
default = "Double"
help = "What to multiply by."

[properties.Factor]
type = "float"
default = 2
above = 0
max = 10
when = { Mode = "Custom" }
help = "The number, as in a * |u|."
"""
# The text to replace, its replacement, and what the error must say after the file's name.
MISTAKES = (
    ("max = 10", "most = 10", "properties.Factor.most is not a key"),
    ("shared =", "share =", "share is not a key"),
    ('summary = "Scales a vector."', "", "summary is missing"),
    ("default = 2", "default = 0", "properties.Factor.default is outside"),
    ("default = 2", "default = 11", "properties.Factor.default is outside"),
    ("default = 2", "default = true", "properties.Factor.default must be a number"),
    ("default = 2", "", "properties.Factor.default is missing"),
    ('default = "Double"', 'default = "Half"', "properties.Mode.default must be one of 'Double', 'Custom'"),
    ('["Double", "Custom"]', "{ Double = 0, Custom = 2 }", "properties.Mode.choices must have consecutive"),
    ('"float"', '"real"', "properties.Factor.type must be one of"),
    ('Mode = "Custom"', 'Mode = "Other"', "properties.Factor depends on Mode being 'Other'"),
    ('Mode = "Custom"', 'Made = "Custom"', "properties.Factor depends on Made"),
    ('"Mesh",', '"Mash",', "shared names 'Mash'"),
    ("properties.Factor", "properties.MergeTolerance", "properties.MergeTolerance is defined twice"),
    ("properties.Factor", "properties.factor", "properties.factor must be named"),
    ('holds = "vector"', 'holds = "vector"\ninput = "Flow"', "properties.Vectors selects from Flow"),
    ('holds = "vector"', 'from = "Mesh"', "properties.Vectors.from names Shared/Mesh.toml, which has no"),
    ('["Scaled"]', '["Scaled"]\noptional = ["Size"]', "outputs.Output.optional names 'Size'"),
    ("max = 10", "max = ", "Invalid value"),
)


class TestReading(unittest.TestCase):
    def read(self, text):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        shutil.copytree(load.FOLDER / "Shared", self.folder / "Shared")
        (self.folder / "GyreScale.toml").write_text(text)
        return load.load(self.folder)

    def test_a_valid_description(self):
        description = self.read(VALID).descriptions["GyreScale"]
        self.assertEqual((description.kind, description.label), ("filter", "Gyre Scale"))
        self.assertEqual(description.main_result, model.Array("Scaled", "selected", optional=False))
        self.assertEqual(description.find("Factor").range, model.Range(0, 10, excludes_low=True))
        owners = [description.find(name).owner for name in ("Factor", "MergePoints", "Device")]
        self.assertEqual(owners, ["Scale", "MeshFilter", "Algorithm"])

    @for_each(MISTAKES)
    def test_a_mistake_is_named(self, mistake):
        right, wrong, message = mistake
        with self.assertRaisesRegex(table.DescriptionError, re.escape(f"GyreScale.toml: {message}")):
            self.read(VALID.replace(right, wrong))

    def test_a_table_replaces_what_stands_between_its_markers(self):
        catalogue = self.read(VALID)
        page = self.folder / "page.md"
        page.write_text(
            "Before\n<!-- properties of GyreScale -->\nstale\n<!-- end of properties -->\nAfter\n"
        )
        text = manual.refreshed(page, catalogue)
        self.assertIn("| `Factor` | 2 | The number, as in a \\* \\|u\\|. Above 0, and at most 10. |\n", text)
        self.assertRegex(text, r"(?s)\ABefore\n(?!.*stale).*-->\nAfter\n\Z")


class TestManual(unittest.TestCase):
    @for_each(PAGES)
    def test_the_tables_are_current(self, page):
        is_current = page.read_text(encoding="utf-8") == manual.refreshed(page, load.load())
        self.assertTrue(is_current, "run python3 Tools/describe.py manual")

    def test_every_property_is_in_a_table(self):
        subjects = manual.subjects(load.load())

        def rows_of(names):
            return {(item.name, item.help) for name in names for item in subjects[name]}

        shown = set().union(*map(manual.subjects_in, PAGES))
        self.assertEqual(rows_of(subjects) - rows_of(shown), set())
