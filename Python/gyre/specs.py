"""What the generated catalogue says of each filter, and how a keyword's value becomes a property's."""

from __future__ import annotations

import operator
import os
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

ASSOCIATIONS = ("POINTS", "CELLS")
_INT_RANGE = range(-(2**31), 2**31)


class Setting(NamedTuple):
    name: str  # As ParaView's scripts have it.
    kind: str  # As the description's key `type`.
    default: object
    choices: Mapping[str, int] = {}
    size: int = 1
    array_index: int = 0

    @property
    def is_text(self) -> bool:
        return self.kind in ("text", "file", "files", "names", "array")

    def encoded(self, keyword: str, value: Any) -> tuple[Any, ...]:
        """The numbers or texts that libgyre takes. Raises TypeError or ValueError, which name the keyword."""
        try:
            return self._texts(value) if self.is_text else self._numbers(value)
        except (TypeError, ValueError, OverflowError) as error:
            kind = TypeError if isinstance(error, TypeError) else ValueError
            raise kind(f"{keyword} is {value!r}. Set it to {self._expected()}.") from None

    def _numbers(self, value: Any) -> tuple[float, ...]:
        if self.kind == "floats":
            listed = tuple(value) if hasattr(value, "__iter__") else (value,)
            if any(isinstance(each, (str, bytes)) for each in listed):
                raise TypeError
            return tuple(map(float, listed))
        if self.choices:
            texts = [text.lower() for text in self.choices]
            return (list(self.choices.values())[texts.index(str.lower(value))],)
        values = tuple(value) if self.size > 1 else (value,)
        if len(values) != self.size or any(isinstance(each, (str, bytes)) for each in values):
            raise TypeError
        if self.kind == "float":
            return tuple(map(float, values))
        if self.kind == "bool":
            return ((False, True).index(value),)
        integers = tuple(map(operator.index, values))
        if not all(each in _INT_RANGE for each in integers):
            raise ValueError
        return integers

    def _texts(self, value: Any) -> tuple[str, ...]:
        if self.kind == "array" and (value is None or isinstance(value, str)):
            texts: tuple[str, ...] = ("CELLS_THEN_POINTS", value or "")
        elif self.kind == "array":
            association, name = value
            texts = (ASSOCIATIONS[ASSOCIATIONS.index(str.upper(association))], name)
        elif self.kind == "files":
            texts = tuple(
                os.fspath(path) for path in ([value] if isinstance(value, (str, os.PathLike)) else value)
            )
        elif self.kind == "names" and not isinstance(value, str):
            texts = tuple(value)
        else:
            texts = (os.fspath(value) if self.kind == "file" else value,)
        if not all(isinstance(text, str) and "\0" not in text for text in texts):
            raise TypeError
        return texts

    def _expected(self) -> str:
        if self.choices:
            return "one of " + ", ".join(map(repr, self.choices))
        one = {
            "int": "an integer of 32 bits",
            "float": "a number",
            "floats": "a list of numbers",
            "bool": "True or False",
            "text": "a text",
            "file": "a path",
            "files": "a path, or a list of paths",
            "names": "a list of names",
            "array": "an array's name, or a pair such as ('CELLS', 'U')",
        }[self.kind]
        return one if self.size == 1 else f"{self.size} values, each {one}"


class Report(NamedTuple):
    """A value that a filter tells after an update."""

    name: str
    type: Any  # str, bool, int or float
    size: int


class InputSpec(NamedTuple):
    name: str
    command: str | None  # The method by which ParaView connects it, if not VTK's own.
    is_optional: bool
    is_multiple: bool
    is_passed: bool  # Where it is connected, the output has its type instead of the first input's.


class Spec(NamedTuple):
    filter: str  # As gyre_new() takes it.
    inputs: tuple[InputSpec, ...]
    outputs: tuple[str, ...]  # The class of each, or "input".
    settings: Mapping[str, Setting]  # By keyword, as are the reports.
    reports: Mapping[str, Report]

    def passed_port(self, connections: Callable[[int], int]) -> int:
        """The input that the outputs take after, given the number of each input's connections."""
        return next(
            (port for port, each in enumerate(self.inputs) if each.is_passed and connections(port)), 0
        )
