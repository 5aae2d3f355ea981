"""Errors and warnings, as VTK's macros give them."""

from __future__ import annotations

from typing import Any

from vtkmodules.vtkCommonCore import vtkOutputWindow

from ..vtk.arrays import address_of


def show(sender: Any, text: str, is_error: bool) -> None:
    event, title = ("ErrorEvent", "ERROR") if is_error else ("WarningEvent", "Warning")
    message = f"{title}: In Gyre's Python plugin, line 0\n{type(sender).__name__} ({address_of(sender):#x}): {text}\n\n"
    if sender.HasObserver(event):
        sender.InvokeEvent(event, message)
    elif is_error:
        vtkOutputWindow.GetInstance().DisplayErrorText(message)
    else:
        vtkOutputWindow.GetInstance().DisplayWarningText(message)
