"""A series of measured frames, as an input that changes with time."""

from __future__ import annotations

import os
from collections.abc import Iterable
from typing import Any

from .calls import offered_times
from .functions import piv_reader
from .series import TimeSeries


def piv_series(file_name: Iterable[str | os.PathLike[str]], **properties: Any) -> TimeSeries:
    """The files of a series, each read when a filter needs it. The keywords are those of `piv_reader`."""
    paths = [file_name] if isinstance(file_name, (str, os.PathLike)) else list(file_name)
    times = offered_times("GyrePIVReader", {"file_name": paths, **properties})
    return TimeSeries(times or (0,), lambda time: piv_reader(paths, time=time, **properties))
