"""Times GyreHimeno against the bound that the device's copy rate sets."""

import statistics
from dataclasses import dataclass

import copy_rates
import measure
from measure import output_of, proxies, temporary
from report import figure, markdown

LABEL = "Himeno"
FLOPS_A_POINT, BYTES_A_POINT = 34, 56
TARGET_PERCENT = 75
# The size, its short side, and the iterations to time.
RUNS = {"CUDA": ("XL", 512, 100), "CPU": ("L", 256, 20)}


@dataclass
class HimenoRow:
    size: str
    device: str
    iteration_ms: float
    points: int
    copy_rate: float  # Bytes a second, read and written.
    is_right: bool


def _run(device: str, repeats: int) -> HimenoRow:
    size, side, iterations = RUNS[device]
    with temporary(proxies["GyreHimeno"], Device=device, Size="S", Iterations=3) as source:
        source.UpdatePipeline()
        is_right = abs(output_of(source).GetFieldData().GetArray("Gosa").GetValue(0) - 3.296794e-3) < 1e-9
        source.Size = size

        def compute_ms(count: int) -> float:
            source.Iterations = count
            source.UpdatePipeline()
            return float(1e3 * measure.information(source, "LastTimings")[2])

        compute_ms(2)
        # The difference leaves out the filling of the arrays.
        each = [(compute_ms(1 + iterations) - compute_ms(1)) / iterations for _ in range(repeats)]
        name = measure.information(source, "LastDevice")
    points = (side - 2) ** 2 * (2 * side - 2)
    copy_rate = copy_rates.gpu_rates().within if device == "CUDA" else copy_rates.host_rate()
    return HimenoRow(size, name, statistics.median(each), points, copy_rate, is_right)


def run(devices: list[str], repeats: int) -> list[HimenoRow]:
    return [_run(device, repeats) for device in devices]


def _cells_of(row: HimenoRow) -> list[str]:
    rate = 1e3 * row.points / row.iteration_ms
    return [
        row.size + ("" if row.is_right else " WRONG"),
        row.device,
        f"{row.iteration_ms:.2f}",
        figure(rate * FLOPS_A_POINT / 1e9),
        figure(row.copy_rate / 1e9),
        figure(
            100 * rate * BYTES_A_POINT / row.copy_rate,
            TARGET_PERCENT if row.device.startswith("CUDA") else None,
            at_least=True,
        ),
    ]


def table(rows: list[HimenoRow]) -> str:
    header = ["size", "device", "ms an iteration", "GFLOP/s", "copy rate, GB/s", "% of the bound"]
    return "\n\n".join(
        ["GyreHimeno, in single precision:", markdown(header, [_cells_of(row) for row in rows])]
    )
