"""The header Properties/Name.h of the class vtkGyreName.

It holds the struct gyre::NameProperties, which needs no VTK, and the macro GYRE_NAME_PROPERTIES, which gives
the class that struct as its member Properties, and the accessors that ParaView calls.
"""

import json
from collections.abc import Iterator, Mapping

from . import model
from .names import enumerator, member, number, words

ROOT_CLASS = "vtkGyreAlgorithm"
_REPORTED_TYPES = {"int": "int", "count": "vtkIdType", "float": "double", "bool": "bool"}

Items = Mapping[str, model.Item]


def short_name(class_name: str) -> str:
    return class_name.removeprefix("vtkGyre")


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
            yield f"static constexpr int k{item.name}Index = {item.index};"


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
    elif isinstance(item, model.Number):
        for value in [f"{name}[{i}]" for i in range(len(item.default))] if len(item.default) > 1 else [name]:
            guards = [f"{value} != 0"] if item.range.or_zero else []
            if item.shown and item.shown.name in items and not item.always_checked:
                guards.append(_holds(item.shown, items))
            if check := _requirement(item, value):
                guard = " && ".join(f"({each})" if len(guards) > 1 else each for each in guards)
                yield f"if ({guard}) {{ {check} }}" if guards else check


def _setter(name: str, parameters: str, change: str) -> str:
    return f"void {name}({parameters}) {{ if (gyre::{change}) {{ this->Modified(); }} }}"


def _accessors(item: model.Item, struct: str) -> Iterator[str]:
    name, held = item.name, f"this->Properties.{member(item.name)}"
    match item:
        case model.Number() if len(item.default) > 1:
            values = [f"value{i}" for i in range(len(item.default))]
            parameters = ", ".join(f"{_number_type(item)} {value}" for value in values)
            yield _setter(f"Set{name}", parameters, f"Assign({held}, {{{', '.join(values)}}})")
        case model.Number() | model.Switch():
            kind = _number_type(item) if isinstance(item, model.Number) else "bool"
            yield _setter(f"Set{name}", f"{kind} value", f"Assign({held}, value)")
            yield f"{kind} Get{name}() const {{ return {held}; }}"
        case model.Choice():
            yield f"using {name} = {struct}::{name};"
            yield _setter(f"Set{name}", "int value", f"Assign({held}, static_cast<{name}>(value))")
            yield f"int Get{name}() const {{ return static_cast<int>({held}); }}"
        case model.Text():
            yield _setter(f"Set{name}", "const char* value", f"AssignText({held}, value)")
            yield f"const char* Get{name}() const {{ return {held}.c_str(); }}"
        case model.Names():
            yield _setter(f"AddTo{name}", "const char* name", f"AppendName({held}, name)")
            yield _setter(f"Clear{name}", "", f"Assign({held}, {{}})")
        case model.Information() if item.is_computed:
            pass
        case model.Information() if item.type == "text":
            yield f"const char* Get{name}() const {{ return this->{name}.c_str(); }}"
        case model.Information() if item.size == 1:
            yield f"{_REPORTED_TYPES[item.type]} Get{name}() const {{ return this->{name}; }}"
        case model.Information():
            hint = f"VTK_SIZEHINT({item.size})"
            yield f"{_REPORTED_TYPES[item.type]}* Get{name}() {hint} {{ return this->{name}; }}"


def _report(item: model.Information) -> str:
    if item.type == "text":
        return f"std::string {item.name};"
    return f"{_REPORTED_TYPES[item.type]} {item.name}{'' if item.size == 1 else f'[{item.size}]'} = {{}};"


def _struct(name: str, items: Items) -> Iterator[str]:
    yield f"struct {name} {{"
    for item in items.values():
        if lines := list(_declaration(item)):
            yield from (f"  {line}" for line in (f"/// {item.help}", *lines))
    yield "\n  /// Throws gyre::Error for a value outside its range.\n  void Check() const {"
    yield from (f"    {line}" for item in items.values() for line in _checks(item, items))
    yield "  }\n\n  template <class Visit>\n  void ForEach([[maybe_unused]] const Visit& visit) const {"
    for item in items.values():
        if isinstance(item, model.Number | model.Switch | model.Choice | model.Text | model.Names):
            yield f'    visit("{item.name}", {member(item.name)});'
    yield "  }\n};"


def _macro(class_name: str, struct: str, items: Items, catalogue: model.Catalogue) -> Iterator[str]:
    yield "public:"
    for item in items.values():
        yield from _accessors(item, struct)
    ports = {
        each.name: port
        for description in catalogue.descriptions.values()
        for port, each in enumerate(description.inputs)
        if each.multiple and each.owner == class_name
    }
    for name, port in ports.items():
        yield f"void RemoveAll{name}() {{ this->RemoveAllInputConnections({port}); }}"
    yield "void PrintSelf(ostream& os, vtkIndent indent) override {"
    yield "  this->Superclass::PrintSelf(os, indent);"
    yield "  this->Properties.ForEach([&](const char* name, const auto& value) {"
    yield "    gyre::PrintProperty(os << indent, name, value);"
    yield "  });"
    yield "}"
    yield "protected:"
    if class_name == ROOT_CLASS:
        yield "virtual void CheckProperties() const { this->Properties.Check(); }"
    else:
        yield "void CheckProperties() const override {"
        yield "  this->Superclass::CheckProperties();"
        yield "  this->Properties.Check();"
        yield "}"
    for item in items.values():
        if isinstance(item, model.Information) and not item.is_computed:
            yield _report(item)
    yield "private:"
    yield f"{struct} Properties;"
    yield "public:"
    yield f"{class_name}(const {class_name}&) = delete;"
    yield f"void operator=(const {class_name}&) = delete"


def header(class_name: str, items: Items, catalogue: model.Catalogue) -> str:
    struct = f"{short_name(class_name)}Properties"
    macro = "GYRE_" + words(struct).replace(" ", "_").upper()
    body = _macro(class_name, f"gyre::{struct}", items, catalogue)
    lines = [
        "// Generated from the descriptions in ServerManagerXML/. Edit those.",
        "#pragma once\n",
        '#include "Runtime/Policy/PropertyValues.h"\n',
        "namespace gyre {\n",
        *_struct(struct, items),
        "\n} // namespace gyre\n",
        " \\\n  ".join([f"#define {macro}()", *body]),
    ]
    return "\n".join(lines) + "\n"
