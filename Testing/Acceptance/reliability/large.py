"""Inputs that give a filter seconds of work."""

from paraview import simple

from support.pipeline import proxies


def flow(resolution, cell_type="Tetrahedra"):
    """94 gives the five million cells of the benchmark."""
    return proxies["GyreTestFlow"](CellType=cell_type, Resolution=resolution, Jitter=0.2, Device="CPU")


def sphere(sides, **properties):
    return simple.Sphere(ThetaResolution=sides, PhiResolution=sides, **properties)


def cloud(count):
    return simple.PointSource(Center=[3] * 3, Radius=2, NumberOfPoints=count)
