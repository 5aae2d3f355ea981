"""Runs one of libgyre's filters in VTK's pipeline, as vtkGyreAlgorithm does."""

from __future__ import annotations

import math
from typing import Any, ClassVar

from vtkmodules import vtkCommonDataModel
from vtkmodules.util.vtkAlgorithm import VTKPythonAlgorithmBase
from vtkmodules.vtkCommonDataModel import vtkDataObject
from vtkmodules.vtkCommonExecutionModel import vtkAlgorithm
from vtkmodules.vtkCommonExecutionModel import vtkStreamingDemandDrivenPipeline as Keys

from ..library import header
from ..library.filter import Filter
from ..library.header import Kind
from ..specs import Spec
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


def _offer(plan: header.OutputPlan, port: int, has_own_type: bool, output: Any) -> None:
    if times := plan.times[: plan.time_count]:
        output.Set(Keys.TIME_STEPS(), times, len(times))
        output.Set(Keys.TIME_RANGE(), (times[0], times[-1]), 2)
    if port == 0 and plan.kind == Kind.IMAGE:
        output.Set(Keys.WHOLE_EXTENT(), plan.extent[:], 6)
        output.Set(vtkDataObject.ORIGIN(), plan.origin[:], 3)
        output.Set(vtkDataObject.SPACING(), plan.spacing[:], 3)
    elif has_own_type:
        output.Remove(Keys.WHOLE_EXTENT())
    if plan.splits != header.SPLITS_AS_INPUT:
        keys = vtkAlgorithm.CAN_HANDLE_PIECE_REQUEST(), vtkAlgorithm.CAN_PRODUCE_SUB_EXTENT()
        offered, other = keys if plan.splits == header.SPLITS_IN_PIECES else reversed(keys)
        output.Set(offered, 1)
        output.Remove(other)


class Algorithm(VTKPythonAlgorithmBase):  # type: ignore[misc]
    """After an error every output is empty, and GetErrorCode() is set."""

    spec: ClassVar[Spec]

    def __init__(self) -> None:
        super().__init__(nInputPorts=len(self.spec.inputs), nOutputPorts=len(self.spec.outputs))
        self.runner = runner = Filter(self.spec)
        self.names: dict[str, list[str]] = {}
        # The time that the output which asks for an update wants.
        self._asked_time = math.nan
        self._error_code = 0
        # VTK would keep the attributes, and so the mesh, until some later object goes.
        self.AddObserver("DeleteEvent", lambda *_: runner.close())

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

    def RequestDataObject(self, _request: Any, inputs: Any, outputs: Any) -> int:
        if self.spec.outputs[0] == "input":
            if (data := vtkDataObject.GetData(inputs[0])) is None:
                return 0
            like = new_output_for(data)
        elif self.spec.outputs[0] == "vtkDataSet":
            like = getattr(vtkCommonDataModel, CLASSES[Kind(self.runner.plan_outputs(PipelineHost(self)).kind)])()
        else:
            return 1
        output = vtkDataObject.GetData(outputs)
        if output is None or output.GetDataObjectType() != like.GetDataObjectType():
            outputs.GetInformationObject(0).Set(vtkDataObject.DATA_OBJECT(), like)
        return 1

    def RequestInformation(self, _request: Any, _inputs: Any, outputs: Any) -> int:
        plan = self.runner.plan_outputs(PipelineHost(self))
        for port, name in enumerate(self.spec.outputs):
            _offer(plan, port, name != "input", outputs.GetInformationObject(port))
        return 1

    def RequestUpdateExtent(self, request: Any, _inputs: Any, outputs: Any) -> int:
        asking = outputs.GetInformationObject(max(request.Get(Keys.FROM_OUTPUT_PORT()), 0))
        self._asked_time = asking.Get(Keys.UPDATE_TIME_STEP()) if asking.Has(Keys.UPDATE_TIME_STEP()) else math.nan
        # VTK keeps the input arrays, and tells no subclass when they change.
        for setting in self.spec.settings.values():
            if setting.kind == "array":
                array = self.GetInputArrayInformation(setting.array_index)
                association = _ASSOCIATIONS.get(array.Get(vtkDataObject.FIELD_ASSOCIATION()), "NONE")
                self.runner.set_texts(setting.name, (association, array.Get(vtkDataObject.FIELD_NAME()) or ""))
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
                fill_output(output, host.inputs.get((0, 0)), targets[port])
            return 1
        host.restore_times()
        if outcome == header.ABORTED:
            self.SetAbortOutput(True)
        else:
            messages.show(self, host.error + (f" {host.failure!r}" if host.failure else ""), is_error=True)
        # If this returned 0, the pipeline would keep this request's extent, and the next valid request could fail.
        return 1
