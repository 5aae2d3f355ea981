"""The ranks of a VTK controller."""

from __future__ import annotations

import ctypes
from typing import Any

from vtkmodules.vtkCommonCore import vtkUnsignedCharArray
from vtkmodules.vtkParallelCore import vtkMultiProcessController

from ..errors import GyreError
from .arrays import address_of

_TAG = 0x6779


def _bytes_at(start: int, size: int) -> Any:
    array = vtkUnsignedCharArray()
    if size:
        array.SetVoidArray((ctypes.c_ubyte * size).from_address(start), size, 1)
    return array


def _require(succeeded: int, filled: Any = None, start: int = 0, size: int = 0) -> None:
    """VTK may have moved an array that it filled, so the bytes are copied from wherever it is."""
    if not succeeded:
        raise GyreError("An MPI message between ranks failed.")
    if size and (found := ctypes.addressof(ctypes.c_char.from_buffer(filled))) != start:
        ctypes.memmove(start, found, size)


class ControllerRanks:
    def __init__(self, controller: Any) -> None:
        self._controller = controller
        self.rank: int = controller.GetLocalProcessId()
        self.count: int = controller.GetNumberOfProcesses()
        self.group = address_of(controller)

    def send(self, rank: int, start: int, size: int) -> None:
        _require(self._controller.Send(_bytes_at(start, size), rank, _TAG))

    def receive(self, rank: int, start: int, size: int) -> None:
        target = _bytes_at(start, size)
        _require(self._controller.Receive(target, rank, _TAG), target, start, size)


def global_ranks() -> ControllerRanks | None:
    """None for one rank, which then shares its meshes with the package's functions."""
    controller = vtkMultiProcessController.GetGlobalController()
    return (
        ControllerRanks(controller)
        if controller is not None and controller.GetNumberOfProcesses() > 1
        else None
    )
