"""Reads a folder of descriptions, and gives each the shared properties that it names."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from . import items, model
from .names import words
from .table import DescriptionError, Table

ROOT = Path(__file__).resolve().parents[2]
FOLDER = ROOT / "ServerManagerXML"
ICONS = ROOT / "Plugin" / "Gyre" / "Icons"


class _Shared:
    """The files in Shared/. Where one names no class, its items have no owner until a file takes them."""

    def __init__(self, folder: Path) -> None:
        self.paths = {path.stem: path for path in sorted(folder.glob("*.toml"))}

    def read(self, name: str, asker: Table, key: str, owner: str) -> tuple[model.Item, ...]:
        if name not in self.paths:
            asker.fail(key, f"names {name!r}, but there is no Shared/{name}.toml")
        return self.items_of(name, owner)

    def items_of(self, name: str, owner: str) -> tuple[model.Item, ...]:
        table = Table.read(self.paths[name])
        found = tuple(self.named_in(table, table.take("class", str, owner)))
        table.finish()
        return found

    def named_in(self, file: Table, owner: str) -> Iterator[model.Item]:
        for section, read in (("inputs", items.read_input), ("properties", items.read_property)):
            for name, table in file.tables(section):
                source = table.optional("from", str)
                if source is None:
                    yield read(name, table, owner)
                    continue
                found = [each for each in self.read(source, table, "from", owner) if each.name == name]
                if not found:
                    table.fail("from", f"names Shared/{source}.toml, which has no {name}")
                yield items.adapt(found[0], table)


def _key_of(item: model.Item) -> str:
    return f"{'inputs' if isinstance(item, model.Input) else 'properties'}.{item.name}"


def _can_take(switch: model.Item | None, value: model.Value) -> bool:
    if isinstance(switch, model.Choice):
        return value in switch.choices
    return isinstance(switch, model.Switch if isinstance(value, bool) else model.Text)


def _check_references(file: Table, found: Sequence[model.Item]) -> None:
    by_name = {item.name: item for item in found}
    indices = set()
    for item in found:
        if by_name[item.name] is not item:
            file.fail(_key_of(item), "is defined twice; take the shared one with 'from', or rename this one")
        for condition in (item.shown, item.enabled if isinstance(item, model.Property) else None):
            if condition is None:
                continue
            switch = by_name.get(condition.name)
            for value in condition.values:
                if not _can_take(switch, value):
                    file.fail(
                        _key_of(item), f"depends on {condition.name} being {value!r}, which it cannot be"
                    )
        whole = item.part_of if isinstance(item, model.Property) else None
        if whole and not isinstance(by_name.get(whole), model.Function):
            file.fail(_key_of(item), f"is part of {whole}, which is not a function")
        if isinstance(item, model.Selector):
            if not isinstance(by_name.get(item.input), model.Input):
                file.fail(_key_of(item), f"selects from {item.input}, which is not an input")
            if item.index in indices:
                file.fail(_key_of(item), f"has the index {item.index}, as another array has")
            indices.add(item.index)


def _contract(table: Table) -> model.Contract:
    contract = model.Contract(
        length_power=table.take("length_power", int, 0),
        speed_power=table.take("speed_power", int, 0),
        reach=table.one_of("reach", ("point", "neighbours", "mesh"), "neighbours"),
        stock=table.optional("stock", str),
    )
    table.finish()
    return contract


def _icon(file: Table, name: str) -> str | None:
    borrowed = file.optional("icon", str)
    icon = f"{borrowed or name.removeprefix('Gyre')}.svg"
    if (ICONS / icon).exists():
        return icon
    if borrowed:
        file.fail("icon", f"names {ICONS / icon}, which does not exist")
    return None


def _taken_names(path: Path) -> set[str]:
    """Those that the file takes with 'from', and so places itself."""
    file = Table.read(path)
    tables = (*file.tables("inputs"), *file.tables("properties"))
    return {name for name, table in tables if "from" in table.values}


def _describe(path: Path, shared: _Shared) -> model.Description:
    file, name = Table.read(path), path.stem
    class_name = file.take("class", str, name.removeprefix("Gyre"))
    taken = _taken_names(path)
    own = tuple(shared.named_in(file, class_name))

    def listed(key: str) -> list[model.Item]:
        groups = (shared.read(group, file, key, class_name) for group in file.several(key, str))
        return [item for group in groups for item in group if item.name not in taken]

    found = [*listed("shared_first"), *own, *listed("shared")]
    _check_references(file, found)
    inputs = tuple(item for item in found if isinstance(item, model.Input))
    if len(inputs) == 1 and inputs[0].name != "Input":
        file.fail(_key_of(inputs[0]), "is the only input, and so must be named Input")
    is_service, summary = file.flag("service"), file.prose("summary")
    outputs = tuple(items.read_output(*each) for each in file.tables("outputs"))
    if not outputs and not is_service:
        file.fail("outputs", "is missing")
    description = model.Description(
        name=name,
        class_name=class_name,
        kind="service" if is_service else "filter" if inputs else "source",
        label=file.take("label", str, words(name)),
        category=file.take("category", str, "Gyre"),
        icon=_icon(file, name),
        summary=summary,
        long_summary=file.prose("long_summary", summary),
        help=file.prose("help"),
        outlines_input=file.flag("outlines_input"),
        menu_setup=file.one_of("menu_setup", (None, "surfaces", "flow", "seeds")),
        look=file.one_of("look", (None, "cores", "derivatives", "lines", "loads", "samples", "surface")),
        inputs=inputs,
        outputs=outputs,
        properties=tuple(item for item in found if isinstance(item, model.Property)),
        own=own,
        contract=_contract(file.table("contract")),
    )
    file.finish()
    return description


def _check_classes(folder: Path, descriptions: Sequence[model.Description]) -> None:
    """A class has one value for each property, whichever of its proxies sets it."""
    first: dict[tuple[str, str], tuple[str, model.Property]] = {}
    for description in descriptions:
        for each in description.properties:
            bare = replace(each, help="", note="", group=None)
            bare = replace(bare, input="") if isinstance(bare, model.Selector) else bare
            other, known = first.setdefault((each.owner, each.name), (description.name, bare))
            if known != bare:
                raise DescriptionError(
                    f"{folder / description.name}.toml: {_key_of(each)} differs from that of {other}, "
                    f"though both are in {each.owner}"
                )


def load(folder: Path = FOLDER) -> model.Catalogue:
    shared = _Shared(folder / "Shared")
    groups = {name: shared.items_of(name, "") for name in shared.paths}
    descriptions = [_describe(path, shared) for path in sorted(folder.glob("*.toml"))]
    _check_classes(folder, descriptions)
    return model.Catalogue({each.name: each for each in descriptions}, groups)
