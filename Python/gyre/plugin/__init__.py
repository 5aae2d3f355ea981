"""The Python plugin, which gives any ParaView the same proxies as the C++ one."""

from __future__ import annotations

import inspect
from pathlib import Path


def plugin_path() -> Path:
    """The file to load in ParaView's plugin manager, or with LoadPlugin()."""
    return Path(__file__).with_name("GyrePlugin.py")


def load_plugin() -> None:
    """Adds Gyre's filters to `paraview.simple`, unless it has them already."""
    from paraview import simple

    if not hasattr(simple, "GyreGradient"):
        # Debian's ParaView 5.11.0 imports this before it loads any Python plugin, and Python 3.11 has dropped
        # it.
        vars(inspect).setdefault("getargspec", inspect.getfullargspec)
        simple.LoadPlugin(str(plugin_path()), ns=vars(simple))
