"""Times the double gyre's FTLE in Gyre and in NumbaCS, from the same gridded velocity, on the same threads.

    python3 -m venv build/environments/numbacs
    build/environments/numbacs/bin/pip install numbacs packaging
    PYTHONPATH=build/release/python build/environments/numbacs/bin/python Testing/Benchmarks/numbacs_peer.py

Each program runs at several accuracies. Errors are medians over the samples, against the analytic flow's.
"""

import importlib
import itertools
import statistics
import sys
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

sys.path.append(str(Path(__file__).resolve().parents[1] / "Reference"))

import flow_maps

gyre, numba, flows, integration, diagnostics = map(
    importlib.import_module, ("gyre", "numba", "numbacs.flows", "numbacs.integration", "numbacs.diagnostics")
)

DURATION = 15.0
TIMES = np.linspace(0, DURATION, 61)
GRID, SAMPLES = (201, 101), (401, 201)
Run = Callable[[], Any]


def axes_of(shape: tuple[int, int]) -> tuple[Any, Any]:
    return np.linspace(0, 2, shape[0]), np.linspace(0, 1, shape[1])


def points_of(shape: tuple[int, int]) -> Any:
    x, y = np.meshgrid(*axes_of(shape))
    return np.column_stack([x.ravel(), y.ravel(), 0 * x.ravel()])


def gyre_runs(velocities: list[Any]) -> Iterator[tuple[str, Run]]:
    def image(shape: tuple[int, int], **data: Any) -> Any:
        return gyre.Mesh.image((*shape, 1), (2 / (shape[0] - 1), 1 / (shape[1] - 1), 1), **data)

    def run(**settings: float) -> Any:
        series = gyre.TimeSeries(TIMES, [image(GRID, point_data={"U": each}) for each in velocities])
        options = {"time": 0, "device": "CPU", "number_of_threads": numba.get_num_threads(), **settings}
        result = gyre.ftle(series, samples=image(SAMPLES), integration_time=DURATION, **options)
        return result.point_data["FTLE"]

    yield "Gyre, defaults", run
    for steps in (120, 60):
        yield f"Gyre, {steps} steps", partial(run, number_of_steps=steps)


def numbacs_runs(velocities: list[Any]) -> Iterator[tuple[str, Run]]:
    """Its times leave out the interpolant and compiling. A run is valid only until the last is yielded,
    since the compiled flows point into this function's arrays."""
    u, v, _ = np.ascontiguousarray(np.reshape(velocities, (len(TIMES), *GRID[::-1], 3)).transpose(3, 0, 2, 1))
    grid, *splines = flows.get_interp_arrays_2D(TIMES, *axes_of(GRID), u, v)
    x, y = axes_of(SAMPLES)

    def run(flow: Any, tolerance: float) -> Any:
        ends = integration.flowmap_grid_2D(
            flow, 0.0, DURATION, x, y, np.ones(1), rtol=tolerance, atol=tolerance / 100
        )
        return diagnostics.ftle_grid_2D(ends, DURATION, x[1], y[1]).T.ravel()

    for name, flow in (
        ("linear", flows.get_flow_linear_2D(grid, u, v, extrap_mode="linear")),
        ("cubic", flows.get_flow_2D(grid, *splines, extrap_mode="linear")),
    ):
        for tolerance in (1e-6, 1e-5, 1e-4):
            yield f"NumbaCS, {name}, tolerance {tolerance:g}", partial(run, flow, tolerance)


def median_ms(run: Run) -> float:
    times = []
    for _ in range(3):
        start = time.perf_counter()
        run()
        times.append(1e3 * (time.perf_counter() - start))
    return statistics.median(times)


def main() -> None:
    velocities = [flow_maps.double_gyre(points_of(GRID), each) for each in TIMES]
    points = points_of(SAMPLES)
    # NumbaCS gives no value on the border.
    chosen = np.flatnonzero((abs(points[:, :2] - [1, 0.5]) < [0.999, 0.499]).all(axis=1))[::23]
    exact = flow_maps.ftle(flow_maps.double_gyre, points[chosen], 0, DURATION, 2)
    print(
        f"| On {numba.get_num_threads()} threads | ms | Median error | RMS error |\n| --- | --- | --- | --- |"
    )
    for label, run in itertools.chain(gyre_runs(velocities), numbacs_runs(velocities)):
        errors = abs(run()[chosen] - exact)
        figures = f"{median_ms(run):.0f} | {np.median(errors):.1e} | {np.sqrt(np.mean(errors**2)):.1e}"
        print(f"| {label} | {figures} |", flush=True)


if __name__ == "__main__":
    main()
