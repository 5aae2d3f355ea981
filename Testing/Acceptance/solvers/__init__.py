"""Tests of the flow solvers. They run the studies of Testing/Reference on coarse grids."""

import sys
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[2] / "Reference"))
