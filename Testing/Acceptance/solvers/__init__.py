"""Tests of the flow solvers. They run the benchmark's studies, on coarser grids."""

import sys
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[2] / "Benchmarks"))
