"""What Device="Auto" costs beside the better device. Each device gets a process of its own."""

import json
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from paraview import simple

import measure
from meshes import Mesh
from studies import Comparison, Plan, Sample
from study_cases import every_filter

MOST_SHARE, MOST_MS = 0.2, 2
# Of the resolution: from about a thousandth of the cells to all of them.
SIZES = (0.1, 0.25, 0.5, 1)


def _first_calls(label: str, device: str, resolution: int) -> list[float]:
    (case,) = (case for case in every_filter(resolution) if case.label == label)
    with Mesh(resolution=resolution).source() as source, case.inputs(source) as inputs:
        proxy = measure.proxies[case.proxy](**inputs, Device=device, **case.properties)
        return [measure.update_ms(proxy) for _ in range(3)]


def _in_a_new_process(plugin: Path, label: str, device: str, resolution: int) -> list[float]:
    pvpython = measure.program("pvpython")
    command = [
        str(part) for part in (pvpython, "--dr", "--no-mpi", __file__, plugin, label, device, resolution)
    ]
    printed = subprocess.run(command, env=measure.plain_environment(), capture_output=True, check=True).stdout
    return list(json.loads(printed.splitlines()[-1]))


def study(plan: Plan, plugin: Path) -> Iterator[Comparison]:
    for size in SIZES:
        resolution = max(2, round(size * plan.mesh.resolution))
        for case in replace(plan, mesh=Mesh(resolution=resolution)).cases():
            calls = {
                device: _in_a_new_process(plugin, case.label, device, resolution)
                for device in (*plan.devices, "Auto")
            }
            for call in (0, 2):
                ms, best = min((calls[device][call], device) for device in plan.devices)
                name = f"resolution {resolution}, call {call + 1}: the better device, then Auto"
                limit = round(1 + max(MOST_SHARE, MOST_MS / ms), 2)
                yield Comparison(name, case.label, best, Sample(ms), Sample(calls["Auto"][call]), limit)


if __name__ == "__main__":
    simple.LoadPlugin(sys.argv[1])
    print(json.dumps(_first_calls(sys.argv[2], sys.argv[3], int(sys.argv[4]))), file=sys.__stdout__)
