"""Gyre's CPU path beside the newest VTK with TBB, which runs vtk_peer_filters.py in a process of its own."""

import json
import subprocess
import tempfile
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from vtkmodules.vtkIOXML import vtkXMLDataSetWriter

import extraction
import measure
from cases import CELL_GRADIENT, CORES, POINT_GRADIENT, Case
from measure import output_of
from meshes import Mesh
from studies import Comparison, Plan, Sample, sample
from study_cases import streamlines

HERE = Path(__file__).resolve().parent
PYTHON = HERE.parents[1] / "build" / "environments" / "vtk" / "bin" / "python"
MISSING = "VTK with TBB is left out; Tools/conda-environment vtk installs it."


def _write(proxy: Any, path: Path) -> str:
    writer = vtkXMLDataSetWriter()
    writer.SetInputData(output_of(proxy))
    writer.SetFileName(str(path))
    writer.SetCompressorTypeToNone()
    writer.SetHeaderTypeToUInt64()
    writer.EncodeAppendedDataOff()
    if not writer.Write():
        raise RuntimeError(f"could not write {path}")
    return str(path)


def _peer_times(job: dict[str, object]) -> dict[str, float]:
    # ParaView's variables would give that Python the wrong modules and libraries.
    done = subprocess.run(
        [PYTHON, HERE / "vtk_peer_filters.py"], input=json.dumps(job), env={}, capture_output=True, text=True
    )
    if done.returncode != 0:
        raise RuntimeError(f"VTK failed:\n{done.stderr}")
    return dict(json.loads(done.stdout))


def _compare(plan: Plan, mesh: Mesh, peers: Iterable[tuple[Case, str, float]]) -> Iterator[Comparison]:
    if not (wanted := [peer for peer in peers if plan.case_text in peer[0].label]):
        return
    with mesh.source() as source, tempfile.TemporaryDirectory() as folder:
        for case, name, speedup in wanted:
            own = sample(case, mesh, source, "CPU", plan.repeats)
            with case.inputs(source) as inputs:
                files = {key: _write(proxy, Path(folder, key)) for key, proxy in inputs.items()}
            job = {"filter": name, "threads": measure.cpu_threads(), "repeats": plan.repeats}
            label = case.label if mesh == plan.mesh else f"{case.label}, {mesh.label}"
            for peer, ms in _peer_times({**job, **files, **case.properties, **case.shape}).items():
                yield Comparison(f"Gyre, then {peer}", label, "CPU", own, Sample(ms), least_time=speedup)


def study(plan: Plan) -> Iterator[Comparison]:
    cuts, image = ((extraction.CONTOUR, "contour"), (extraction.SLICE, "slice")), extraction.resampling(100)
    # What the peer calls each case, and how many times faster Gyre is to be.
    peers = (
        (POINT_GRADIENT, "point gradient", 10),
        (CELL_GRADIENT, "cell gradient", 4),
        (CORES, "cores", 10),
        (streamlines(plan.mesh.resolution), "streamlines", 10),
        *((*cut, 1) for cut in cuts),
        (image, "resample", 10),
    )
    yield from _compare(plan, plan.mesh, peers)
    polyhedra = replace(plan.mesh, cell_type="Polyhedra")
    yield from _compare(plan, polyhedra, (*((*cut, 8) for cut in cuts), (image, "resample", 100)))
