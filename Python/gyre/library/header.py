"""The constants, structs and functions of gyre.h."""

from __future__ import annotations

import ctypes
import functools
import sys
from ctypes import CFUNCTYPE, POINTER, c_char_p, c_double, c_int32, c_int64, c_uint64, c_void_p, py_object
from enum import IntEnum
from pathlib import Path
from struct import Struct

from ..errors import GyreError

VERSION = 1
VOID, TEXT = 0, 13
SCALARS, VECTORS, NORMALS = 1, 2, 4
KEEPS_NOTHING, KEEPS_FIELD_DATA, KEEPS_INPUT = range(3)
SPLITS_AS_INPUT, SPLITS_IN_PIECES, SPLITS_IN_EXTENTS = range(3)
FAILED, DONE, ABORTED = range(3)
REFUSED, CHANGED, UNCHANGED = range(3)

# The numpy type of each GyreType.
DTYPES = {2: "b", 3: "B", 4: "h", 5: "H", 6: "i", 7: "I", 8: "l", 9: "L", 10: "f", 11: "d"}
DTYPES |= {12: "q", 15: "b", 16: "q", 17: "Q"}


class Place(IntEnum):
    POINT_DATA = 0
    CELL_DATA = 1
    FIELD_DATA = 2
    ROW_DATA = 3
    POINTS = 4
    X_COORDINATES = 5
    Y_COORDINATES = 6
    Z_COORDINATES = 7
    CELL_TYPES = 8
    CELL_OFFSETS = 9
    CELL_POINTS = 10
    VERTEX_OFFSETS = 11
    VERTEX_POINTS = 12
    LINE_OFFSETS = 13
    LINE_POINTS = 14
    POLYGON_OFFSETS = 15
    POLYGON_POINTS = 16
    STRIP_OFFSETS = 17
    STRIP_POINTS = 18
    FACE_STARTS = 19
    FACE_STREAM = 20
    CELL_FACE_OFFSETS = 21
    CELL_FACES = 22
    FACE_OFFSETS = 23
    FACE_POINTS = 24
    ALIAS = 25


class Kind(IntEnum):
    GROUP = 0
    IMAGE = 1
    RECTILINEAR = 2
    CURVILINEAR = 3
    POLY_DATA = 4
    UNSTRUCTURED = 5
    TABLE = 6


# An input has hundreds of these, and struct packs them several times faster than ctypes fills its classes.
ARRAY = Struct("4PqQ4i")
BLOCK = Struct("2P4i6i15d")


class Data(ctypes.Structure):
    _fields_ = (
        ("blocks", c_void_p),
        ("block_count", c_int32),
        ("keeps", c_int32),
        ("time", c_double),
        ("stamp", c_uint64),
    )


class Input(ctypes.Structure):
    _fields_ = (
        ("times", POINTER(c_double)),
        ("time_count", c_int64),
        ("is_continuous", c_int32),
        ("connections", c_int32),
        ("planned_points", c_double),
    )


class CaseRequest(ctypes.Structure):
    _fields_ = (
        ("folder", c_char_p),
        ("patches", POINTER(c_char_p)),
        ("patch_count", c_int32),
        ("with_zones", c_int32),
        ("time", c_double),
    )


class OutputPlan(ctypes.Structure):
    _fields_ = (
        ("times", POINTER(c_double)),
        ("time_count", c_int64),
        ("kind", c_int32),
        ("splits", c_int32),
        ("extent", c_int32 * 6),
        ("origin", c_double * 3),
        ("spacing", c_double * 3),
        ("direction", c_double * 9),
    )


class InputPlan(ctypes.Structure):
    _fields_ = (("time", c_double), ("wants_whole_extent", c_int32), ("is_refused", c_int32))


class Device(ctypes.Structure):
    _fields_ = (
        ("name", c_char_p),
        ("host", c_char_p),
        ("total", c_double),
        ("free", c_double),
        ("held", c_double),
        ("ranks", c_int32),
    )


