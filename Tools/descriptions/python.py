"""The generated modules of the package gyre: catalogue.py, functions.py, and methods.py for PyVista."""

import textwrap
from collections.abc import Iterator
from dataclasses import dataclass

from . import model
from .manual import values_of
from .names import snake

BANNER = "Generated from the descriptions in ServerManagerXML/. Edit those."
_REPORTED_TYPES = {"int": "int", "count": "int", "float": "float", "bool": "bool", "text": "str"}
_IMPORTS = """from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from typing import Any, Literal"""


@dataclass(frozen=True)
class Parameter:
    name: str
    annotation: str
    default: str | None
    help: str

    def __str__(self) -> str:
        return f"{self.name}: {self.annotation}" + ("" if self.default is None else f" = {self.default}")


_CONTROLS = (
    Parameter("time", "float | None", "None", "The time to show. By default it is the last that there is."),
    Parameter(
        "progress",
        "Callable[[float], object] | None",
        "None",
        "It is called with the fraction that is done. An exception from it aborts the work.",
    ),
)


def _setting(item: model.Property) -> tuple[str, object, str, str] | None:
    """Its kind, its default, its annotation, and further arguments of its Setting."""
    match item:
        case model.Property(ignored=True):
            return None
        case model.Number(is_integer=is_integer, default=default):
            kind = "int" if is_integer else "float"
            if len(default) > 1:
                return kind, default, f"Sequence[{kind}]", f", size={len(default)}"
            return kind, -1.0 if item.follows_bounds else default[0], kind, ""
        case model.Numbers():
            return "floats", (), "Sequence[float] | float", ""
        case model.Switch():
            return "bool", item.default, "bool", ""
        case model.Choice():
            kind = "function" if isinstance(item, model.Function) else "choice"
            return kind, item.default, f"Literal{list(item.choices)}", f", {dict(item.choices)}"
        case model.Text(is_file=True):
            return "file", item.default, "str | os.PathLike[str]", ""
        case model.Text():
            return "text", item.default, "str", ""
        case model.Files():
            return "files", (), "str | os.PathLike[str] | Sequence[str | os.PathLike[str]]", ""
        case model.Names():
            return "names", (), "Sequence[str]", ""
        case model.Selector():
            return "array", None, "str | tuple[str, str] | None", f", array_index={item.index}"
    return None


def _reports(description: model.Description) -> list[model.Information]:
    return [each for each in description.properties if isinstance(each, model.Information)]


def _spec(description: model.Description) -> Iterator[str]:
    yield f'    "{description.name}": Spec(\n        "{description.class_name}",\n        ('
    for port in description.ports:
        flags = (port.optional, port.multiple, port.passed) if isinstance(port, model.Input) else (False,) * 3
        yield f"            InputSpec{(port.name, port.command, *flags)},"
    yield f"        ),\n        {tuple(each.type for each in description.outputs)},\n        {{"
    for item in description.properties:
        if found := _setting(item):
            kind, default, _, more = found
            yield f'            "{snake(item.name)}": Setting("{item.name}", "{kind}", {default!r}{more}),'
    yield "        },\n        {"
    for item in _reports(description):
        report = f'Report("{item.name}", {_REPORTED_TYPES[item.type]}, {item.size})'
        yield f'            "{snake(item.name)}": {report},'
    yield "        },\n    ),"


def _filters(catalogue: model.Catalogue) -> list[model.Description]:
    return [each for each in catalogue.descriptions.values() if each.kind != "service"]


def catalogue_module(catalogue: model.Catalogue, version: str) -> str:
    start = (
        f'"""{BANNER}"""\n\nfrom .specs import InputSpec, Report, Setting, Spec\n\nVERSION = "{version}"\n'
    )
    specs = (line for each in _filters(catalogue) for line in _spec(each))
    return "\n".join([start, "FILTERS = {", *specs, "}\n"])


def function_name(description: model.Description) -> str:
    return snake(description.name.removeprefix("Gyre"))


def _inputs(description: model.Description) -> list[Parameter]:
    found = []
    for port, item in enumerate(description.ports):
        if port == 0:
            found.append(Parameter("dataset", "Any", None, item.help))
        elif isinstance(item, model.Input) and item.optional:
            found.append(Parameter(snake(item.name), "Any", "None", item.help))
        elif isinstance(item, model.Input) and item.name != "SeedSource":
            found.append(Parameter(snake(item.name), "Any", None, item.help))
        else:
            found.append(
                Parameter("seed_source", "Any", None, "The seeds: a dataset, or an array of points.")
            )
    return found


def _settings(description: model.Description) -> list[Parameter]:
    found = []
    for item in description.properties:
        if setting := _setting(item):
            is_extent = isinstance(item, model.Number) and item.follows_bounds
            more = "" if is_extent else values_of(item)
            found.append(
                Parameter(snake(item.name), setting[2], repr(setting[1]), f"{item.help} {more}".strip())
            )
    return found


