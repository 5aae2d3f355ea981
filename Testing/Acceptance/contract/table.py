"""The rows that the contract's tests walk: those of each description, or of its profile."""

import importlib
from pathlib import Path

from contract.profile import Profile
from contract.seeded import SolverStage
from support.descriptions import DESCRIPTIONS
from support.pipeline import Stage


def _written_profiles():
    found = {}
    for path in sorted(Path(__file__).resolve().parents[1].glob("*/profiles.py")):
        for profile in importlib.import_module(f"{path.parent.name}.profiles").PROFILES:
            if found.setdefault(profile.proxy, profile) is not profile:
                raise ValueError(f"{path} has a second profile of {profile.proxy}")
    return found


_WRITTEN = _written_profiles()
PROFILES = {name: _WRITTEN.get(name) or Profile(name) for name in DESCRIPTIONS}

ROWS = tuple(row for profile in PROFILES.values() for row in profile.rows)
FILTERS = tuple(row for row in ROWS if not row.is_source)
SOURCES = tuple(row for row in ROWS if row.is_source)
SOLVERS = tuple(row for row in SOURCES if row.runner is SolverStage)
FIELD_FILTERS = tuple(row for row in ROWS if row.selector)
# Filters that give a value at each point or cell of the input, and those that extract a feature from it.
MAPS = tuple(row for row in FILTERS if not row.aim)
EXTRACTORS = tuple(row for row in FILTERS if row.aim)
# A feature lies on both sides of a wall, and a line from a seed on one.
FEATURES = tuple(row for row in EXTRACTORS if row.runner is Stage)
FIELD_MAPS = tuple(row for row in MAPS if row.selector)
EXACT_MAPS = tuple(row for row in MAPS if row.exact)
# One row a proxy, for the checks that no option affects.
PROXIES = tuple(profile.sample for profile in PROFILES.values())
