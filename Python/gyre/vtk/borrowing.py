"""Lets VTK's arrays point into numpy's memory, which must last as long as VTK uses it.

Arrays that VTK has copied shallowly share a buffer, which may outlive the first of them. Python sees that
buffer only from VTK 9.6 on.
"""

from __future__ import annotations

import ctypes
import functools
import math
from typing import Any

import numpy as np
from vtkmodules import vtkCommonCore

from ..library.header import library
from .arrays import address_of

# The letter for each of VTK's types in the names of C++ symbols.
_MANGLED = {2: "c", 3: "h", 4: "s", 5: "t", 6: "i", 7: "j", 8: "l", 9: "m", 10: "f", 11: "d"}
_MANGLED |= {12: "x", 15: "a", 16: "x", 17: "y"}


@functools.cache
def _free_function_setter(type_: int) -> Any:
    """SetArrayFreeFunction(), which has no wrapper. None where it has another name, as on Windows."""
    name = f"_ZN23vtkAOSDataArrayTemplateI{_MANGLED[type_]}E20SetArrayFreeFunctionEPFvPvE"
    prototype = ctypes.PYFUNCTYPE(None, ctypes.c_void_p, ctypes.c_void_p)
    try:
        return prototype((name, ctypes.PyDLL(getattr(vtkCommonCore, "__file__", None))))
    except (AttributeError, OSError, TypeError):
        return None


def keep_with(holder: Any, values: Any) -> None:
    """Keeps a numpy array until VTK deletes an object, by an observer that is never called.

    A call at DeleteEvent could come after the thread that added the observer has ended, which crashes VTK.
    And Python's collector would empty any other callable along with the object's wrapper.
    """
    holder.AddObserver("NoEvent", values.view)


def borrow(values: Any, array: Any) -> Any:
    """Points the array at the values, and returns it."""
    array.SetNumberOfComponents(math.prod(values.shape[1:]))
    if not values.size:
        return array
    array.SetVoidArray(values, values.size, 1)
    if hasattr(array, "GetBuffer"):
        keep_with(array.GetBuffer(), values)
    elif not library().gyre_retain_again(values.ctypes.data):
        # These are the user's own, and last as they do with numpy_to_vtk().
        keep_with(array, values)
    elif (set_free_function := _free_function_setter(array.GetDataType())) is not None:
        set_free_function(address_of(array), ctypes.cast(library().gyre_release, ctypes.c_void_p))
    else:
        array.Initialize()
        array.SetNumberOfTuples(len(values))
        np.frombuffer(array, values.dtype)[:] = values.ravel()
        library().gyre_release(values.ctypes.data)
    return array
