"""Runs a filter for one call of its function."""

from __future__ import annotations

import contextlib
import itertools
import math
import signal
import threading
import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from . import mesh_blocks
from .catalogue import FILTERS
from .errors import GyreError, GyreWarning
from .library import header
from .library.description import Description
from .library.filter import Filter
from .library.host import Host, Port
from .library.output import EMPTY
from .mesh import Mesh
from .series import TimeSeries, from_source
from .specs import Spec

# The filters of the latest calls, oldest first, with their properties. They keep their meshes on the device.
_KEPT_FILTERS = 4
_kept: dict[str, tuple[Filter, dict[str, object]]] = {}
_stamps = itertools.count(1)


def release_memory() -> None:
    """Frees the meshes that earlier calls left on the devices. Results stay as they are."""
    _kept.clear()
    header.library().gyre_release_memory()


class _Input:
    """One connection: a dataset, or a series and the step of it that was read last."""

    def __init__(self, source: Any) -> None:
        source = from_source(source)
        self.series = source if isinstance(source, TimeSeries) else None
        self.data = None if self.series else source
        self.time = math.nan

    def describe(self, time: float | None) -> Description:
        if self.series and time is not None and (step := self.series.step_at(time)) != self.time:
            self.data = None
            self.data, self.time = self.series.read(step), step
        if isinstance(self.data, Mesh):
            description = mesh_blocks.describe(self.data)
        elif hasattr(self.data, "GetDataObjectType"):
            from .vtk.described import DescribedData

            description = DescribedData(self.data, self.data, trusts_stamps=False)
        else:
            raise TypeError(
                f"Gyre takes a VTK or PyVista dataset, or a gyre.Mesh, and not {type(self.data)}."
            )
        if self.series:
            description.time = self.time
        return description


class _CallHost(Host):
    def __init__(self, inputs: list[list[_Input]], progress: Callable[[float], object] | None) -> None:
        series = [port[0].series if port else None for port in inputs]
        super().__init__(
            [
                Port(len(port), *((each.times, each.continuous) if each else ()))
                for port, each in zip(inputs, series)
            ]
        )
        self.connections = inputs
        self.first_times: list[float] = []
        self.is_interrupted = False
        self._progress = progress
        self.struct.piece_count = 1
        self.struct.wants_face_lists = True
        # A dataset may have been edited since the last call, so only a source goes on from where it was.
        self.struct.stamp = next(_stamps) if inputs else 0

    def plan(self, runner: Filter, time: float | None) -> None:
        """Without a time, it takes the last that the filter offers, or else its input's usual one."""
        plan = runner.plan_outputs(self)
        ends = [port[0].series.usual_time for port in self.connections if port and port[0].series]
        last = plan.times[plan.time_count - 1] if plan.time_count else next(iter(ends), math.nan)
        self.struct.time, self.struct.extent = last if time is None else time, plan.extent
        self.first_times = [
            self.struct.time if math.isnan(each.time) else each.time for each in runner.plan_inputs(self)
        ]

    def goes_on(self, fraction: float) -> bool:
        if self._progress is not None:
            self._progress(fraction)
        return not self.is_interrupted

    def describe_input(self, port: int, connection: int, time: float | None) -> Description:
        source = self.connections[port][connection]
        description = source.describe(
            self.first_times[port] if time is None and source.data is None else time
        )
        if port == 0:
            self.struct.wants_reversed_wedges = description.reverses_wedges
        return description


@contextlib.contextmanager
def _interruptible(host: _CallHost) -> Iterator[None]:
    """Ctrl-C only sets a flag. Python's own handler would raise as a callback starts, where ctypes swallows
    it."""
    is_usual = threading.current_thread() is threading.main_thread()
    is_usual = is_usual and signal.getsignal(signal.SIGINT) is signal.default_int_handler
    if is_usual:
        signal.signal(signal.SIGINT, lambda *_: setattr(host, "is_interrupted", True))
    try:
        yield
    finally:
        if is_usual:
            signal.signal(signal.SIGINT, signal.default_int_handler)
    if host.is_interrupted:
        raise KeyboardInterrupt


@contextlib.contextmanager
def _filter_with(proxy: str, values: Mapping[str, object]) -> Iterator[Filter]:
    spec = FILTERS[proxy]
    # While it is out of the dictionary, no other thread can take it.
    kept = _kept.pop(spec.filter, None)
    runner, current = kept or (Filter(spec), {})
    try:
        for keyword, setting in spec.settings.items():
            value = values[keyword]
            if value is not setting.default or keyword not in current or current[keyword] is not value:
                setter = runner.set_texts if setting.is_text else runner.set_numbers
                setter(setting.name, setting.encoded(keyword, value))
                current[keyword] = value
        yield runner
    finally:
        _kept[spec.filter] = runner, current
        for name in list(_kept)[:-_KEPT_FILTERS]:
            _kept.pop(name, None)


def _connections(port: int, given: Any, is_multiple: bool) -> list[_Input]:
    if given is None and port > 0:
        return []
    if is_multiple and isinstance(given, (list, tuple)):
        return [_Input(each) for each in given]
    # Seeds may be a bare list of points.
    is_points = port > 0 and (isinstance(given, (list, tuple)) or hasattr(given, "__array_interface__"))
    return [_Input(Mesh(np.atleast_2d(given)) if is_points else given)]


def _results(host: _CallHost, spec: Spec) -> list[Any]:
    passed, types = spec.passed_port(lambda port: len(host.connections[port])), spec.outputs
    first = host.connections[passed][0].data if host.connections else None
    outputs = [host.outputs.get(port, EMPTY) for port in range(len(types))]
    if first is None or isinstance(first, Mesh):
        return [mesh_blocks.result_of(output, name, first) for output, name in zip(outputs, types)]
    from .vtk.results import results_like

    return results_like(first, host.inputs.get((passed, 0)), outputs, types)


def offered_times(proxy: str, values: Mapping[str, object]) -> tuple[float, ...]:
    """Of a source. Settings that are not among the values have their defaults."""
    defaults = {keyword: setting.default for keyword, setting in FILTERS[proxy].settings.items()}
    with _filter_with(proxy, {**defaults, **values}) as runner:
        plan = runner.plan_outputs(_CallHost([], None))
        return tuple(plan.times[: plan.time_count])


def call(
    proxy: str,
    inputs: Sequence[Any],
    values: Mapping[str, object],
    time: float | None,
    progress: Callable[[float], object] | None,
    info: dict[str, Any] | None,
) -> list[Any]:
    """Returns the outputs, of the same family as the input that they take after."""
    spec = FILTERS[proxy]
    if time is not None and math.isnan(time):
        raise ValueError("time is nan. Set it to a number.")
    ports = [_connections(port, each, spec.inputs[port].is_multiple) for port, each in enumerate(inputs)]
    host = _CallHost(ports, progress)
    with _filter_with(proxy, values) as runner:
        host.plan(runner, time)
        with _interruptible(host):
            outcome = runner.update(host)
        if info is not None:
            info.update({keyword: runner.get(report) for keyword, report in spec.reports.items()})
    if host.failure is not None:
        # Its traceback holds the host, so the host must not hold it too, or both would wait for the
        # collector.
        raise vars(host).pop("failure")
    if outcome != header.DONE:
        raise GyreError(host.error)
    for text in host.warnings:
        warnings.warn(text, GyreWarning, stacklevel=3)
    return _results(host, spec)
