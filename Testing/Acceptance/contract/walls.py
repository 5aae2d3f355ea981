"""Two cubes that meet at x = 1, for the tests of baffles and interfaces."""

import numpy as np

from support import fields, lattices
from support.mesh import CELLS, FIELD, POINTS
from support.partition import split

# The field on the right has a kink at the wall, and may have a jump.
KINK = np.outer([3.0, -2.0, 1.5], [1, 0, 0])


def two_cubes(build=lattices.hexahedra):
    """The undivided mesh, and for each cell the side that it is on."""
    mesh = build(4).moved(lambda x: x * [2, 1, 1])
    return mesh, (mesh.sites(CELLS)[:, 0] > 1).astype(int)


def right_field(x, jump=5.0):
    return fields.linear(x) + (x - np.array([1, 0, 0])) @ KINK.T + jump


def wall_of(side):
    """One side's faces on the wall, without arrays."""
    return side.patch(lambda x: np.abs(x[:, 0] - 1) < 1e-9)


def sides_with_a_jump(build=lattices.hexahedra):
    left, right = split(*two_cubes(build))
    return left.painted(fields.linear), right.painted(right_field)


def shared_points_with_a_jump(build=lattices.hexahedra):
    """The undivided mesh. Its cell data jumps at the wall; its point data can only kink."""
    mesh, _ = two_cubes(build)
    for location, jump in ((POINTS, 0), (CELLS, 5)):
        x = mesh.sites(location)
        mesh = mesh.with_array(
            location, FIELD, np.where(x[:, :1] > 1, right_field(x, jump), fields.linear(x))
        )
    return mesh
