"""The descriptions of the filters and sources, as the generator reads them."""

import sys
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[3] / "Tools"))

from descriptions import load, manual, model, table

__all__ = ["DESCRIPTIONS", "load", "manual", "model", "needs_seeds", "table"]

DESCRIPTIONS = {name: each for name, each in load.load().descriptions.items() if each.kind != "service"}


def needs_seeds(description):
    return any(each.name == "SeedSource" for each in description.inputs)
