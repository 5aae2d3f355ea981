"""Times one case on one device, through ParaView's proxies as a script would."""

import contextlib
import ctypes
import statistics
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol, TypeVar

import numpy as np
from paraview import simple
from vtkmodules.util.numpy_support import numpy_to_vtk, vtk_to_numpy
from vtkmodules.vtkCommonCore import vtkSMPTools
from vtkmodules.vtkParallelCore import vtkMultiProcessController

from cases import Case
from exact import array_of


class HasTime(Protocol):
    @property
    def update_ms(self) -> float: ...


Run = TypeVar("Run", bound=HasTime)
Seen = TypeVar("Seen")

MIB = 2**20
PHASES = ("convert", "upload", "compute", "download", "total")

proxies: dict[str, Any] = vars(simple)  # LoadPlugin adds the plugin's here.


@dataclass(frozen=True)
class Timing:
    """Medians, in milliseconds."""

    update: float
    phases: dict[str, float]


@dataclass(frozen=True)
class Measurement:
    device: str
    new_mesh: Timing
    same_mesh: Timing
    bytes_a_cell: float  # Gyre's own count, beyond input and output.
    rss_bytes_a_cell: float | None  # The same by the process's peak; on the CPU only.
    error: float


def rank() -> int:
    return int(vtkMultiProcessController.GetGlobalController().GetLocalProcessId())


def rank_count() -> int:
    return int(vtkMultiProcessController.GetGlobalController().GetNumberOfProcesses())


def total(count: int) -> int:
    """Over all ranks."""
    own, everyone = (numpy_to_vtk(np.full(size, float(count)), deep=True) for size in (1, rank_count()))
    vtkMultiProcessController.GetGlobalController().AllGather(own, everyone)
    return int(vtk_to_numpy(everyone).sum())


def has_gpu() -> bool:
    try:
        driver = ctypes.CDLL("libcuda.so.1")
    except OSError:
        return False
    count = ctypes.c_int(0)
    return bool(driver.cuInit(0) == 0 and driver.cuDeviceGetCount(ctypes.byref(count)) == 0 and count.value)


@contextlib.contextmanager
def temporary(factory: Any, **properties: object) -> Iterator[Any]:
    proxy = factory(**properties)
    try:
        yield proxy
    finally:
        simple.Delete(proxy)


@contextlib.contextmanager
def producer_of(data: Any) -> Iterator[Any]:
    with temporary(simple.TrivialProducer) as producer:
        producer.GetClientSideObject().SetOutput(data)
        yield producer


def output_of(proxy: Any) -> Any:
    return proxy.GetClientSideObject().GetOutputDataObject(0)


def information(proxy: Any, name: str) -> Any:
    proxy.UpdatePropertyInformation()
    return getattr(proxy, name)


def _update_ms(proxy: Any) -> float:
    proxy.GetClientSideObject().Modified()
    proxy.MarkModified(proxy)
    start = time.perf_counter()
    proxy.UpdatePipeline()
    return 1e3 * (time.perf_counter() - start)


def _timed(proxy: Any, reused: bool) -> list[float]:
    elapsed = _update_ms(proxy)
    if information(proxy, "LastMeshReused") != int(reused):
        raise RuntimeError(f"expected LastMeshReused to be {int(reused)}, so this time would mislead")
    return [elapsed, *(1e3 * seconds for seconds in information(proxy, "LastTimings"))]


def _medians(runs: list[list[float]]) -> Timing:
    update, *phases = (statistics.median(column) for column in zip(*runs, strict=True))
    return Timing(update, dict(zip(PHASES, phases, strict=True)))


def median_run(runs: list[Run]) -> Run:
    """The one whose time is the median."""
    return sorted(runs, key=lambda run: run.update_ms)[(len(runs) - 1) // 2]


def _status_bytes(name: str) -> int | None:
    lines = Path("/proc/self/status").read_text().splitlines()
    return next((int(line.split()[1]) * 1024 for line in lines if line.startswith(f"{name}:")), None)


def _reset_peak_rss() -> int | None:
    """Returns the resident bytes now, or None where the kernel cannot restart its count of the peak."""
    ctypes.CDLL(None).malloc_trim(0)  # Freed pages that stay resident would be reused unseen.
    try:
        Path("/proc/self/clear_refs").write_text("5")
    except OSError:
        return None
    return _status_bytes("VmRSS")


def _new_bytes(output: Any, source: Any) -> int:
    """Of the arrays that the output does not share with the input."""
    total = 0
    for kind in (output.POINT, output.CELL):
        arrays, inputs = output.GetAttributes(kind), source.GetAttributes(kind)
        for array in map(arrays.GetArray, range(arrays.GetNumberOfArrays())):
            total += 0 if array is inputs.GetArray(array.GetName()) else vtk_to_numpy(array).nbytes
    return total


def time_updates(
    fresh: Callable[[], Any], inspect: Callable[[Any], Seen], repeats: int, edited: str | None = None
) -> tuple[Seen, Timing, Timing]:
    """What inspect() sees after a first update, and the times on a new mesh and on an unchanged one."""
    # This update is not timed: it starts the CUDA context and loads the kernels.
    proxy = fresh()
    _timed(proxy, reused=False)
    seen = inspect(proxy)
    same_mesh = []
    for _ in range(repeats):
        if edited:
            setattr(proxy, edited, 1.01 * getattr(proxy, edited))
        same_mesh.append(_timed(proxy, reused=True))
    new_mesh = []
    for _ in range(repeats):
        simple.Delete(proxy)
        del proxy  # The cached mesh goes with the last reference to its filter.
        proxy = fresh()
        new_mesh.append(_timed(proxy, reused=False))
    simple.Delete(proxy)
    return seen, _medians(new_mesh), _medians(same_mesh)


def measure(case: Case, source: Any, device: str, repeats: int) -> Measurement:
    def fresh() -> Any:
        return proxies[case.proxy](Input=source, Device=device, **case.properties)

    def inspect(proxy: Any) -> tuple[str, float, float | None, float]:
        peak = _status_bytes("VmHWM")
        data = output_of(proxy)
        cells = output_of(source).GetNumberOfCells()
        output_bytes = _new_bytes(data, output_of(source))
        own_bytes = information(proxy, "LastPeakMemory") * MIB
        if device == "CUDA":
            own_bytes -= output_bytes + array_of(output_of(source), case.association, "Velocity").nbytes
        rss = (peak - resident - output_bytes) / cells if device == "CPU" and peak and resident else None
        return information(proxy, "LastDevice"), own_bytes / cells, rss, case.error(data)

    resident = _reset_peak_rss()
    (name, own, rss, error), new_mesh, same_mesh = time_updates(fresh, inspect, repeats, case.edited)
    return Measurement(name, new_mesh, same_mesh, own, rss, error)


def cpu_threads(source: Any) -> int:
    """The number of threads that Gyre takes by default."""
    source.Device = "CPU"
    source.UpdatePipeline()
    return int(information(source, "LastDevice").removeprefix("CPU (").split()[0])


def stock_ms(name: str, properties: dict[str, object], source: Any, threads: int) -> float:
    """One update of ParaView's own filter, which is sequential unless told otherwise."""
    if not vtkSMPTools.SetBackend("STDThread"):
        raise RuntimeError("this ParaView has no STDThread backend; use --no-stock")
    vtkSMPTools.Initialize(threads)
    with temporary(getattr(simple, name), Input=source, **properties) as proxy:
        elapsed = _update_ms(proxy)
        if output_of(proxy).GetNumberOfPoints() == 0:
            raise RuntimeError(f"ParaView's {name} gave no output")
    return elapsed
