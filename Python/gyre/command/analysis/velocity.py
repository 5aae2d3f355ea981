"""Finds the velocity among a source's arrays, and assembles it where it comes in parts."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass
from enum import IntEnum

import numpy as np
from vtkmodules.util.numpy_support import numpy_to_vtk, vtk_to_numpy

from ...library.header import encoded, library
from ..errors import Failure
from ..recipe import Recipe, Source
from .mesh import Floats, arrays_at, blocks_of

# libgyre judges the names of vectors. Those of scalars are compared with these, as Array.key spells them.
DENSITY_NAMES = ("density", "rho")
COMPONENT_NAMES = (
    ("u", "v", "w"),
    *((f"{stem}x", f"{stem}y", f"{stem}z") for stem in ("velocity", "vel", "u", "v")),
    *((f"x{stem}", f"y{stem}", f"z{stem}") for stem in ("velocity", "vel")),
    ("uvelocity", "vvelocity", "wvelocity"),
)
ASSEMBLED = "Velocity"


class Odds(IntEnum):
    """How likely a vector is to be the velocity: VelocityOdds in CudaKernels/Runtime/VelocityName.h."""

    EXCLUDED = 0
    UNKNOWN = 1
    MOMENTUM = 2
    RELATED = 3
    DERIVED = 4
    ALIAS = 5
    NAMED = 6


@dataclass(frozen=True)
class Array:
    name: str
    association: str  # "CELLS" or "POINTS"
    components: int

    @property
    def key(self) -> str:
        return re.sub(r"\[.*\]|[^a-z0-9]", "", self.name.lower())

    @property
    def is_vector(self) -> bool:
        return self.components in (2, 3)


@dataclass(frozen=True)
class Velocity:
    source: Source  # the reader, or the filter that assembles the vector
    name: str
    association: str
    origin: str  # for the report


def list_arrays(source: Source) -> list[Array]:
    # Cells first: where a name is on both, the point values are most often interpolated from the solver's.
    found = set()
    for block in blocks_of(source.data):
        for association in ("CELLS", "POINTS"):
            arrays = arrays_at(block.data, association)
            for array in map(arrays.GetArray, range(arrays.GetNumberOfArrays())):
                if array is not None and array.GetName() not in (None, "vtkGhostType"):
                    found.add(Array(array.GetName(), association, array.GetNumberOfComponents()))
    return sorted(found, key=lambda array: (array.association, array.name))


def describe(arrays: list[Array]) -> str:
    names = [a.name if a.components == 1 else f"{a.name} ({a.components} components)" for a in arrays]
    return (
        "the arrays are " + ", ".join(sorted(set(names), key=str.lower))
        if names
        else "the file has no arrays"
    )


def first_named(arrays: list[Array], keys: tuple[str, ...]) -> Array | None:
    return next((array for key in keys for array in arrays if array.key == key), None)


def scalars_on(arrays: list[Array], association: str) -> list[Array]:
    return [array for array in arrays if array.components == 1 and array.association == association]


def as_is(source: Source, array: Array, note: str = "") -> Velocity:
    return Velocity(source, array.name, array.association, array.name + note)


def calculated(
    source: Source, parts: list[Array], combine: Callable[..., Floats], formula: str, origin: str
) -> Velocity:
    """Adds the velocity to each block that has the parts. `formula` tells ParaView's calculator the same."""
    association = parts[0].association
    for block in blocks_of(source.data):
        arrays = arrays_at(block.data, association)
        found = [arrays.GetArray(part.name) for part in parts]
        if all(array is not None for array in found):
            with np.errstate(all="ignore"):
                rows = combine(*(vtk_to_numpy(array).astype(np.float64) for array in found))
            vector = numpy_to_vtk(np.pad(rows, ((0, 0), (0, 3 - rows.shape[1]))), deep=True)
            vector.SetName(ASSEMBLED)
            arrays.AddArray(vector)
    properties = {
        "Input": source.recipe,
        "AttributeType": "Cell Data" if association == "CELLS" else "Point Data",
        "ResultArrayName": ASSEMBLED,
        "Function": formula,
    }
    return Velocity(
        Source(source.data, Recipe("Calculator", ASSEMBLED, properties)), ASSEMBLED, association, origin
    )


