"""The GyreHost of one call, whose callbacks are methods."""

from __future__ import annotations

import ctypes
import math
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, Protocol

from . import header
from .description import Description
from .output import Output, read_output


class Port(NamedTuple):
    """What is known of an input before it is read."""

    connections: int
    times: Sequence[float] = ()
    is_continuous: bool = False
    planned_points: float = 0


class Ranks(Protocol):
    """Memory is given by its address."""

    rank: int
    count: int
    group: int

    def send(self, rank: int, start: int, size: int) -> None: ...
    def receive(self, rank: int, start: int, size: int) -> None: ...


class Host:
    """A subclass reads the inputs. The first exception of any callback is kept in `failure`."""

    def __init__(
        self, ports: Sequence[Port] = (), time: float = math.nan, ranks: Ranks | None = None
    ) -> None:
        self.ranks = ranks
        self.warnings: list[str] = []
        self.error = ""
        self.failure: BaseException | None = None
        self.outputs: dict[int, Output] = {}
        self.inputs: dict[tuple[int, int], Description] = {}
        self.case: Description | None = None

        inputs = (header.Input * len(ports))()
        for slot, port in zip(inputs, ports):
            slot.times, slot.time_count = (ctypes.c_double * len(port.times))(*port.times), len(port.times)
            slot.is_continuous, slot.connections = port.is_continuous, port.connections
            slot.planned_points = port.planned_points
        # Its address stands for it, since a reference would keep it and all its arrays for the collector.
        self.struct = header.Host(id(self), 0, 1, None, *_CALLBACKS, inputs, len(ports), time=time)
        if ranks is not None:
            self.struct.rank, self.struct.rank_count, self.struct.group = ranks.rank, ranks.count, ranks.group

    def goes_on(self, fraction: float) -> bool:
        """Hears of the progress, and may abort."""
        return True

    def describe_input(self, port: int, connection: int, time: float | None) -> Description | None:
        """Brings the input to the time, if one is given. None is a failure."""
        return None


def _guarded(work: Callable[..., bool | None]) -> Callable[..., int]:
    def callback(host: Host, *arguments: object) -> int:
        try:
            return work(host, *arguments) is not False
        except BaseException as failure:
            host.failure = host.failure or failure
            return 0

    return callback


def _report(host: Host, is_error: int, text: bytes) -> None:
    message = text.decode(errors="backslashreplace")
    if is_error:
        host.error = message
    else:
        host.warnings.append(message)


def _read_input(host: Host, port: int, connection: int, time: float, data: Any) -> bool:
    # The last time step goes before the next one needs the memory.
    host.inputs.pop((port, connection), None)
    description = host.describe_input(port, connection, None if math.isnan(time) else time)
    if description is None:
        return False
    host.inputs[port, connection], data[0] = description, description.finish()
    return True


def _read_case(host: Host, request: Any, data: Any) -> None:
    from ..vtk.case_reader import describe_patches  # Only VTK's datasets come from a case.

    wanted = request.contents
    host.case = describe_patches(
        wanted.folder, wanted.patches[: wanted.patch_count], wanted.with_zones, wanted.time
    )
    data[0] = host.case.finish()


def _write_output(host: Host, port: int, data: Any) -> None:
    host.outputs[port] = read_output(data.contents)


_CALLBACKS = (
    header.Message(_guarded(lambda host, *arguments: host.ranks.send(*arguments))),
    header.Message(_guarded(lambda host, *arguments: host.ranks.receive(*arguments))),
    None,  # VTK does not wrap its non-blocking calls for Python, so there is no post or wait.
    None,
    header.Progress(_guarded(lambda host, fraction: host.goes_on(fraction))),
    header.Report(_report),
    header.ReadInput(_guarded(_read_input)),
    header.ReadCase(_guarded(_read_case)),
    header.WriteOutput(_guarded(_write_output)),
)
