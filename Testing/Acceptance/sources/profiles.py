"""How the shared tests run GyreTestFlow."""

from contract.profile import Profile
from contract.row import row_of
from support.mesh import CELLS, POINTS
from support.pipeline import Stage


def _test_flow(cell_type, location, large_resolution):
    return row_of(
        "GyreTestFlow",
        location=location,
        properties={
            "Flow": "ABC",
            "CellType": cell_type,
            "Resolution": 6,
            "Jitter": 0.2 * (cell_type != "Image"),
        },
        impossible=(({"Resolution": 0}, "Resolution"), ({"Jitter": 0.9}, "Jitter")),
        large={"Resolution": large_resolution},
        too_large={"Resolution": 1_000_000},
    )


def polyhedra():
    return Stage("GyreTestFlow", CellType="Polyhedra", Resolution=150)


PROFILES = (
    Profile(
        "GyreTestFlow",
        rows=(
            _test_flow("Tetrahedra", CELLS, 40),
            _test_flow("Polyhedra", POINTS, 40),
            _test_flow("Image", POINTS, 80),
        ),
        large_for_gpu={"Resolution": 64},
        on_server={"CellType": "Mixed", "Resolution": 8},
        long_runs=(polyhedra,),
        examples={"analytic_flow": (3, 1e-3)},
    ),
)
