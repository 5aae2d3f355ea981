"""Picks a reader, turns on all its arrays, and reads the last time step."""

import inspect
import os
from pathlib import Path

from paraview import make_name_valid, servermanager, simple

from . import names, openfoam, plot3d
from .errors import GyreError, failing_as, muted_stderr
from .proxies import Proxy, output_of, set_if_present

# What makes an AMR reader load every level. A level past the finest is the finest.
ALL_LEVELS = {"DefaultNumberOfLevels": 0, "Level": 128}


def check_path(path: Path) -> None:
    if not os.path.exists(path):
        raise GyreError(f"{path} does not exist")
    if not os.access(path, os.R_OK):
        raise GyreError(f"cannot read {path}: permission denied")


def name_of(path: Path) -> str:
    if case := openfoam.case_folder(path):
        return case.resolve().name
    if pair := plot3d.find_pair(path):
        return pair[0].stem.removesuffix("xyz") or path.stem
    return path.stem


def input_of(path: Path) -> Path:
    """One path for all that open the same data: a case's folder, or the grid of a PLOT3D pair."""
    if case := openfoam.case_folder(path):
        return case
    pair = plot3d.find_pair(path)
    return pair[0] if pair else path


def choose_reader(path: Path) -> Proxy:
    """The prototype of the first reader that takes the file, and reads more than its particles."""
    factory = servermanager.vtkSMProxyManager.GetProxyManager().GetReaderFactory()
    factory.UpdateAvailableReaders()
    found = factory.GetReaders(str(path), servermanager.ActiveConnection.Session)
    readers = [(found.GetString(i), found.GetString(i + 1)) for i in range(0, found.GetLength(), 3)]
    if not readers:
        if path.is_dir():
            raise GyreError(f"{path} is a folder, but not an OpenFOAM case; name a file in it")
        raise GyreError(f"cannot read {path}: it is damaged, or ParaView has no reader for its type")
    group, name = min(readers, key=lambda reader: "Particle" in reader[1])
    return servermanager.ProxyManager().GetPrototypeProxy(group, name)


def open_by_type(path: Path) -> Proxy:
    prototype = choose_reader(path)
    make = getattr(simple, make_name_valid(prototype.GetXMLLabel()))
    file_property = servermanager.vtkSMCoreUtilities.GetFileNameProperty(prototype)
    reader = make(registrationName=path.name, **{file_property: str(path)})
    reader.UpdatePipelineInformation()
    if reader.GetProperty("NumLevels") is not None or "AMR" in prototype.GetXMLName():
        for name, value in ALL_LEVELS.items():
            set_if_present(reader, name, value)
    # Some readers, CGNS's among them, load no arrays by default.
    for name in ("PointArrayStatus", "CellArrayStatus", "PointArrays", "CellArrays"):
        arrays = reader.GetProperty(name)
        if hasattr(arrays, "SelectAll"):
            arrays.SelectAll()
    return reader


def last_time(reader: Proxy) -> float | None:
    reader.UpdatePipelineInformation()
    times = reader.GetProperty("TimestepValues")
    return float(times[-1]) if times is not None and len(times) > 0 else None


def made_usable(source: Proxy, time: float | None) -> Proxy:
    """Adds the filters that ParaView's own need in order to take this data."""
    leaves = [node for node, _ in names.nodes_of(output_of(source)) if not node.IsA("vtkCompositeDataSet")]
    if leaves and all(leaf.IsA("vtkHyperTreeGrid") for leaf in leaves):
        source = simple.HyperTreeGridToUnstructuredGrid(registrationName="Leaves", Input=source)
        source.UpdatePipeline(time)
    if names.not_text(output_of(source)):
        call = "pass_with_text_names(self.GetInputDataObject(0, 0), self.GetOutputDataObject(0))"
        source = simple.ProgrammableFilter(
            registrationName="Names as text", Input=source, Script=inspect.getsource(names) + call
        )
        source.UpdatePipeline(time)
    return source


def open_file(path: Path) -> tuple[Proxy, float | None]:
    """The file's data, brought up to date, and the time that it holds."""
    check_path(path)
    with failing_as(f"cannot read {path}"), muted_stderr():
        if case := openfoam.case_folder(path):
            reader = openfoam.open_case(case)
        elif pair := plot3d.find_pair(path):
            reader = plot3d.open_pair(*pair)
        else:
            reader = open_by_type(path)
        time = last_time(reader)
        if time is not None:
            # Filters and views that are made later update at the scene's time.
            scene = simple.GetAnimationScene()
            scene.UpdateAnimationUsingDataTimeSteps()
            scene.AnimationTime = time
        reader.UpdatePipeline(time)
        source = made_usable(reader, time)
    if source.GetDataInformation().GetNumberOfCells() == 0:
        raise GyreError(f"{path} holds no mesh")
    return source, time
