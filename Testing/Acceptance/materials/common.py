"""Meshes, surfaces and exact measures for the tests of materials."""

import functools

import numpy as np
from vtkmodules.util import vtkConstants as vtk

from support import lattices
from support.cells import Cell
from support.checks import assert_close
from support.materials import fill
from support.mesh import Mesh

FLAT = 1e-11  # For shapes with flat sides.
ROUND = 1e-11  # For spheres and cylinders, which need only reach 1e-8.
MIDDLE = np.array([0.51, 0.47, 0.53])
SOLIDS = (lattices.tetrahedra, lattices.hexahedra, lattices.polyhedra, lattices.mixed)
SHEETS = (lattices.triangles, lattices.quads, lattices.polygons, lattices.strips)


@functools.cache
def shaken(build, n=6):
    """The unit cube or square, with the points jittered along whatever wall they lie on."""
    mesh = build(n)
    moved = lattices.jittered(mesh, 0.15 / n).points
    return mesh.moved(lambda x: np.where(np.isclose(x, 0) | np.isclose(x, 1), x, moved))


def ball(centre, radius):
    return 4 / 3 * np.pi * radius**3, np.array(centre, float)


def block(low, high):
    return np.prod(np.subtract(high, low)), np.add(low, high) / 2


def combined(*added, without=()):
    """The volume and centroid of some measures, less some others."""
    parts = [*added, *((-volume, centroid) for volume, centroid in without)]
    total = sum(volume for volume, _ in parts)
    return total, sum(volume * centroid for volume, centroid in parts) / total


def cap(centre, radius, direction, distance):
    """The part of a ball beyond this distance from its centre."""
    height = radius - distance
    lever = 3 * (2 * radius - height) ** 2 / (4 * (3 * radius - height))
    return np.pi * height**2 * (3 * radius - height) / 3, centre + lever * np.asarray(direction)


def enclosed(surface):
    """The volume and centroid inside a closed surface of triangles."""
    origin = surface.points.mean(axis=0)
    a, b, c = (surface.points - origin)[np.array([cell.ids for cell in surface.cells]).T]
    volumes = (a * np.cross(b, c)).sum(axis=1) / 6
    return abs(volumes.sum()), origin + volumes @ (a + b + c) / 4 / volumes.sum()


def box_surface(low, high, n=1):
    """Outward quads, n by n a side."""
    return lattices.hexahedra(n).patch().moved(lambda x: low + x * np.subtract(high, low))


def triangulated(surface):
    fans = [(ids[0], ids[i], ids[i + 1]) for _, ids, _ in surface.cells for i in range(1, len(ids) - 1)]
    return Mesh(surface.points, [Cell(vtk.VTK_TRIANGLE, ids) for ids in fans])


def flipped(cell):
    return cell._replace(ids=cell.ids[::-1])


def globe(centre, radius, rings=12, sectors=24, ripple=0.0):
    """Triangles between meridians and parallels, with a pole where many meet. Ripples make it concave."""
    polar, turn = np.meshgrid(
        np.linspace(0, np.pi, rings + 1)[1:-1], np.arange(sectors) * 2 * np.pi / sectors, indexing="ij"
    )
    around = np.stack([np.sin(polar) * np.cos(turn), np.sin(polar) * np.sin(turn), np.cos(polar)], axis=2)
    around *= 1 + ripple * (np.sin(5 * turn) * np.sin(4 * polar))[..., None]
    ids = np.arange(polar.size).reshape(polar.shape)
    ids = np.vstack([np.full(sectors, polar.size), ids, np.full(sectors, polar.size + 1)])
    after = np.roll(ids, -1, axis=1)
    halves = [(ids[:-1], ids[1:], after[1:]), (ids[:-1], after[1:], after[:-1])]
    corners = np.concatenate([np.stack(half, axis=2).reshape(-1, 3) for half in halves]).tolist()
    points = np.vstack([around.reshape(-1, 3), [0, 0, 1], [0, 0, -1]])
    cells = [Cell(vtk.VTK_TRIANGLE, tuple(each)) for each in corners if len(set(each)) == 3]
    return Mesh(centre + radius * points, cells)


def check_total(found, material, sizes, expected, tolerance):
    volume, centroid = found.total(material, sizes)
    assert_close([volume], [expected[0]], tolerance)
    assert_close([centroid], [expected[1]], tolerance, scale=np.ptp(found.centroids(found.ids[0])))


def check_totals(mesh, shapes, expected, tolerance=FLAT, surfaces=(), **options):
    """`expected` holds the volume and centroid of some materials, by id."""
    found, sizes = fill(mesh, shapes, surfaces, **options), mesh.sizes()
    for material, measure in expected.items():
        check_total(found, material, sizes, measure, tolerance)
    return found
