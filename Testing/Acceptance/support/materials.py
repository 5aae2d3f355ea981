"""Runs GyreVolumeFractions, and reads its arrays."""

import numpy as np
from paraview import simple

from support import datasets
from support.mesh import CELLS, Mesh
from support.pipeline import Stage


def line(keyword, material, *numbers, side="in"):
    """One statement of shape text, with every digit."""
    values = np.concatenate([np.ravel(part) for part in numbers]).tolist()
    return f"{keyword} {side} {material} {' '.join(map(repr, values))}\n"


class ShapedStage(Stage):
    """Takes Surfaces as datasets or meshes, or as proxies."""

    def __init__(self, data, shapes="", surfaces=(), **properties):
        super().__init__("GyreVolumeFractions", data, Shapes=shapes, **properties)
        self._producers = []
        if surfaces:
            self.proxy.Surfaces = [self._as_proxy(surface) for surface in surfaces]

    def _as_proxy(self, surface):
        if hasattr(surface, "SMProxy"):
            return surface
        self._producers.append(simple.TrivialProducer())
        data = surface.poly_data() if isinstance(surface, Mesh) else surface
        self._producers[-1].GetClientSideObject().SetOutput(data)
        return self._producers[-1]

    def __exit__(self, *_):
        super().__exit__()
        while self._producers:
            simple.Delete(self._producers.pop())


class Materials:
    """An output's arrays by material id. It is checked to be a partition of each cell."""

    def __init__(self, output, warnings=()):
        self.output, self.warnings = datasets.copy_of(output), list(warnings)
        arrays = datasets.leaves(output)[0].GetCellData()
        names = [arrays.GetArrayName(i) for i in range(arrays.GetNumberOfArrays())]
        self.ids = [int(name.split("_")[1]) for name in names if name.startswith("VolumeFraction_")]
        self.fractions = {m: self.values(f"VolumeFraction_{m}")[:, 0] for m in self.ids}
        table = np.array(list(self.fractions.values()))
        rounding = 1e-12 if table.dtype == float else 1e-6
        if not (table.min() >= 0 and table.max() <= 1 and np.abs(table.sum(axis=0) - 1).max() <= rounding):
            raise AssertionError("the fractions do not lie in [0, 1] and sum to 1")

    def values(self, name):
        return datasets.values(self.output, CELLS, name)

    def centroids(self, material):
        return self.values(f"Centroid_{material}")

    def total(self, material, sizes):
        """The material's volume and centroid in cells of these sizes."""
        volumes = self.fractions[material] * np.abs(sizes)
        return volumes.sum(), volumes @ self.centroids(material) / volumes.sum()


def fill(data, shapes="", surfaces=(), warns=False, **properties):
    with ShapedStage(
        data.grid() if isinstance(data, Mesh) else data, shapes, surfaces, **properties
    ) as stage:
        if not warns:
            return Materials(stage.update())
        messages = stage.attempt()
        if messages.errors:
            raise AssertionError(f"unexpected {messages}")
        return Materials(stage.output, messages.warnings)
