"""The manual's property tables, which stand between two markers:

<!-- properties of GyreGradient -->
<!-- end of properties -->

A marker may name several descriptions, which then share a table.
"""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from . import model
from .names import number
from .table import DescriptionError

_TABLE = re.compile(r"^(<!-- properties of ([^>]+) -->\n).*?(<!-- end of properties -->)", re.DOTALL | re.M)


def _default(item: model.Item) -> str:
    match item:
        case model.Number() if item.follows_bounds:
            return "the mesh's longest side" if len(item.default) == 1 else "the mesh's bounds"
        case model.Number():
            return ", ".join(map(number, item.default))
        case model.Switch():
            return "on" if item.default else "off"
        case model.Choice() | model.Text() if item.default:
            return f'"{item.default}"'
        case model.Selector() if item.optional:
            return '"None"'
        case model.Information() | model.Times():
            return "read only"
    return ""


def _range(allowed: model.Range) -> str:
    low, high = (None if end is None else number(end) for end in (allowed.low, allowed.high))
    if low is None:
        text = "" if high is None else f"At most {high}."
    elif allowed.excludes_low:
        text = f"Above {low}." if high is None else f"Above {low}, and at most {high}."
    else:
        text = f"At least {low}." if high is None else f"From {low} to {high}."
    return f"Either 0, or {text[0].lower()}{text[1:]}" if allowed.or_zero and text else text


def values_of(item: model.Item) -> str:
    if isinstance(item, model.Choice):
        *first, last = (f'"{text}"' for text in item.choices)
        return f"{', '.join(first)} or {last}."
    return _range(item.range) if isinstance(item, model.Number) else ""


def _row(item: model.Item) -> str:
    # Help is plain text, in which Markdown would find emphasis and cell borders.
    plain = re.sub(r"([*|<])", r"\\\1", item.help)
    parts = (values_of(item), plain) if isinstance(item, model.Choice) else (plain, values_of(item))
    meaning = " ".join(filter(None, (*parts, item.note)))
    call = "()" if isinstance(item, model.Action) else ""
    return f"| `{item.name}{call}` | {_default(item)} | {meaning} |".replace("|  |", "| |")


def _lines(items: Sequence[model.Item]) -> Iterator[str]:
    yield from ("| Property | Default | Meaning |", "| --- | --- | --- |")
    ignored = [item for item in items if isinstance(item, model.Property) and item.ignored]
    yield from (_row(item) for item in items if item not in ignored)
    if ignored:
        names = ", ".join(f"`{item.name}`" for item in ignored)
        yield f"\nAccepted and ignored, so that scripts for ParaView's own filter run: {names}."


def subjects(catalogue: model.Catalogue) -> dict[str, list[model.Item]]:
    """What a marker can name, with the rows of its table."""
    files = {name: each.own for name, each in catalogue.descriptions.items()}
    files |= {f"Shared/{name}": items for name, items in catalogue.shared.items()}
    rows = {name: [item for item in items if item.name != "Input"] for name, items in files.items()}
    return {name: items for name, items in rows.items() if items}


def subjects_in(page: Path) -> set[str]:
    return {name for found in _TABLE.finditer(page.read_text(encoding="utf-8")) for name in found[2].split()}


def refreshed(page: Path, catalogue: model.Catalogue) -> str:
    known = subjects(catalogue)

    def fill(found: re.Match[str]) -> str:
        for name in found[2].split():
            if name not in known:
                raise DescriptionError(f"{page}: no description named {name} has properties")
        if "<!-- properties of" in found[0][len(found[1]) :]:
            raise DescriptionError(f"{page}: the table of {found[2]} has no end marker")
        items = [item for name in found[2].split() for item in known[name]]
        return found[1] + "\n".join(_lines(items)) + "\n\n" + found[3]

    return _TABLE.sub(fill, page.read_text(encoding="utf-8"))
