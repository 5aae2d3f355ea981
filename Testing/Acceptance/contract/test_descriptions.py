"""Each filter does what its description says, and the descriptions keep what was released."""

import math
import unittest

from paraview import simple

from contract import released
from contract.common import check_refused, smooth_mesh
from contract.table import PROXIES
from support.checks import for_each
from support.descriptions import DESCRIPTIONS, model
from support.mesh import FIELD
from support.partition import GHOSTS
from support.pipeline import create_on
from support.settings import settings

# As vtkDataObject numbers them.
ATTRIBUTES = {"points": 0, "cells": 1, "field": 2, "rows": 6}
# The tests' own inputs have these.
PASSED_ON = {FIELD, "Scalar", "Result", GHOSTS}


def arrays_of(data):
    tables = {place: data.GetAttributesAsFieldData(number) for place, number in ATTRIBUTES.items()}
    return {
        (place, table.GetArrayName(i))
        for place, table in tables.items()
        for i in range(table.GetNumberOfArrays() if table else 0)
    }


def refused_values(each):
    """Those just outside a number's range."""
    low, high, step = each.range.low, each.range.high, 1 if each.is_integer else 1e-3
    values = [] if each.is_integer else [math.nan] if each.range.infinite else [math.nan, math.inf]
    values += [] if low is None else [low if each.range.excludes_low else low - step]
    values += [] if high is None else [high + step]
    return [value for value in values if value != 0 or not each.range.or_zero]


def settings_that_show(each, description):
    if each.shown is None:
        return {}
    switch = description.find(each.shown.name)
    values = switch.choices if isinstance(switch, model.Choice) else (True, False, "", "text")
    return {
        switch.name: next(value for value in values if (value in each.shown.values) != each.shown.negated)
    }


class TestDescriptions(unittest.TestCase):
    @for_each(PROXIES)
    def test_the_outputs(self, row):
        data = smooth_mesh().grid()
        with row.stage(data) as stage:
            stage.update()
            self.assertEqual(stage.algorithm.GetNumberOfOutputPorts(), len(row.description.outputs))
            for port, output in enumerate(row.description.outputs):
                found = stage.algorithm.GetOutputDataObject(port)
                like = stage.algorithm.GetInputDataObject(0, 0) if output.type == "input" else None
                self.assertTrue(found.IsA(like.GetClassName() if like else output.type))
                places = {"selected": (row.association or "POINTS").lower()}
                listed = {(places.get(each.place, each.place), each.name): each for each in output.arrays}
                missing = [key for key in listed if key not in arrays_of(found) and not listed[key].optional]
                # A table's means are named after their arrays.
                unlisted = [
                    key
                    for key in arrays_of(found)
                    if key not in listed and key[1].split(" (")[0] not in PASSED_ON
                ]
                self.assertEqual((missing, unlisted), ([], []), output.name)

    @for_each(PROXIES)
    def test_a_number_outside_its_range_is_refused_by_name(self, row):
        for each in row.description.properties:
            if not isinstance(each, model.Number) or each.ignored or each.part_of or not refused_values(each):
                continue
            with row.stage(smooth_mesh().grid(), **settings_that_show(each, row.description)) as stage:
                for value in refused_values(each):
                    with self.subTest(each.name, value=value):
                        stage.set(**{each.name: [*each.default[:-1], value]})
                        check_refused(self, stage, f"{each.name} is .*Set it to")

    @for_each(name for name, each in DESCRIPTIONS.items() if each.inputs and name != "GyreFrontTracking")
    def test_the_animation_keeps_the_inputs_time_steps(self, name):
        """ParaView drops them for a filter with a property that it takes for times of the filter's own."""
        series = simple.TimeSource()
        self.addCleanup(simple.Delete, series)
        series.UpdatePipelineInformation()
        self.addCleanup(simple.Delete, create_on(name, series))
        self.assertTrue(simple.GetTimeKeeper().SMProxy.IsTimeSourceTracked(series.SMProxy))

    @for_each(released.interfaces())
    def test_what_was_released_is_still_there(self, release):
        current = released.current_interface()
        for key, facts in released.interfaces()[release].items():
            with self.subTest(key):
                now = dict(current[key])
                if "choices" in facts:  # There may be more of them now.
                    now["choices"] = {text: now["choices"].get(text) for text in facts["choices"]}
                if "offered for" in facts and settings.is_python_plugin:  # See Offer.suits().
                    now["offered for"] = [each for each in now["offered for"] if each in facts["offered for"]]
                self.assertEqual(now, facts)
