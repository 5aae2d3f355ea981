"""Runs the two filters on surfaces."""

from paraview import simple
from vtkmodules.util.numpy_support import vtk_to_numpy

from fronts.surfaces import Surface
from support.pipeline import Stage, listening, run

STENCILS = ("Two Ring", "One And A Half Ring")
COLUMNS = ("Time", "Area", "Volume", "Triangles", "Components", "VolumeFromDivergence")


def curved(surface, stencil=STENCILS[0]):
    """The curvature arrays, by name."""
    return Surface.of(run("GyreSurfaceCurvature", surface.poly_data(), Stencil=stencil)).arrays


class Tracker(Stage):
    """GyreFrontTracking on a Surface or on data, with a flow that is data or a proxy."""

    def __init__(self, surface, flow=None, **properties):
        self._flow = None
        if flow is not None and not hasattr(flow, "SMProxy"):
            self._flow = simple.TrivialProducer()
            self._flow.GetClientSideObject().SetOutput(flow)
        connection = {} if flow is None else {"Flow": flow if self._flow is None else self._flow}
        data = surface.poly_data() if isinstance(surface, Surface) else surface
        super().__init__("GyreFrontTracking", data, **connection | properties)

    def __exit__(self, *_):
        super().__exit__()
        if self._flow is not None:
            simple.Delete(self._flow)

    def at(self, time, warning=None):
        """The front, as playing gets it: nothing is marked as changed. Fails on any other message."""
        with listening() as messages:
            self.proxy.UpdatePipeline(time)
        expected = [] if warning is None else [True]
        if (
            messages.errors
            or [warning is not None and warning in text for text in messages.warnings] != expected
        ):
            raise AssertionError(f"unexpected {messages}")
        return Surface.of(self.output)

    def play(self, closed=True):
        """Yields each frame's time and front, which must be a manifold."""
        self.proxy.UpdatePipelineInformation()
        for time in list(self.proxy.TimestepValues):
            front = self.at(time)
            front.check_manifold(closed)
            yield time, front

    def table(self):
        table = self.algorithm.GetOutputDataObject(1)
        return {name: vtk_to_numpy(table.GetColumnByName(name)).copy() for name in COLUMNS}


def tracked(surface, time, flow=None, **properties):
    """The front at the last of a few frames."""
    with Tracker(surface, flow, **{"EndTime": time, "NumberOfFrames": 3} | properties) as tracker:
        return tracker.at(time)
