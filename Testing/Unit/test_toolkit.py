"""What CMake makes of a CUDA toolkit and a machine's cards, with a mock of nvcc."""

import subprocess
import tempfile
import unittest
from pathlib import Path

MODULE = Path(__file__).resolve().parents[2] / "CMake" / "GyreToolkit.cmake"
CUDA_12 = "12.0", (50, 60, 70, 75, 80, 90)
CUDA_13 = "13.0", (75, 80, 90, 100, 120)


class TestToolkit(unittest.TestCase):
    def fit(self, toolkit, *cards):
        """The architectures to compile for, or else why there are none."""
        folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        version, codes = toolkit
        nvcc, script = folder / "nvcc", folder / "fit.cmake"
        nvcc.write_text(
            f'#!/bin/sh\n[ "$1" = --version ] && echo "release {version}, V{version}.1" ||'
            f" printf 'sm_%s\\n' {' '.join(map(str, codes))}\n"
        )
        nvcc.chmod(0o755)
        script.write_text(
            f'cmake_minimum_required(VERSION 3.25)\ninclude("{MODULE}")\n'
            f"set(found {' '.join(map(str, cards))})\n"
            f'gyre_fit_toolkit("{nvcc}" found misfit)\nmessage("${{found}}|${{misfit}}")\n'
        )
        done = subprocess.run(["cmake", "-P", script], capture_output=True, text=True, check=True)
        served, misfit = done.stderr.strip().split("|")
        return misfit or served

    def test_cards_that_the_toolkit_knows(self):
        self.assertEqual(self.fit(CUDA_12, 60, 90), "60;90")
        self.assertEqual(self.fit(CUDA_13), "90")

    def test_a_newer_card_gets_ptx(self):
        self.assertEqual(self.fit(CUDA_12, 120), "90-virtual")

    def test_an_old_card_beside_a_new_one_is_left_out(self):
        self.assertEqual(self.fit(CUDA_13, 70, 80), "80")

    def test_the_reason_where_no_card_is_served(self):
        self.assertRegex(self.fit(CUDA_13, 70), "sm_70, and with CUDA 13.0 the oldest that works is sm_75")
        self.assertRegex(self.fit(CUDA_12, 50), "sm_50, and with CUDA 12.0 the oldest that works is sm_60")
        self.assertRegex(self.fit(("11.8", (70,)), 70), "CUDA 11.8, and Gyre needs 12.0")


if __name__ == "__main__":
    unittest.main()
