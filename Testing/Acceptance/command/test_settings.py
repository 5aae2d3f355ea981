"""Options and files of settings as people type and save them."""

import tempfile
import unittest
from pathlib import Path

from gyre.command.errors import Failure, Status
from gyre.command.options import parse

CLEAN = """\
array = "vélocité"
time = "0.5:2"
range = [-1, 1]
outputs = ["cores", "picture"]

[cores]
minimum_strength = 1.5
criterion = "Levy"
"""


class SettingsTest(unittest.TestCase):
    def setUp(self):
        self.path = Path(self.enterContext(tempfile.TemporaryDirectory())) / "job.toml"

    def read(self, content):
        self.path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return parse(["run", "flow.vtu", "--config", str(self.path)])

    def test_the_file_says_what_the_command_line_does(self):
        words = "--array vélocité --time 0.5:2 --range -1,1 --outputs cores,picture"
        words += " --set cores.minimum_strength=1.5 --set Cores.Criterion=Levy"
        options = self.read(CLEAN)
        self.assertEqual(options, parse(["run", "flow.vtu", *words.split()]))
        self.assertEqual((options.time, options.range), ((0.5, 2), (-1, 1)))

    def test_variants_give_the_same(self):
        for name, content in {
            "CRLF": CLEAN.replace("\n", "\r\n"),
            "byte-order mark": CLEAN.encode("utf-8-sig"),
            "no last line break": CLEAN.rstrip(),
            "ParaView's names": CLEAN.replace("minimum_strength", "MinimumStrength"),
            "capitals": CLEAN.replace("[cores]", "[Cores]").replace("time", "Time"),
            "lists as text": CLEAN.replace("[-1, 1]", '"-1, 1"').replace(
                '["cores", "picture"]', '"cores, picture"'
            ),
        }.items():
            with self.subTest(name):
                self.assertEqual(self.read(content), self.read(CLEAN))

    def test_each_mistake_is_named(self):
        for content, cause in (
            (CLEAN.encode("utf-16"), "not UTF-8"),
            (CLEAN.encode("latin-1"), "not UTF-8"),
            (CLEAN.replace("1.5", "1,5"), "line 7"),
            (CLEAN.replace("strength", "strenght"), "did you mean minimum_strength"),
            (CLEAN.replace("Levy", "Levi"), "criterion.*Levy"),
            (CLEAN.replace("[cores]", "[core]"), "core is not a setting"),
            (CLEAN.replace("0.5:2", "2:0.5"), "time"),
            (CLEAN + "#" * 2**20, "larger than 1 MiB"),
        ):
            with self.subTest(cause), self.assertRaisesRegex(Failure, f"job.toml.*{cause}") as caught:
                self.read(content)
            self.assertEqual(caught.exception.status, Status.BAD_USAGE)
