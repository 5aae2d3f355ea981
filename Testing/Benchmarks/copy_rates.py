"""How fast this machine copies, in bytes a second. Each rate is measured once in a run."""

import contextlib
import ctypes
import functools
import os
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any

import numpy as np

# Far more than any cache holds.
HOST_BYTES, GPU_BYTES = 2**29, 2**31


@dataclass(frozen=True)
class GpuRates:
    upload: float  # From pinned memory.
    download: float
    within: float  # Read and written.


def _best_seconds(work: Callable[[], object]) -> float:
    seconds = []
    for _ in range(4):
        start = time.perf_counter()
        work()
        seconds.append(time.perf_counter() - start)
    return min(seconds)


@functools.cache
def host_rate() -> float:
    """Read and written, by all cores."""
    threads = len(os.sched_getaffinity(0))
    sources, targets = (np.array_split(np.ones(HOST_BYTES, np.uint8), threads) for _ in range(2))
    with ThreadPoolExecutor(threads) as pool:
        return 2 * HOST_BYTES / _best_seconds(lambda: list(pool.map(np.copyto, targets, sources)))


def has_gpu() -> bool:
    try:
        driver = ctypes.CDLL("libcuda.so.1")
    except OSError:
        return False
    count = ctypes.c_int(0)
    return bool(driver.cuInit(0) == 0 and driver.cuDeviceGetCount(ctypes.byref(count)) == 0 and count.value)


def _call(name: str, *arguments: object) -> None:
    if status := ctypes.CDLL("libcuda.so.1")[name](*arguments):
        raise RuntimeError(f"{name} failed with {status}")


@contextlib.contextmanager
def _memory(allocate: str, free: str, size: int) -> Iterator[Any]:
    address = ctypes.c_uint64()
    _call(allocate, ctypes.byref(address), ctypes.c_size_t(size))
    try:
        yield address
    finally:
        _call(free, address)


def _gpu_rate(copy: str, target: Any, source: Any, size: int, copies: int) -> float:
    def work() -> None:
        for _ in range(copies):
            _call(copy, target, source, ctypes.c_size_t(size))
        _call("cuCtxSynchronize")

    return size * copies / _best_seconds(work)


@functools.cache
def gpu_rates() -> GpuRates:
    context = ctypes.c_void_p()
    _call("cuInit", 0)
    _call("cuDevicePrimaryCtxRetain", ctypes.byref(context), 0)
    _call("cuCtxSetCurrent", context)
    with (
        _memory("cuMemAllocHost_v2", "cuMemFreeHost", HOST_BYTES) as host,
        _memory("cuMemAlloc_v2", "cuMemFree_v2", GPU_BYTES) as first,
        _memory("cuMemAlloc_v2", "cuMemFree_v2", GPU_BYTES) as second,
    ):
        return GpuRates(
            _gpu_rate("cuMemcpyHtoD_v2", first, host, HOST_BYTES, 2),
            _gpu_rate("cuMemcpyDtoH_v2", host, first, HOST_BYTES, 2),
            2 * _gpu_rate("cuMemcpyDtoD_v2", second, first, GPU_BYTES, 20),
        )


def describe(devices: list[str]) -> str:
    rates = {"within the host": host_rate()}
    if "CUDA" in devices:
        gpu = gpu_rates()
        rates |= {"to the GPU": gpu.upload, "from it": gpu.download, "within it": gpu.within}
    return "Copy rates in GB/s: " + ", ".join(f"{rate / 1e9:,.1f} {name}" for name, rate in rates.items())
