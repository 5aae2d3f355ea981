"""Times fronts that merge, and one in a real flow."""

import contextlib
import math
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from paraview import simple

from measure import information, median_run, proxies, temporary
from report import figure, markdown

DELTA_WING = Path(__file__).resolve().parents[2] / "Data" / "DeltaWing" / "DeltaWing.vtm"
FINE = {"ThetaResolution": 128, "PhiResolution": 66}

Properties = dict[str, object]


@contextlib.contextmanager
def _two_spheres() -> Iterator[Properties]:
    with (
        temporary(simple.Sphere, Center=[-0.2, 0, 0], Radius=0.15, **FINE) as left,
        temporary(simple.Sphere, Center=[0.2, 0, 0], Radius=0.15, **FINE) as right,
        temporary(simple.AppendGeometry, Input=[left, right]) as both,
    ):
        both.UpdatePipeline()
        yield {"Input": both, "NormalSpeed": 0.1, "EdgeLength": 1 / 128}


@contextlib.contextmanager
def _dye() -> Iterator[Properties]:
    with (
        temporary(simple.XMLMultiBlockDataReader, FileName=[str(DELTA_WING)]) as flow,
        temporary(simple.Sphere, Center=[-0.03, 0, -0.025], Radius=0.03, **FINE) as ball,
    ):
        flow.UpdatePipeline()
        yield {
            "Input": ball,
            "Flow": flow,
            "Vectors": ["CELLS", "U"],
            "EdgeLength": 0.005,
            "AllowTopologyChanges": 0,
        }


@dataclass(frozen=True)
class Scene:
    label: str
    set_up: Callable[[], contextlib.AbstractContextManager[Properties]]
    volume: float  # At t = 1.
    tolerance: float | None  # None where the sheets get too thin for their edges to hold the volume.


SCENES = (
    Scene("front, two spheres merging", _two_spheres, math.pi * (8 / 3 * 0.25**3 - 1.4 * 0.1**2 / 12), 0.01),
    Scene("front, dye on the delta wing", _dye, 4 / 3 * math.pi * 0.03**3, None),
)


@dataclass(frozen=True)
class SceneRow:
    case: str
    device: str
    update_ms: float
    phases_ms: list[float]
    steps: int
    triangles: int
    volume_error: float
    is_right: bool


def _play(scene: Scene, properties: Properties, device: str) -> SceneRow:
    with temporary(proxies["GyreFrontTracking"], Device=device, **properties) as front:
        start = time.perf_counter()
        front.UpdatePipeline(1)
        elapsed = 1e3 * (time.perf_counter() - start)
        measures = front.GetClientSideObject().GetOutputDataObject(1)
        volume, triangles, pieces = (
            measures.GetValueByName(measures.GetNumberOfRows() - 1, name).ToDouble()
            for name in ("Volume", "Triangles", "Components")
        )
        error = abs(volume / scene.volume - 1)
        return SceneRow(
            scene.label,
            information(front, "LastDevice"),
            elapsed,
            [1e3 * seconds for seconds in information(front, "LastFrontTimings")],
            information(front, "LastStepCount"),
            int(triangles),
            error,
            pieces == 1 and (scene.tolerance is None or error <= scene.tolerance),
        )


def run_scene(scene: Scene, devices: list[str], repeats: int) -> list[SceneRow]:
    with scene.set_up() as properties:
        return [median_run([_play(scene, properties, device) for _ in range(repeats)]) for device in devices]


def table(rows: list[SceneRow]) -> str:
    figures = [
        "update, ms",
        "geometry",
        "propagation",
        "remeshing",
        "topology",
        "steps",
        "triangles",
        "volume error",
    ]
    lines = [
        [
            row.case,
            row.device,
            *map(figure, (row.update_ms, *row.phases_ms)),
            str(row.steps),
            f"{row.triangles:,}",
            f"{row.volume_error:.1e}" + ("" if row.is_right else " WRONG"),
        ]
        for row in rows
    ]
    return "Fronts from t = 0 to 1, medians:\n\n" + markdown(["case", "device", *figures], lines)
