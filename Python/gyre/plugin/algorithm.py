"""Runs one of libgyre's filters in VTK's pipeline, as vtkGyreAlgorithm does."""

from __future__ import annotations

import math
import weakref
from typing import Any, ClassVar, cast

from vtkmodules import vtkCommonDataModel
from vtkmodules.util.vtkAlgorithm import VTKPythonAlgorithmBase
from vtkmodules.vtkCommonCore import vtkWeakReference
from vtkmodules.vtkCommonDataModel import vtkDataObject
from vtkmodules.vtkCommonExecutionModel import vtkAlgorithm

from ..library import header
from ..library.filter import Filter
from ..library.header import Kind
from ..specs import Spec
from ..vtk import keys
from ..vtk.functions import properties_of
from ..vtk.ranks import global_ranks
from ..vtk.results import CLASSES, fill_output, new_output_for
from . import messages
from .pipeline import PipelineHost

_USER_ERROR = 40000  # vtkErrorCode::UserError
_ASSOCIATIONS = {
    vtkDataObject.FIELD_ASSOCIATION_POINTS: "POINTS",
    vtkDataObject.FIELD_ASSOCIATION_CELLS: "CELLS",
    vtkDataObject.FIELD_ASSOCIATION_POINTS_THEN_CELLS: "POINTS_THEN_CELLS",
}
# VTK searches the whole pipeline for cycles whenever Python drops a wrapper of any part of it, which would
# take most of a small update. So those wrappers are kept, but no longer than the algorithm's own.
_wrappers: weakref.WeakKeyDictionary[Algorithm, list[Any]] = weakref.WeakKeyDictionary()


def _keep_wrappers(algorithm: Algorithm, inputs: Any, outputs: Any) -> None:
    parts = [inputs, outputs, algorithm.GetExecutive()]
    parts += map(outputs.GetInformationObject, range(len(algorithm.spec.outputs)))
    for port, vector in enumerate(inputs):
        if vector.GetNumberOfInformationObjects():
            parts += vector.GetInformationObject(0), algorithm.GetInputAlgorithm(port, 0)
    _wrappers[algorithm] = parts


def _offer(plan: header.OutputPlan, port: int, has_own_type: bool, output: Any) -> None:
    if times := plan.times[: plan.time_count]:
        keys.TIME_STEPS.Set(output, times, len(times))
        keys.TIME_RANGE.Set(output, (times[0], times[-1]), 2)
    if port == 0 and plan.kind in (Kind.IMAGE, Kind.RECTILINEAR):
        keys.WHOLE_EXTENT.Set(output, plan.extent[:], 6)
        output.Set(vtkDataObject.ORIGIN(), plan.origin[:], 3)
        output.Set(vtkDataObject.SPACING(), plan.spacing[:], 3)
    elif has_own_type:
        keys.WHOLE_EXTENT.Remove(output)
    if plan.splits != header.SPLITS_AS_INPUT:
        ways = keys.SPLITS_IN_PIECES, keys.SPLITS_IN_EXTENTS
        offered, other = ways if plan.splits == header.SPLITS_IN_PIECES else reversed(ways)
        offered.Set(output, 1)
        other.Remove(output)


