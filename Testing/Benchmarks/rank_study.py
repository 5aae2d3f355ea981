"""One rank with all threads, beside as many ranks as there are threads; and two ranks on one GPU beside one.

As a script under pvbatch --symmetric, it prints the milliseconds of each case as JSON:

    rank_study.py PLUGIN DEVICE RESOLUTION REPEATS [TEXT]
"""

import contextlib
import json
import statistics
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from paraview import simple

import measure
from cases import CELL_GRADIENT, CORES, PRESSURE, REFERENCE_RESOLUTION, Case
from line_cases import as_points
from meshes import Mesh
from snappy import SIDE
from studies import Comparison, Plan, Sample
from study_cases import streamlines

SEEDS = 49_000
MOST_FOR_FIELDS, MOST_FOR_LINES, MOST_ON_ONE_GPU = 1.4, 2, 2


def cases(resolution: int) -> list[Case]:
    count = SEEDS if resolution == REFERENCE_RESOLUTION else 1000

    @contextlib.contextmanager
    def with_seeds(mesh: Any) -> Iterator[dict[str, object]]:
        with measure.producer_of(as_points(np.random.default_rng(0).uniform(0, SIDE, (count, 3)))) as seeds:
            yield {"Input": mesh, "SeedSource": seeds}

    return [CELL_GRADIENT, CORES, PRESSURE, replace(streamlines(resolution), inputs=with_seeds)]


def _time(case: Case, source: Any, device: str, repeats: int) -> dict[str, Any]:
    times = []
    with case.inputs(source) as inputs:
        for _ in range(repeats + 1):
            with measure.temporary(
                measure.proxies[case.proxy], **inputs, Device=device, **case.properties
            ) as proxy:
                measure.total(0)  # The ranks start together.
                times.append(measure.update_ms(proxy))
                size = measure.total(measure.output_of(proxy).GetNumberOfCells())
            del proxy  # The cached mesh goes with the last reference to its filter.
    return {"ms": statistics.median(times[1:]), "cells": size}


def _launch(plan: Plan, plugin: Path, device: str, ranks: int) -> dict[str, Any]:
    command = [
        "mpirun",
        "--oversubscribe",
        "--bind-to",
        "none",
        "-n",
        ranks,
        measure.program("pvbatch"),
        "--symmetric",
        __file__,
    ]
    command += [plugin, device, plan.mesh.resolution, plan.repeats, *filter(None, [plan.case_text])]
    done = subprocess.run(
        list(map(str, command)), env=measure.plain_environment(), stdout=subprocess.PIPE, check=True
    )
    found: dict[str, Any] = json.loads(done.stdout.splitlines()[-1])
    return found


def study(plan: Plan, plugin: Path) -> Iterator[Comparison]:
    for device in plan.devices:
        ranks = measure.cpu_threads() if device == "CPU" else 2
        alone, together = (_launch(plan, plugin, device, count) for count in (1, ranks))
        for label, first in alone.items():
            most = MOST_FOR_LINES if label.startswith("streamlines") else MOST_FOR_FIELDS
            second = Sample(together[label]["ms"], is_right=together[label]["cells"] == first["cells"])
            limit = most if device == "CPU" else MOST_ON_ONE_GPU
            yield Comparison(
                f"1 rank, then {ranks}", label, device, Sample(first["ms"]), second, most_time=limit
            )


def main(plugin: str, device: str, resolution: str, repeats: str, text: str = "") -> None:
    simple.LoadPlugin(plugin)
    with Mesh(resolution=int(resolution)).source() as source:
        chosen = [case for case in cases(int(resolution)) if text in case.label]
        times = {case.label: _time(case, source, device, int(repeats)) for case in chosen}
    if measure.rank() == 0:
        print(json.dumps(times), flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
