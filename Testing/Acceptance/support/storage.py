"""The arrays in which a grid keeps its cells, whatever the version of VTK."""


def _arrays_of(cells):
    return [] if cells is None else [cells.GetOffsetsArray(), cells.GetConnectivityArray()]


def has_face_lists(grid):
    """From ParaView 5.13 on, a polyhedron is a list of faces, and no longer a part of one stream."""
    return hasattr(grid, "GetPolyhedronFaceLocations")


def face_arrays(grid):
    """The last holds the faces' point ids."""
    if has_face_lists(grid):
        return _arrays_of(grid.GetPolyhedronFaceLocations()) + _arrays_of(grid.GetPolyhedronFaces())
    return [] if grid.GetFaces() is None else [grid.GetFaceLocations(), grid.GetFaces()]


def cell_arrays(data):
    if data.IsA("vtkPolyData"):
        return _arrays_of(data.GetPolys())
    return [*_arrays_of(data.GetCells()), data.GetCellTypesArray(), *face_arrays(data)]
