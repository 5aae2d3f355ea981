"""Runs every proxy on data that the server makes, and saves what the client fetches.

    pvpython|pvbatch every_proxy.py OUTPUT --plugin Gyre.so [--port PORT]

Each filter runs on all ranks' pieces, with an empty rank, with broken cells on one rank, and then again.
"""

import argparse
import pickle
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import numpy as np
from paraview import servermanager, simple

from contract.table import PROXIES, SOLVERS
from ranks.common import gathered
from support import datasets, pipeline
from support.mesh import CELLS, FIELD, POINTS
from support.settings import settings

END = 0.5
BALL = "sphere in 1 3.1 2.9 3.3 2"
# Both passes give a copy, so the filter under test sees nothing but the damage come and go.
RELAY = """
from vtkmodules.vtkParallelCore import vtkMultiProcessController
ranks, out = vtkMultiProcessController.GetGlobalController(), self.GetOutputDataObject(0)
out.DeepCopy(self.GetInputDataObject(0, 0))
if {breaks} and ranks.GetLocalProcessId() == ranks.GetNumberOfProcesses() - 1:
    out.GetCells().GetConnectivityArray().SetValue(0, 10**6)
"""


def filters_on(flow, scalar):
    """Each filter's name, its proxy, and the array that shows its result."""
    make = pipeline.proxies
    seeds = simple.Line(Point1=[1, 1.2, 0.9], Point2=[5, 4.7, 5.2], Resolution=5)
    steps = {"IntegratorType": "Runge-Kutta 4", "MaximumSteps": 40}
    exact = {"Tolerance": 1e-12}
    tracer = make["GyreStreamTracer"](Input=flow, Vectors=[POINTS, FIELD], MaximumStreamlineLength=5, **steps)
    tracer.SeedType.Point1, tracer.SeedType.Point2, tracer.SeedType.Resolution = seeds.Point1, seeds.Point2, 5
    fractions = make["GyreVolumeFractions"](Input=flow, Shapes=BALL)
    return (
        (make["GyreGradient"](Input=flow, ScalarArray=[CELLS, FIELD]), CELLS, "Gradient"),
        (make["GyreVortexCores"](Input=flow, VectorField=[POINTS, FIELD], MinimumLength=0), POINTS, FIELD),
        (make["GyreBoundaries"](Input=flow, RotationRate=[0, 0, 1]), CELLS, FIELD),
        (tracer, POINTS, FIELD),
        (
            make["GyreStreamTracerWithCustomSource"](
                Input=flow, SeedSource=seeds, Vectors=[CELLS, FIELD], MaximumStreamlineLength=5, **steps
            ),
            POINTS,
            FIELD,
        ),
        (
            make["GyreParticlePaths"](
                Input=simple.GenerateTimeSteps(Input=flow, TimeStepValues=[0, END]),
                SeedSource=seeds,
                Vectors=[POINTS, FIELD],
                **steps,
            ),
            POINTS,
            FIELD,
        ),
        (fractions, CELLS, "VolumeFraction_1"),
        (make["GyreInterfaceReconstruction"](Input=fractions), CELLS, "Material"),
        (make["GyreSurfaceCurvature"](Input=flow), POINTS, "Mean_Curvature"),
        (
            make["GyreFrontTracking"](
                Input=simple.Sphere(Center=[3, 3, 3], Radius=1),
                Flow=flow,
                Vectors=[POINTS, FIELD],
                EndTime=END,
                NumberOfFrames=3,
                RemeshInterval=0,
            ),
            POINTS,
            "Normals",
        ),
        (make["GyrePoisson"](Input=flow, SourceArray=[POINTS, scalar], **exact), POINTS, "Solution"),
        (make["GyrePressureFromVelocity"](Input=flow, Vectors=[CELLS, FIELD], **exact), CELLS, "Pressure"),
        (
            make["GyreHelmholtzDecomposition"](Input=flow, Vectors=[POINTS, FIELD], **exact),
            POINTS,
            "Potential",
        ),
    )


