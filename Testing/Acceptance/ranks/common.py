"""Collective helpers. Every rank runs the same test, so none may leave one before the others."""

import contextlib
import unittest

import numpy as np
from vtkmodules.util.numpy_support import numpy_to_vtk, vtk_to_numpy
from vtkmodules.vtkCommonCore import vtkDoubleArray
from vtkmodules.vtkParallelCore import vtkDummyController, vtkMultiProcessController

from support.pipeline import is_symmetric

symmetric = unittest.skipUnless(is_symmetric(), "needs pvbatch --symmetric")


@contextlib.contextmanager
def alone():
    """Proxies made and run in this block see one rank, so each rank gets the serial result by itself."""
    world, single = vtkMultiProcessController.GetGlobalController(), vtkDummyController()
    vtkMultiProcessController.SetGlobalController(single)
    try:
        yield
    finally:
        vtkMultiProcessController.SetGlobalController(world)


def gathered(values):
    """All ranks' numbers, in rank order, on every rank."""
    sent, received = numpy_to_vtk(np.array(values, float).ravel(), deep=True), vtkDoubleArray()
    vtkMultiProcessController.GetGlobalController().AllGatherV(sent, received)
    return vtk_to_numpy(received).copy()


def matching(positions, candidates):
    """For each position the index of the candidate in the same place."""
    direction = np.array([1, np.pi, np.e**3])
    keys, wanted = candidates @ direction, positions @ direction
    order = np.argsort(keys)
    middles = (keys[order][1:] + keys[order][:-1]) / 2
    found = order[np.searchsorted(middles, wanted)]
    if not np.allclose(candidates[found], positions, rtol=0, atol=1e-9 * np.ptp(candidates)):
        raise AssertionError("a point or cell of this rank is not in the whole mesh")
    return found
