"""The benchmark runs on each kind of mesh, and counts the bytes that an update must move."""

import importlib.util
import json
import os
import runpy
import subprocess
import tempfile
import unittest
from pathlib import Path

from harness import PLUGIN, PVPYTHON, ROOT

MIB = 2**20
RESOLUTION = 8
POINTS = (RESOLUTION + 1) ** 3


class TestBench(unittest.TestCase):
    def rows(self, options):
        path = Path(self.enterContext(tempfile.TemporaryDirectory()), "rows.json")
        command = [PVPYTHON, ROOT / "Testing/Benchmarks/bench.py", "--plugin", PLUGIN, "--json", path]
        command += f"--resolution {RESOLUTION} --repeats 1 --devices CPU --no-stock {options}".split()
        # With this process's MPI variables, the benchmark's ranks would try to join its job.
        plain = {name: value for name, value in os.environ.items() if not name.startswith(("OMPI_", "PMIX_"))}
        done = subprocess.run(command, env=plain, capture_output=True, text=True, check=False)
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        return json.loads(path.read_text())

    def test_meshes_precisions_and_orders(self):
        rows = self.rows(
            "--cases points --meshes Tetrahedra Polyhedra "
            "--precisions Double Single --orders Ordered Shuffled"
        )
        measured = {row["mesh"]: row["measured"] for row in rows}
        self.assertEqual(len(measured), 8)
        for suffix, size in (("", 8), (", single", 4)):
            timing = measured[f"Tetrahedra{suffix}"]["new_mesh"]
            self.assertEqual(timing["field_mib"] * MIB, 3 * size * POINTS)
            self.assertEqual(timing["result_mib"] * MIB, 9 * size * POINTS)
        for mesh in ("Tetrahedra", "Polyhedra"):
            self.assertAlmostEqual(measured[f"{mesh}, shuffled"]["error"], measured[mesh]["error"], places=12)
            self.assertLess(measured[mesh]["same_mesh"]["floor_ms"], measured[mesh]["new_mesh"]["floor_ms"])

    def test_the_chart_shows_the_documented_times(self):
        chart = runpy.run_path(str(ROOT / "Testing/Benchmarks/chart.py"))
        self.assertEqual(chart["CHART"].read_text(), chart["current"](), "run chart.py")

    def test_single_precision_is_compared_with_double(self):
        rows = self.rows("--studies precision")
        self.assertEqual(len(rows), 4)
        for row in rows:
            self.assertLess(row["differences"][0], 1e-5, row["case"])

    def test_memory_grows_with_the_cells(self):
        (row,) = self.rows("--cases points --studies growth")
        self.assertAlmostEqual(row["second"]["mib"] / row["first"]["mib"], 10, delta=4)

    @unittest.skipUnless(importlib.util.find_spec("vtkmodules.vtkParallelMPI"), "this ParaView has no MPI")
    def test_ranks_make_as_many_cells_as_one_rank(self):
        (row,) = self.rows("--cases pressure --studies ranks")
        self.assertTrue(row["second"]["is_right"])
