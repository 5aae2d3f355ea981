"""The descriptions of the filters and sources, as the generator reads them."""

import sys
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[3] / "Tools"))

from descriptions import load, manual, model, table

__all__ = ["DESCRIPTIONS", "load", "manual", "mesh_input", "model", "needs_seeds", "seed_input", "table"]

DESCRIPTIONS = {name: each for name, each in load.load().descriptions.items() if each.kind != "service"}


def seed_input(description):
    """The name of the input at whose points the filter works, or None."""
    return next(
        (each.name for each in description.inputs if each.name in ("SeedSource", "DestinationMesh")), None
    )


def mesh_input(description):
    return next(each.name for each in description.inputs if each.name != seed_input(description))


def needs_seeds(description):
    return seed_input(description) is not None
