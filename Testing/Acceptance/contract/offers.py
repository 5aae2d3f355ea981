"""Inputs of several kinds, the filters whose descriptions suit each, and those that the menu offers."""

from dataclasses import dataclass

import numpy as np
from paraview import servermanager
from vtkmodules.vtkCommonDataModel import vtkPolyData

from support import datasets
from support.descriptions import DESCRIPTIONS
from support.mesh import CELLS, POINTS, set_array
from support.settings import settings

FILTER_NAMES = [name for name, each in DESCRIPTIONS.items() if each.inputs]


@dataclass(frozen=True)
class Offer:
    """An image that spans some axes, with at most one array."""

    axes: int
    location: str | None = None
    components: int = 0
    is_in_a_block: bool = False
    time_steps: int = 0

    def data(self):
        if self.axes == 0:
            return vtkPolyData()
        data = datasets.image((0, 3) * self.axes + (0, 0) * (3 - self.axes))
        if self.location:
            count = len(datasets.sites(data, self.location))
            set_array(data, self.location, "a", np.ones((count, self.components)))
        return datasets.multiblock(data) if self.is_in_a_block else data

    def has(self, holds, place=None):
        fits = {
            "scalar": self.components == 1,
            "vector": self.components in (2, 3),
            "any": self.components > 0,
        }
        return fits[holds] and {"point": POINTS, "cell": CELLS}.get(place, self.location) == self.location

    def suits(self, description):
        first, selector = description.inputs[0], description.main_selector
        # Only a domain in C++ can ask for these. In the Python plugin, the update names what is missing.
        is_enough = self.axes >= first.axes and self.time_steps >= first.time_steps
        return (
            (is_enough or settings.is_python_plugin)
            and (selector is None or self.has(selector.holds))
            and (first.needs is None or self.has(*reversed(first.needs)))
        )

    def suited(self):
        return {name for name in FILTER_NAMES if self.suits(DESCRIPTIONS[name])}


OFFERS = {
    "nothing": Offer(0),
    "no array": Offer(3),
    "point scalar": Offer(3, POINTS, 1),
    "cell scalar": Offer(3, CELLS, 1),
    "plane vector": Offer(2, POINTS, 2),
    "blocks": Offer(3, CELLS, 3, is_in_a_block=True),
    "tensor": Offer(3, POINTS, 9),
    "line": Offer(1, POINTS, 3),
}


def offered_for(source):
    """Asks as ParaView's Filters menu does."""
    source.UpdatePipeline()
    names = set()
    for name in FILTER_NAMES:
        inputs = (
            servermanager.ProxyManager()
            .GetPrototypeProxy("filters", name)
            .GetProperty(DESCRIPTIONS[name].inputs[0].xml_name)
        )
        inputs.AddUncheckedInputConnection(source.SMProxy, 0)
        names |= {name} if inputs.IsInDomains() else set()
        inputs.RemoveAllUncheckedProxies()
    return names
