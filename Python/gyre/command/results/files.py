"""Writes the data and the picture."""

from __future__ import annotations

import functools
import importlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from xml.sax.saxutils import escape

from vtkmodules.vtkCommonCore import vtkFloatArray
from vtkmodules.vtkCommonDataModel import vtkPolyData
from vtkmodules.vtkIOImage import vtkPNGWriter
from vtkmodules.vtkIOXML import vtkXMLPolyDataWriter

from ..analysis.flow import Feature
from ..errors import Failure, Status
from ..names import array_names, as_text
from ..picture.scene import Scene
from ..recipe import VtkObject
from ..vtk_log import failing_as, muted_stderr
from .folder import Folder

# The ending and the writer for each class. From VTK 9.6 on, an AMR dataset is a collection too.
FORMATS = {
    "vtkUnstructuredGrid": ("vtu", "UnstructuredGrid"),
    "vtkPolyData": ("vtp", "PolyData"),
    "vtkStructuredGrid": ("vts", "StructuredGrid"),
    "vtkRectilinearGrid": ("vtr", "RectilinearGrid"),
    "vtkImageData": ("vti", "ImageData"),
    "vtkUniformGridAMR": ("vthb", "UniformGridAMR"),
    "vtkPartitionedDataSetCollection": ("vtpc", "PartitionedDataSetCollection"),
    "vtkPartitionedDataSet": ("vtpd", "PartitionedDataSet"),
    "vtkMultiBlockDataSet": ("vtm", "MultiBlockData"),
}
ENTITIES = {'"': "&quot;", "\t": "&#9;", "\n": "&#10;", "\r": "&#13;"}


@functools.cache
def _writers_escape_names() -> bool:
    """Up to some version, VTK's XML writers put the names of arrays between quotes as they are."""
    data, array, writer = vtkPolyData(), vtkFloatArray(), vtkXMLPolyDataWriter()
    array.SetName("&")
    array.InsertNextValue(0)
    data.GetFieldData().AddArray(array)
    writer.SetInputData(data)
    writer.WriteToOutputStringOn()
    writer.Write()
    return "&amp;" in writer.GetOutputString()


@contextmanager
def _names_escaped(data: VtkObject) -> Iterator[None]:
    names = [(as_text(name), rename) for name, rename in array_names(data)]
    marked = [
        (name, rename)
        for name, rename in names
        if escape(name, ENTITIES) != name and not _writers_escape_names()
    ]
    for name, rename in marked:
        rename(escape(name, ENTITIES))
    try:
        yield
    finally:
        for name, rename in marked:
            rename(name)


def _new_writer(kind: str) -> Any:
    """Those of partitions have moved between these modules."""
    name = f"vtkXML{kind}Writer"
    modules = (importlib.import_module(f"vtkmodules.{module}") for module in ("vtkIOXML", "vtkIOParallelXML"))
    return next(getattr(module, name) for module in modules if hasattr(module, name))()


def _write(writer: Any, data: VtkObject, path: Path) -> Path:
    writer.SetFileName(str(path))
    writer.SetInputDataObject(data)
    writer.Write()
    if writer.GetErrorCode() or not path.is_file():
        raise Failure(f"cannot write {path}; is the disk full?", Status.NOT_WRITTEN)
    return path


def write_data(feature: Feature, folder: Folder, number: int | None) -> Path:
    data = feature.source.data
    ending, kind = next((format_ for name, format_ in FORMATS.items() if data.IsA(name)), ("", ""))
    if not ending:
        raise Failure(
            f"VTK has no file format for the {feature.name}, a {data.GetClassName()}", Status.NOT_WRITTEN
        )
    writer = _new_writer(kind)
    # Compressing and encoding would take longer than all the rest.
    writer.SetCompressorTypeToNone()
    writer.SetEncodeAppendedData(False)
    writer.SetHeaderTypeToUInt64()
    with folder.writing(), _names_escaped(data):
        return _write(writer, data, folder.path(feature.name, ending, number))


def clear_picture(name: str, folder: Folder, number: int | None) -> Path:
    """An earlier picture must not pass for this run's."""
    path = folder.path(name, "png", number)
    with folder.writing():
        path.unlink(missing_ok=True)
    return path


def write_picture(scene: Scene, name: str, folder: Folder, number: int | None) -> Path:
    path = clear_picture(name, folder, number)
    # VTK warns of each way to OpenGL that it tries before the one that works.
    with failing_as("cannot draw the picture", Status.NO_PICTURE, warns=False), muted_stderr():
        try:
            from ..picture import render

            image = render.draw(scene)
        except ImportError as error:
            raise Failure(f"cannot draw the picture: {error}", Status.NO_PICTURE) from None
    with folder.writing():
        return _write(vtkPNGWriter(), image, path)
