"""Times one of VTK's filters on a new mesh, for vtk_peer.py. It reads a job and prints the times, as JSON."""

import json
import statistics
import sys
import time
from collections.abc import Callable
from functools import partial
from typing import Any

import vtkmodules.all  # noqa: F401  A user's import, which registers the overrides.
from vtkmodules.vtkCommonCore import vtkObjectFactory, vtkSMPTools, vtkVersion
from vtkmodules.vtkCommonDataModel import vtkDataObject, vtkPlane
from vtkmodules.vtkFiltersCore import vtkContourFilter, vtkCutter, vtkResampleToImage, vtkVectorNorm
from vtkmodules.vtkFiltersFlowPaths import vtkStreamTracer, vtkVortexCore
from vtkmodules.vtkFiltersGeneral import vtkGradientFilter
from vtkmodules.vtkIOXML import vtkXMLGenericDataObjectReader

Job = dict[str, Any]
# Further runs of a filter are left out once it has taken this long.
PATIENCE_SECONDS = 20


def _read(path: str) -> Any:
    reader = vtkXMLGenericDataObjectReader()
    reader.SetFileName(path)
    reader.Update()
    return reader.GetOutput()


def _gradient(association: int, _job: Job) -> Any:
    gradient = vtkGradientFilter()
    gradient.SetInputArrayToProcess(0, 0, 0, association, "Velocity")
    return gradient


def _cores(_job: Job) -> Any:
    cores = vtkVortexCore()
    cores.SetInputArrayToProcess(0, 0, 0, vtkDataObject.POINT, "Velocity")
    return cores


def _streamlines(job: Job) -> Any:
    tracer = vtkStreamTracer()
    tracer.SetSourceData(_read(job["SeedSource"]))
    tracer.SetInputArrayToProcess(0, 0, 0, vtkDataObject.POINT, "Velocity")
    tracer.SetIntegratorTypeToRungeKutta4()
    tracer.SetIntegrationDirectionToForward()
    tracer.SetIntegrationStepUnit(tracer.LENGTH_UNIT)
    tracer.SetInitialIntegrationStep(job["InitialStepLength"])
    tracer.SetMaximumNumberOfSteps(job["MaximumSteps"])
    tracer.SetMaximumPropagation(job["MaximumStreamlineLength"])
    tracer.SetComputeVorticity(False)
    return tracer


def _contour(job: Job) -> Any:
    contour = vtkContourFilter()
    contour.SetInputArrayToProcess(0, 0, 0, vtkDataObject.POINT, "Speed")
    contour.SetValue(0, job["Isosurfaces"][0])
    contour.SetComputeNormals(True)
    return contour


def _slice(job: Job) -> Any:
    plane, cutter = vtkPlane(), vtkCutter()
    plane.SetOrigin(job["Origin"])
    plane.SetNormal(job["Normal"])
    cutter.SetCutFunction(plane)
    return cutter


def _resample(job: Job) -> Any:
    resample = vtkResampleToImage()
    resample.SetSamplingDimensions(job["SamplingDimensions"])
    return resample


def _with_speed(data: Any) -> Any:
    """VTK's contour needs it as an array, which is not timed."""
    norm = vtkVectorNorm()
    norm.SetInputData(data)
    norm.SetAttributeModeToUsePointData()
    norm.Update()
    speed = norm.GetOutput().GetPointData().GetScalars()
    speed.SetName("Speed")
    data.GetPointData().AddArray(speed)
    return data


FILTERS: dict[str, Callable[[Job], Any]] = {
    "point gradient": partial(_gradient, vtkDataObject.POINT),
    "cell gradient": partial(_gradient, vtkDataObject.CELL),
    "cores": _cores,
    "streamlines": _streamlines,
    "contour": _contour,
    "slice": _slice,
    "resample": _resample,
}


def _median_ms(job: Job) -> float:
    seconds: list[float] = []
    while len(seconds) < job["repeats"] and sum(seconds) < PATIENCE_SECONDS:
        algorithm = FILTERS[job["filter"]](job)
        data = _read(job["Input"])  # Again, since a filter leaves its links on the mesh.
        algorithm.SetInputDataObject(_with_speed(data) if job["filter"] == "contour" else data)
        start = time.perf_counter()
        algorithm.Update()
        seconds.append(time.perf_counter() - start)
        if algorithm.GetOutputDataObject(0).GetNumberOfPoints() == 0:
            raise RuntimeError(f"{algorithm.GetClassName()} gave no output")
    return 1e3 * statistics.median(seconds)


def main() -> None:
    job = json.load(sys.stdin)
    if not vtkSMPTools.SetBackend("TBB"):
        raise RuntimeError("this VTK has no TBB")
    vtkSMPTools.Initialize(job["threads"])
    times: dict[str, float] = {}
    # vtkGradientFilter() may hand back Viskores' filter.
    for allows_override in (True, False):
        vtkObjectFactory.SetAllEnableFlags(allows_override, "vtkGradientFilter")
        name = f"VTK {vtkVersion.GetVTKVersion()}'s {FILTERS[job['filter']](job).GetClassName()}"
        if name not in times:
            times[name] = _median_ms(job)
    print(json.dumps(times))


if __name__ == "__main__":
    main()
