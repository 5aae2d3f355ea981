"""How the shared tests run GyreBoundaries."""

from contract.profile import Profile
from contract.row import row_of
from support.mesh import CELLS, FIELD

PROFILES = (
    # It passes its input on, and test_settings holds it to the rest of the contract.
    Profile(
        "GyreBoundaries",
        sample=row_of("GyreBoundaries", impossible=(({"PeriodicPairs": ["one"]}, "PeriodicPairs"),)),
        on_server={"RotationRate": [0, 0, 1]},
        fetched=(CELLS, FIELD),
        examples={"boundaries": (50, 1e-3)},
    ),
)
