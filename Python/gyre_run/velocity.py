"""Finds the velocity among a source's arrays, and assembles it where it comes in parts."""

import re
from dataclasses import dataclass

from paraview import simple

from .errors import GyreError
from .proxies import Proxy

# Names are compared in lower case, without punctuation or units. The likeliest come first.
VECTOR_NAMES = ("u", "velocity", "vel", "v", "velocities", "umean", "uvw")
MOMENTUM_NAMES = ("momentum", "rhou")
DENSITY_NAMES = ("density", "rho")
COMPONENT_NAMES = (
    ("u", "v", "w"),
    *((f"{stem}x", f"{stem}y", f"{stem}z") for stem in ("velocity", "vel", "u", "v")),
    *((f"x{stem}", f"y{stem}", f"z{stem}") for stem in ("velocity", "vel")),
    ("uvelocity", "vvelocity", "wvelocity"),
)
NEVER_VELOCITY = re.compile("normal|coord|tangent|vorticity|^c$")
ASSEMBLED = "Velocity"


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
    source: Proxy  # the reader, or the filter that assembles the vector
    name: str
    association: str
    origin: str  # for the report


def list_arrays(source: Proxy) -> list[Array]:
    # Cells first: where a name is on both, the point values are most often interpolated from the solver's.
    return [
        Array(array.GetName(), association, array.GetNumberOfComponents())
        for association, data in (("CELLS", source.CellData), ("POINTS", source.PointData))
        for array in data
    ]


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


def as_is(source: Proxy, array: Array, note: str = "") -> Velocity:
    return Velocity(source, array.name, array.association, array.name + note)


def calculated(source: Proxy, association: str, formula: str, origin: str) -> Velocity:
    calculator = simple.Calculator(registrationName=ASSEMBLED, Input=source)
    calculator.AttributeType = "Cell Data" if association == "CELLS" else "Point Data"
    calculator.ResultArrayName = ASSEMBLED
    calculator.Function = formula
    return Velocity(calculator, ASSEMBLED, association, origin)


def term(name: str) -> str:
    """An array in a formula. The calculator wants quotes on odd names, and only there."""
    return name if re.fullmatch(r"[A-Za-z]\w*", name, re.ASCII) else f'"{name}"'


def from_components(source: Proxy, parts: list[Array]) -> Velocity:
    formula = " + ".join(f"{term(part.name)}*{axis}Hat" for part, axis in zip(parts, "ijk", strict=False))
    return calculated(source, parts[0].association, formula, ", ".join(part.name for part in parts))


def named_by_user(source: Proxy, arrays: list[Array], wanted: str) -> Velocity:
    for array in arrays:
        if array.name == wanted and array.is_vector:
            return as_is(source, array)
    names = [name.strip() for name in wanted.split(",")]
    for association in ("CELLS", "POINTS"):
        scalars = {array.name: array for array in scalars_on(arrays, association)}
        if len(names) in (2, 3) and all(name in scalars for name in names):
            return from_components(source, [scalars[name] for name in names])
    raise GyreError(f"--array {wanted} names neither a vector nor two or three scalars; {describe(arrays)}")


def guessed(source: Proxy, arrays: list[Array]) -> Velocity:
    vectors = [array for array in arrays if array.is_vector]
    if vector := first_named(vectors, VECTOR_NAMES):
        return as_is(source, vector)
    for association in ("CELLS", "POINTS"):
        for keys in COMPONENT_NAMES:
            x, y, z = (first_named(scalars_on(arrays, association), (key,)) for key in keys)
            if x and y:
                return from_components(source, [x, y, z] if z else [x, y])
    if vector := next((array for array in vectors if "velocity" in array.key), None):
        return as_is(source, vector)
    momentum = first_named(vectors, MOMENTUM_NAMES)
    if momentum and (density := first_named(scalars_on(arrays, momentum.association), DENSITY_NAMES)):
        formula = f"{term(momentum.name)} / {term(density.name)}"
        return calculated(source, momentum.association, formula, formula)
    candidates = [array for array in vectors if not NEVER_VELOCITY.search(array.key)]
    if len({array.name for array in candidates}) == 1:
        return as_is(source, candidates[0], " (the only candidate)")
    advice = "; choose with --array" if arrays else ""
    raise GyreError(f"found no velocity: {describe(arrays)}{advice}")


def find(source: Proxy, wanted: str | None) -> Velocity:
    arrays = list_arrays(source)
    return guessed(source, arrays) if wanted is None else named_by_user(source, arrays, wanted)
