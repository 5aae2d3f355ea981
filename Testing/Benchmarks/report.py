"""The benchmark's tables."""

from dataclasses import dataclass

from cases import Targets
from measure import PHASES, Measurement, Timing


@dataclass
class Row:
    case: str
    mesh: str
    cells: int
    measured: Measurement
    error_limit: float
    targets: Targets | None  # On the reference mesh only.
    stock_ms: float | None = None

    @property
    def is_right(self) -> bool:
        return self.measured.error < self.error_limit


def figure(value: float | None, target: float | None = None, at_least: bool = False) -> str:
    if value is None:
        return "-"
    if target is None:
        return f"{value:,.1f}"
    met = value >= target if at_least else value <= target
    return f"{value:,.1f} ({'>=' if at_least else '<='} {target:g}{'' if met else ' MISSED'})"


def markdown(header: list[str], lines: list[list[str]]) -> str:
    widths = [max(len(text) for text in column) for column in zip(header, *lines, strict=True)]
    table = [header, ["-" * width for width in widths], *lines]
    return "\n".join("| " + " | ".join(map(str.ljust, line, widths)) + " |" for line in table)


def _names(row: Row) -> list[str]:
    return [row.case, f"{row.mesh}, {row.cells:,}", row.measured.device]


def _summary(row: Row) -> list[str]:
    measured, targets = row.measured, row.targets
    on_gpu = measured.device.startswith("CUDA")
    gpu_targets, cpu_targets = (targets, None) if on_gpu else (None, targets)
    memory_target = targets.bytes_a_cell if targets else None
    speedup = row.stock_ms / measured.new_mesh.update if row.stock_ms else None
    return [
        *_names(row),
        figure(measured.new_mesh.update, gpu_targets.new_mesh_ms if gpu_targets else None),
        figure(measured.same_mesh.update, gpu_targets.same_mesh_ms if gpu_targets else None),
        figure(row.stock_ms),
        figure(speedup, cpu_targets.cpu_speedup if cpu_targets else None, at_least=True),
        figure(measured.bytes_a_cell, memory_target),
        figure(measured.rss_bytes_a_cell, memory_target),
        f"{measured.error:.1e}" + ("" if row.is_right else f" WRONG (limit {row.error_limit:.1e})"),
    ]


def table(rows: list[Row]) -> str:
    figures = ["new mesh, ms", "unchanged, ms", "stock, ms", "speed-up", "bytes a cell", "by RSS", "error"]
    return "\n\n".join(
        [
            "Whole UpdatePipeline(), medians. Memory is beyond input and output. Targets are in brackets:",
            markdown(["case", "mesh, cells", "device", *figures], [_summary(row) for row in rows]),
        ]
    )


def _details(device: str, timing: Timing) -> list[str]:
    return [
        figure(timing.update),
        *(figure(timing.phases[phase]) for phase in PHASES[:-1]),
        figure(timing.host_mib),
        figure(timing.peak_mib if device.startswith("CUDA") else None),
        figure(timing.floor_ms),
        figure(100 * timing.floor_ms / timing.update if timing.floor_ms else None),
    ]


def details_table(updates: list[tuple[str, str, Timing, Timing]]) -> str:
    """Takes each case, its device, and its times on a new and on an unchanged mesh."""
    figures = ["update", *PHASES[:-1], "host MiB", "GPU MiB", "floor", "% of it reached"]
    lines = [
        [case, device, state, *_details(device, timing)]
        for case, device, *timings in updates
        for state, timing in zip(("new", "unchanged"), timings, strict=True)
    ]
    return "\n\n".join(
        [
            "Where the time goes, in ms, and peak memory. On a GPU, convert is a part of upload:",
            markdown(["case", "device", "mesh", *figures], lines),
        ]
    )
