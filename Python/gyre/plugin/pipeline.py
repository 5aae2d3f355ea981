"""The GyreHost for one request of VTK's pipeline."""

from __future__ import annotations

import math
from typing import Any

# Until their module is imported, as on a server, the seed sources have only their base class's methods.
from vtkmodules import vtkFiltersSources  # noqa: F401
from vtkmodules.vtkCommonDataModel import VTK_3D_EXTENT

from ..library.filter import Filter
from ..library.host import Host, Port, Ranks
from ..vtk import keys, versions
from ..vtk.described import DescribedData
from ..vtk.times import times_in


def _whole_grid(algorithm: Any, port: int) -> Any:
    """None unless the input is a grid. A slice or a sample of one inherits its extent, but not its points."""
    data = algorithm.GetInputDataObject(port, 0)
    is_grid = data is not None and data.GetExtentType() == VTK_3D_EXTENT
    return keys.values_of(keys.WHOLE_EXTENT, algorithm.GetInputInformation(port, 0)) if is_grid else None


def _planned_points(algorithm: Any, port: int) -> float:
    source = algorithm.GetInputAlgorithm(port, 0)
    source = source.GetInputAlgorithm(0, 0) if source.IsA("vtkPVPostFilter") else source
    if source.IsA("vtkPointSource"):
        return float(source.GetNumberOfPoints())
    if source.IsA("vtkLineSource"):
        return float(source.GetResolution() + 1)
    if source.IsA("vtkPlaneSource"):
        return float((source.GetXResolution() + 1) * (source.GetYResolution() + 1))
    extent = _whole_grid(algorithm, port)
    return float(math.prod(max(extent[i + 1] - extent[i] + 1, 0) for i in (0, 2, 4))) if extent else 0


def _port(algorithm: Any, port: int, is_plan: bool) -> Port:
    count = algorithm.GetNumberOfInputConnections(port)
    if count == 0:
        return Port(0)
    points = _planned_points(algorithm, port) if is_plan and port > 0 and count == 1 else 0
    return Port(count, *times_in(algorithm.GetInputInformation(port, 0)), points)


class PipelineHost(Host):
    def __init__(
        self, algorithm: Any, time: float = math.nan, ranks: Ranks | None = None, is_plan: bool = False
    ) -> None:
        ports = [_port(algorithm, port, is_plan) for port in range(algorithm.GetNumberOfInputPorts())]
        super().__init__(ports, time, ranks)
        self._algorithm = algorithm
        self._connected = [port for port, each in enumerate(ports) if each.connections]
        self._times_before: dict[int, float] = {}
        self.struct.wants_face_lists = versions.HAS_FACE_LISTS
        self.struct.wants_reversed_wedges = versions.REVERSES_WEDGES
        self.struct.stamp = algorithm.GetExecutive().GetPipelineMTime()
        if not ports or algorithm.spec.outputs[0] == "vtkImageData":
            request = algorithm.GetOutputInformation(0)
            self.struct.piece = keys.UPDATE_PIECE.Get(request)
            self.struct.piece_count = keys.UPDATE_PIECE_COUNT.Get(request)
            self.struct.extent = keys.values_of(keys.UPDATE_EXTENT, request) or (0,) * 6

    def goes_on(self, fraction: float) -> bool:
        self._algorithm.UpdateProgress(fraction)
        return not self._algorithm.CheckAbort()

    def describe_input(self, port: int, connection: int, time: float | None) -> DescribedData | None:
        algorithm = self._algorithm
        source = algorithm.GetInputConnection(port, connection)
        if time is not None:
            request = algorithm.GetInputInformation(port, connection)
            if keys.UPDATE_TIME.Has(request):
                self._times_before.setdefault(port, keys.UPDATE_TIME.Get(request))
            keys.UPDATE_TIME.Set(request, time)
            if not source.GetProducer().GetExecutive().Update(source.GetIndex()):
                return None
        data, producer = algorithm.GetInputDataObject(port, connection), source.GetProducer()
        # ParaView hands each filter a fresh shallow copy on every update, whose time stamps say nothing.
        original = producer.GetInputDataObject(0, 0) if producer.IsA("vtkPVPostFilter") else data
        return None if data is None else DescribedData(data, original)

    def restore_times(self) -> None:
        """Puts back the times that the pipeline asked of the inputs, which a failed update may have
        changed."""
        for port, time in self._times_before.items():
            keys.UPDATE_TIME.Set(self._algorithm.GetInputInformation(port, 0), time)

    def request_inputs(self, planner: Filter) -> None:
        plans = planner.plan_inputs(self)
        for port in self._connected:
            plan, request = plans[port], self._algorithm.GetInputInformation(port, 0)
            if plan.wants_whole_extent and keys.WHOLE_EXTENT.Has(request):
                keys.UPDATE_EXTENT.Set(request, keys.values_of(keys.WHOLE_EXTENT, request), 6)
            if not math.isnan(plan.time):
                keys.UPDATE_TIME.Set(request, plan.time)
            if plan.is_refused:
                self._hold_back(port, request)

    def _hold_back(self, port: int, request: Any) -> None:
        """Asks for next to nothing. The sources that know nothing of pieces give all in the first."""
        whole = _whole_grid(self._algorithm, port)
        keys.UPDATE_PIECE.Set(request, 0 if whole else 1)
        keys.UPDATE_PIECE_COUNT.Set(request, 1 if whole else 2)
        if whole:
            keys.UPDATE_EXTENT.Set(request, [whole[i - i % 2] for i in range(6)], 6)
