"""Prints what was read, where and how fast it was computed, and what was written."""

import os
import shlex

from .files import Written
from .flow import Analysis

PHASES = ("convert", "upload", "compute", "download")


def line(label: str, text: str) -> None:
    # Not sys.stdout, which the GUI redirects to a window.
    os.write(1, f"{label:<9} {text}\n".encode(errors="backslashreplace"))


def print_analysis(analysis: Analysis) -> None:
    flow, mesh = analysis.flow, analysis.flow.mesh
    cells = sum(block.data.GetNumberOfCells() for block in mesh.volume)
    parts = [f"{cells:,} cells", "3D" if mesh.is_solid else "2D" if mesh.dimension == 2 else "one cell thick"]
    if mesh.boundary:
        parts.append(f"{len(mesh.boundary)} boundary block" + ("s" if len(mesh.boundary) > 1 else ""))
    if flow.time is not None:
        parts.append(f"time {flow.time:g}")
    line("Input", f"{flow.name}: {', '.join(parts)}")
    line("Velocity", f"{flow.velocity.origin}, on {flow.velocity.association.lower()}")
    for feature in analysis.features:
        *phases, total = (1000 * seconds for seconds in feature.timings)
        details = ", ".join(f"{name} {time:.1f}" for name, time in zip(PHASES, phases, strict=True))
        line(feature.label or feature.name.capitalize(), f"{total:.1f} ms on {feature.device}: {details}")
        if feature.found:
            line("Found", feature.found)


def print_files(written: Written) -> None:
    for path in written.data:
        line("Data", str(path))
    line("Picture", str(written.picture))
    line("State", str(written.state))
    line("Open with", f"./gyre gui {shlex.quote(str(written.state))}")
