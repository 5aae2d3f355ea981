"""The process's peak of resident memory."""

import ctypes
from pathlib import Path


def _status_bytes(name: str) -> int | None:
    lines = Path("/proc/self/status").read_text().splitlines()
    return next((int(line.split()[1]) * 1024 for line in lines if line.startswith(f"{name}:")), None)


def restart_peak() -> int | None:
    """Returns the resident bytes now, or None where the kernel cannot restart its count of the peak."""
    ctypes.CDLL(None).malloc_trim(0)  # Freed pages that stay resident would be reused unseen.
    try:
        Path("/proc/self/clear_refs").write_text("5")
    except OSError:
        return None
    return _status_bytes("VmRSS")


def growth_since(start: int | None) -> int | None:
    peak = _status_bytes("VmHWM")
    return peak - start if peak and start else None
