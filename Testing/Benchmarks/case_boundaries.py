"""Times reading an OpenFOAM case's boundaries against reading the case."""

import statistics
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from paraview import servermanager, simple

from measure import proxies, temporary
from report import figure, markdown

LABEL = "reading boundaries"
CASES = ("openfoam/motorBike", "openfoam/cavityPoly", "openfoam/pitzDaily", "cases/periodicChannel")
TARGET_PERCENT = 20


@dataclass
class ReadingRow:
    case: str
    reader_ms: float
    boundaries_ms: float
    is_right: bool


def _milliseconds(proxy: Any, when: float) -> float:
    start = time.perf_counter()
    proxy.UpdatePipeline(when)
    return 1e3 * (time.perf_counter() - start)


def _once(marker: Path) -> tuple[float, float, bool]:
    """The second filter builds the mesh again, but finds what the first has read."""
    options = {"ScalarArray": ["CELLS", "U"], "Device": "CPU"}
    start = time.perf_counter()
    with temporary(simple.OpenFOAMReader, FileName=str(marker)) as reader:
        when = reader.TimestepValues[:][-1]
        reader.UpdatePipeline(when)
        reading = 1e3 * (time.perf_counter() - start)
        with (
            temporary(proxies["GyreGradient"], Input=reader, **options) as first,
            temporary(proxies["GyreGradient"], Input=reader, **options) as second,
        ):
            cold = _milliseconds(first, when)
            servermanager.misc.GyreDevices().ReleaseMemory()
            warm = _milliseconds(second, when)
            return (
                reading,
                cold - warm,
                first.CellData["Gradient"].GetRange() == second.CellData["Gradient"].GetRange(),
            )


def run(data: Path, repeats: int) -> list[ReadingRow]:
    rows = []
    for folder in (data / case for case in CASES if (data / case).is_dir()):
        runs = [_once(folder / f"{folder.name}.foam") for _ in range(repeats)]
        reading, extra = (statistics.median(each[i] for each in runs) for i in (0, 1))
        rows.append(ReadingRow(folder.name, reading, extra, all(each[2] for each in runs)))
    return rows


def table(rows: list[ReadingRow]) -> str:
    return markdown(
        ["Case", "Reader, ms", "Its boundaries, ms", f"Percent (target {TARGET_PERCENT})"],
        [
            [
                row.case,
                figure(row.reader_ms),
                figure(row.boundaries_ms),
                f"{100 * row.boundaries_ms / row.reader_ms:.0f}",
            ]
            for row in rows
        ],
    )
