"""What a state's script needs beyond paraview.simple.

The script holds a copy, so this imports nothing of Gyre's.
"""

import inspect
from typing import Any

from paraview import make_name_valid, servermanager, simple

# What makes an AMR reader load every level. A level past the finest is the finest.
ALL_LEVELS = {"DefaultNumberOfLevels": 0, "Level": 128}


def load_gyre(plugin: str) -> None:
    if not hasattr(simple, "GyreGradient"):
        # Debian's ParaView 5.11.0 loads no Python plugin without this.
        vars(inspect).setdefault("getargspec", inspect.getfullargspec)
        simple.LoadPlugin(plugin, ns=vars(simple))


def set_if_present(proxy: Any, name: str, value: int) -> None:
    """Sets a property by its XML name, which unlike its label holds across ParaView's versions."""
    found = proxy.SMProxy.GetProperty(name)
    if found is not None:
        found.SetElement(0, value)
        proxy.UpdateVTKObjects()


def choose_reader(path: str) -> Any:
    """The prototype of the first reader that takes the file, and reads more than its particles; or None."""
    factory = servermanager.vtkSMProxyManager.GetProxyManager().GetReaderFactory()
    factory.UpdateAvailableReaders()
    found = factory.GetReaders(path, servermanager.ActiveConnection.Session)
    readers = [(found.GetString(i), found.GetString(i + 1)) for i in range(0, found.GetLength(), 3)]
    if not readers:
        return None
    group, name = min(readers, key=lambda reader: "Particle" in reader[1] or "Table" in reader[1])
    return servermanager.ProxyManager().GetPrototypeProxy(group, name)


def open_file(registrationName: str, path: str) -> Any:
    """With all its arrays and levels."""
    prototype = choose_reader(path)
    make = getattr(simple, make_name_valid(prototype.GetXMLLabel()))
    file_property = servermanager.vtkSMCoreUtilities.GetFileNameProperty(prototype)
    reader = make(registrationName=registrationName, **{file_property: path})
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


def open_case(
    registrationName: str, path: str, is_decomposed: bool, skips_zero: bool, regions: list[str]
) -> Any:
    reader = simple.OpenFOAMReader(
        registrationName=registrationName,
        CaseType="Decomposed Case" if is_decomposed else "Reconstructed Case",
        FileName=path,  # last, because setting it reads the case
    )
    for name, value in {"DecomposePolyhedra": 0, "CreateCellToPoint": 0, "SkipZeroTime": skips_zero}.items():
        set_if_present(reader, name, int(value))
    reader.UpdatePipelineInformation()
    reader.MeshRegions = regions
    reader.CellArrays = reader.CellArrays.Available
    return reader


def netcdf_source(registrationName: str, script: str, arguments: Any, times: tuple[float, ...]) -> Any:
    """`script` defines read_netcdf(), which takes the arguments and a time."""
    # ParaView runs a script inside a function, whose own functions would not see each other.
    start = (
        f"names = {{}}\nexec({script!a}, names)\n"
        "keys, information = self.GetExecutive(), self.GetOutputInformation(0)\n"
        f"def read(time, read=names['read_netcdf']): return read(*{arguments!a}, time)\n"
    )
    offer = "information.Set(keys.WHOLE_EXTENT(), read(0).GetExtent(), 6)\n"
    if len(times) > 1:
        offer += f"information.Set(keys.TIME_STEPS(), {times}, {len(times)})\n"
        offer += f"information.Set(keys.TIME_RANGE(), {times[0], times[-1]}, 2)\n"
    return simple.ProgrammableSource(
        registrationName=registrationName,
        OutputDataSetType="vtkRectilinearGrid",
        ScriptRequestInformation=start + offer,
        Script=start + "self.GetOutput().ShallowCopy(read(information.Get(keys.UPDATE_TIME_STEP())))",
    )


def go_to(source: Any, time: float) -> None:
    """Filters and views that are made later update at the scene's time."""
    source.UpdatePipelineInformation()
    scene = simple.GetAnimationScene()
    scene.UpdateAnimationUsingDataTimeSteps()
    scene.AnimationTime = time
    source.UpdatePipeline(time)


def select_blocks(registrationName: str, Input: Any, indices: list[int]) -> Any:
    """The blocks with these composite indices."""
    Input.UpdatePipeline(simple.GetAnimationScene().AnimationTime)
    tree = Input.GetDataInformation().GetHierarchy()
    nodes = tree.GetChildNodes(0, True) if tree is not None else ()
    paths = {index: tree.GetNodePath(node) for node in nodes for index in tree.GetDataSetIndices(node, False)}
    if not paths:  # bare partitions cannot be told apart
        return Input
    # A partition has no node. It is selected through its parent, the last node before it.
    chosen = {max(node for node in paths if node <= index) for index in indices}
    selectors = [paths[node] for node in sorted(chosen)]
    return simple.ExtractBlock(registrationName=registrationName, Input=Input, Selectors=selectors)


def spheres(**properties: Any) -> Any:
    dots = simple.Glyph(
        GlyphType="Sphere", GlyphMode="All Points", ScaleArray=["POINTS", "No scale array"], **properties
    )
    dots.GlyphType.ThetaResolution = dots.GlyphType.PhiResolution = 16
    return dots


def make_view(**properties: Any) -> Any:
    # ParaView would otherwise reset the camera at the first render.
    simple._DisableFirstRenderCameraReset()
    view = simple.GetActiveViewOrCreate("RenderView")
    simple.SetProperties(view, ViewTime=simple.GetAnimationScene().AnimationTime, **properties)
    return view


def show(source: Any, view: Any, shift: tuple[float, ...] = (), **properties: Any) -> Any:
    display = simple.Show(source, view)
    if shift:
        # It was Position before ParaView 6.
        properties["Translation" if "Translation" in display.ListProperties() else "Position"] = shift
    simple.SetProperties(display, **properties)
    return display


def colour(
    display: Any, view: Any, array: tuple[str, str, str], scale: dict[str, Any], legend: dict[str, Any]
) -> None:
    """`array` is an association, a name and a component."""
    simple.ColorBy(display, array)
    colours = simple.GetColorTransferFunction(array[1])
    simple.SetProperties(colours, AutomaticRescaleRangeMode="Never", **scale)
    display.SetScalarBarVisibility(view, True)
    simple.SetProperties(simple.GetScalarBar(colours, view), **legend)
