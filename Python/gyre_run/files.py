"""Writes the data, the picture and the state."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from xml.sax.saxutils import escape

from paraview import simple

from . import earlier
from .errors import GyreError, failing_as
from .flow import Analysis, Feature, Flow
from .names import array_names, as_text
from .proxies import Proxy, VtkObject, output_of
from .style import SIZE

EXTENSIONS = {
    "vtkUnstructuredGrid": "vtu",
    "vtkPolyData": "vtp",
    "vtkStructuredGrid": "vts",
    "vtkRectilinearGrid": "vtr",
    "vtkImageData": "vti",
    "vtkPartitionedDataSetCollection": "vtpc",
    "vtkPartitionedDataSet": "vtpd",
    "vtkUniformGridAMR": "vthb",
    "vtkMultiBlockDataSet": "vtm",
}
ENTITIES = {'"': "&quot;", "\t": "&#9;", "\n": "&#10;", "\r": "&#13;"}


@dataclass(frozen=True)
class Written:
    data: list[Path]
    picture: Path
    state: Path


def prepare_directory(directory: Path) -> None:
    try:
        directory.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise GyreError(f"cannot make the folder {directory}: {error.strerror}") from None
    if not os.access(directory, os.W_OK):
        raise GyreError(f"cannot write to {directory}: permission denied")


@contextmanager
def names_escaped(data: VtkObject) -> Iterator[None]:
    """VTK's XML writers put the names of arrays between quotes as they are."""
    names = [(as_text(name), rename) for name, rename in array_names(data)]
    marked = [(name, rename) for name, rename in names if escape(name, ENTITIES) != name]
    for name, rename in marked:
        rename(escape(name, ENTITIES))
    try:
        yield
    finally:
        for name, rename in marked:
            rename(name)


def data_path(flow: Flow, feature: Feature, directory: Path) -> Path:
    data = output_of(feature.source)
    extension = next((extension for kind, extension in EXTENSIONS.items() if data.IsA(kind)), "pvd")
    # The suffix keeps the input safe when the output goes to its folder.
    return directory / f"{flow.name}-{feature.name.replace(' ', '-')}.{extension}"


def write_data(flow: Flow, feature: Feature, path: Path) -> None:
    writer = simple.CreateWriter(str(path), feature.source)
    with names_escaped(output_of(feature.source)):
        writer.UpdatePipeline(flow.time)


def write_state(path: Path) -> None:
    simple.SaveState(str(path))
    # A reader lists its file's arrays in the bytes that they have there, and XML must be UTF-8.
    path.write_bytes(as_text(path.read_bytes()).encode())


def write(analysis: Analysis, view: Proxy, source: Path, directory: Path) -> Written:
    flow = analysis.flow
    picture, state = (directory / f"{flow.name}-gyre.{extension}" for extension in ("png", "pvsm"))
    data = [data_path(flow, feature, directory) for feature in analysis.features]
    # A collection's pieces go into a folder of its name. Another input's data may be of another type.
    endings = ["", ".pvd", *(f".{extension}" for extension in EXTENSIONS.values())]
    taken = [picture, state, *(path.with_suffix(ending) for path in data for ending in endings)]
    try:
        with failing_as(f"cannot write to {directory}"):
            earlier.move_aside(directory, flow.name, source, taken)
            for feature, path in zip(analysis.features, data, strict=True):
                write_data(flow, feature, path)
            view.ViewSize = SIZE
            simple.SaveScreenshot(str(picture), view, ImageResolution=SIZE, CompressionLevel="9")
            write_state(state)
            earlier.note_written(directory, flow.name, source, taken)
    except OSError as error:
        raise GyreError(f"cannot write to {directory}: {error.strerror}") from None
    return Written(data, picture, state)