def _parameters(description: model.Description) -> tuple[list[Parameter], list[Parameter]]:
    """The positional ones, which are the dataset and its array or else a second dataset, or a reader's
    files; and the keywords."""
    inputs, settings = _inputs(description), _settings(description)
    files = (each for each in description.properties if isinstance(each, model.Files))
    main = description.main_selector if inputs else next(files, None)
    first = [each for each in settings if main and each.name == snake(main.name)]
    first = first or [each for each in inputs[1:2] if each.default is None]
    reports = ", ".join(snake(each.name) for each in _reports(description))
    info = Parameter("info", "dict[str, Any] | None", "None", f"A dictionary, which gets {reports}.")
    return [*inputs[:1], *first], [
        *(each for each in inputs[1:] if each not in first),
        *(each for each in settings if each not in first),
        *_CONTROLS,
        info,
    ]


def _result_type(description: model.Description) -> str:
    return f"{description.name.removeprefix('Gyre')}Result" if len(description.outputs) > 1 else "Any"


def _docstring(description: model.Description, parameters: list[Parameter], indent: str) -> str:
    def wrapped(text: str, more: str = "") -> str:
        return textwrap.fill(text, 100, initial_indent=indent + more, subsequent_indent=indent + more)

    lines = [description.summary, "", wrapped(description.help), "", wrapped("Parameters"), wrapped("-" * 10)]
    for each in parameters:
        lines += [wrapped(each.name), wrapped(each.help, "    ")]
    lines += ["", wrapped("Returns"), wrapped("-" * 7)]
    for output in description.outputs:
        kind = {"input": "The input", "vtkTable": "A table"}.get(output.type, "A dataset")
        arrays = ", ".join(each.name for each in output.arrays)
        lines += [
            wrapped(snake(output.name)),
            wrapped(f"{kind}, with {arrays}." if arrays else f"{kind}.", "    "),
        ]
    text = "\n".join(lines).replace("\\", "\\\\").replace('"""', '\\"\\"\\"')
    return f'{indent}"""{text}\n{indent}"""'


def _head(
    description: model.Description, positional: list[object], keywords: list[Parameter], indent: str
) -> str:
    listed = "".join(f"{indent}    {each},\n" for each in (*positional, "*", *keywords))
    return f"{indent}def {function_name(description)}(\n{listed}{indent}) -> {_result_type(description)}:"


def _function(description: model.Description) -> Iterator[str]:
    result = _result_type(description)
    if result != "Any":
        yield f'\nclass {result}(NamedTuple):\n    """The outputs of {function_name(description)}()."""\n'
        yield from (f"    {snake(each.name)}: Any" for each in description.outputs)
        yield ""
    positional, keywords = _parameters(description)
    yield "\n" + _head(description, [*positional], keywords, "")
    yield _docstring(description, positional + keywords, "    ")
    yield "    values = {"
    yield from (f'        "{each.name}": {each.name},' for each in _settings(description))
    inputs = ", ".join(each.name for each in _inputs(description))
    yield f'    }}\n    outputs = call("{description.name}", [{inputs}], values, time, progress, info)'
    yield "    return outputs[0]\n" if result == "Any" else f"    return {result}(*outputs)\n"


def functions_module(catalogue: model.Catalogue) -> str:
    filters = _filters(catalogue)
    names = sorted({*map(function_name, filters), *map(_result_type, filters)} - {"Any"})
    start = f'"""{BANNER}"""\n\n{_IMPORTS}, NamedTuple\n\nfrom .calls import call\n\n__all__ = {names}\n'
    return "\n".join([start, *(line for each in filters for line in _function(each))])


def _method(description: model.Description) -> Iterator[str]:
    (_, *positional), keywords = _parameters(description)
    yield "\n" + _head(description, ["self", *positional], keywords, "    ")
    yield _docstring(description, positional + keywords, "        ")
    yield f"        return functions.{function_name(description)}(\n            self._dataset,"
    yield from (f"            {each.name}={each.name}," for each in positional + keywords)
    yield "        )"


def methods_module(catalogue: model.Catalogue) -> str:
    filters = [each for each in _filters(catalogue) if each.inputs]
    results = ", ".join(sorted({*map(_result_type, filters)} - {"Any"}))
    lines = [
        f'"""{BANNER}"""\n\n{_IMPORTS}\n\nfrom . import functions\nfrom .functions import {results}\n\n',
        'class Methods:\n    """Gyre\'s filters, on one dataset."""\n',
        "    def __init__(self, dataset: Any) -> None:\n        self._dataset = dataset",
        *(line for each in filters for line in _method(each)),
    ]
    return "\n".join(lines) + "\n"
