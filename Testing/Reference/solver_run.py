"""Runs a flow solver as a script would, and reads its outputs as numpy arrays."""

from typing import Any, Self

import numpy as np
from paraview import simple
from vtkmodules.util.numpy_support import vtk_to_numpy

from solver_exact import Array


class Solver:
    """Use it in a `with`, which frees its state."""

    def __init__(self, name: str, device: str, **properties: object) -> None:
        self.proxy = getattr(simple, name)(Device=device, **properties)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        simple.Delete(self.proxy)
        del self.proxy

    @property
    def times(self) -> list[float]:
        self.proxy.UpdatePipelineInformation()
        return list(self.proxy.TimestepValues)

    def at(self, time: float) -> Self:
        self.proxy.UpdatePipeline(time)
        if not self.output().GetNumberOfPoints():
            raise RuntimeError(f"{self.proxy.GetXMLName()} failed at time {time}")
        return self

    def info(self, name: str) -> Any:
        self.proxy.UpdatePropertyInformation()
        return getattr(self.proxy, name)

    def output(self, port: int = 0) -> Any:
        return self.proxy.GetClientSideObject().GetOutputDataObject(port)

    def axes(self) -> list[Array]:
        """The points' coordinates along x, y and z."""
        image = self.output()
        parts = zip(image.GetOrigin(), image.GetSpacing(), image.GetDimensions(), strict=True)
        return [start + step * np.arange(count) for start, step, count in parts]

    def points(self, name: str) -> Array:
        """Indexed by z, y, x and component, of which those with one entry are left out."""
        values = np.array(vtk_to_numpy(self.output().GetPointData().GetArray(name)))
        return values.reshape(*self.output().GetDimensions()[::-1], -1).squeeze()

    def cells(self, name: str) -> Array:
        """Of a plane image, indexed by y and x."""
        values = np.array(vtk_to_numpy(self.output().GetCellData().GetArray(name)))
        return values.reshape(-1, self.output().GetDimensions()[0] - 1)

    def history(self, name: str) -> Array:
        return np.array(vtk_to_numpy(self.output(1).GetColumnByName(name)))

    def front(self) -> Array:
        return np.array(vtk_to_numpy(self.output(2).GetPoints().GetData()))
