"""Runs filters on OpenFOAM's reader, and reads the faces of GyreBoundaries."""

import contextlib
from collections import Counter

from paraview import simple

from support import datasets, files
from support.mesh import CELLS
from support.pipeline import Stage

UNKNOWN, WALL, OPENING, SYMMETRY, PERIODIC, WEDGE, AXIS, EMPTY, INTERIOR = range(9)
WRAPPED = 7
DEFAULTS, EVERYTHING, SOME = "the reader's defaults", "everything loaded", "every other patch"


@contextlib.contextmanager
def opened(case, loading=DEFAULTS):
    reader = files.openfoam_reader(case, patches=False, whole_polyhedra=None)
    names = list(reader.MeshRegions.Available)
    # Their spelling varies, and ParaView 6 has the first off by default.
    switches = ("createcelltopoint", *("readzones", "copydatatocellzones") * (loading == EVERYTHING))
    for name in reader.ListProperties():
        if name.lower().startswith(switches):
            setattr(reader, name, 1)
    if loading == EVERYTHING:
        reader.MeshRegions = names
    elif loading == SOME:
        reader.MeshRegions = [*reader.MeshRegions, *[name for name in names if "patch/" in name][::2]]
    try:
        yield reader
    finally:
        simple.Delete(reader)


def in_mesh(output, name, location=CELLS):
    return datasets.values(datasets.leaves(output)[0], location, name).astype(float)


def count_kinds(data, time=None, **settings):
    with Stage("GyreBoundaries", data, **settings) as stage:
        stage.update(time)
        faces = stage.algorithm.GetOutputDataObject(1)
        return Counter(datasets.values(faces, CELLS, "BoundaryKind")[:, 0].tolist())
