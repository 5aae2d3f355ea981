"""The keys of VTK's pipeline.

Call a key's methods with the information, and not the reverse. vtkInformation has some twenty overloads of
each, and choosing among them takes many times as long as the call.
"""

from __future__ import annotations

from typing import Any

from vtkmodules.vtkCommonDataModel import vtkCompositeDataSet, vtkDataObject
from vtkmodules.vtkCommonExecutionModel import vtkAlgorithm
from vtkmodules.vtkCommonExecutionModel import vtkStreamingDemandDrivenPipeline as _Pipeline

BLOCK_NAME = vtkCompositeDataSet.NAME()
DATA_TIME = vtkDataObject.DATA_TIME_STEP()
FIELD_ASSOCIATION = vtkDataObject.FIELD_ASSOCIATION()
FIELD_NAME = vtkDataObject.FIELD_NAME()

SPLITS_IN_PIECES = vtkAlgorithm.CAN_HANDLE_PIECE_REQUEST()
SPLITS_IN_EXTENTS = vtkAlgorithm.CAN_PRODUCE_SUB_EXTENT()
TIME_RANGE = _Pipeline.TIME_RANGE()
TIME_STEPS = _Pipeline.TIME_STEPS()
WHOLE_EXTENT = _Pipeline.WHOLE_EXTENT()

ASKING_PORT = _Pipeline.FROM_OUTPUT_PORT()
UPDATE_EXTENT = _Pipeline.UPDATE_EXTENT()
UPDATE_PIECE = _Pipeline.UPDATE_PIECE_NUMBER()
UPDATE_PIECE_COUNT = _Pipeline.UPDATE_NUMBER_OF_PIECES()
UPDATE_TIME = _Pipeline.UPDATE_TIME_STEP()

REQUEST_DATA_OBJECT = _Pipeline.REQUEST_DATA_OBJECT()
REQUEST_INFORMATION = _Pipeline.REQUEST_INFORMATION()
REQUEST_UPDATE_EXTENT = _Pipeline.REQUEST_UPDATE_EXTENT()
REQUEST_DATA = _Pipeline.REQUEST_DATA()


def values_of(key: Any, information: Any) -> tuple[Any, ...]:
    """Of a vector key, whose own Get() gives an address. Empty where it is not set."""
    return tuple(information.Get(key)) if key.Length(information) else ()
