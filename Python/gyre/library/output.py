"""Reads the GyreData of an output, into numpy arrays that borrow libgyre's memory."""

from __future__ import annotations

import ctypes
from typing import Any, NamedTuple, Union

import numpy as np

from . import header
from .description import Lattice
from .header import ARRAY, BLOCK

Values = Union["np.ndarray[Any, Any]", "list[bytes]", None]
_TYPE_STRINGS = {code: np.dtype(letter).str for code, letter in header.DTYPES.items()}


class Array(NamedTuple):
    name: bytes | None
    place: int
    type: int
    roles: int
    # Numbers have one axis for one component, and otherwise two. None removes the array, or clears the roles.
    values: Values


class Block(NamedTuple):
    kind: int
    lattice: Lattice
    arrays: list[Array]

    def at(self, place: int) -> Array | None:
        return next((array for array in self.arrays if array.place == place), None)


class Output(NamedTuple):
    blocks: list[Block]
    keeps: int
    time: float


EMPTY = Output([], header.KEEPS_NOTHING, float("nan"))


class _Loan:
    """The base of a numpy array, which gives the memory back when the last view of it has gone."""

    __slots__ = ("__array_interface__", "_release")

    def __init__(self, address: int, shape: tuple[int, ...], type_: int) -> None:
        self.__array_interface__ = {
            "data": (address, False),
            "shape": shape,
            "typestr": _TYPE_STRINGS[type_],
            "version": 3,
        }
        self._release = header.library().gyre_release, address

    def __del__(self) -> None:
        release, address = self._release
        release(address)


def _values(address: int, source: int, rows: int, components: int, type_: int) -> Values:
    if type_ == header.VOID:
        return None
    if type_ == header.TEXT:
        return list((ctypes.c_char_p * rows).from_address(address)) if rows else []
    shape = (rows,) if components == 1 else (rows, components)
    if rows == 0:
        return np.empty(shape, header.DTYPES[type_])
    if not header.library().gyre_retain(source):
        raise MemoryError
    return np.asarray(_Loan(address, shape, type_))


def _arrays(start: int, count: int) -> list[Array]:
    packed = ctypes.string_at(start, count * ARRAY.size) if count else b""
    return [
        Array(
            ctypes.string_at(name) if name else None,
            place,
            type_,
            roles,
            _values(values, source, rows, components, type_),
        )
        for name, values, _, source, rows, _, components, type_, place, roles in ARRAY.iter_unpack(packed)
    ]


def read_output(data: header.Data) -> Output:
    packed = ctypes.string_at(data.blocks, data.block_count * BLOCK.size) if data.block_count else b""
    blocks = [Block(each[3], each[6:], _arrays(each[1], each[2])) for each in BLOCK.iter_unpack(packed)]
    return Output(blocks, data.keeps, data.time)
