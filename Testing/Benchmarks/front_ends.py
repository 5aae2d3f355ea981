"""What an update costs through the Python plugin, beside the C++ one. Each gets a process of its own."""

import inspect
import json
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from paraview import simple

import measure
from cases import CELL_GRADIENT, CORES, POINT_GRADIENT
from meshes import Mesh
from studies import Comparison, Plan, Sample

MOST_SHARE, MOST_MS = 0.1, 1
CASES = (POINT_GRADIENT, CELL_GRADIENT, CORES)
# Processes differ by more than the limit, so each front end gets several, in turns, and its best counts.
ROUNDS = 3


def _times(mesh: Mesh, device: str, repeats: int) -> dict[str, float]:
    times = {}
    with mesh.source() as source:
        for case in CASES:
            measured = measure.measure(case, source, device, repeats)
            if not measured.error < case.tolerance * mesh.step:
                raise RuntimeError(f"{case.label} is wrong")
            times[f"{case.label}, new mesh"] = measured.new_mesh.update
            times[f"{case.label}, kept mesh"] = measured.same_mesh.update
    return times


def _in_a_new_process(*arguments: object) -> dict[str, float]:
    pvpython = measure.program("pvpython")
    command = [str(part) for part in (pvpython, "--dr", "--no-mpi", __file__, *arguments)]
    printed = subprocess.run(command, env=measure.plain_environment(), capture_output=True, check=True).stdout
    return dict(json.loads(printed.splitlines()[-1]))


def study(plan: Plan, plugin: Path) -> Iterator[Comparison]:
    plugins = plugin, plugin.parents[2] / "python" / "gyre" / "plugin" / "GyrePlugin.py"
    full = plan.mesh.resolution
    for cells, resolution in (("Tetrahedra", max(12, full // 8)), ("Tetrahedra", full), ("Polyhedra", full)):
        for device in plan.devices:
            rounds = [
                [_in_a_new_process(each, cells, resolution, device, plan.repeats) for each in plugins]
                for _ in range(ROUNDS)
            ]
            for case in rounds[0][0]:
                cpp, python = (min(pair[side][case] for pair in rounds) for side in (0, 1))
                name = f"{cells.lower()} at resolution {resolution}: C++, then Python"
                limit = round(1 + max(MOST_SHARE, MOST_MS / cpp), 2)
                yield Comparison(name, case, device, Sample(cpp), Sample(python), limit)


if __name__ == "__main__":
    # Debian's ParaView 5.11.0 loads no Python plugin without this.
    vars(inspect).setdefault("getargspec", inspect.getfullargspec)
    simple.LoadPlugin(sys.argv[1])
    found = _times(Mesh(sys.argv[2], int(sys.argv[3])), sys.argv[4], int(sys.argv[5]))
    print(json.dumps(found), file=sys.__stdout__)
