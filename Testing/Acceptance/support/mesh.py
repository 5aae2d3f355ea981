"""A mesh in plain Python that tests can bend, cut and join, and turn into VTK's datasets."""

from dataclasses import dataclass, field, replace

import numpy as np
from vtkmodules.util import vtkConstants as vtk
from vtkmodules.util.numpy_support import numpy_to_vtk, vtk_to_numpy
from vtkmodules.vtkCommonCore import vtkIdList, vtkPoints
from vtkmodules.vtkCommonDataModel import vtkPolyData, vtkUnstructuredGrid

from support.cells import POLYHEDRON, Cell, face_users, measure

POINTS, CELLS, TABLE_ROWS = "POINTS", "CELLS", "ROWS"
FIELD = "Velocity"


def attributes(dataset, location):
    return dataset.GetPointData() if location == POINTS else dataset.GetCellData()


def set_array(dataset, location, name, values):
    array = numpy_to_vtk(np.ascontiguousarray(values), deep=True)
    array.SetName(name)
    attributes(dataset, location).AddArray(array)


def make_points(positions):
    points = vtkPoints()
    points.SetData(numpy_to_vtk(np.ascontiguousarray(positions), deep=True))
    return points


def point_positions(dataset):
    if dataset.IsA("vtkPointSet") and dataset.GetNumberOfPoints():
        return vtk_to_numpy(dataset.GetPoints().GetData()).astype(float)
    return np.array([dataset.GetPoint(i) for i in range(dataset.GetNumberOfPoints())]).reshape(-1, 3)


def _read_cell(dataset, index, ids):
    kind = dataset.GetCellType(index)
    (dataset.GetFaceStream if kind == POLYHEDRON else dataset.GetCellPoints)(index, ids)
    numbers = map(ids.GetId, range(ids.GetNumberOfIds()))
    if kind != POLYHEDRON:
        return Cell(kind, tuple(numbers))
    return Cell.polyhedron([[next(numbers) for _ in range(next(numbers))] for _ in range(next(numbers))])


def _insert_cell(dataset, cell):
    numbers = cell.ids
    if cell.kind == POLYHEDRON:
        numbers = [len(cell.local_faces), *(i for face in cell.faces() for i in (len(face), *face))]
    ids = vtkIdList()
    for number in numbers:
        ids.InsertNextId(number)
    dataset.InsertNextCell(cell.kind, ids)


@dataclass(frozen=True, eq=False)
class Mesh:
    """Never changed in place: every method returns a new mesh."""

    points: np.ndarray
    cells: list
    arrays: dict = field(default_factory=dict)  # (location, name) -> values

    @staticmethod
    def of(dataset):
        """The geometry of any VTK dataset, without its arrays."""
        ids = vtkIdList()
        cells = [_read_cell(dataset, index, ids) for index in range(dataset.GetNumberOfCells())]
        return Mesh(point_positions(dataset), cells)

    def sizes(self):
        return measure(self.points, self.cells)[0]

    def sites(self, location):
        """Where data lives: the points, or the centroids."""
        return self.points if location == POINTS else measure(self.points, self.cells)[1]

    def with_array(self, location, name, values):
        return replace(self, arrays={**self.arrays, (location, name): values})

    def painted(self, function):
        """With the function as point and as cell data."""
        values = {(location, FIELD): function(self.sites(location)) for location in (POINTS, CELLS)}
        return replace(self, arrays={**self.arrays, **values})

    def moved(self, function):
        return replace(self, points=function(self.points))

    def with_cells(self, function):
        return replace(self, cells=[function(cell) for cell in self.cells])

    def used_points(self, chosen):
        """The sorted ids of the points of the cells with these indices."""
        return np.array(sorted({i for index in chosen for i in self.cells[index].ids}), dtype=int)

    def subset(self, chosen):
        """The cells with these indices, on their own copies of their points."""
        kept = {POINTS: self.used_points(chosen), CELLS: np.asarray(chosen, dtype=int)}
        new_ids = dict(zip(kept[POINTS], range(len(kept[POINTS])), strict=True))
        arrays = {key: values[kept[key[0]]] for key, values in self.arrays.items()}
        return Mesh(self.points[kept[POINTS]], [self.cells[i].renumbered(new_ids) for i in chosen], arrays)

    def surface(self):
        """The outward faces that belong to one cell only, on the same points, and those cells' indices."""
        single = [users[0] for users in face_users(self.cells).values() if len(users) == 1]
        kinds = {3: vtk.VTK_TRIANGLE, 4: vtk.VTK_QUAD}
        faces = [Cell(kinds.get(len(face), vtk.VTK_POLYGON), face) for _, face in single]
        return Mesh(self.points, faces), np.array([index for index, _ in single])

    def patch(self, where=None):
        """The surface as a mesh of its own, or the part of it whose centroids satisfy where()."""
        surface, _ = self.surface()
        centroids = surface.sites(CELLS)
        return surface.subset(np.flatnonzero(where(centroids)) if where else range(len(centroids)))

    def grid(self):
        return self._fill(vtkUnstructuredGrid())

    def poly_data(self):
        return self._fill(vtkPolyData())

    def _fill(self, dataset):
        dataset.SetPoints(make_points(self.points))
        dataset.Allocate(max(len(self.cells), 1))
        for cell in self.cells:
            _insert_cell(dataset, cell)
        for (location, name), values in self.arrays.items():
            set_array(dataset, location, name, values)
        return dataset


def join(meshes):
    """One mesh in which each part keeps its own points."""
    cells, start = [], 0
    for mesh in meshes:
        cells += [cell.renumbered(range(start, start + len(mesh.points))) for cell in mesh.cells]
        start += len(mesh.points)
    arrays = {key: np.concatenate([mesh.arrays[key] for mesh in meshes]) for key in meshes[0].arrays}
    return Mesh(np.concatenate([mesh.points for mesh in meshes]), cells, arrays)
