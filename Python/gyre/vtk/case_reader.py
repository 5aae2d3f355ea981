"""Reads the patches that an OpenFOAM case has and a filter's input lacks."""

from __future__ import annotations

from vtkmodules.vtkIOGeometry import vtkOpenFOAMReader

from .described import DescribedData


def describe_patches(folder: bytes, patches: list[bytes], with_zones: int, time: float) -> DescribedData:
    reader = vtkOpenFOAMReader()
    # The reader uses only the file's folder, so the file need not exist.
    reader.SetFileName(folder + b"/case.foam")
    reader.SetCreateCellToPoint(0)
    reader.SetCacheMesh(0)
    reader.SetReadZones(with_zones)
    reader.UpdateInformation()
    reader.SetTimeValue(time)
    reader.DisableAllCellArrays()
    reader.DisableAllPointArrays()
    reader.DisableAllLagrangianArrays()
    reader.DisableAllPatchArrays()
    for patch in patches:
        reader.SetPatchArrayStatus(patch, 1)
    reader.UpdateTimeStep(time)
    return DescribedData(reader.GetOutput())
