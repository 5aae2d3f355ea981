"""VTK's readers by the ending of a file's name, and ParaView's for the rest."""

from __future__ import annotations

import importlib
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ...vtk.times import times_in
from ..errors import Failure
from ..recipe import Recipe, VtkObject

_XML = ("vtu", "vtp", "vts", "vtr", "vti")
# The endings, and the module and the class that read them.
_CLASSES = {
    (*_XML, *(f"p{ending}" for ending in _XML)): ("vtkIOXML", "vtkXMLGenericDataObjectReader"),
    ("vtm", "vtmb"): ("vtkIOXML", "vtkXMLMultiBlockDataReader"),
    ("vtpc",): ("vtkIOXML", "vtkXMLPartitionedDataSetCollectionReader"),
    ("vtpd",): ("vtkIOXML", "vtkXMLPartitionedDataSetReader"),
    ("vthb", "vth"): ("vtkIOXML", "vtkXMLUniformGridAMRReader"),
    ("htg",): ("vtkIOXML", "vtkXMLHyperTreeGridReader"),
    ("vtk",): ("vtkIOLegacy", "vtkGenericDataObjectReader"),
    ("vtkhdf", "hdf"): ("vtkIOHDF", "vtkHDFReader"),
    ("cgns",): ("vtkIOCGNSReader", "vtkCGNSReader"),
    ("e", "ex2", "ex2v2", "exo", "exoii"): ("vtkIOIOSS", "vtkIOSSReader"),
    ("case", "encas"): ("vtkIOEnSight", "vtkGenericEnSightReader"),
    ("tec", "tp"): ("vtkIOGeometry", "vtkTecplotReader"),
    ("cas",): ("vtkIOGeometry", "vtkFLUENTReader"),
    ("cas.h5",): ("vtkIOFLUENTCFF", "vtkFLUENTCFFReader"),
}
# Each reader has some of these, which make it load all its arrays and levels.
_LOAD_ALL: dict[str, tuple[int, ...]] = {
    **{f"ReadAll{kind}On": () for kind in ("Scalars", "Vectors", "Normals", "Tensors", "Fields")},
    "EnableAllPointArrays": (),
    "EnableAllCellArrays": (),
    "SetMaximumLevelsToReadByDefault": (0,),
}


@dataclass(frozen=True)
class Reader:
    times: tuple[float, ...]  # Empty for a steady file.
    read: Callable[[float | None], VtkObject]
    recipe: Recipe
    counts_iterations: bool = False  # The times are those of a steady solver.
    may_be_measured: bool = False  # The format is one that measurements come in.


def reader_of(algorithm: Any, recipe: Recipe) -> Reader:
    def read(time: float | None) -> VtkObject:
        if time is None:
            algorithm.Update()
        else:
            algorithm.UpdateTimeStep(time)
        return algorithm.GetOutputDataObject(0)

    algorithm.UpdateInformation()
    times = tuple(sorted(set(times_in(algorithm.GetOutputInformation(0))[0])))
    # The reader of legacy files makes up this step for a file without a time.
    return Reader(() if algorithm.IsA("vtkDataReader") and times == (0,) else times, read, recipe)


def recipe_for(path: Path) -> Recipe:
    return Recipe("open_file", path.name, {"path": str(path)})


def _vtk_reader(path: Path) -> Any:
    """None for an ending that this VTK has no reader for."""
    for endings, (module, name) in _CLASSES.items():
        if path.name.lower().endswith(tuple(f".{ending}" for ending in endings)):
            try:
                return getattr(importlib.import_module(f"vtkmodules.{module}"), name)()
            except ImportError:
                break
    return None


def _open_with_paraview(path: Path) -> Reader:
    try:
        from .. import paraview_side
    except ImportError:
        known = ", ".join(sorted(f".{ending}" for endings in _CLASSES for ending in endings))
        raise Failure(f"cannot read {path}: without ParaView there are readers for .pvd, {known}") from None
    if paraview_side.choose_reader(str(path)) is None:
        raise Failure(f"cannot read {path}: it is damaged, or ParaView has no reader for its type")
    proxy = paraview_side.open_file(path.name, str(path))

    def read(time: float | None) -> VtkObject:
        proxy.UpdatePipeline(time)
        return proxy.GetClientSideObject().GetOutputDataObject(0)

    proxy.UpdatePipelineInformation()
    times = proxy.GetProperty("TimestepValues")
    return Reader(() if times is None else tuple(times), read, recipe_for(path))


def open_by_ending(path: Path) -> Reader:
    reader = _vtk_reader(path)
    if reader is None:
        return _open_with_paraview(path)
    (reader.SetCaseFileName if reader.IsA("vtkGenericEnSightReader") else reader.SetFileName)(str(path))
    reader.UpdateInformation()
    for method, arguments in _LOAD_ALL.items():
        if hasattr(reader, method):
            getattr(reader, method)(*arguments)
    return reader_of(reader, recipe_for(path))
