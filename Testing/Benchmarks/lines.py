"""Times the streamline cases, on one rank or under `pvbatch --symmetric`."""

from dataclasses import dataclass
from typing import Any

import exact
import measure
from line_cases import LineCase, as_points
from measure import Timing, producer_of
from report import figure, markdown

PROXY = "StreamTracerWithCustomSource"
# The median sine between a segment and the flow. A step's own curvature stays well below it.
MOST_ERROR = 0.02


@dataclass
class LineRow:
    case: str
    device: str
    ranks: int
    points: int
    new_mesh: Timing
    same_mesh: Timing
    error: float
    targets: dict[str, float]
    stock_ms: float | None = None

    @property
    def is_right(self) -> bool:
        return self.error < MOST_ERROR


def _measure(case: LineCase, source: Any, seeds: Any, device: str, repeats: int) -> LineRow:
    def fresh() -> Any:
        properties = {**case.stock_properties(), "InterpolateArrays": 0, "Device": device}
        return measure.proxies[f"Gyre{PROXY}"](Input=source, SeedSource=seeds, **properties)

    def inspect(proxy: Any) -> tuple[str, int, float]:
        output = measure.output_of(proxy)
        error = exact.line_error(output, case.vectors[1], case.flow)
        return measure.information(proxy, "LastDevice"), measure.total(output.GetNumberOfPoints()), error

    (name, points, error), new_mesh, same_mesh = measure.time_updates(fresh, inspect, repeats)
    return LineRow(case.label, name, measure.rank_count(), points, new_mesh, same_mesh, error, case.targets)


def run_case(case: LineCase, devices: list[str], repeats: int, with_stock: bool) -> list[LineRow]:
    with case.source() as source, producer_of(as_points(case.seeds())) as seeds:
        source.UpdatePipeline()
        rows = [_measure(case, source, seeds, device, repeats) for device in devices]
        if with_stock and case.has_stock and measure.rank_count() == 1:
            properties = {**case.stock_properties(), "SeedSource": seeds}
            elapsed = measure.stock_ms(PROXY, properties, source)
            for row in rows:
                row.stock_ms = elapsed
        return rows


def cells_of(row: LineRow) -> list[str]:
    on_gpu = row.device.startswith("CUDA")
    targets = {
        name: value
        for name, value in row.targets.items()
        if on_gpu != (name == "speed-up") and row.ranks == 1
    }
    compute = row.same_mesh.phases["compute"]
    return [
        row.case,
        f"{row.ranks} x {row.device}",
        f"{row.points:,}",
        figure(row.new_mesh.update, targets.get("new mesh")),
        figure(row.same_mesh.update),
        figure(row.new_mesh.phases["compute"], targets.get("compute")),
        f"{1e6 * compute / row.points:.2f}",
        figure(row.stock_ms),
        figure(
            row.stock_ms / row.new_mesh.update if row.stock_ms else None,
            targets.get("speed-up"),
            at_least=True,
        ),
        f"{row.error:.1e}" + ("" if row.is_right else f" WRONG (limit {MOST_ERROR})"),
    ]


def table(rows: list[LineRow]) -> str:
    figures = ["new mesh, ms", "unchanged, ms", "compute, ms", "ns a point", "stock, ms", "speed-up", "error"]
    return "\n\n".join(
        [
            "Streamlines, medians. Compute is on a new mesh, and the time a point on an unchanged one:",
            markdown(["case", "ranks, device", "points", *figures], [cells_of(row) for row in rows]),
        ]
    )
