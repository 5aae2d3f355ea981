"""Times one case on one device, through ParaView's proxies as a script would."""

import contextlib
import os
import statistics
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Protocol, TypeVar

import numpy as np
from paraview import simple
from vtkmodules.util.numpy_support import numpy_to_vtk, vtk_to_numpy
from vtkmodules.vtkCommonCore import vtkSMPTools
from vtkmodules.vtkParallelCore import vtkMultiProcessController

import floor
import resident
from cases import Case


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
    peak_mib: float  # Of Gyre's buffers on the device that ran it.
    floor_ms: float | None = None  # On one rank.
    host_mib: float | None = None  # How far the process grew, results included. On a new mesh.
    field_mib: float = 0
    result_mib: float = 0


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


def program(name: str) -> Path:
    """pvpython or pvbatch, of the ParaView that runs this."""
    return Path("/proc/self/exe").resolve().with_name(name)


def plain_environment() -> dict[str, str]:
    """For a child process, which the MPI variables that this one has added would make try to join the job."""
    own = {name: value for name, value in os.environ.items() if not name.startswith(("OMPI_", "PMIX_"))}
    at_start = os.fsdecode(Path("/proc/self/environ").read_bytes()).split("\0")
    given = dict(entry.split("=", 1) for entry in at_start if "=" in entry)
    return given | own | {"OMPI_ALLOW_RUN_AS_ROOT": "1", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1"}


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


def set_shape(proxy: Any, shape: dict[str, Any]) -> Any:
    for name, value in shape.items():
        setattr(proxy.SliceType, name, value)
    return proxy


def output_of(proxy: Any) -> Any:
    return proxy.GetClientSideObject().GetOutputDataObject(0)


def information(proxy: Any, name: str) -> Any:
    proxy.UpdatePropertyInformation()
    return getattr(proxy, name)


def update_ms(proxy: Any) -> float:
    proxy.GetClientSideObject().Modified()
    proxy.MarkModified(proxy)
    start = time.perf_counter()
    proxy.UpdatePipeline()
    return 1e3 * (time.perf_counter() - start)


def next_step(proxy: Any) -> None:
    """Changes the last bit of the input's values, so that a GPU gets them again, as for a new time step."""
    for leaf in floor.leaves_of(proxy.GetClientSideObject().GetInputDataObject(0, 0)):
        for array in floor.real_attributes(leaf):
            values = vtk_to_numpy(array)
            bits = values.view(f"u{values.itemsize}")
            bits ^= (values != 0) & (values != 1)


def _timed(proxy: Any, reused: bool) -> list[float]:
    elapsed = update_ms(proxy)
    if information(proxy, "LastMeshReused") != int(reused):
        raise RuntimeError(f"expected LastMeshReused to be {int(reused)}, so this time would mislead")
    phases = (1e3 * seconds for seconds in information(proxy, "LastTimings"))
    return [elapsed, information(proxy, "LastPeakMemory"), *phases]


def _medians(runs: list[list[float]], traffic: floor.Traffic, on_gpu: bool, is_new_mesh: bool) -> Timing:
    update, peak, *phases = (statistics.median(column) for column in zip(*runs, strict=True))
    return Timing(
        update,
        dict(zip(PHASES, phases, strict=True)),
        peak,
        traffic.floor_ms(on_gpu, is_new_mesh) if rank_count() == 1 else None,
        field_mib=traffic.field.stored / MIB,
        result_mib=traffic.results.stored / MIB,
    )


def median_run(runs: list[Run]) -> Run:
    """The one whose time is the median."""
    return sorted(runs, key=lambda run: run.update_ms)[(len(runs) - 1) // 2]


def time_updates(
    fresh: Callable[[], Any], inspect: Callable[[Any], Seen], repeats: int, edited: str | None = None
) -> tuple[Seen, Timing, Timing]:
    """What inspect() sees after a first update, and the times on a new mesh and on an unchanged one."""
    # This update is not timed: it starts the CUDA context and loads the kernels.
    proxy = fresh()
    resident_before = resident.restart_peak()
    _timed(proxy, reused=False)
    grown = resident.growth_since(resident_before)
    on_gpu = information(proxy, "LastDevice").startswith("CUDA")
    traffic = floor.traffic_of(proxy.GetClientSideObject())
    seen = inspect(proxy)
    same_mesh = []
    for _ in range(repeats):
        if edited:
            setattr(proxy, edited, 1.01 * getattr(proxy, edited))
        next_step(proxy)
        same_mesh.append(_timed(proxy, reused=True))
    new_mesh = []
    for _ in range(repeats):
        simple.Delete(proxy)
        del proxy  # The cached mesh goes with the last reference to its filter.
        proxy = fresh()
        new_mesh.append(_timed(proxy, reused=False))
    simple.Delete(proxy)
    first = replace(
        _medians(new_mesh, traffic, on_gpu, True), host_mib=None if grown is None else grown / MIB
    )
    return seen, first, _medians(same_mesh, traffic, on_gpu, False)


def measure(case: Case, source: Any, device: str, repeats: int, **properties: object) -> Measurement:
    def inspect(proxy: Any) -> tuple[str, float]:
        output = proxy.GetClientSideObject().GetOutputDataObject(case.port)
        return information(proxy, "LastDevice"), case.error(output)

    with case.inputs(source) as inputs:
        (name, error), new_mesh, same_mesh = time_updates(
            lambda: set_shape(
                proxies[case.proxy](**inputs, Device=device, **case.properties, **properties), case.shape
            ),
            inspect,
            repeats,
            case.edited,
        )
    bytes_a_mib = MIB / output_of(source).GetNumberOfCells()
    own, host = new_mesh.peak_mib, new_mesh.host_mib
    if device == "CUDA":
        own -= new_mesh.field_mib + new_mesh.result_mib
    rss = (host - new_mesh.result_mib) * bytes_a_mib if device == "CPU" and host is not None else None
    return Measurement(name, new_mesh, same_mesh, own * bytes_a_mib, rss, error)


def cpu_threads() -> int:
    """The number of threads that Gyre takes by default."""
    with temporary(proxies["GyreTestFlow"], Resolution=2, Device="CPU") as probe:
        probe.UpdatePipeline()
        return int(information(probe, "LastDevice").removeprefix("CPU (").split()[0])


def stock_ms(name: str, properties: dict[str, object], source: Any) -> float:
    """One update of ParaView's own filter, which is sequential unless told otherwise."""
    if not vtkSMPTools.SetBackend("STDThread"):
        raise RuntimeError("this ParaView has no STDThread backend; use --no-stock")
    vtkSMPTools.Initialize(cpu_threads())
    with temporary(getattr(simple, name), Input=source, **properties) as proxy:
        elapsed = update_ms(proxy)
        if output_of(proxy).GetNumberOfPoints() == 0:
            raise RuntimeError(f"ParaView's {name} gave no output")
    return elapsed
