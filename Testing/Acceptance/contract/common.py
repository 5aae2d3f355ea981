"""Inputs and checks that several points of the contract share."""

import functools

import numpy as np

from support import datasets, fields, lattices, partition, pipeline
from support.checks import EXACT, assert_close
from support.mesh import CELLS, FIELD, POINTS

LIMIT = r"2\^31|2,?147,?483,?647"


@functools.cache
def smooth_mesh(build=lattices.mixed, n=4):
    """An irregular mesh with the smooth field, and one of its components as "Scalar"."""
    mesh = lattices.irregular(build, n).painted(fields.smooth)
    for location in (POINTS, CELLS):
        mesh = mesh.with_array(location, "Scalar", mesh.arrays[location, FIELD][:, 0])
    return mesh


def blocks_of(parts):
    return datasets.multiblock(*(part.grid() for part in parts))


def smooth_blocks(n=4, ghosts=False):
    mesh = smooth_mesh(n=n)
    return blocks_of(partition.split(mesh, partition.sectors(mesh, 3), ghosts))


def large_input(resolution=40, cell_type="Tetrahedra"):
    """Too large to build cell by cell in Python."""
    return pipeline.run("GyreTestFlow", CellType=cell_type, Resolution=resolution, Device="CPU")


def paint_smooth(data):
    """Paints and returns the smooth field, moved so that its vortex runs through the first block."""
    shift = 0.4 - datasets.sites(datasets.leaves(data)[0], POINTS).mean(axis=0)

    def field(x):
        return fields.smooth(x + shift)

    datasets.paint(data, field)
    return field


def check_feature(row, data, plane=None):
    """The row extracts the linear field's feature exactly, from the middle of the data."""
    aimed = row.aim(datasets.sites(data, POINTS).mean(axis=0))
    with row.stage(data, **aimed) as stage:
        output = stage.update()
    jacobian = fields.JACOBIAN if plane is None else fields.JACOBIAN @ plane
    assert_close(row.read(output), row.exact(jacobian, datasets.sites(output, row.location), aimed), EXACT)


def check_linear(test, row, data, seen=None, layer=None):
    """The row is exact on data painted with the linear field, and a map keeps the data's structure.

    On a mesh that does not span space, `seen` projects onto the directions that it does span. On one that is
    one cell thick, `layer` projects onto its plane, which is all that cell data can see.
    """
    if row.aim:
        check_feature(row, data, seen if layer is None else layer)
        return
    if layer is not None and row.association == CELLS:
        seen = layer
    with row.stage(data) as stage:
        output = stage.update()
    test.assertEqual(datasets.structure(output), datasets.structure(data))
    if row.exact:
        jacobian = fields.JACOBIAN if seen is None else fields.JACOBIAN @ seen
        assert_close(row.read(output), row.expected(data, jacobian), EXACT)
    else:
        test.assertTrue(np.isfinite(row.read(output)).all())
        test.assertTrue(row.read(output).any())


def check_refused(test, stage, pattern, time=None):
    """An update gives an error that matches the pattern, and an empty output."""
    messages = stage.attempt(time)
    test.assertRegex("\n".join(messages.errors), f"(?i){pattern}", f"got {messages}")
    test.assertEqual(datasets.leaves(stage.output), [])


def process_mib(name):
    """A memory figure of this process, such as VmSize."""
    with open("/proc/self/status") as status:
        return next(int(line.split()[1]) / 1024 for line in status if line.startswith(f"{name}:"))