def term(name: str) -> str:
    """An array in a formula. The calculator wants quotes on odd names, and only there."""
    return name if re.fullmatch(r"[A-Za-z]\w*", name, re.ASCII) else f'"{name}"'


def from_components(source: Source, parts: list[Array]) -> Velocity:
    formula = " + ".join(f"{term(part.name)}*{axis}Hat" for part, axis in zip(parts, "ijk"))
    return calculated(
        source,
        parts,
        lambda *columns: np.column_stack(columns),
        formula,
        ", ".join(part.name for part in parts),
    )


def named_by_user(source: Source, arrays: list[Array], wanted: str) -> Velocity:
    for array in arrays:
        if array.name == wanted and array.is_vector:
            return as_is(source, array)
    names = [name.strip() for name in wanted.split(",")]
    for association in ("CELLS", "POINTS"):
        scalars = {array.name: array for array in scalars_on(arrays, association)}
        if len(names) in (2, 3) and all(name in scalars for name in names):
            return from_components(source, [scalars[name] for name in names])
    # GyrePIVReader has joined a table's components, whose names may end in units.
    initials = tuple(re.split(r"[^a-z]", name.lower())[0] for name in names)
    is_table = source.recipe.function == "GyrePIVReader"
    if is_table and len(names) > 1 and any(initials == keys[: len(names)] for keys in COMPONENT_NAMES):
        return named_by_user(source, arrays, ASSEMBLED)
    raise Failure(f"--array {wanted} names neither a vector nor two or three scalars; {describe(arrays)}")


def likeliest_vectors(arrays: list[Array]) -> tuple[Odds, list[Array]]:
    """The best odds that libgyre's rule gives any vector, and the vectors that have them, in order."""
    odds = {
        array: Odds(library().gyre_odds_of_velocity(encoded(array.name)))
        for array in arrays
        if array.is_vector
    }
    best = max(odds.values(), default=Odds.EXCLUDED)
    return best, [array for array in odds if odds[array] == best]


def guessed(source: Source, arrays: list[Array]) -> Velocity:
    """The vector that the menu would take, unless scalar components have likelier names."""
    odds, vectors = likeliest_vectors(arrays)
    if odds > Odds.RELATED:
        return as_is(source, vectors[0])
    for association in ("CELLS", "POINTS"):
        for keys in COMPONENT_NAMES:
            x, y, z = (first_named(scalars_on(arrays, association), (key,)) for key in keys)
            if x and y:
                return from_components(source, [x, y, z] if z else [x, y])
    if odds == Odds.RELATED:
        return as_is(source, vectors[0])
    if odds == Odds.MOMENTUM:
        momentum = vectors[0]
        density = first_named(scalars_on(arrays, momentum.association), DENSITY_NAMES)
        if density is None:
            return as_is(source, momentum, " (there is no density to divide it by)")
        formula = f"{term(momentum.name)} / {term(density.name)}"
        return calculated(
            source, [momentum, density], lambda flux, mass: flux / mass[:, None], formula, formula
        )
    if odds == Odds.UNKNOWN and len({array.name for array in vectors}) == 1:
        return as_is(source, vectors[0], " (the only candidate)")
    advice = "; choose with --array" if arrays else ""
    raise Failure(f"found no velocity: {describe(arrays)}{advice}")


def find(source: Source, wanted: str | None) -> Velocity:
    """The velocity that `wanted` names, or else the likeliest one."""
    arrays = list_arrays(source)
    return guessed(source, arrays) if wanted is None else named_by_user(source, arrays, wanted)
