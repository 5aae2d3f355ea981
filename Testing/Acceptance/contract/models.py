"""Reduced models, each beside the whole flow that it stands for, made of the same cells."""

import functools
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from contract.table import FIELD_MAPS, ROWS
from cores.common import cores
from ranks.common import alone, gathered, matching
from streamlines.common import REASON, fixed_steps, trace, turned
from support import datasets, lattices, partition, pipeline
from support.cells import Cell
from support.checks import assert_close
from support.mesh import CELLS, FIELD, POINTS, Mesh, join

# Fitting a transform to the faces, and solving to 1e-12, each cost some digits.
TOLERANCE = 1e-9
PRESSURE = next(row for row in ROWS if row.proxy == "GyrePressureFromVelocity")
MAPS = (
    # Cleaning takes a mirror or a periodic face for the edge of the measurement.
    *(row for row in FIELD_MAPS if row.proxy != "GyreCleanVectors"),
    replace(PRESSURE, location=POINTS, association=POINTS),
    replace(PRESSURE, properties={**PRESSURE.properties, "Viscosity": 0.1}),
)


@dataclass(frozen=True)
class Model:
    name: str
    part: Mesh
    copies: tuple  # The maps that lay the part into the whole; the first leaves it where it is.
    flow: Callable
    patches: dict  # The test that each named patch's centroids pass.
    settings: dict
    seeds: np.ndarray
    is_inside: Callable  # Of the part, away from its sides.
    whole_settings: dict | None = None

    def __str__(self):
        return self.name

    def reduced(self):
        """This rank's share. The patches are on the last rank, and not where their cells are."""
        part = self.part.painted(self.flow)
        share = partition.split(part, partition.sectors(part, pipeline.rank_count()))[pipeline.rank()]
        is_last = pipeline.rank() == pipeline.rank_count() - 1
        patches = {
            name: self.part.patch(test).poly_data() if is_last else None
            for name, test in self.patches.items()
        }
        data = datasets.multiblock(fluid=share.grid(), **patches)
        return pipeline.run("GyreBoundaries", data, **self.settings) if self.settings else data

    @functools.cached_property
    def whole(self):
        grid = join([self.part.moved(copy) for copy in self.copies]).painted(self.flow).grid()
        with alone():
            return (
                pipeline.run("GyreBoundaries", grid, **self.whole_settings) if self.whole_settings else grid
            )


def _warped(x):
    """Every face but those at x = 0 and 1, which stay flat and alike."""
    phase = 2 * np.pi * x[:, 0]
    return x + 0.025 * np.column_stack(
        [
            np.sin(phase) * np.cos(3 * x[:, 1] + x[:, 2]),
            np.cos(phase + 4 * x[:, 2]),
            np.sin(phase + 5 * x[:, 1]),
        ]
    )


def _along_x(x):
    """A vortex that winds along x with a period of 1."""
    y, z = x[:, 1] - 0.52 - 0.06 * np.cos(2 * np.pi * x[:, 0]), x[:, 2] - 0.47
    return np.column_stack([1 + 0.3 * np.sin(2 * np.pi * x[:, 0]) + y * z, -3 * z + y**2, 3 * np.sin(y)])


def half(build):
    mirror = np.array([-1, 1, 1])

    def flow(x):
        return _along_x(x) + _along_x(x * mirror) * mirror + [0.3, 0, 0] * x

    return Model(
        f"half of {build.__name__}",
        build(6).moved(_warped),
        (lambda x: x, lambda x: x * mirror),
        flow,
        {"plane": lambda x: x[:, 0] < 1e-9},
        {"Symmetry": ["plane"]},
        np.array([[0.02, 0.4, 0.45], [0.1, 0.6, 0.5]]),
        lambda x: x[:, 0] > 1e-6,
    )


def period(build):
    return Model(
        f"period of {build.__name__}",
        build(6).moved(_warped),
        tuple(functools.partial(np.add, [shift, 0, 0]) for shift in (0, -1, 1)),
        _along_x,
        {"left": lambda x: x[:, 0] < 1e-9, "right": lambda x: x[:, 0] > 1 - 1e-9},
        {"PeriodicPairs": ["left", "right"]},
        np.array([[0.8, 0.4, 0.45], [0.1, 0.6, 0.5]]),
        lambda x: np.abs(x[:, 0] - 0.5) < 0.5 - 1e-6,
        {"PeriodicAxes": [1, 0, 0]},
    )


def _angle(x):
    return np.arctan2(x[:, 1], x[:, 0])


