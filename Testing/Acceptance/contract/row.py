"""One way to run a filter or source, and the way that follows from its description."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

from contract.seeded import CentredStage, ScalarStage, SolverStage, TimedSeedStage, TimedStage, WidgetStage
from support import datasets, fields
from support.descriptions import DESCRIPTIONS, model, needs_seeds
from support.mesh import CELLS, FIELD, POINTS, TABLE_ROWS
from support.partition import original_ids
from support.pipeline import Stage


@dataclass(frozen=True)
class Row:
    """One way to run a proxy, and what its result must be."""

    proxy: str
    result: str  # The array to read,
    location: str  # and where it is.
    properties: dict = field(default_factory=dict)
    # The property that selects the input array, and the association to select. Not every filter has one.
    selector: str | None = None
    association: str | None = None
    # exact(jacobian, positions) is the result on a linear field. None where the method promises none.
    exact: Callable | None = None
    # For a filter that extracts a feature, so that its output is not the input's mesh: aim(position) gives
    # the properties that put the linear field's feature there. exact() then takes them as a third argument.
    aim: Callable | None = None
    # The result scales as length ** length_power * speed ** speed_power.
    length_power: int = 0
    speed_power: int = 0
    # Whether it changes sign when most cells of an open surface are reversed.
    faces_with_most_cells: bool = False
    # Whether it has a result where a single value is missing.
    bridges: bool = False
    # Pairs of properties that cannot work and a pattern that the error must match.
    impossible: tuple = ()
    # For a source, properties for a run of some tens of MiB, and for one past the limits.
    large: dict = field(default_factory=dict)
    too_large: dict = field(default_factory=dict)
    # What runs the proxy, where it needs more than an input.
    runner: type = Stage

    @property
    def description(self):
        return DESCRIPTIONS[self.proxy]

    @property
    def is_source(self):
        return self.description.kind == "source"

    @property
    def is_local(self):
        """Whether each value depends on its surroundings alone, as that of an elliptic solve does not."""
        return self.description.contract.reach != "mesh"

    @property
    def has_stencil(self):
        """Whether a value depends on any point or cell but its own, so that a cut in the mesh shows."""
        return self.description.contract.reach != "point"

    def __str__(self):
        reads = f" of {self.association}" if self.selector else ""
        return f"{self.proxy}{reads} {list(self.properties.values())}"

    def stage(self, data=None, **properties):
        """A source ignores the data."""
        if self.is_source:
            return self.runner(self.proxy, **{**self.properties, **properties})
        return self.runner(self.proxy, data, **{**self.select(FIELD), **self.properties, **properties})

    def select(self, name):
        return {self.selector: [self.association, name]} if self.selector else {}

    def read(self, output):
        return datasets.values(output, self.location, self.result)

    def compute(self, data=None, **properties):
        with self.stage(data, **properties) as stage:
            return self.read(stage.update())

    def expected(self, data, jacobian=fields.JACOBIAN):
        return self.exact(jacobian, datasets.sites(data, self.location))

    def at(self, result, places):
        """The result at some of the input's points or cells. A feature has no such parts, and stays whole."""
        return result if self.aim else result[places]

    def of_parts(self, whole, parts):
        """The undivided mesh's result, in the order of the parts that `split` made."""
        return whole if self.aim else whole[original_ids(parts, self.location)]


def _runner_for(description):
    kinds = {type(each) for each in description.properties}
    if description.kind == "source":
        return SolverStage if model.Times in kinds else Stage
    if description.inputs[0].time_steps > 1:
        return TimedSeedStage if needs_seeds(description) else TimedStage
    if needs_seeds(description):
        return CentredStage
    if model.Seeds in kinds:
        return WidgetStage
    selector = description.main_selector
    return ScalarStage if selector and selector.holds == "scalar" else Stage


def row_of(proxy, association=POINTS, **changes):
    """The row that reads the proxy's main result under its default properties, but for these changes."""
    description = DESCRIPTIONS[proxy]
    main, selector = description.main_result, description.main_selector
    reads_field = selector is not None and selector.holds != "scalar"
    row = Row(
        proxy=proxy,
        result=main.name if main else FIELD,
        location={"selected": association, "cells": CELLS, "rows": TABLE_ROWS}.get(
            main and main.place, POINTS
        ),
        selector=selector.name if reads_field else None,
        association=association if reads_field else None,
        length_power=description.contract.length_power,
        speed_power=description.contract.speed_power,
        impossible=(({"MergeTolerance": 0.7}, "MergeTolerance"),) if description.inputs else (),
        runner=_runner_for(description),
    )
    return replace(row, **changes)
