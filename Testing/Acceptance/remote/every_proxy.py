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

from contract.table import PROFILES
from ranks.common import gathered
from support import datasets, pipeline
from support.descriptions import mesh_input, model, needs_seeds, seed_input
from support.mesh import FIELD, POINTS, TABLE_ROWS
from support.settings import settings

END = 0.5
SCALAR = "Speed"
SEEDS = {"Point1": [1, 1.2, 0.9], "Point2": [5, 4.7, 5.2], "Resolution": 5}
# Both passes give a copy, so the filter under test sees nothing but the damage come and go.
RELAY = """
from vtkmodules.vtkParallelCore import vtkMultiProcessController
ranks, out = vtkMultiProcessController.GetGlobalController(), self.GetOutputDataObject(0)
out.DeepCopy(self.GetInputDataObject(0, 0))
if {breaks} and ranks.GetLocalProcessId() == ranks.GetNumberOfProcesses() - 1:
    out.GetCells().GetConnectivityArray().SetValue(0, 10**6)
"""


def properties_of(profile, flow=None):
    return profile.on_server(flow) if callable(profile.on_server) else profile.on_server


def filter_on(flow, profile):
    """The flow has the vector FIELD and the scalar SCALAR."""
    description = profile.sample.description
    properties = {mesh_input(description): flow}
    if description.inputs[0].time_steps > 1:
        properties["Input"] = simple.GenerateTimeSteps(Input=flow, TimeStepValues=[0, END])
    if needs_seeds(description):
        properties[seed_input(description)] = simple.Line(**SEEDS)
    if selector := description.main_selector:
        properties[selector.name] = [POINTS, SCALAR if selector.holds == "scalar" else FIELD]
    properties |= properties_of(profile, flow)
    proxy = pipeline.proxies[profile.proxy](**properties)
    for each in description.properties:
        if isinstance(each, model.Seeds):
            simple.SetProperties(getattr(proxy, each.name), **SEEDS)
    return proxy


def on_each_rank(proxy, count):
    """count(information) for each rank's piece."""
    if pipeline.is_symmetric() and not servermanager.ActiveConnection.IsRemote():
        # There a rank's information is of its own piece alone.
        return list(gathered([count(proxy.GetDataInformation())]))
    ranks = servermanager.ActiveConnection.GetNumberOfDataPartitions()
    return [count(proxy.GetRankDataInformation(rank)) for rank in range(ranks)]


def cells_on_each_rank(proxy):
    return on_each_rank(proxy, lambda information: information.GetNumberOfCells())


def outcome(proxy, location, name):
    """The result's rows of position and value, with the copies at seams taken once and in a fixed order."""
    proxy.Device = settings.device
    with pipeline.listening() as messages:
        proxy.UpdatePipeline(END)
    proxy.UpdatePropertyInformation()
    rows = np.empty((0, 4))
    if location == TABLE_ROWS:
        has_rows = any(on_each_rank(proxy, lambda information: information.GetNumberOfRows()))
        table = servermanager.Fetch(proxy) if has_rows else None
        rows = rows if table is None else datasets.values(table, location, name)
    elif any(cells_on_each_rank(proxy)):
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
        "rows": rows if location == TABLE_ROWS else rows[np.argsort(rows[:, :3] @ [1, np.pi, np.e**3])],
        "errors": messages.errors,
        "device": proxy.LastDevice,
        "timings": list(proxy.LastTimings),
    }


def without_playback(filters):
    """Deletes those that play through frames: their state is no cache, and releasing memory would keep it."""
    kept = [each for each in filters if each[0].GetProperty("NumberOfFrames") is None]
    for proxy, *_ in filters:
        if proxy.GetProperty("NumberOfFrames") is not None:
            simple.Delete(proxy)
    return kept


def run_all():
    source = pipeline.proxies["GyreTestFlow"](CellType="Mixed", Resolution=8, Jitter=0.2)
    results = {}
    for name, profile in PROFILES.items():
        if profile.sample.is_source:
            with profile.sample.stage(**properties_of(profile)) as stage:
                results["whole", name] = outcome(stage.proxy, *profile.fetched)
    ranks = servermanager.ActiveConnection.GetNumberOfDataPartitions()
    pieces = simple.Calculator(Input=source, Function=f"mag({FIELD})", ResultArrayName=SCALAR)
    fewer = simple.AggregateDataset(Input=pieces, NumberOfTargetProcesses=max(ranks - 1, 1))
    relay = simple.ProgrammableFilter(Input=pieces, Script=RELAY.format(breaks=False))
    filters = [
        (filter_on(relay, each), *each.fetched) for each in PROFILES.values() if not each.sample.is_source
    ]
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
    filters = without_playback(filters)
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
