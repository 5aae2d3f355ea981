"""Runs GyreVortexCores, reads its lines, and paints flows on large meshes."""

import functools

import numpy as np

from cores.flows import unit
from support import datasets, pipeline
from support.lines import lines_of
from support.mesh import CELLS, FIELD, POINTS, set_array
from support.pipeline import Stage

LOCATIONS = (POINTS, CELLS)
CELL_TYPES = ("Tetrahedra", "Hexahedra", "Mixed", "Polyhedra", "Image")
UNFILTERED = {"MinimumStrength": 0, "MaximumAngle": 90, "MinimumLength": 0, "MinimumPoints": 0}


def cores(data, association=POINTS, array=FIELD, **properties):
    with Stage("GyreVortexCores", data, VectorField=[association, array], **properties) as stage:
        return lines_of(stage)


def custom(first, second):
    return {"Criterion": "Custom", "FirstVector": first, "SecondVector": second}


def distance_from_axis(points, axis, through=(0, 0, 0)):
    return np.linalg.norm(np.cross(points - through, unit(axis)), axis=1)


@functools.cache
def _cube(cell_type, resolution, jitter):
    data = pipeline.run(
        "GyreTestFlow", CellType=cell_type, Flow="Linear", Resolution=resolution, Jitter=jitter
    )
    # The linear flow tells where the points and the centroids are.
    jacobian = np.array([[1, -1, 0], [1, 0, 1], [0, 1, 0]])
    return data, {
        each: np.linalg.solve(jacobian, datasets.values(data, each, FIELD).T).T for each in LOCATIONS
    }


def cube(field, cell_type="Image", resolution=24, jitter=0.0):
    """[-1, 1]^3 with the field on its points and cells."""
    original, sites = _cube(cell_type, resolution, jitter)
    data = original.NewInstance()
    data.CopyStructure(original)
    for location in LOCATIONS:
        set_array(data, location, FIELD, field(sites[location]))
    return data
