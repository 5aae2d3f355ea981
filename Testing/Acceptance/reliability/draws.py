"""Random meshes and fields, and ways to present one that must not change a result."""

import os
from dataclasses import dataclass, field

import numpy as np
from paraview import simple

from contract.common import blocks_of
from support import datasets, lattices, partition
from support.cells import Cell
from support.mesh import CELLS, FIELD, POINTS, Mesh
from support.pipeline import read

SHEETS = (lattices.triangles, lattices.quads, lattices.polygons)


def seeds(usual):
    """GYRE_TEST_SEEDS=FIRST:LAST searches further than CI does."""
    first, _, last = os.environ.get("GYRE_TEST_SEEDS", f"0:{usual}").partition(":")
    return range(int(first), int(last))


def pick(rng, choices):
    return choices[rng.integers(len(choices))]


def random_mesh(rng, builders=lattices.SOLIDS + SHEETS):
    """Stretched, sheared and jittered, about the unit cube or square."""
    build, n = pick(rng, builders), int(rng.integers(3, 6))
    mesh = build(2 * n if build in SHEETS else n)
    spread = np.ptp(mesh.points, axis=0) * rng.uniform(0, 0.15 / n) / (2 if build in SHEETS else 1)
    shear = np.diag(rng.uniform(0.7, 1.4, 3)) + np.triu(rng.uniform(-0.2, 0.2, (3, 3)), 1)
    return mesh.moved(lambda x: (x + spread * rng.uniform(-1, 1, x.shape)) @ shear.T)


def random_flow(rng, mesh):
    """A vortex through the mesh's middle, bent by waves, with a scalar beside it."""
    middle = mesh.points.mean(axis=0) + rng.uniform(-0.1, 0.1, 3)
    axis = np.array([0, 0, 1]) + rng.uniform(-0.4, 0.4, 3)
    waves, phases = rng.uniform(-2, 2, (3, 3)), rng.uniform(0, 7, 3)
    mesh = mesh.painted(lambda x: np.cross(axis, x - middle) + 0.3 * axis + 0.1 * np.sin(x @ waves + phases))
    for location in (POINTS, CELLS):
        mesh = mesh.with_array(location, "Scalar", np.sin(mesh.sites(location) @ waves[0] + phases[0]))
    return mesh


def random_blob(rng, centre, radius, least_sides=10):
    """A closed surface of triangles."""
    sides = rng.integers(least_sides, 1.6 * least_sides, 2).tolist()
    ball = Mesh.of(read(simple.Sphere(Radius=1, ThetaResolution=sides[0], PhiResolution=sides[1])))
    wave = rng.uniform(-2, 2, 3)
    return ball.moved(lambda x: centre + radius * x * (1 + 0.2 * np.sin(x @ wave + 1))[:, None])


def shuffled(rng, mesh):
    def turned(cell):
        if not cell.local_faces:
            return cell
        faces = [np.roll(face, rng.integers(len(face))).tolist() for face in cell.faces()]
        return Cell.polyhedron([faces[i] for i in rng.permutation(len(faces))])

    order = {POINTS: rng.permutation(len(mesh.points)), CELLS: rng.permutation(len(mesh.cells))}
    new_ids = np.argsort(order[POINTS])
    cells = [turned(mesh.cells[i].renumbered(new_ids)) for i in order[CELLS]]
    arrays = {key: values[order[key[0]]] for key, values in mesh.arrays.items()}
    return Mesh(mesh.points[order[POINTS]], cells, arrays)


@dataclass(frozen=True)
class Guise:
    """The same problem in another frame, other units, another order or other parts."""

    rotation: np.ndarray = field(default_factory=lambda: np.eye(3))
    shift: np.ndarray = field(default_factory=lambda: np.zeros(3))
    length: float = 1
    speed: float = 1
    shuffler: np.random.Generator | None = None
    cutter: np.random.Generator | None = None

    @property
    def time(self):
        return self.length / self.speed

    def place(self, x):
        return self.length * np.asarray(x) @ self.rotation.T + self.shift

    def unplace(self, x):
        return (x - self.shift) @ self.rotation / self.length

    def dataset(self, mesh):
        placed = mesh.moved(self.place)
        for (location, name), values in mesh.arrays.items():
            if name == FIELD:
                placed = placed.with_array(location, name, self.speed * values @ self.rotation.T)
        if self.cutter is None:
            placed = partition.numbered(placed)
            return (placed if self.shuffler is None else shuffled(self.shuffler, placed)).grid()
        count = self.cutter.integers(2, 6)
        owners = self.cutter.permutation(len(mesh.cells)) % count
        if self.cutter.integers(2):
            owners = (
                np.argsort(np.argsort(mesh.sites(CELLS) @ self.cutter.normal(size=3))) * count // len(owners)
            )
        return blocks_of(partition.split(placed, owners, ghosts=self.cutter.integers(2)))

    @staticmethod
    def in_first_order(output, location, name):
        ids, values = partition.original_ids(output, location), datasets.values(output, location, name)
        ordered = np.full((ids.max() + 1, values.shape[1]), np.nan)
        ordered[ids] = values
        return ordered


def renumbering(rng):
    return Guise(shuffler=rng)


def rigid_motion(rng):
    turn, _ = np.linalg.qr(rng.normal(size=(3, 3)))
    return Guise(rotation=turn * np.linalg.det(turn), shift=rng.uniform(-10, 10, 3))


def scaling(rng):
    return Guise(length=10 ** rng.uniform(-9, 9), speed=10 ** rng.uniform(-9, 9))


def partitioning(rng):
    return Guise(cutter=rng)
