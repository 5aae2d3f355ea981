"""Every use of VTK's cell storage that differs between versions."""

from __future__ import annotations

from typing import Any

from vtkmodules.vtkCommonCore import vtkVersion
from vtkmodules.vtkCommonDataModel import vtkUnstructuredGrid

VERSION = vtkVersion.GetVTKMajorVersion(), vtkVersion.GetVTKMinorVersion()
# ParaView 5.12 has face streams and 5.13 has face lists, yet both report VTK 9.3. So the class is asked.
HAS_FACE_LISTS = hasattr(vtkUnstructuredGrid, "GetPolyhedronFaces")
REVERSES_WEDGES = VERSION >= (9, 7)


def cell_types_of(grid: Any) -> Any:
    """From VTK 9.6 on this may be an implicit array, or None."""
    return vtkUnstructuredGrid.GetCellTypes(grid) if VERSION >= (9, 6) else grid.GetCellTypesArray()
