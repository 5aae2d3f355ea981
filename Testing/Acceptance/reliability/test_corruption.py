"""Corrupt cells never crash or hang a filter, and leave it in working order."""

import contextlib
import faulthandler
import unittest

import numpy as np
from vtkmodules.util.numpy_support import vtk_to_numpy
from vtkmodules.util.vtkConstants import VTK_CONVEX_POINT_SET

from contract.common import smooth_mesh
from contract.table import FILTERS, PROXIES
from reliability import draws
from reliability.draws import pick, random_blob, random_flow, random_mesh
from support import lattices
from support.checks import assert_identical, for_each
from support.descriptions import mesh_input
from support.materials import ShapedStage, fill
from support.pipeline import Stage, listening
from support.storage import cell_arrays

PATIENCE = 120
ROWS = (*FILTERS, *(row for row in PROXIES if not row.is_source and row not in FILTERS))


def corrupt(rng, data):
    """Most damage keeps the values plausible, since that passes the checks and so reaches the kernels."""
    arrays = cell_arrays(data)
    values = vtk_to_numpy(arrays[1] if rng.random() < 0.5 else pick(rng, arrays))
    places = rng.integers(len(values), size=pick(rng, (1, 3, 20, len(values))))
    wild = np.array([-1, -(2**40), 0, 255, 2**31 - 1, 2**31, 2**62])
    values[places] = pick(
        rng,
        (
            rng.choice(values, len(places)),
            rng.choice(values, len(places)),
            values[places - 1],
            np.full(len(places), values[0]),
            values[places] + rng.choice([-1, 1], len(places)),
            rng.choice(wild, len(places)),
        ),
    )
    return data


@contextlib.contextmanager
def deadline():
    faulthandler.dump_traceback_later(PATIENCE, exit=True)
    try:
        yield
    finally:
        faulthandler.cancel_dump_traceback_later()


def update_on(algorithm, port, data, last=None):
    """Past the proxy, since ParaView's own code would read the cells. Returns the errors."""
    connection = algorithm.GetInputConnection(port, 0)
    algorithm.SetInputDataObject(port, data)
    with deadline(), listening() as messages:
        (last or algorithm).UpdateTimeStep(0.1)
    algorithm.SetInputConnection(port, connection)
    return messages.errors


class TestCorruption(unittest.TestCase):
    def check_errors(self, errors):
        for error in errors:
            self.assertRegex(error, r"\. [A-Z].*\.$", "a cause, and then the way out")

    @for_each(ROWS)
    def test_meshes(self, row):
        with row.stage(smooth_mesh().grid()) as stage:
            expected = row.read(stage.update(0.1))
            # Where the filter needs another in front of it, the first in line takes the damage.
            first = stage.algorithm
            port = [each.name for each in row.description.inputs].index(mesh_input(row.description))
            while not (source := first.GetInputAlgorithm(port, 0).GetInputAlgorithm()).IsA(
                "vtkTrivialProducer"
            ):
                first, port = source, 0
            for seed in draws.seeds(12):
                rng = np.random.default_rng((ROWS.index(row), seed))
                data = corrupt(rng, random_flow(rng, random_mesh(rng)).grid())
                with self.subTest(seed=seed):
                    self.check_errors(update_on(first, port, data, stage.algorithm))
            assert_identical(row.read(stage.update(0.1)), expected)

    @for_each(("poly_data", "grid"))
    def test_the_surfaces_of_volume_fractions(self, container):
        # It is coarse, since n triangles that all cross each other cut space into n^3 pieces.
        blob = random_blob(np.random.default_rng(0), 0.5, 0.3, least_sides=4)
        with ShapedStage(lattices.hexahedra(3).grid(), surfaces=[blob]) as stage:
            for seed in draws.seeds(30):
                rng = np.random.default_rng(seed)
                mesh = pick(rng, lattices.SOLIDS)(2) if container == "grid" and seed % 2 else blob
                with self.subTest(seed=seed):
                    self.check_errors(update_on(stage.algorithm, 1, corrupt(rng, getattr(mesh, container)())))
            stage.update()

    def test_a_surface_of_convex_point_sets_is_not_corrupt(self):
        cube = lattices.hexahedra(1).moved(lambda x: 0.25 + 0.5 * x)
        hull = cube.with_cells(lambda cell: cell._replace(kind=VTK_CONVEX_POINT_SET)).grid()
        self.assertAlmostEqual(fill(lattices.hexahedra(1), surfaces=[hull]).fractions[1][0], 1 / 8)

    def test_a_front_that_remeshes(self):
        blob = random_blob(np.random.default_rng(0), 0.35, 0.15)
        options = {"Velocity": "Deformation", "EdgeLength": 0.08, "NumberOfFrames": 31}
        with Stage("GyreFrontTracking", blob.poly_data(), **options) as stage:
            for seed in draws.seeds(20):
                data = corrupt(np.random.default_rng(seed), blob.poly_data())
                with self.subTest(seed=seed):
                    self.check_errors(update_on(stage.algorithm, 0, data))
            stage.update(0.1)
