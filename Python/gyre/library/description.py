"""Builds the GyreData that describes an input."""

from __future__ import annotations

import ctypes
import functools
import math
from collections.abc import Sequence

from . import header
from .header import ARRAY, BLOCK, Kind, encoded

# Its extent, origin, spacing and direction, as 21 numbers.
Lattice = Sequence[float]
NO_LATTICE: Lattice = (0,) * 21


@functools.lru_cache(maxsize=4096)
def _c_text(text: str | bytes) -> tuple[object, int]:
    buffer = ctypes.create_string_buffer(encoded(text))
    return buffer, ctypes.addressof(buffer)


@functools.cache
def field_array_names() -> tuple[str, ...]:
    """Of the only field data that Gyre reads."""
    names, count = header.library().gyre_field_arrays(), 0
    while names[count] is not None:
        count += 1
    return tuple(name.decode() for name in names[:count])


class Description:
    """Blocks are added in order, each followed by its arrays. It keeps alive all that it points into."""

    # Whether results that go with this data wind their wedges as VTK does from 9.7 on.
    reverses_wedges = False

    def __init__(self) -> None:
        self.time = math.nan
        self.stamp = 0
        self.kept: list[object] = []
        self._blocks: list[tuple[int, int, int, int, int, Lattice]] = []
        self._arrays: list[bytes] = []

    def _address_of(self, text: str | bytes | None) -> int:
        if text is None:
            return 0
        buffer, address = _c_text(text)
        self.kept.append(buffer)
        return address

    def add_block(
        self,
        kind: Kind,
        lattice: Lattice = NO_LATTICE,
        name: str | bytes | None = None,
        parent: int = -1,
        number: int = 0,
    ) -> int:
        """Returns its index."""
        self._blocks.append((self._address_of(name), len(self._arrays), kind, parent, number, lattice))
        return len(self._blocks) - 1

    def add_array(
        self,
        name: str | bytes | None,
        place: int,
        type_: int,
        shape: tuple[int, int],
        values: int,
        roles: int = 0,
        stamp: int = 0,
        reader: tuple[int, int] = (0, 0),
    ) -> None:
        """`values` is their address. Where that is 0, `reader` has the addresses of a GyreReadRows and its
        source."""
        self._arrays.append(
            ARRAY.pack(
                self._address_of(name), values, *reader, shape[0], stamp, shape[1], type_, place, roles
            )
        )

    def add_texts(self, name: str | bytes | None, place: int, texts: Sequence[str | bytes]) -> None:
        pointers = (ctypes.c_char_p * len(texts))(*map(encoded, texts))
        self.kept.append(pointers)
        self.add_array(name, place, header.TEXT, (len(texts), 1), ctypes.addressof(pointers))

    def finish(self) -> header.Data:
        arrays = ctypes.create_string_buffer(b"".join(self._arrays))
        start = ctypes.addressof(arrays)
        ends = [block[1] for block in self._blocks[1:]] + [len(self._arrays)]
        blocks = ctypes.create_string_buffer(
            b"".join(
                BLOCK.pack(name, start + first * ARRAY.size, end - first, kind, parent, number, *lattice)
                for (name, first, kind, parent, number, lattice), end in zip(self._blocks, ends)
            )
        )
        self.kept += [arrays, blocks]
        return header.Data(ctypes.addressof(blocks), len(self._blocks), 0, self.time, self.stamp)