def _turns(count):
    return tuple(functools.partial(turned, angle=2 * np.pi * k / count) for k in range(count))


def sector(build):
    count = 5
    pitch = 2 * np.pi / count

    def bent(x):
        x = _warped(x)
        return turned(np.column_stack([2 - x[:, 1], 0 * x[:, 0], x[:, 2]]), pitch * x[:, 0])

    def flow(x):
        u = _along_x(np.column_stack([_angle(x) / pitch, 2 - np.hypot(x[:, 0], x[:, 1]), x[:, 2]]))
        return turned(np.column_stack([-u[:, 1], u[:, 0], u[:, 2]]), _angle(x))

    return Model(
        f"sector of {build.__name__}",
        build(6).moved(bent),
        _turns(count),
        flow,
        {"left": lambda x: _angle(x) < 1e-9, "right": lambda x: _angle(x) > pitch - 1e-9},
        {"PeriodicPairs": ["right", "left"]},
        bent(np.array([[0.8, 0.4, 0.45], [0.1, 0.6, 0.5]])),
        lambda x: np.abs(_angle(x) - pitch / 2) < pitch / 2 - 1e-6,
    )


def swirling_jet(x):
    """About z, with a ring vortex."""
    r, z = np.hypot(x[:, 0], x[:, 1]), x[:, 2] - 0.52
    return turned(np.column_stack([3 * r * z, 4 * r * np.exp(-8 * r**2), 1 - 3 * r**2 - 3 * z**2]), _angle(x))


def wedge():
    """Its cells on the axis are prisms, as in OpenFOAM. Nothing says that it is a wedge."""
    count, n = 36, 8
    pitch = 2 * np.pi / count
    layer = lattices.extruded(lattices.quads(n), 1)
    on_axis = layer.points[:, 1] == 0
    merged = np.where(on_axis, np.arange(len(layer.points)) % (n + 1) ** 2, np.arange(len(layer.points)))

    def collapsed(cell):
        ids = merged[list(cell.ids)].tolist()
        return Cell(13, tuple(ids[i] for i in (0, 7, 3, 1, 6, 2))) if on_axis[ids[0]] else cell

    part = layer.with_cells(collapsed).subset(range(n * n))
    return Model(
        "wedge",
        part.moved(lambda x: turned(x[:, [1, 2, 0]] * [1, 0, 1], pitch * (x[:, 2] - 0.5))),
        _turns(count),
        swirling_jet,
        {},
        {},
        np.array([[0.45, 0.01, 0.5], [0.2, 0, 0.4]]),
        lambda x: np.abs(_angle(x)) < pitch / 2 + 1e-6,
    )


MODELS = (
    *(make(build) for make in (half, period, sector) for build in (lattices.hexahedra, lattices.mixed)),
    wedge(),
)


def check_map(model, row):
    reduced = model.reduced()
    with row.stage(reduced) as stage:
        fluid = stage.update().GetBlock(0)
    with alone():
        expected = row.compute(model.whole)
    sites = model.part.sites(row.location)
    own = matching(datasets.sites(fluid, row.location), sites)
    assert_close(row.read(fluid), expected[own], TOLERANCE, np.abs(expected).max())


def check_lines(model, association):
    """They are short enough to stay within three periods."""
    options = {"MaximumStreamlineLength": 1.1, **fixed_steps(0.03)}
    found = trace(model.reduced(), model.seeds, association, PeriodicLines="Unroll", **options)
    with alone():
        whole = trace(model.whole, model.seeds, association, PeriodicLines="Unroll", **options)
    ours = [gathered(found.points), *(gathered(found.values(name)) for name in (FIELD, "Vorticity"))]
    reasons = gathered(found.values(REASON, CELLS))
    assert_close(reasons, whole.of_cells(REASON), 0)
    for values, expected in zip(
        ours, (whole.points, whole.values(FIELD), whole.values("Vorticity")), strict=True
    ):
        assert_close(values, expected.ravel(), TOLERANCE)


def check_cores(model, association):
    found = gathered(cores(model.reduced(), association, MinimumLength=0).points).reshape(-1, 3)
    with alone():
        whole = cores(model.whole, association, MinimumLength=0).points
    for points, others in ((found, whole), (whole, found)):
        inside = points[model.is_inside(points)]
        distances = np.linalg.norm(inside[:, None] - others[None], axis=2).min(axis=1)
        assert_close(distances, 0, TOLERANCE, scale=1)
