"""Reads the polylines or vertices that a filter made."""

from dataclasses import dataclass

import numpy as np
from vtkmodules.util.numpy_support import vtk_to_numpy

from support import datasets
from support.mesh import CELLS, POINTS, point_positions


@dataclass(frozen=True)
class Lines:
    output: object
    warnings: list

    @property
    def ids(self):
        """The point ids of each polyline or vertex."""
        if self.output.GetNumberOfCells() == 0:
            return []
        cells = self.output.GetLines() if self.output.GetNumberOfLines() else self.output.GetVerts()
        return np.split(
            vtk_to_numpy(cells.GetConnectivityArray()), vtk_to_numpy(cells.GetOffsetsArray())[1:-1]
        )

    @property
    def points(self):
        return point_positions(self.output)

    @property
    def lines(self):
        points = self.points
        return [points[ids] for ids in self.ids]

    @property
    def line(self):
        """The only one."""
        if len(self.ids) != 1:
            raise AssertionError(f"expected one line, got {len(self.ids)}; {self.warnings}")
        return self.lines[0]

    def values(self, name, location=POINTS):
        return datasets.values(self.output, location, name)

    def of_cells(self, name):
        return self.values(name, CELLS)[:, 0].tolist()

    @property
    def last_ids(self):
        return np.array([ids[-1] for ids in self.ids], int)

    @property
    def ends(self):
        return self.points[self.last_ids]


def lines_of(stage, time=None):
    """Updates the stage, which may warn but not fail."""
    messages = stage.attempt(time)
    if messages.errors:
        raise AssertionError(f"unexpected {messages}")
    return Lines(stage.output, messages.warnings)


def length_of(line):
    return np.linalg.norm(np.diff(line, axis=0), axis=1).sum()
