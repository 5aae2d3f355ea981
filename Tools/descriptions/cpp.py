"""Runtime's generated code: a header Properties/Name.h for each class, and Catalogue.cxx, which makes the
filters.

The struct gyre::NameProperties derives from that of the class's base.
"""

import itertools
import json
from collections.abc import Iterator, Mapping

from . import model
from .names import enumerator, member, number

BANNER = "// Generated from the descriptions in ServerManagerXML/. Edit those."
_REPORTED_TYPES = {
    "int": "int",
    "count": "std::int64_t",
    "float": "double",
    "bool": "bool",
    "text": "std::string",
}
_REFERENCES = {"int": "kInteger", "count": "kCount", "float": "kReal", "bool": "kSwitch", "text": "kText"}

Items = Mapping[str, model.Item]


def items_by_class(catalogue: model.Catalogue) -> dict[str, dict[str, model.Item]]:
    """Each filter's own class is there, even if it holds nothing."""
    classes: dict[str, dict[str, model.Item]] = {}
    for description in catalogue.descriptions.values():
        if description.kind != "service":
            classes.setdefault(description.class_name, {})
            for item in (*description.inputs, *description.properties):
                if not (isinstance(item, model.Property) and item.ignored):
                    classes.setdefault(item.owner, {}).setdefault(item.name, item)
    return classes


def bases(catalogue: model.Catalogue) -> dict[str, str]:
    """A description ends with the shared properties of its bases, from the nearest to the farthest."""
    found: dict[str, str] = {}
    for description in catalogue.descriptions.values():
        owners = [
            each.owner for each in reversed(description.properties) if each.owner != description.class_name
        ]
        found |= dict(itertools.pairwise([description.class_name, *reversed(dict.fromkeys(owners))]))
    return found


def _literal(item: model.Item, value: model.Value) -> str:
    if isinstance(item, model.Choice):
        return f"{item.name}::{enumerator(str(value), item.name)}"
    return json.dumps(value, ensure_ascii=False)


def _number_type(item: model.Number) -> str:
    return "int" if item.is_integer else "double"


def _declaration(item: model.Item) -> Iterator[str]:
    name = member(item.name)
    match item:
        case model.Number() if len(item.default) > 1:
            values = ", ".join(map(number, item.default))
            yield f"std::array<{_number_type(item)}, {len(item.default)}> {name}{{{values}}};"
        case model.Number():
            # ParaView sets it from the input's bounds; without ParaView, a negative length stands for that.
            yield f"{_number_type(item)} {name} = {-1 if item.follows_bounds else number(item.default[0])};"
        case model.Numbers():
            yield f"std::vector<double> {name};"
        case model.Switch():
            yield f"bool {name} = {_literal(item, item.default)};"
        case model.Choice():
            entries = ", ".join(f"{enumerator(text, item.name)} = {n}" for text, n in item.choices.items())
            yield f"enum class {item.name} : int {{ {entries} }};"
            yield f"{item.name} {name} = {_literal(item, item.default)};"
        case model.Text():
            yield f"std::string {name}{f' = {_literal(item, item.default)}' if item.default else ''};"
        case model.Names():
            yield f"std::vector<std::string> {name};"
        case model.Selector():
            yield f'ArrayChoice {name}{{"{item.name}", FieldKind::{item.holds.capitalize()}}};'
        case model.Information() if item.size == 1:
            yield f"{_REPORTED_TYPES[item.type]} {name}{{}};"
        case model.Information():
            yield f"std::array<{_REPORTED_TYPES[item.type]}, {item.size}> {name}{{}};"


def _holds(condition: model.Condition, items: Items) -> str:
    switch = items[condition.name]
    test = " || ".join(f"{member(switch.name)} == {_literal(switch, value)}" for value in condition.values)
    return f"!({test})" if condition.negated else test


def _requirement(item: model.Number, value: str) -> str | None:
    allowed, arguments = item.range, f'"{item.name}", {value}'
    if allowed.low is None and allowed.high is None:
        return (
            None if item.is_integer else f"Require{'Number' if allowed.infinite else 'Finite'}({arguments});"
        )
    low = "-kLargestNumber" if allowed.low is None else number(allowed.low)
    high = "" if allowed.high is None else f", {number(allowed.high)}"
    return f"Require{'Above' if allowed.excludes_low else 'InRange'}({arguments}, {low}{high});"


