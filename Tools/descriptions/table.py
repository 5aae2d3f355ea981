"""A TOML table whose keys are taken one by one, each with its type."""

import tomllib
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NoReturn, TypeVar

T = TypeVar("T")

_TYPE_NAMES = {
    bool: "true or false",
    int: "an integer",
    float: "a number",
    str: "text",
    list: "a list",
    dict: "a table",
}


class DescriptionError(Exception):
    """Its message names the file and the key."""


class Table:
    def __init__(self, values: dict[str, object], path: Path, prefix: str = "") -> None:
        self.values = dict(values)
        self.path = path
        self.prefix = prefix

    @staticmethod
    def read(path: Path) -> "Table":
        try:
            return Table(tomllib.loads(path.read_text(encoding="utf-8")), path)
        except tomllib.TOMLDecodeError as error:
            raise DescriptionError(f"{path}: {error}") from None

    def fail(self, key: str, problem: str) -> NoReturn:
        raise DescriptionError(f"{self.path}: {self.prefix}{key} {problem}")

    def checked(self, key: str, value: object, kind: type[T]) -> T:
        if kind is float and type(value) is int:
            value = float(value)
        # To Python a bool is an int.
        if not isinstance(value, kind) or (kind is int and isinstance(value, bool)):
            self.fail(key, f"must be {_TYPE_NAMES[kind]}, not {value!r}")
        return value

    def optional(self, key: str, kind: type[T]) -> T | None:
        return self.checked(key, self.values.pop(key), kind) if key in self.values else None

    def take(self, key: str, kind: type[T], default: T | None = None) -> T:
        """Without a default, the key is required."""
        value = self.optional(key, kind)
        value = default if value is None else value
        if value is None:
            self.fail(key, "is missing")
        return value

    def flag(self, key: str) -> bool:
        return self.take(key, bool, False)

    def prose(self, key: str, default: str | None = None) -> str:
        """Text in which line breaks mean nothing."""
        return " ".join(self.take(key, str, default).split())

    def several(self, key: str, kind: type[T]) -> tuple[T, ...]:
        """A list, one value, or nothing."""
        value = self.values.pop(key, [])
        return tuple(
            self.checked(key, each, kind) for each in (value if isinstance(value, list) else [value])
        )

    def one_of(self, key: str, options: Sequence[T], default: T | None = None) -> T:
        value = self.values.pop(key, default)
        if value not in options:
            listed = ", ".join(repr(option) for option in options if option is not None)
            self.fail(key, f"must be one of {listed}" + ("" if value is None else f", not {value!r}"))
        return options[options.index(value)]

    def table(self, key: str) -> "Table":
        return Table(self.take(key, dict, {}), self.path, f"{self.prefix}{key}.")

    def tables(self, key: str) -> Iterator[tuple[str, "Table"]]:
        """The tables [key.Name], in the file's order."""
        outer = self.table(key)
        for name in list(outer.values):
            if not (name.isascii() and name.isalnum() and name[0].isupper()):
                outer.fail(name, "must be named with letters and digits, starting with a capital")
            yield name, outer.table(name)

    def finish(self) -> None:
        for key in self.values:
            self.fail(key, "is not a key that is known here")
