"""Prints what was read, where and how fast it was computed, and what was written."""

from __future__ import annotations

import os
import shlex

from ..analysis.flow import Analysis
from ..analysis.mesh import Mesh

PHASES = ("convert", "upload", "compute", "download")
LABELS = {"gradient": "Gradient", "cores": "Cores", "streamlines": "Lines", "pressure": "Pressure"}


def line(label: str, text: str) -> None:
    # Not sys.stdout, which the GUI redirects to a window.
    os.write(1, f"{label:<9} {text}\n".encode(errors="backslashreplace"))


def cell_count(mesh: Mesh) -> int:
    return sum(int(block.data.GetNumberOfCells()) for block in mesh.volume)


def print_analysis(analysis: Analysis) -> None:
    flow, mesh = analysis.flow, analysis.flow.mesh
    cells = cell_count(mesh)
    parts = [f"{cells:,} cells", "3D" if mesh.is_solid else "2D" if mesh.dimension == 2 else "one cell thick"]
    if mesh.boundary:
        parts.append(f"{len(mesh.boundary)} boundary block" + ("s" if len(mesh.boundary) > 1 else ""))
    if flow.time is not None:
        parts.append(f"time {flow.time:g}")
    if flow.is_unsteady:
        parts.append("unsteady")
    line("Input", f"{flow.name}: {', '.join(parts)}")
    line("Velocity", f"{flow.velocity.origin}, on {flow.velocity.association.lower()}")
    if done := flow.cleaning:
        line(
            "Cleaned",
            f"{done.replaced:,} of {done.vectors:,} vectors replaced, {done.missing:,} left out; "
            f"noise {done.noise:.2g}, smoothed over {done.smoothing:.1f} cells",
        )
    for feature in analysis.features.values():
        *phases, total = (1000 * seconds for seconds in feature.timings)
        details = ", ".join(f"{name} {time:.1f}" for name, time in zip(PHASES, phases))
        line(LABELS[feature.name], f"{total:.1f} ms on {feature.device}: {details}")
        if feature.count is not None:
            line("Found", f"{feature.count} {feature.unit}" + ("" if feature.count == 1 else "s"))


def print_loads(analysis: Analysis) -> None:
    if analysis.loads and analysis.loads.forces:
        total = analysis.loads.forces["total"]
        vectors = (
            f"{name.split('_')[0]} ({', '.join(f'{x:.4g}' for x in total[name])})"
            for name in ("pressure_force", "viscous_force")
        )
        line("Force", f"on all walls: {', '.join(vectors)}")
    elif analysis.loads:
        line("Force", "unknown without the fluid; give it with --set loads.viscosity=VALUE and loads.density")
    if balance := analysis.balance:
        line(
            "Mass flow",
            f"{balance.inflow:.5g} in, {balance.outflow:.5g} out, imbalance {balance.imbalance:.2%}",
        )


def print_files(written: dict[str, str]) -> None:
    for name, path in written.items():
        line("Data" if name in LABELS else name.split("_")[-1].capitalize(), path)
    if state := written.get("state") or written.get("script"):
        # A checkout's script gives its own name.
        line("Open with", shlex.join([os.environ.get("GYRE_PROGRAM", "gyre"), "gui", state]))