def cells_on_each_rank(proxy):
    if pipeline.is_symmetric() and not servermanager.ActiveConnection.IsRemote():
        # There a rank's information is of its own piece alone.
        return list(gathered([proxy.GetDataInformation().GetNumberOfCells()]))
    ranks = servermanager.ActiveConnection.GetNumberOfDataPartitions()
    return [proxy.GetRankDataInformation(rank).GetNumberOfCells() for rank in range(ranks)]


def outcome(proxy, location, name):
    """The result's rows of position and value, with the copies at seams taken once and in a fixed order."""
    proxy.Device = settings.device
    with pipeline.listening() as messages:
        proxy.UpdatePipeline(END)
    proxy.UpdatePropertyInformation()
    rows = np.empty((0, 4))
    if any(cells_on_each_rank(proxy)):
        # Of a grid that is not in a collection, ParaView 5.11 fetches only the first rank's piece.
        group = simple.GroupDatasets(Input=[proxy])
        group.UpdatePipeline(END)
        data = servermanager.Fetch(group)
        simple.Delete(group)
        if data is not None and datasets.leaves(data):
            sites = datasets.sites(data, location)
            _, once = np.unique(sites, axis=0, return_index=True)
            rows = np.hstack([sites, datasets.values(data, location, name)])[once]
    return {
        "rows": rows[np.argsort(rows[:, :3] @ [1, np.pi, np.e**3])],
        "errors": messages.errors,
        "device": proxy.LastDevice,
        "timings": list(proxy.LastTimings),
    }


def run_all():
    source = pipeline.proxies["GyreTestFlow"](CellType="Mixed", Resolution=8, Jitter=0.2)
    sources = (
        (source, CELLS, FIELD),
        (pipeline.proxies["GyreHimeno"](Size="XS", Precision="Double"), POINTS, "Pressure"),
    )
    results = {("whole", proxy.GetXMLName()): outcome(proxy, *array) for proxy, *array in sources}
    for row in (row for row in PROXIES if row in SOLVERS):
        with row.stage() as stage:
            results["whole", row.proxy] = outcome(stage.proxy, row.location, row.result)
    ranks = servermanager.ActiveConnection.GetNumberOfDataPartitions()
    pieces = simple.Calculator(Input=source, Function=f"mag({FIELD})", ResultArrayName="Speed")
    fewer = simple.AggregateDataset(Input=pieces, NumberOfTargetProcesses=max(ranks - 1, 1))
    relay = simple.ProgrammableFilter(Input=pieces, Script=RELAY.format(breaks=False))
    filters = filters_on(relay, "Speed")
    for situation, feed, breaks in (
        ("whole", pieces, False),
        ("empty rank", fewer, False),
        ("broken", pieces, True),
        ("mended", pieces, False),
    ):
        relay.Input, relay.Script = feed, RELAY.format(breaks=breaks)
        relay.UpdatePipeline(END)
        results["cells", situation] = cells_on_each_rank(relay)
        results |= {(situation, proxy.GetXMLName()): outcome(proxy, *array) for proxy, *array in filters}
    front = next(proxy for proxy, *_ in filters if proxy.GetXMLName() == "GyreFrontTracking")
    front.NumberOfFrames = 0  # An error drops the front, which is no cache and would stay.
    outcome(front, POINTS, "Normals")
    devices = pipeline.survey_devices()
    devices.ReleaseMemory()
    lists = ("Names", "Ranks", "TotalMemory", "FreeMemory", "HeldMemory")
    results["devices"] = {name: list(getattr(devices, name)) for name in lists}
    results["released"] = list(pipeline.survey_devices().HeldMemory)
    results["why no GPU"] = devices.WhyNoGpu
    return results


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("output", type=Path)
    parser.add_argument("--plugin", type=Path, required=True)
    parser.add_argument("--client-plugin", type=Path)
    parser.add_argument("--device", default="CPU")
    parser.add_argument("--port", type=int)
    arguments = parser.parse_args()
    settings.plugin, settings.device = arguments.plugin, arguments.device
    if arguments.port:
        simple.Connect("localhost", arguments.port)
        simple.LoadPlugin(str(arguments.client_plugin or arguments.plugin), remote=False)
    pipeline.start()
    results = run_all()
    if pipeline.rank() == 0:
        arguments.output.write_bytes(pickle.dumps(results))


if __name__ == "__main__":
    main()
