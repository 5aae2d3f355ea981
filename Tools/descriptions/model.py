"""What a description says. ServerManagerXML/README.md explains each key."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

Kind = Literal["filter", "source", "service"]
Holds = Literal["scalar", "vector", "any"]
# "selected" is the place of the array that the filter reads: points or cells.
Place = Literal["selected", "points", "cells", "field", "rows"]
Value = bool | str


@dataclass(frozen=True)
class Condition:
    """Holds while a switch, choice or text has one of the values or, if negated, none of them."""

    name: str
    values: tuple[Value, ...]
    negated: bool = False


@dataclass(frozen=True, kw_only=True)
class Item:
    """An input or a property."""

    name: str  # As Python scripts and messages have it.
    xml_name: str  # As .pvsm files have it.
    label: str | None
    help: str
    note: str  # Markdown that only the manual shows.
    group: str | None
    shown: Condition | None
    owner: str  # The class that holds it.


@dataclass(frozen=True, kw_only=True)
class Input(Item):
    optional: bool
    multiple: bool
    passed: bool
    trees: bool
    axes: int
    time_steps: int
    needs: tuple[str, Holds] | None
    command: str | None


@dataclass(frozen=True, kw_only=True)
class Property(Item):
    advanced: bool
    ignored: bool
    enabled: Condition | None
    part_of: str | None  # The Function that holds it in ParaView.


@dataclass(frozen=True)
class Range:
    low: float | None = None
    high: float | None = None
    excludes_low: bool = False
    or_zero: bool = False
    infinite: bool = False

    def __contains__(self, value: float) -> bool:
        if self.or_zero and value == 0:
            return True
        if self.low is not None and (value < self.low or (self.excludes_low and value == self.low)):
            return False
        return self.high is None or value <= self.high


@dataclass(frozen=True, kw_only=True)
class Number(Property):
    is_integer: bool
    default: tuple[float, ...]
    range: Range
    slider: tuple[float, float] | None
    always_checked: bool
    follows_bounds: bool


@dataclass(frozen=True, kw_only=True)
class Numbers(Property):
    """A list of floats, which starts empty."""


@dataclass(frozen=True, kw_only=True)
class Switch(Property):
    default: bool


@dataclass(frozen=True, kw_only=True)
class Choice(Property):
    choices: Mapping[str, int]
    default: str


@dataclass(frozen=True, kw_only=True)
class Function(Choice):
    """A choice among VTK's implicit functions, which the panel edits with a widget."""


@dataclass(frozen=True, kw_only=True)
class Helper(Property):
    """A choice among a group of ParaView's proxies, as a stock filter has it. It is always ignored."""

    proxies: str
    default: str


@dataclass(frozen=True, kw_only=True)
class Text(Property):
    default: str
    is_file: bool
    is_multiline: bool
    widget: str | None


@dataclass(frozen=True, kw_only=True)
class Names(Property):
    """A list of names, which starts empty."""


@dataclass(frozen=True, kw_only=True)
class Files(Names):
    """A reader's file, or its series of files."""

    extensions: tuple[str, ...]


@dataclass(frozen=True, kw_only=True)
class Selector(Property):
    """Selects an array of an input."""

    holds: Holds
    input: str
    index: int
    automatic: bool

    @property
    def optional(self) -> bool:
        return self.index > 0


@dataclass(frozen=True, kw_only=True)
class Action(Property):
    command: str


@dataclass(frozen=True, kw_only=True)
class Seeds(Property):
    """A line or a cloud of points that the panel edits."""

    command: str


@dataclass(frozen=True, kw_only=True)
class Times(Property):
    """The times that the filter offers to the animation."""


@dataclass(frozen=True, kw_only=True)
class Information(Property):
    """A value that the filter reports."""

    type: Literal["int", "count", "float", "bool", "text"]
    size: int | None  # None for a list of any length.


@dataclass(frozen=True)
class Array:
    name: str
    place: Place
    optional: bool


@dataclass(frozen=True, kw_only=True)
class Output:
    name: str
    type: str
    arrays: tuple[Array, ...]
    view: str | None
    representation: str | None


@dataclass(frozen=True, kw_only=True)
class Contract:
    """What the shared tests may assume of the main result."""

    length_power: int
    speed_power: int
    reach: Literal["point", "neighbours", "mesh"]
    stock: str | None


@dataclass(frozen=True, kw_only=True)
class Description:
    name: str
    class_name: str
    kind: Kind
    label: str
    category: str
    icon: str | None
    summary: str
    long_summary: str
    help: str
    outlines_input: bool
    menu_setup: str | None
    look: str | None
    inputs: tuple[Input, ...]
    outputs: tuple[Output, ...]
    properties: tuple[Property, ...]  # With the shared ones, in the panel's order.
    own: tuple[Item, ...]  # What its own file names.
    contract: Contract

    def find(self, name: str) -> Property | None:
        return next((each for each in self.properties if each.name == name), None)

    @property
    def ports(self) -> tuple[Input | Seeds, ...]:
        """All that is connected to it, in order."""
        return (*self.inputs, *(each for each in self.properties if isinstance(each, Seeds)))

    @property
    def selectors(self) -> tuple[Selector, ...]:
        return tuple(each for each in self.properties if isinstance(each, Selector))

    @property
    def main_selector(self) -> Selector | None:
        """It selects the array that the first input must have."""
        found = (each for each in self.selectors if not each.optional and each.input == self.inputs[0].name)
        return next(found, None)

    @property
    def main_result(self) -> Array | None:
        return next((each for output in self.outputs[:1] for each in output.arrays), None)


@dataclass(frozen=True)
class Catalogue:
    descriptions: Mapping[str, Description]
    shared: Mapping[str, tuple[Item, ...]]
