"""One of libgyre's filters."""

from __future__ import annotations

import ctypes
import weakref
from collections.abc import Sequence

from ..specs import Report, Spec
from . import header
from .host import Host


class Filter:
    """It keeps its last mesh on the device until it is collected."""

    def __init__(self, spec: Spec) -> None:
        self.spec = spec
        self._library = header.library()
        self._handle = self._library.gyre_new(spec.filter.encode())
        # At exit another thread may still be in an update, which deleting would wait for.
        weakref.finalize(self, self._library.gyre_delete, self._handle).atexit = False

    def _noted(self, change: int, name: str, values: object) -> bool:
        if change == header.REFUSED:
            raise ValueError(f"{name} cannot be {values!r}.")
        return change == header.CHANGED

    def set_numbers(self, name: str, values: Sequence[float]) -> bool:
        """Returns whether the property changed, as does the next."""
        numbers = (ctypes.c_double * len(values))(*values)
        return self._noted(
            self._library.gyre_set_numbers(self._handle, name.encode(), numbers, len(values)), name, values
        )

    def set_texts(self, name: str, values: Sequence[str | bytes]) -> bool:
        texts = (ctypes.c_char_p * len(values))(*map(header.encoded, values))
        return self._noted(
            self._library.gyre_set_texts(self._handle, name.encode(), texts, len(values)), name, values
        )

    def get(self, report: Report) -> object:
        if report.type is str:
            return header.decoded(self._library.gyre_get_text(self._handle, report.name.encode()))
        numbers = (ctypes.c_double * report.size)()
        self._library.gyre_get_numbers(self._handle, report.name.encode(), numbers, report.size)
        return report.type(numbers[0]) if report.size == 1 else tuple(numbers)

    def plan_outputs(self, host: Host) -> header.OutputPlan:
        plan = header.OutputPlan()
        self._library.gyre_plan_outputs(self._handle, host.struct, plan)
        return plan

    def plan_inputs(self, host: Host) -> list[header.InputPlan]:
        plans = (header.InputPlan * host.struct.input_count)()
        self._library.gyre_plan_inputs(self._handle, host.struct, plans)
        return list(plans)

    def update(self, host: Host) -> int:
        """Returns the outcome."""
        return int(self._library.gyre_update(self._handle, host.struct))
