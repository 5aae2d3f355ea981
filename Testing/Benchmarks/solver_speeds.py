"""Plays the flow solvers' animations, and times their kernels on grids past the GPU's cache."""

import time
from dataclasses import dataclass

import numpy as np

import copy_rates
from report import figure, markdown
from solver_run import Solver

TARGET_FRAMES, TARGET_PERCENT = 30, 50
CPU_FRAMES = 4


@dataclass(frozen=True)
class SpeedCase:
    label: str
    proxy: str
    properties: dict[str, object]
    # With this, long frames are timed against the bound: the bytes of a cell that a step must read and write.
    bytes_a_step: int = 0
    has_target: bool = True


def _bound(label: str, proxy: str, bytes_a_step: int, end: float, **properties: object) -> SpeedCase:
    return SpeedCase(label, proxy, {"EndTime": 2 * end, "NumberOfFrames": 3, **properties}, bytes_a_step)


CUBIC = "Cubic Semi-Lagrangian"
CASES = (
    SpeedCase("advection, cubic, 1024^2", "GyreAdvection", {"Resolution": 1024, "Scheme": CUBIC}),
    SpeedCase("advection, CIP, 1024^2", "GyreAdvection", {"Resolution": 1024}),
    SpeedCase("two streams, 1024^2", "GyreVlasovPoisson", {"Resolution": 1024}),
    SpeedCase("Burgers, 1024^2", "GyreBurgers", {"Resolution": 1024}),
    SpeedCase(
        "cylinder, Re 2000, 1024 x 512",
        "GyreIncompressibleFlow",
        {"Resolution": 1024, "ReynoldsNumber": 2000},
    ),
    SpeedCase("Rayleigh-Taylor, 512^2", "GyreCompressibleFlow", {"Resolution": 512}),
    SpeedCase("bubble, 128 x 64^2", "GyreCompressibleFlow", {"Problem": "Shock Bubble"}),
    SpeedCase(
        "bubble, 256 x 128^2",
        "GyreCompressibleFlow",
        {"Resolution": 256, "Problem": "Shock Bubble"},
        has_target=False,
    ),
    SpeedCase("phases, 512^2", "GyrePhaseSeparation", {"Resolution": 512}),
    SpeedCase("phases, 256^3", "GyrePhaseSeparation", {"Resolution": 256, "Dimension": "3D"}),
    # The value in and out, and the angular speed.
    _bound("advection, cubic, 8192^2", "GyreAdvection", 24, 0.25, Resolution=8192, Scheme=CUBIC),
    # The value and two slopes in and out, and the angular speed with its slope.
    _bound("advection, CIP, 8192^2", "GyreAdvection", 64, 0.25, Resolution=8192),
    # Three stages read and write two components, and the last two also read the step's start.
    _bound("Burgers, 8192^2", "GyreBurgers", 128, 4e-4, Resolution=8192),
    _bound("phases, 8192^2", "GyrePhaseSeparation", 16, 20, Resolution=8192),
    _bound("phases, 512^3", "GyrePhaseSeparation", 16, 5, Resolution=512, Dimension="3D"),
)


@dataclass
class SpeedRow:
    case: SpeedCase
    device: str
    steps_a_frame: float
    updates_a_second: float  # Of cells, by the time to compute.
    frames_a_second: float  # By whole updates.
    slow_frames_a_second: float  # One frame in twenty is slower.
    is_right: bool


def run_case(case: SpeedCase, device: str) -> SpeedRow:
    with Solver(case.proxy, device, **case.properties) as run:
        times = run.at(0).times[1 : None if device == "CUDA" else 1 + CPU_FRAMES]
        seconds, compute = [], 0.0
        for frame in times:
            start = time.perf_counter()
            run.at(frame)
            seconds.append(time.perf_counter() - start)
            compute += run.info("LastTimings")[2]
        steps = run.history("Steps")[-1]
        return SpeedRow(
            case,
            run.info("LastDevice"),
            steps / len(times),
            steps * run.output().GetNumberOfCells() / compute,
            len(times) / sum(seconds),
            float(1 / np.percentile(seconds, 95)),
            bool(np.isfinite(run.output().GetPointData().GetScalars().GetRange()).all()),
        )


def _cells_of(row: SpeedRow) -> list[str]:
    frames, share = ["-", "-"], "-"
    if row.case.bytes_a_step:
        percent = 100 * row.updates_a_second * row.case.bytes_a_step / copy_rates.gpu_rates().within
        share = figure(percent, TARGET_PERCENT, at_least=True)
    else:
        target = TARGET_FRAMES if row.case.has_target and row.device.startswith("CUDA") else None
        frames = [figure(row.frames_a_second, target, at_least=True), figure(row.slow_frames_a_second)]
    label = row.case.label + ("" if row.is_right else " WRONG")
    return [label, row.device, figure(row.steps_a_frame), figure(row.updates_a_second / 1e6), *frames, share]


def table(rows: list[SpeedRow]) -> str:
    header = [
        "case",
        "device",
        "steps a frame",
        "million updates/s",
        "frames/s",
        "slowest 5%",
        "% of the bound",
    ]
    title = f"The flow solvers, without rendering. A GPU plays all frames, and the CPU {CPU_FRAMES}:"
    return title + "\n\n" + markdown(header, [_cells_of(row) for row in rows])
