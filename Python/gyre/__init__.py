"""Fast, exact post-processing of CFD results, on the GPU or on all CPU cores.

Each filter is a function that takes a VTK or PyVista dataset, or a `Mesh` of numpy arrays, and gives the same
kind back:

    cores = gyre.vortex_cores(dataset, "U", minimum_strength=1)
"""

from .calls import release_memory
from .catalogue import VERSION as __version__
from .errors import GyreError, GyreWarning
from .functions import *  # noqa: F403
from .functions import __all__ as _functions
from .measured import piv_series
from .mesh import Mesh
from .plugin import load_plugin, plugin_path
from .series import TimeSeries
from .survey import Device, devices, why_no_gpu

__all__ = [
    "Device",
    "GyreError",
    "GyreWarning",
    "Mesh",
    "TimeSeries",
    "__version__",
    "devices",
    "load_plugin",
    "piv_series",
    "plugin_path",
    "release_memory",
    "why_no_gpu",
]
__all__ += _functions
