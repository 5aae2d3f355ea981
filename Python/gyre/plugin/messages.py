"""Errors and warnings, as VTK's macros give them."""

from __future__ import annotations

from typing import Any

from vtkmodules.vtkCommonCore import vtkLogger, vtkOutputWindow

from ..vtk.arrays import address_of

_ORIGIN = "GyrePlugin.py"


def show(sender: Any, text: str, is_error: bool) -> None:
    event, title = ("ErrorEvent", "ERROR") if is_error else ("WarningEvent", "Warning")
    text = f"{type(sender).__name__} ({address_of(sender):#x}): {text}"
    message = f"{title}: In {_ORIGIN}, line 0\n{text}\n\n"
    if sender.HasObserver(event):
        sender.InvokeEvent(event, message)
        return
    vtkLogger.Log(vtkLogger.VERBOSITY_ERROR if is_error else vtkLogger.VERBOSITY_WARNING, _ORIGIN, 0, text)
    window = vtkOutputWindow.GetInstance()
    mode = window.GetDisplayMode()
    # The log has gone to the terminal already.
    window.SetDisplayMode(window.NEVER if mode == window.DEFAULT else mode)
    (window.DisplayErrorText if is_error else window.DisplayWarningText)(message)
    window.SetDisplayMode(mode)
