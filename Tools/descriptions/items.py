"""Reads one input, output or property."""

import math
import re
from dataclasses import replace
from typing import Any, get_args

from . import model
from .names import enumerator, words
from .table import Table

OUTPUT_TYPES = ("input", "vtkDataSet", "vtkImageData", "vtkPolyData", "vtkTable", "vtkUnstructuredGrid")
_PLACES: dict[str, model.Place] = {
    "arrays": "selected",
    "point_arrays": "points",
    "cell_arrays": "cells",
    "field_data": "field",
    "columns": "rows",
}
_NEEDS: dict[str | None, tuple[str, model.Holds] | None] = {
    None: None,
    **{f"{place} {holds}": (place, holds) for place in ("point", "cell") for holds in get_args(model.Holds)},
}
_SETTINGS = (
    *("int", "float", "floats", "bool", "choice", "function", "helper"),
    *("text", "file", "files", "names", "array", "action", "seeds", "times"),
)


def _condition(table: Table, key: str, negated: bool = False) -> model.Condition | None:
    if key not in table.values:
        return None
    test = table.table(key)
    if len(test.values) != 1:
        table.fail(key, "must name one property")
    ((name, value),) = test.values.items()
    values = (value,) if isinstance(value, bool) else test.several(name, str)
    if not values:
        table.fail(key, "must have a value")
    return model.Condition(name, values, negated)


def _item(name: str, table: Table, owner: str) -> dict[str, Any]:
    xml_name = table.take("xml_name", str, name)
    label = table.optional("label", str) or (words(name) if xml_name != name else None)
    if label and re.sub(r"\W", "", label) != name:
        table.fail(
            "label", f"must be {name} with spaces or marks, since ParaView makes the Python name from it"
        )
    return {
        "name": name,
        "xml_name": xml_name,
        "label": label,
        "help": table.prose("help"),
        "note": table.prose("note", ""),
        "group": table.optional("group", str),
        "shown": _condition(table, "when") or _condition(table, "unless", negated=True),
        "owner": owner,
    }


def read_input(name: str, table: Table, owner: str) -> model.Input:
    found = model.Input(
        **_item(name, table, owner),
        optional=table.flag("optional"),
        multiple=table.flag("multiple"),
        passed=table.flag("passed"),
        trees=table.take("trees", bool, True),
        axes=table.one_of("axes", (0, 1, 2, 3), 1),
        time_steps=table.take("time_steps", int, 0),
        needs=_NEEDS[table.one_of("needs", list(_NEEDS))],
        command=table.optional("command", str),
    )
    table.finish()
    return found


def read_output(name: str, table: Table) -> model.Output:
    optional = table.several("optional", str)
    arrays = tuple(
        model.Array(array, _PLACES[key], array in optional)
        for key in [key for key in table.values if key in _PLACES]
        for array in table.several(key, str)
    )
    for array in set(optional) - {each.name for each in arrays}:
        table.fail("optional", f"names {array!r}, which is none of the output's arrays")
    found = model.Output(
        name=name,
        type=table.one_of("type", OUTPUT_TYPES),
        arrays=arrays,
        view=table.optional("view", str),
        representation=table.optional("representation", str),
    )
    table.finish()
    return found


def _number(table: Table, common: dict[str, Any], is_integer: bool) -> model.Number:
    kind: type[float] = int if is_integer else float
    above = None if is_integer else table.optional("above", float)
    allowed = model.Range(
        low=table.optional("min", kind) if above is None else above,
        high=table.optional("max", kind),
        excludes_low=above is not None,
        or_zero=table.flag("or_zero"),
        infinite=not is_integer and table.flag("infinite"),
    )
    default = table.several("default", kind)
    if not default:
        table.fail("default", "is missing")
    if not all(math.isfinite(value) and value in allowed for value in default):
        table.fail("default", "is outside the property's range")
    slider = None
    if table.flag("slider"):
        start = table.optional("slider_min", kind)
        start = allowed.low if start is None else start
        if start is None or allowed.high is None:
            table.fail("slider", "needs min and max")
        slider = (start, allowed.high)
    return model.Number(
        **common,
        is_integer=is_integer,
        default=default,
        range=allowed,
        slider=slider,
        always_checked=table.flag("always_checked"),
        follows_bounds=not is_integer and table.flag("follows_bounds"),
    )


def _choice(table: Table, common: dict[str, Any], kind: type[model.Choice]) -> model.Choice:
    if isinstance(table.values.get("choices"), dict):
        numbered = table.table("choices")
        texts = tuple(numbered.values)
        choices = {text: numbered.take(text, int) for text in texts}
    else:
        texts = table.several("choices", str)
        choices = {text: number for number, text in enumerate(texts)}
    if len({enumerator(text, common["name"]) for text in texts}) < max(len(texts), 2):
        table.fail("choices", "must be two or more, with different letters or digits")
    numbers = sorted(choices.values())
    if numbers != list(range(numbers[0], numbers[0] + len(numbers))):
        table.fail("choices", "must have consecutive numbers")
    return kind(**common, choices=choices, default=table.one_of("default", texts))


def _information(table: Table, common: dict[str, Any]) -> model.Information:
    return model.Information(
        **common,
        type=table.one_of("type", ("int", "count", "float", "bool", "text")),
        size=None if table.flag("list") else table.take("size", int, 1),
    )


def _setting(table: Table, common: dict[str, Any]) -> model.Property:
    match kind := table.one_of("type", _SETTINGS):
        case "int" | "float":
            return _number(table, common, kind == "int")
        case "bool":
            return model.Switch(**common, default=table.take("default", bool))
        case "floats":
            return model.Numbers(**common)
        case "choice" | "function":
            return _choice(table, common, model.Choice if kind == "choice" else model.Function)
        case "helper":
            if not common["ignored"]:
                table.fail("type", "is helper, which needs ignored = true")
            return model.Helper(
                **common, proxies=table.take("proxies", str), default=table.take("default", str)
            )
        case "text" | "file":
            return model.Text(
                **common,
                default=table.take("default", str, ""),
                is_file=kind == "file",
                is_multiline=table.flag("multiline"),
                widget=table.optional("widget", str),
            )
        case "files":
            return model.Files(**common, extensions=table.several("extensions", str))
        case "names":
            return model.Names(**common)
        case "array":
            return model.Selector(
                **common,
                holds=table.one_of("holds", get_args(model.Holds)),
                input=table.take("input", str, "Input"),
                index=table.take("index", int, 0),
                automatic=table.flag("automatic"),
            )
        case "action":
            return model.Action(**common, command=table.take("command", str, common["name"]))
        case "seeds":
            return model.Seeds(**common, command=table.take("command", str))
        case _:
            return model.Times(**common)


def read_property(name: str, table: Table, owner: str) -> model.Property:
    common = _item(name, table, owner) | {
        "advanced": table.flag("advanced"),
        "ignored": table.flag("ignored"),
        "enabled": _condition(table, "enabled_when"),
        "part_of": table.optional("part_of", str),
    }
    found = _information(table, common) if table.flag("information") else _setting(table, common)
    table.finish()
    return found


def adapt(shared: model.Item, table: Table) -> model.Item:
    """A shared input or property, with what the file that takes it may change."""
    found = replace(
        shared,
        help=table.prose("help", shared.help),
        note=table.prose("note", shared.note),
        group=table.optional("group", str) or shared.group,
    )
    if isinstance(found, model.Input):
        found = replace(found, time_steps=table.take("time_steps", int, found.time_steps))
    if isinstance(found, model.Selector):
        found = replace(found, input=table.take("input", str, found.input))
    table.finish()
    return found
