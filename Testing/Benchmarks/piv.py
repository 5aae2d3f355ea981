"""Times the reading of a PIV file against numpy's, and a series from its files to centres and pressure."""

import itertools
import statistics
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

import exact
import measured_flows
from cases import REFERENCE_RESOLUTION
from measure import output_of, proxies, temporary
from report import figure, markdown

SIDE, FRAMES, DISTINCT_FRAMES = 256, 1000, 10
READING, SERIES = "measured: reading a file", "measured: a series, a frame"
LEAST_FRAMES_A_SECOND = 30


@dataclass
class MeasuredRow:
    case: str
    device: str
    ms: float
    target_ms: float | None
    growth_mib: float | None
    is_right: bool


def _resident_mib() -> float:
    lines = Path("/proc/self/status").read_text().splitlines()
    return next(int(line.split()[1]) / 1024 for line in lines if line.startswith("VmRSS"))


def _write_frames(folder: Path, pair: measured_flows.Pair, count: int) -> list[str]:
    """As OpenPIV saves them. The later ones are links to the first few."""
    paths = [folder / f"frame{number:04}.txt" for number in range(count)]
    for number, path in enumerate(paths):
        if number >= DISTINCT_FRAMES:
            path.symlink_to(paths[number % DISTINCT_FRAMES])
            continue
        u = measured_flows.spoiled(pair.velocity, number)[0][:, :2]
        rows = np.column_stack([pair.points[:, :2], np.nan_to_num(u), np.isnan(u[:, 0]), np.zeros(len(u))])
        np.savetxt(path, rows, "%.4e", "\t", header="x\ty\tu\tv\tflags\tmask")
    return list(map(str, paths))


def _median_ms(work: Callable[[], object], repeats: int) -> float:
    runs = []
    for _ in range(repeats + 1):
        start = time.perf_counter()
        work()
        runs.append(1e3 * (time.perf_counter() - start))
    return statistics.median(runs[1:])


def _device_of(proxy: Any) -> str:
    proxy.UpdatePropertyInformation()
    return str(proxy.LastDevice)


def _run_reading(paths: list[str], threads: int, repeats: int) -> MeasuredRow:
    """Each file is new to the reader, which so finds its grid too."""
    turns = itertools.cycle(paths[:2])
    with temporary(proxies["GyrePIVReader"], NumberOfThreads=threads) as reader:

        def read() -> None:
            reader.FileName = next(turns)
            reader.UpdatePipeline()

        ms, theirs = _median_ms(read, repeats), _median_ms(lambda: np.loadtxt(paths[0]), repeats)
        found = exact.array_of(output_of(reader), "POINTS", "Velocity")
        is_right = np.array_equal(found[:, :2], np.loadtxt(paths[repeats % 2])[:, 2:4])
        return MeasuredRow(READING, _device_of(reader), ms, theirs, None, is_right)


def _run_series(paths: list[str], device: str, smoothing: float) -> MeasuredRow:
    velocity, counts, resident = ["POINTS", "Velocity"], [], 0.0
    with (
        temporary(proxies["GyrePIVReader"], FileName=paths) as reader,
        temporary(proxies["GyreCleanVectors"], Input=reader, Smoothing=smoothing, Device=device) as clean,
        temporary(proxies["GyreVortexCores"], Input=clean, VectorField=velocity, Device=device) as cores,
        temporary(
            proxies["GyrePressureFromVelocity"], Input=clean, IncludeTimeDerivative=0, Device=device
        ) as pressure,
    ):
        cores.UpdatePipeline(1)
        start = time.perf_counter()
        for frame in range(len(paths)):
            for proxy in (cores, pressure):
                proxy.UpdatePipeline(frame)
            counts.append(output_of(cores).GetNumberOfPoints())
            resident = _resident_mib() if frame == len(paths) // 10 else resident
        ms = 1e3 * (time.perf_counter() - start) / len(paths)
        label = SERIES + (", smoothed" if smoothing else "")
        target = 1e3 / LEAST_FRAMES_A_SECOND if len(paths) == FRAMES else None
        return MeasuredRow(
            label, _device_of(clean), ms, target, _resident_mib() - resident, set(counts) == {2}
        )


def run(resolution: int, devices: list[str], repeats: int, text: str) -> Iterator[MeasuredRow]:
    if text not in READING and text not in SERIES:
        return
    with tempfile.TemporaryDirectory() as folder:
        count = FRAMES if resolution == REFERENCE_RESOLUTION else resolution
        paths = _write_frames(Path(folder), measured_flows.Pair(SIDE), count)
        for threads in (1, 0) if text in READING else ():
            yield _run_reading(paths, threads, repeats)
        for device in devices if text in SERIES else []:
            for smoothing in (0, -1):
                yield _run_series(paths, device, smoothing)


def cells_of(row: MeasuredRow) -> list[str]:
    growth = "" if row.growth_mib is None else figure(row.growth_mib)
    return [row.case, row.device, figure(row.ms, row.target_ms), growth, "" if row.is_right else "WRONG"]


def table(rows: list[MeasuredRow]) -> str:
    return markdown(["Case", "Device", "ms", "Growth of memory, MiB", ""], [cells_of(row) for row in rows])
