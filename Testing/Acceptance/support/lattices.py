"""Conforming meshes of the unit square and cube, n cells a side, of each cell type."""

import itertools

import numpy as np
from vtkmodules.util import vtkConstants as vtk

from support.cells import Cell
from support.mesh import Mesh

# An exact rotation about no axis of the grid.
ROTATION = np.array([[1, -4, 8], [8, 4, 1], [-4, 7, 4]]) / 9


def rotate(x):
    return x @ ROTATION.T


def jittered(mesh, amount, axes=3):
    """Every point, those on walls too, moved by up to this distance along each of the first axes."""
    noise = np.random.default_rng(1).uniform(-amount, amount, mesh.points.shape)
    noise[:, axes:] = 0
    return mesh.moved(lambda x: x + noise)


def quads(n):
    points = np.array([(i / n, j / n, 0) for j in range(n + 1) for i in range(n + 1)])
    firsts = [i + j * (n + 1) for j in range(n) for i in range(n)]
    return Mesh(points, [Cell(vtk.VTK_QUAD, (p, p + 1, p + n + 2, p + n + 1)) for p in firsts])


def _halves(quad):
    a, b, c, d = quad
    return (a, b, c), (a, c, d)


def triangles(n):
    mesh = quads(n)
    cells = [Cell(vtk.VTK_TRIANGLE, half) for cell in mesh.cells for half in _halves(cell.ids)]
    return Mesh(mesh.points, cells)


def polygons(n):
    """A brick wall: hexagons of two squares each, with pentagons, quads and triangles at the rows' ends."""
    cells, up = [], n + 1
    for j in range(n):
        start = j * up
        if j % 2:
            cells.append((start, start + 1, start + up + 1, start + up))
        for p in range(start + j % 2, start + n, 2):
            if p + 1 == start + n:
                cells.append((p, p + 1, p + up + 1, p + up))
            elif p == start:
                cells += [(p, p + 1, p + up), (p + 1, p + 2, p + up + 2, p + up + 1, p + up)]
            else:
                cells.append((p, p + 1, p + 2, p + up + 2, p + up + 1, p + up))
    return Mesh(quads(n).points, [Cell(vtk.VTK_POLYGON, ids) for ids in cells])


def strips(n):
    """Strips of four triangles each; n is even."""
    firsts = [i + j * (n + 1) for j in range(n) for i in range(0, n, 2)]
    ids = [tuple(q for i in range(3) for q in (p + i + n + 1, p + i)) for p in firsts]
    return Mesh(quads(n).points, [Cell(vtk.VTK_TRIANGLE_STRIP, strip) for strip in ids])


def extruded(sheet, layers, height=1.0):
    kinds = {3: vtk.VTK_WEDGE, 4: vtk.VTK_HEXAHEDRON, 5: vtk.VTK_PENTAGONAL_PRISM, 6: vtk.VTK_HEXAGONAL_PRISM}
    count, cells = len(sheet.points), []
    for k, cell in itertools.product(range(layers), sheet.cells):
        base = cell.ids[::-1] if len(cell.ids) == 3 else cell.ids  # A wedge's base faces outward.
        cells.append(Cell(kinds[len(base)], tuple(i + level * count for level in (k, k + 1) for i in base)))
    levels = [sheet.points + np.array([0, 0, z]) for z in np.linspace(0, height, layers + 1)]
    return Mesh(np.concatenate(levels), cells)


def hexahedra(n):
    return extruded(quads(n), n)


def wedges(n):
    return extruded(triangles(n), n)


def prisms(n):
    return extruded(polygons(n), n)


def polyhedra(n):
    return prisms(n).with_cells(lambda cell: Cell.polyhedron(cell.faces()))


def tetrahedra(n):
    mesh, ring = hexahedra(n), (1, 2, 3, 7, 4, 5, 1)
    corners = [(0, a, b, 6) for a, b in itertools.pairwise(ring)]
    cells = [Cell(vtk.VTK_TETRA, tuple(cube.ids[i] for i in tet)) for cube in mesh.cells for tet in corners]
    return Mesh(mesh.points, cells)


def _star(cube, centre, split_ends):
    """A cube as six pyramids about its centre; the bottom and top ones may be two tetrahedra each."""
    bases = [(face[0], *face[:0:-1]) for face in cube.faces()]
    if not split_ends:
        return [Cell(vtk.VTK_PYRAMID, (*base, centre)) for base in bases]
    tets = [Cell(vtk.VTK_TETRA, (*half, centre)) for base in bases[4:] for half in _halves(base)]
    return [Cell(vtk.VTK_PYRAMID, (*base, centre)) for base in bases[:4]] + tets


def _refill(n, fill):
    """Replaces each cube by fill(cube, id of its centre, column), and drops the unused centres."""
    mesh, cells = hexahedra(n), []
    for index, cube in enumerate(mesh.cells):
        cells += fill(cube, len(mesh.points) + index, index % n + index // n % n)
    return Mesh(np.concatenate([mesh.points, mesh.sites("CELLS")]), cells).subset(range(len(cells)))


def pyramids(n):
    return _refill(n, lambda cube, centre, _: _star(cube, centre, split_ends=False))


def mixed(n):
    """Columns of hexahedra, of wedges, of pyramids with tetrahedra, and of polyhedra."""

    def fill(cube, centre, column):
        halves = [(2, 1, 0, 6, 5, 4), (3, 2, 0, 7, 6, 4)]
        return [
            [cube],
            [Cell(vtk.VTK_WEDGE, tuple(cube.ids[i] for i in half)) for half in halves],
            _star(cube, centre, split_ends=True),
            [Cell.polyhedron(cube.faces())],
        ][column % 4]

    return _refill(n, fill)


SOLIDS = (tetrahedra, hexahedra, wedges, pyramids, prisms, polyhedra, mixed)


def irregular(build, n):
    """A solid lattice, jittered enough to warp every face and little enough to invert no cell."""
    return jittered(build(n), 0.15 / n)