def _checks(item: model.Item, items: Items) -> Iterator[str]:
    name = member(item.name)
    if isinstance(item, model.Choice):
        low, high = min(item.choices.values()), max(item.choices.values())
        yield f'RequireInRange("{item.name}", static_cast<int>({name}), {low}, {high});'
    elif isinstance(item, model.Numbers):
        yield f'RequireFinite("{item.name}", {name});'
    elif isinstance(item, model.Number):
        for value in [f"{name}[{i}]" for i in range(len(item.default))] if len(item.default) > 1 else [name]:
            guards = [f"{value} != 0"] if item.range.or_zero else []
            if item.shown and item.shown.name in items and not item.always_checked:
                guards.append(_holds(item.shown, items))
            if check := _requirement(item, value):
                guard = " && ".join(f"({each})" if len(guards) > 1 else each for each in guards)
                yield f"if ({guard}) {{ {check} }}" if guards else check


def _reference(item: model.Item) -> tuple[str, int | None] | None:
    """The type and the count of its PropertyRef."""
    match item:
        case model.Number():
            return "kInteger" if item.is_integer else "kReal", len(item.default)
        case model.Information():
            return _REFERENCES[item.type], item.size
    kinds = {
        model.Numbers: "kReals",
        model.Switch: "kSwitch",
        model.Choice: "kInteger",
        model.Text: "kText",
        model.Names: "kNames",
        model.Selector: "kArray",
    }
    return next(((kind, 1) for each, kind in kinds.items() if isinstance(item, each)), None)


def _struct(name: str, base: str | None, items: Items) -> Iterator[str]:
    yield f"struct {name}Properties{f' : {base}Properties' if base else ''} {{"
    for item in items.values():
        if lines := list(_declaration(item)):
            yield from (f"  {line}" for line in (f"/// {item.help}", *lines))
    if not base:
        yield f"\n  virtual ~{name}Properties() = default;"
    virtual, override = ("", " override") if base else ("virtual ", "")
    yield f"\n  /// Throws Error for a value outside its range.\n  {virtual}void Check() const{override} {{"
    if base:
        yield f"    {base}Properties::Check();"
    yield from (f"    {line}" for item in items.values() for line in _checks(item, items))
    yield f"  }}\n\n  {virtual}PropertyRef Find(std::string_view wanted){override} {{"
    for item in items.values():
        if found := _reference(item):
            reference = f"PropertyRef::{found[0]}, &{member(item.name)}, {found[1]}"
            yield f'    if (wanted == "{item.name}") {{ return {{{reference}}}; }}'
    yield f"    return {f'{base}Properties::Find(wanted)' if base else '{}'};\n  }}\n}};"


def header(name: str, base: str | None, items: Items) -> str:
    included = f"Properties/{base}.h" if base else "Runtime/Policy/PropertyValues.h"
    start = [BANNER, "#pragma once\n", f'#include "{included}"\n', "namespace gyre {\n"]
    return "\n".join([*start, *_struct(name, base, items), "\n} // namespace gyre\n"])


def filters_by_class(catalogue: model.Catalogue) -> dict[str, model.Description]:
    """Proxies of one class differ only in how the panel offers them."""
    return {each.class_name: each for each in catalogue.descriptions.values() if each.kind != "service"}


def catalogue_source(catalogue: model.Catalogue) -> str:
    filters = filters_by_class(catalogue)
    lines = [
        BANNER,
        '#include "Runtime/Filters/Core/Filter.h"\n\nnamespace gyre {\n',
        *(f"std::unique_ptr<Filter> New{name}();" for name in filters),
        "\nstd::unique_ptr<Filter> NewFilter(const std::string& name) {",
        *(f'  if (name == "{name}") {{ return New{name}(); }}' for name in filters),
        "  return nullptr;\n}\n\nint InputCountOf(const std::string& name) {",
        *(f'  if (name == "{name}") {{ return {len(each.ports)}; }}' for name, each in filters.items()),
        "  return 0;\n}\n\n} // namespace gyre\n",
    ]
    return "\n".join(lines)
