"""Writes an OpenFOAM case of the unit cube, so that tests can vary its files."""

import tempfile
from pathlib import Path

import numpy as np

from support import lattices
from support.cells import face_users
from support.mesh import CELLS

SIDES = ("left", "right", "bottom", "top", "back", "front")
MESH = lattices.hexahedra(4)
CENTRES = MESH.sites(CELLS)


def header(kind, name, binary=False):
    form = 'binary; arch "LSB;label=32;scalar=64"' if binary else "ascii"
    return f"FoamFile\n{{\n    version 2.0;\n    format {form};\n    class {kind};\n    object {name};\n}}\n"


def listed(rows, binary=False):
    """Bytes stand in the text as the Latin-1 letters of their values."""
    rows = np.asarray(rows, float)
    if binary:
        return f"{len(rows)}\n({rows.tobytes().decode('latin-1')})"
    items = (repr(row) if rows.ndim == 1 else f"({' '.join(map(repr, row))})" for row in rows.tolist())
    return f"{len(rows)}\n(\n" + "\n".join(items) + "\n)"


def nonuniform(rows, binary=False):
    kind = {1: "scalar", 3: "vector", 6: "symmTensor"}[np.size(rows[0])]
    return f"nonuniform List<{kind}> {listed(rows, binary)}"


class Box:
    def __init__(self, test, **types):
        """Sides are walls unless they are given a type, and any more of their entry."""
        self.folder = Path(test.enterContext(tempfile.TemporaryDirectory()), "my box")
        users = list(face_users(MESH.cells).values())
        inner = sorted((pair for pair in users if len(pair) == 2), key=lambda pair: (pair[0][0], pair[1][0]))
        faces, entries, self.faces = [pair[0] for pair in inner], [], {}
        for number, side in enumerate(SIDES):
            own = [
                only[0]
                for only in users
                if len(only) == 1 and np.all(MESH.points[list(only[0][1]), number // 2] == number % 2)
            ]
            self.faces[side] = np.array([MESH.points[list(face)].mean(axis=0) for _, face in own])
            kind = types.get(side, "wall; inGroups 1(wall)")
            entries.append(f"{side}\n{{ type {kind}; nFaces {len(own)}; startFace {len(faces)}; }}\n")
            faces += own
        loops = "\n".join(f"4({' '.join(map(str, face))})" for _, face in faces)
        for name, kind, body in (
            ("points", "vectorField", listed(MESH.points)),
            ("faces", "faceList", f"{len(faces)}\n(\n{loops}\n)"),
            ("owner", "labelList", f"{len(faces)}({' '.join(str(cell) for cell, _ in faces)})"),
            ("neighbour", "labelList", f"{len(inner)}({' '.join(str(pair[1][0]) for pair in inner)})"),
            ("boundary", "polyBoundaryMesh", f"6\n(\n{''.join(entries)})"),
        ):
            self.write(f"constant/polyMesh/{name}", header(kind, name) + body + "\n")
        self.write("system/controlDict", header("dictionary", "controlDict"))
        self.write("my box.foam", "")

    def write(self, name, text):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text.encode("latin-1"))
        return path

    def write_field(self, name, values, conditions, binary=False, before=""):
        kind = {1: "volScalarField", 3: "volVectorField", 6: "volSymmTensorField"}[np.size(values[0])]
        return self.write(
            f"1/{name}",
            f"{header(kind, name, binary)}{before}\ndimensions [0 0 0 0 0 0 0];\n"
            f"internalField {nonuniform(values, binary)};\nboundaryField\n{{\n{conditions}\n}}\n",
        )
