"""Runs the two filters, and reads their outputs."""

from typing import NamedTuple

import numpy as np
from vtkmodules.util.numpy_support import vtk_to_numpy

from support import datasets
from support.mesh import CELLS, FIELD, POINTS
from support.pipeline import Stage

LOCATIONS = (POINTS, CELLS)
PRESSURE = "Pressure"
SEPARATION, ATTACHMENT = 0, 1


def columns_of(table):
    found = {}
    for column in map(table.GetColumn, range(table.GetNumberOfColumns())):
        is_text = column.IsA("vtkStringArray")
        texts = [column.GetValue(i) for i in range(column.GetNumberOfValues())] if is_text else None
        found[column.GetName()] = texts if is_text else vtk_to_numpy(column).copy()
    return found


def rows_of(table):
    """By the name in the column Patch."""
    columns = columns_of(table)
    return {
        name: {key: values[row] for key, values in columns.items()}
        for row, name in enumerate(columns.get("Patch", ()))
    }


class Loads(NamedTuple):
    walls: object
    table: object
    lines: object

    @staticmethod
    def of(stage):
        return Loads(*(datasets.copy_of(stage.algorithm.GetOutputDataObject(port)) for port in range(3)))

    @property
    def rows(self):
        return rows_of(self.table)

    @property
    def total(self):
        return self.rows["total"]

    @property
    def centroids(self):
        return datasets.sites(self.walls, CELLS)

    def on_faces(self, name="WallShearStress"):
        return datasets.values(self.walls, CELLS, name).astype(float)

    def of_patch(self, patch, name="WallShearStress"):
        names = self.walls.GetFieldData().GetAbstractArray("PatchNames")
        number = [names.GetValue(i) for i in range(names.GetNumberOfValues())].index(patch)
        return self.on_faces(name)[self.on_faces("PatchId")[:, 0] == number]


def _selecting(location):
    return {"Vectors": [location, FIELD]} if location else {}


def loads(data, location=None, time=None, **properties):
    with Stage("GyreWallLoads", data, **_selecting(location), **properties) as stage:
        stage.update(time)
        return Loads.of(stage)


def flow_rates(data, location=None, time=None, **properties):
    with Stage("GyreFlowRates", data, **_selecting(location), **properties) as stage:
        return rows_of(stage.update(time))


def with_flow(mesh, velocity, pressure=None):
    mesh = mesh.painted(velocity)
    for location in LOCATIONS if pressure else ():
        mesh = mesh.with_array(location, PRESSURE, pressure(mesh.sites(location)))
    return mesh


def at_rest(patch):
    return patch.painted(np.zeros_like).poly_data()


def along(axis, values):
    return np.outer(values, np.eye(3)[axis])
