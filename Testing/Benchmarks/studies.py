"""How the times change with the mesh's size and order, and with the number of threads."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import measure
from cases import POINT_GRADIENT, Case
from meshes import Mesh
from report import figure, markdown
from study_cases import every_filter

# The resolutions that give the eleven meshes of Zhang's Table 2, and its seconds in double on a GTX 260.
PAPER_SECONDS = {
    25: 0.03524,
    34: 0.0541,
    43: 0.0867,
    55: 0.1571,
    62: 0.2134,
    69: 0.282,
    74: 0.347,
    79: 0.411,
    83: 0.489,
    87: 0.553,
    94: 0.689,
}


@dataclass(frozen=True)
class Plan:
    """What the command line asks of a study."""

    mesh: Mesh
    devices: list[str]
    repeats: int
    case_text: str

    def cases(self) -> list[Case]:
        return [case for case in every_filter(self.mesh.resolution) if self.case_text in case.label]


@dataclass(frozen=True)
class Sample:
    ms: float  # On a new mesh.
    mib: float | None = None
    is_right: bool = True


@dataclass(frozen=True)
class Comparison:
    study: str
    case: str
    device: str
    first: Sample
    second: Sample
    most_time: float | None = None  # Limits on the second over the first.
    least_time: float | None = None
    most_memory: float | None = None

    @property
    def is_right(self) -> bool:
        return self.first.is_right and self.second.is_right


def sample(case: Case, mesh: Mesh, source: Any, device: str, repeats: int, **properties: object) -> Sample:
    measured = measure.measure(case, source, device, repeats, **properties)
    timing = measured.new_mesh
    return Sample(timing.update, timing.peak_mib, measured.error < case.tolerance * mesh.step)


def _against(plan: Plan, other: Mesh, study: str, **limits: float) -> Iterator[Comparison]:
    runs = [(case, device) for case in plan.cases() for device in plan.devices]
    with plan.mesh.source() as source:
        firsts = [sample(case, plan.mesh, source, device, plan.repeats) for case, device in runs]
    with other.source() as source:
        for (case, device), first in zip(runs, firsts, strict=True):
            second = sample(case, other, source, device, plan.repeats)
            yield Comparison(study, case.label, device, first, second, **limits)


def growth(plan: Plan) -> Iterator[Comparison]:
    larger = replace(plan.mesh, resolution=round(plan.mesh.resolution * 10 ** (1 / 3)))
    study = f"resolution {plan.mesh.resolution}, then {larger.resolution}"
    return _against(plan, larger, study, most_time=12, most_memory=11)


def order(plan: Plan) -> Iterator[Comparison]:
    return _against(plan, replace(plan.mesh, is_shuffled=True), "in order, then shuffled", most_time=2)


def threads(plan: Plan) -> Iterator[Comparison]:
    most = measure.cpu_threads()
    with plan.mesh.source() as source:
        for case in plan.cases():
            many, one = (
                sample(case, plan.mesh, source, "CPU", plan.repeats, NumberOfThreads=n) for n in (most, 1)
            )
            yield Comparison(f"{most} threads, then 1", case.label, "CPU", many, one, least_time=most / 2)


def paper_sizes(plan: Plan) -> Iterator[Comparison]:
    for resolution, seconds in PAPER_SECONDS.items():
        mesh = Mesh(resolution=resolution)
        with mesh.source() as source:
            study = f"{6 * resolution**3:,} cells, then the paper's GTX 260"
            for device in plan.devices:
                own = sample(POINT_GRADIENT, mesh, source, device, plan.repeats)
                yield Comparison(study, POINT_GRADIENT.label, device, own, Sample(1e3 * seconds))


def cells_of(row: Comparison) -> list[str]:
    first, second = row.first, row.second
    return [
        row.study,
        row.case + ("" if row.is_right else " WRONG"),
        row.device,
        figure(first.ms),
        figure(second.ms),
        figure(second.ms / first.ms, row.most_time or row.least_time, at_least=row.most_time is None),
        figure(first.mib),
        figure(second.mib),
        figure(second.mib / first.mib if first.mib and second.mib else None, row.most_memory),
    ]


def table(rows: list[Comparison]) -> str:
    figures = ["first, ms", "second, ms", "ratio", "first, MiB", "second, MiB", "ratio"]
    return "\n\n".join(
        [
            "Studies. Targets for the ratios are in brackets:",
            markdown(["study", "case", "device", *figures], [cells_of(row) for row in rows]),
        ]
    )
