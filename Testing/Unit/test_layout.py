"""Includes point one way, as docs/architecture.md says."""

import collections
import graphlib
import re
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
KERNELS = ROOT / "CudaKernels"
LAYERS = {"Core": 0, "Mesh": 1, "Toolkit": 2, "Analysis": 3, "Simulations": 3, "Runtime": 4}
MAX_FILES = 24


def sources(folder):
    return sorted(path for path in folder.rglob("*") if path.suffix in (".h", ".cxx", ".cu"))


def includes(path):
    return re.findall(r'^#\s*include\s*["<](.+?)[">]', path.read_text(), re.MULTILINE)


def kernel_includes(path):
    return [Path(name) for name in includes(path) if (KERNELS / name).is_file()]


EDGES = [(path.relative_to(KERNELS), header) for path in sources(KERNELS) for header in kernel_includes(path)]


def reaches(header, wanted):
    return header == wanted or any(reaches(each, wanted) for each in kernel_includes(KERNELS / header))


class TestLayout(unittest.TestCase):
    def test_no_layer_includes_a_higher_one(self):
        self.assertGreater(len(EDGES), 500)
        self.assertEqual([(a, b) for a, b in EDGES if LAYERS[b.parts[0]] > LAYERS[a.parts[0]]], [])

    def test_no_analysis_or_simulation_includes_a_sibling(self):
        among = [(a, b) for a, b in EDGES if LAYERS[a.parts[0]] == LAYERS[b.parts[0]] == LAYERS["Analysis"]]
        self.assertEqual([(a, b) for a, b in among if a.parts[:2] != b.parts[:2]], [])

    def test_the_toolkits_folders_form_no_cycle(self):
        order = graphlib.TopologicalSorter()
        for a, b in EDGES:
            if a.parts[0] == b.parts[0] == "Toolkit" and a.parts[1] != b.parts[1]:
                order.add(a.parts[1], b.parts[1])
        self.assertIn("Linear", order.static_order())

    def test_kernels_name_their_headers_in_full_and_include_no_vtk_mpi_or_qt(self):
        for path in sources(KERNELS):
            quoted = re.findall(r'^#\s*include\s*"(.+?)"', path.read_text(), re.MULTILINE)
            if KERNELS / "Runtime" in path.parents:
                quoted = [name for name in quoted if not name.startswith("Properties/")]
            self.assertEqual([name for name in quoted if not (KERNELS / name).is_file()], [], path)
            self.assertEqual([name for name in includes(path) if re.match("vtk|pq|mpi|Q", name)], [], path)

    def test_front_ends_include_no_device_code(self):
        device_memory = Path("Core/Exec/Memory/Buffer.h")
        self.assertTrue(reaches(Path("Mesh/DeviceMesh.h"), device_memory))
        for path in sources(ROOT / "Filters") + sources(ROOT / "Plugin"):
            self.assertEqual(
                [each for each in kernel_includes(path) if reaches(each, device_memory)], [], path
            )

    def test_the_vtk_filters_stand_on_the_c_interface_alone(self):
        included = {each for path in sources(ROOT / "Filters") for each in kernel_includes(path)}
        self.assertEqual(included, {Path("Runtime/Interface/gyre.h")})

    def test_folders_are_small(self):
        counts = collections.Counter(path.parent for path in sources(KERNELS) + sources(ROOT / "Filters"))
        self.assertEqual({folder: count for folder, count in counts.items() if count > MAX_FILES}, {})


if __name__ == "__main__":
    unittest.main()
