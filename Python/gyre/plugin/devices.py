"""The proxy GyreDevices."""

from __future__ import annotations

from typing import Any

from vtkmodules.util.vtkAlgorithm import VTKPythonAlgorithmBase
from vtkmodules.vtkCommonCore import vtkDoubleArray, vtkIntArray, vtkStringArray

from ..library import header
from ..survey import Device, devices, why_no_gpu
from ..vtk.ranks import global_ranks


class GyreDevices(VTKPythonAlgorithmBase):  # type: ignore[misc]
    """It has no ports. ParaView makes only algorithms of Python classes."""

    def __init__(self) -> None:
        super().__init__(nInputPorts=0, nOutputPorts=0)
        self._devices: list[Device] = []
        self._lists: dict[str, Any] = {}

    def Survey(self) -> None:
        self._devices = devices(global_ranks())

    def ReleaseMemory(self) -> None:
        header.library().gyre_release_memory()

    def _list(self, field: str, array: Any) -> Any:
        for device in self._devices:
            array.InsertNextValue(getattr(device, field))
        # ParaView reads it after the call has returned.
        self._lists[field] = array
        return array

    def GetNames(self) -> Any:
        return self._list("name", vtkStringArray())

    def GetHosts(self) -> Any:
        return self._list("host", vtkStringArray())

    def GetRanks(self) -> Any:
        return self._list("ranks", vtkIntArray())

    def GetTotalMemory(self) -> Any:
        return self._list("total_memory", vtkDoubleArray())

    def GetFreeMemory(self) -> Any:
        return self._list("free_memory", vtkDoubleArray())

    def GetHeldMemory(self) -> Any:
        return self._list("held_memory", vtkDoubleArray())

    def GetWhyNoGpu(self) -> str:
        return why_no_gpu()