class Algorithm(VTKPythonAlgorithmBase):  # type: ignore[misc]
    """After an error every output is empty, and GetErrorCode() is set."""

    spec: ClassVar[Spec]

    def __init__(self) -> None:
        super().__init__(nInputPorts=len(self.spec.inputs), nOutputPorts=len(self.spec.outputs))
        # VTK keeps our attributes until some later object goes, but drops this helper at once, and so the
        # mesh.
        helper = self.InternalAlgorithm()
        helper.runner = Filter(self.spec)
        self.SetPythonObject(helper)
        self.runner = cast("Filter", weakref.proxy(helper.runner))
        self.lists: dict[str, list[Any]] = {}
        # For each property, its implicit function and the tag of the observer on that.
        self._functions: dict[str, tuple[Any, int]] = {}
        # The time that the output which asks for an update wants.
        self._asked_time = math.nan
        self._error_code = 0

    def set_function(self, name: str, function: Any) -> None:
        """Python cannot override GetMTime(), so an observer passes the function's changes on."""
        if (known := self._functions.pop(name, None)) is not None:
            known[0].RemoveObserver(known[1])
        if function is not None:
            # The wrapper of this algorithm may go and come again, and the function must not keep it alive.
            owner = vtkWeakReference()
            owner.Set(self)
            tag = function.AddObserver("ModifiedEvent", lambda *_: owner.Get() and owner.Get().Modified())
            self._functions[name] = function, tag
        self.Modified()

    def IgnoreHelper(self, _helper: Any) -> None:
        """ParaView needs a method for a property that holds a proxy, even if that is ignored."""

    def GetErrorCode(self) -> int:
        return self._error_code

    def FillInputPortInformation(self, port: int, information: Any) -> int:
        information.Set(vtkAlgorithm.INPUT_REQUIRED_DATA_TYPE(), "vtkDataSet")
        information.Append(vtkAlgorithm.INPUT_REQUIRED_DATA_TYPE(), "vtkCompositeDataSet")
        information.Append(vtkAlgorithm.INPUT_REQUIRED_DATA_TYPE(), "vtkHyperTreeGrid")
        information.Set(vtkAlgorithm.INPUT_IS_OPTIONAL(), int(self.spec.inputs[port].is_optional))
        information.Set(vtkAlgorithm.INPUT_IS_REPEATABLE(), int(self.spec.inputs[port].is_multiple))
        return 1

    def FillOutputPortInformation(self, port: int, information: Any) -> int:
        name = self.spec.outputs[port]
        information.Set(vtkDataObject.DATA_TYPE_NAME(), "vtkDataObject" if name == "input" else name)
        return 1

    def ProcessRequest(self, request: Any, inputs: Any, outputs: Any) -> int:
        method = _METHODS.get(request.GetRequest())
        return 1 if method is None else method(self, request, inputs, outputs)

    def _passed_port(self) -> int:
        return self.spec.passed_port(self.GetNumberOfInputConnections)

    def RequestDataObject(self, _request: Any, inputs: Any, outputs: Any) -> int:
        if self.spec.outputs[0] == "input":
            if (data := vtkDataObject.GetData(inputs[self._passed_port()])) is None:
                return 0
            if (
                output := vtkDataObject.GetData(outputs)
            ) is not None and output.GetClassName() == data.GetClassName():
                return 1
            like = new_output_for(data)
        elif self.spec.outputs[0] == "vtkDataSet":
            like = getattr(
                vtkCommonDataModel, CLASSES[Kind(self.runner.plan_outputs(PipelineHost(self)).kind)]
            )()
        else:
            return 1
        output = vtkDataObject.GetData(outputs)
        if output is None or output.GetDataObjectType() != like.GetDataObjectType():
            outputs.GetInformationObject(0).Set(vtkDataObject.DATA_OBJECT(), like)
        return 1

    def RequestInformation(self, _request: Any, inputs: Any, outputs: Any) -> int:
        _keep_wrappers(self, inputs, outputs)
        if passed := self._passed_port():
            # The pipeline has copied those of the first input.
            for key in (keys.WHOLE_EXTENT, vtkDataObject.ORIGIN(), vtkDataObject.SPACING()):
                key.ShallowCopy(inputs[passed].GetInformationObject(0), outputs.GetInformationObject(0))
        plan = self.runner.plan_outputs(PipelineHost(self))
        for port, name in enumerate(self.spec.outputs):
            _offer(plan, port, name != "input", outputs.GetInformationObject(port))
        return 1

    def RequestUpdateExtent(self, request: Any, _inputs: Any, outputs: Any) -> int:
        asking = outputs.GetInformationObject(max(keys.ASKING_PORT.Get(request), 0))
        self._asked_time = keys.UPDATE_TIME.Get(asking) if keys.UPDATE_TIME.Has(asking) else math.nan
        # VTK keeps the input arrays, and tells no subclass when they change.
        for setting in self.spec.settings.values():
            if setting.kind == "array":
                array = self.GetInputArrayInformation(setting.array_index)
                association = _ASSOCIATIONS.get(keys.FIELD_ASSOCIATION.Get(array), "NONE")
                self.runner.set_texts(setting.name, (association, keys.FIELD_NAME.Get(array) or ""))
        for name, (function, _) in self._functions.items():
            for part, values in properties_of(name, function).items():
                self.runner.set_numbers(part, values)
        PipelineHost(self, self._asked_time, is_plan=True).request_inputs(self.runner)
        return 1

    def RequestData(self, _request: Any, _inputs: Any, outputs: Any) -> int:
        targets = [vtkDataObject.GetData(outputs, port) for port in range(len(self.spec.outputs))]
        # The memory of the last results can be used again once VTK has let go of it.
        for target in targets:
            target.Initialize()
        host = PipelineHost(self, self._asked_time, global_ranks())
        outcome = self.runner.update(host)
        for text in host.warnings:
            messages.show(self, text, is_error=False)
        self._error_code = _USER_ERROR if outcome == header.FAILED else 0
        if outcome == header.DONE:
            for port, output in host.outputs.items():
                fill_output(output, host.inputs.get((self._passed_port(), 0)), targets[port])
            return 1
        host.restore_times()
        if outcome == header.ABORTED:
            self.SetAbortOutput(True)
        else:
            messages.show(self, host.error + (f" {host.failure!r}" if host.failure else ""), is_error=True)
        # If this returned 0, the pipeline would keep this request's extent, and the next valid request could
        # fail.
        return 1


_METHODS = {
    keys.REQUEST_DATA_OBJECT: Algorithm.RequestDataObject,
    keys.REQUEST_INFORMATION: Algorithm.RequestInformation,
    keys.REQUEST_UPDATE_EXTENT: Algorithm.RequestUpdateExtent,
    keys.REQUEST_DATA: Algorithm.RequestData,
}
