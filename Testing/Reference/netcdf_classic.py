"""Writes netCDF's classic format, for the tests."""

import struct
from pathlib import Path
from typing import Any

import numpy as np


def _counted(count: int, content: bytes) -> bytes:
    return struct.pack(">i", count) + content + bytes(-len(content) % 4)


def _name(text: str) -> bytes:
    return _counted(len(text), text.encode())


def _list(tag: int, entries: list[bytes]) -> bytes:
    return struct.pack(">ii", tag if entries else 0, len(entries)) + b"".join(entries)


def _attribute(name: str, value: str | float) -> bytes:
    if isinstance(value, str):
        return _name(name) + struct.pack(">i", 2) + _name(value)
    return _name(name) + struct.pack(">iid", 6, 1, value)


def write(path: Path, variables: dict[str, Any]) -> None:
    """`variables` maps a name to its dimensions' names, its values and its attributes."""
    sizes = {
        name: size
        for names, values, _ in variables.values()
        for name, size in zip(names, np.shape(values), strict=True)
    }
    data = [np.asarray(values, ">f8").tobytes() for _, values, _ in variables.values()]

    def header(start: int) -> bytes:
        entries = []
        for (name, (names, _, attributes)), content in zip(variables.items(), data, strict=True):
            ids = struct.pack(f">{1 + len(names)}i", len(names), *map(list(sizes).index, names))
            notes = _list(12, [_attribute(*each) for each in attributes.items()])
            entries.append(_name(name) + ids + notes + struct.pack(">iii", 6, len(content), start))
            start += len(content)
        dimensions = _list(10, [_name(name) + struct.pack(">i", size) for name, size in sizes.items()])
        return b"CDF\x01" + bytes(4) + dimensions + _list(12, []) + _list(11, entries)

    path.write_bytes(header(len(header(0))) + b"".join(data))
