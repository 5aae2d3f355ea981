"""The file that ParaView loads. Its Python need not be the one that installed the package."""

import sys
from importlib import util
from pathlib import Path


def _import_package() -> None:
    """By its place, since the folder around it may hold a numpy or a VTK that is not ParaView's."""
    spec = util.spec_from_file_location("gyre", Path(__file__).absolute().parents[1] / "__init__.py")
    if spec is not None and spec.loader is not None:
        sys.modules["gyre"] = util.module_from_spec(spec)
        spec.loader.exec_module(sys.modules["gyre"])


# An empty module stands for any folder named gyre in the current one.
if getattr(sys.modules.get("gyre"), "__file__", None) is None:
    _import_package()

from gyre.catalogue import VERSION  # noqa: E402
from gyre.plugin.proxies import CLASSES  # noqa: E402

paraview_plugin_name = "Gyre"
paraview_plugin_version = VERSION
globals().update(CLASSES)