ReadRows = CFUNCTYPE(c_int32, c_void_p, c_int64, c_int64, c_void_p)
Message = CFUNCTYPE(c_int32, py_object, c_int32, c_void_p, c_int64)
Progress = CFUNCTYPE(c_int32, py_object, c_double)
Report = CFUNCTYPE(None, py_object, c_int32, c_char_p)
ReadInput = CFUNCTYPE(c_int32, py_object, c_int32, c_int32, c_double, POINTER(Data))
ReadCase = CFUNCTYPE(c_int32, py_object, POINTER(CaseRequest), POINTER(Data))
WriteOutput = CFUNCTYPE(c_int32, py_object, c_int32, POINTER(Data))
Found = CFUNCTYPE(None, py_object, POINTER(Device))


class Host(ctypes.Structure):
    _fields_ = (
        ("self", c_void_p),
        ("rank", c_int32),
        ("rank_count", c_int32),
        ("group", c_void_p),
        ("send", Message),
        ("receive", Message),
        ("post", c_void_p),
        ("wait", c_void_p),
        ("progress", Progress),
        ("report", Report),
        ("read_input", ReadInput),
        ("read_case", ReadCase),
        ("write_output", WriteOutput),
        ("inputs", POINTER(Input)),
        ("input_count", c_int32),
        ("piece", c_int32),
        ("piece_count", c_int32),
        ("extent", c_int32 * 6),
        ("wants_face_lists", c_int32),
        ("wants_reversed_wedges", c_int32),
        ("time", c_double),
        ("stamp", c_uint64),
    )


# The result, then the arguments.
_FUNCTIONS = {
    "gyre_new": (c_void_p, c_char_p),
    "gyre_delete": (None, c_void_p),
    "gyre_set_numbers": (c_int32, c_void_p, c_char_p, POINTER(c_double), c_int32),
    "gyre_set_texts": (c_int32, c_void_p, c_char_p, POINTER(c_char_p), c_int32),
    "gyre_get_numbers": (c_int32, c_void_p, c_char_p, POINTER(c_double), c_int32),
    "gyre_get_text": (c_char_p, c_void_p, c_char_p),
    "gyre_plan_outputs": (c_int32, c_void_p, POINTER(Host), POINTER(OutputPlan)),
    "gyre_plan_inputs": (c_int32, c_void_p, POINTER(Host), POINTER(InputPlan)),
    "gyre_update": (c_int32, c_void_p, POINTER(Host)),
    "gyre_retain": (c_int32, c_void_p),
    "gyre_retain_again": (c_int32, c_void_p),
    "gyre_release": (None, c_void_p),
    "gyre_field_arrays": (POINTER(c_char_p),),
    "gyre_odds_of_velocity": (c_int32, c_char_p),
    "gyre_survey_devices": (c_int32, POINTER(Host), Found),
    "gyre_why_no_gpu": (c_char_p,),
    "gyre_release_memory": (None,),
}


@functools.cache
def library() -> ctypes.CDLL:
    """It is loaded on first use. A call releases Python's lock, and a callback takes it again."""
    path = Path(__file__).parents[1] / ("libgyre.dll" if sys.platform == "win32" else "libgyre.so")
    loaded = ctypes.CDLL(str(path))
    if (version := loaded.gyre_interface_version()) != VERSION:
        raise GyreError(
            f"{path} has interface {version}, and this package needs {VERSION}. Install it again."
        )
    for name, (result, *arguments) in _FUNCTIONS.items():
        function = getattr(loaded, name)
        function.restype, function.argtypes = result, arguments
    return loaded


def encoded(text: str | bytes) -> bytes:
    """VTK gives bytes for a name that is not UTF-8."""
    return text if isinstance(text, bytes) else text.encode(errors="surrogateescape")


def decoded(text: bytes) -> str:
    return text.decode(errors="surrogateescape")
