"""Small helpers for ParaView's proxies."""

from typing import Any, TypeAlias

from paraview import simple

# ParaView makes its proxy classes at run time, so they have no static type.
Proxy: TypeAlias = Any
VtkObject: TypeAlias = Any


def output_of(source: Proxy) -> VtkObject:
    """The source's data, uncopied: the server is this process."""
    return source.GetClientSideObject().GetOutputDataObject(0)


def set_if_present(proxy: Proxy, name: str, value: int) -> None:
    """Sets a property by its XML name, which unlike its label holds across ParaView's versions."""
    found = proxy.SMProxy.GetProperty(name)
    if found is not None:
        found.SetElement(0, value)
        proxy.UpdateVTKObjects()


def block_paths(source: Proxy) -> dict[int, str]:
    """The path of each node of the source's tree of blocks, by composite index."""
    tree = source.GetDataInformation().GetHierarchy()
    nodes = tree.GetChildNodes(0, True) if tree is not None else ()
    return {index: tree.GetNodePath(node) for node in nodes for index in tree.GetDataSetIndices(node, False)}


def select_blocks(source: Proxy, indices: list[int], name: str) -> Proxy:
    """The blocks with these composite indices."""
    paths = block_paths(source)
    if not paths:  # bare partitions cannot be told apart
        return source
    # A partition has no node. It is selected through its parent, the last node before it.
    nodes = {max(node for node in paths if node <= index) for index in indices}
    selectors = [paths[node] for node in sorted(nodes)]
    return simple.ExtractBlock(registrationName=name, Input=source, Selectors=selectors)
