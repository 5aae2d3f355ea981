"""A class for each proxy, with its XML and the methods that this names."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

# Without it, a Python Calculator upstream would get the wrapper of its base class, and then fail.
import paraview.modules.vtkPVVTKExtensionsFiltersPython  # noqa: F401
from paraview.modules.vtkRemotingCore import vtkProcessModule

from ..catalogue import FILTERS
from ..specs import Report, Setting, Spec
from .algorithm import Algorithm
from .devices import GyreDevices

Method = tuple[str, Callable[..., Any]]


def _setters(setting: Setting) -> Iterator[Method]:
    """ParaView passes an empty text as None."""
    name = setting.name

    def set_numbers(self: Algorithm, *values: float) -> None:
        if self.runner.set_numbers(name, values):
            self.Modified()

    def set_texts(self: Algorithm, *texts: str | None) -> None:
        if self.runner.set_texts(name, [text or "" for text in texts]):
            self.Modified()

    set_values = set_texts if setting.is_text else set_numbers

    def add(self: Algorithm, value: Any) -> None:
        self.lists.setdefault(name, []).append(value)
        set_values(self, *self.lists[name])

    def clear(self: Algorithm) -> None:
        self.lists.pop(name, None)
        set_values(self)

    if setting.kind in ("files", "names", "floats"):
        yield from ((f"AddTo{name}", add), (f"Clear{name}", clear))
    elif setting.kind == "function":
        yield f"Set{name}", lambda self, function: self.set_function(name, function)
    elif setting.kind != "array":
        yield f"Set{name}", set_values


def _getter(report: Report) -> Method:
    return f"Get{report.name}", lambda self: self.runner.get(report)


def _connectors(spec: Spec, port: int) -> Iterator[Method]:
    if command := spec.inputs[port].command:
        yield command, lambda self, source: self.SetInputConnection(port, source)
    if spec.inputs[port].is_multiple:
        yield f"RemoveAll{spec.inputs[port].name}", lambda self: self.RemoveAllInputConnections(port)


def _class_for(name: str, spec: Spec) -> type:
    members: dict[str, object] = dict(map(_getter, spec.reports.values()), spec=spec, __module__=__name__)
    for setting in spec.settings.values():
        members.update(_setters(setting))
    for port in range(len(spec.inputs)):
        members.update(_connectors(spec, port))
    return type(name, (Algorithm,), members)


def _keep_literals_in_traces() -> None:
    """ParaView's tracer rewrites text with line breaks into triple quotes, which breaks some of Gyre's."""
    from paraview.smtrace import PropertyTraceHelper

    rewrite = PropertyTraceHelper.create_multiline_string

    def create_multiline_string(self: Any, literal: str) -> Any:
        return literal if self.get_proxy().GetXMLName() in FILTERS else rewrite(self, literal)

    PropertyTraceHelper.create_multiline_string = create_multiline_string


CLASSES: dict[str, Any] = {name: _class_for(name, spec) for name, spec in FILTERS.items()}
CLASSES["GyreDevices"] = GyreDevices
for _name, _class in CLASSES.items():
    # This is where ParaView's decorators would leave it.
    _class._pvsm_proxy_xml = (Path(__file__).with_name("xml") / f"{_name}.xml").read_text(encoding="utf-8")
globals().update(CLASSES)

# A server writes no traces.
if vtkProcessModule.GetProcessType() in (vtkProcessModule.PROCESS_CLIENT, vtkProcessModule.PROCESS_BATCH):
    _keep_literals_in_traces()
