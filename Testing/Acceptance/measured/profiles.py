"""How the shared tests run GyrePIVReader and GyreCleanVectors."""

import os

import numpy as np

from contract.profile import Profile
from contract.row import row_of
from measured.common import CLEANER, READER, flows, lattice, saved, table, unit_grid, with_vectors
from support import fields
from support.mesh import CELLS, FIELD, POINTS
from support.pipeline import Stage


class FileStage(Stage):
    """`Rows` writes a file of about so many rows; more than a billion make one past the limit."""

    def set(self, **properties):
        if rows := properties.pop("Rows", None):
            x = lattice(*[np.arange(int((rows if rows < 1e9 else 100) ** 0.5)) / 4] * 2)
            properties["FileName"] = saved(table(np.column_stack([x, np.sin(x[:, ::-1])])), f"{rows}.csv")
            if rows > 1e9:
                os.truncate(properties["FileName"], 2**32)
        super().set(**properties)


def _cleaning(association):
    return row_of(
        CLEANER,
        association,
        result=FIELD,
        bridges=True,
        properties={"Smoothing": 0.6},
        exact=lambda _, x: fields.linear(x),
        impossible=(({"OutlierThreshold": -1}, "OutlierThreshold"), ({"Smoothing": 99}, "Smoothing")),
    )


def spoiled_volume():
    velocity = flows.lamb_oseen(lattice(*[np.arange(150.0)] * 3), [70, 80], 20)
    data = with_vectors(unit_grid(150, 150, 150), flows.spoiled(velocity, 0, components=3)[0])
    return Stage(CLEANER, data, Smoothing=-1)


def long_series():
    """Its first file is read before the update, where nothing can abort."""
    x = np.random.default_rng(0).random((300_000, 6))
    paths = [saved(table(x[: 10**4 if n < 3 else None], "x,y,z,u,v,w"), f"tracks{n}.csv") for n in range(4)]
    return Stage(READER, FileName=paths)


PROFILES = (
    Profile(
        READER,
        rows=(
            row_of(
                READER,
                properties={"Rows": 400},
                impossible=(({"LengthUnit": "furlong"}, "LengthUnit"), ({"Columns": "a, b"}, "Columns")),
                large={"Rows": 90_000},
                too_large={"Rows": 10**10},
                runner=FileStage,
            ),
        ),
        on_server=lambda _: {
            "FileName": saved(table(lattice(range(9), range(7))[:, [0, 1, 1, 0]]), "served.csv")
        },
        computes=False,
        long_runs=(long_series,),
        examples={"piv_reader": (2000, 1e-9)},
    ),
    Profile(
        CLEANER,
        rows=(_cleaning(POINTS), _cleaning(CELLS)),
        long_runs=(spoiled_volume,),
        examples={"clean_vectors": (0.3, 2e-2)},
    ),
)
