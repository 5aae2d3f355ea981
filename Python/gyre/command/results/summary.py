"""The summary in JSON, for the scripts of a nightly job. docs/command.md lists its keys."""

from __future__ import annotations

import dataclasses
import json
import math
from typing import Any

from ...catalogue import VERSION
from .. import errors
from ..analysis import features
from ..analysis.flow import Analysis
from .folder import Folder
from .report import PHASES, cell_count

FORMAT = 1


def _finite(value: Any) -> Any:
    """JSON has no NaN."""
    if isinstance(value, dict):
        return {key: _finite(each) for key, each in value.items()}
    if isinstance(value, list):
        return [_finite(each) for each in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value


class Summary:
    def __init__(self, folder: Folder, is_wanted: bool) -> None:
        self.path = folder.path("summary", "json")
        self.view: dict[str, Any] | None = None
        self.friction_view: dict[str, Any] | None = None
        self.pressure_view: dict[str, Any] | None = None
        self._folder, self._is_wanted = folder, is_wanted
        self._steps: list[dict[str, Any]] = []

    def add_step(self, analysis: Analysis, files: dict[str, str]) -> None:
        flow = analysis.flow
        step: dict[str, Any] = {
            "time": flow.time,
            "cells": cell_count(flow.mesh),
            "velocity": {"name": flow.velocity.origin, "on": flow.velocity.association.lower()},
            "files": files,
            "cleaning": flow.cleaning and dataclasses.asdict(flow.cleaning),
        }
        for name, feature in analysis.features.items():
            step[name] = {"device": feature.device, "seconds": dict(zip((*PHASES, "total"), feature.timings))}
            if feature.count is not None:
                step[name]["count"] = feature.count
        if "cores" in step:
            step["cores"]["criterion"] = analysis.features["cores"].reports["criterion"]
        if "cores" in step and analysis.features["cores"].unit == "vortex centre":
            step["cores"]["centres"] = features.centres_of(analysis.features["cores"])
        forces, balance = analysis.loads and analysis.loads.forces, analysis.balance
        step["forces"] = forces and {"patches": dict(list(forces.items())[:-1]), "total": forces["total"]}
        step["flow"] = balance and {**dataclasses.asdict(balance), "imbalance": balance.imbalance}
        self._steps.append(_finite(step))

    def write(self, status: str, code: int | None = None, error: str | None = None) -> bool:
        """Returns whether it is wanted."""
        if self._is_wanted:
            self._folder.claim()
            content = {
                "format": FORMAT,
                "gyre": VERSION,
                "input": str(self._folder.source),
                "status": status,
                "exit_code": code,
                "error": error,
                "warnings": errors.heard,
                "view": self.view,
                "friction_view": self.friction_view,
                "pressure_view": self.pressure_view,
                "steps": sorted(self._steps, key=lambda step: step["time"] or 0),
            }
            with self._folder.writing():
                self.path.write_text(json.dumps(content, indent=2) + "\n")
            self._folder.note_written()
        return self._is_wanted
