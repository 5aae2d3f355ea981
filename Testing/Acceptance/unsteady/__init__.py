"""Tests of the FTLE and of vortex tracks. They share the exact flow maps of Testing/Reference."""

import sys
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[2] / "Reference"))
