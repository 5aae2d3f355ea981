"""How the shared tests run GyreFTLE and GyreVortexTracks."""

import numpy as np
from paraview import simple
from vtkmodules.util.numpy_support import vtk_to_numpy

from contract.profile import Profile
from contract.row import row_of
from ranks.common import gathered
from reliability.large import flow
from support import datasets
from support.mesh import CELLS, FIELD, POINTS, attributes
from support.pipeline import Stage


class ShortStage(Stage):
    """Integrates for a time that follows the units, but not a cut of the mesh as the default does.

    Its particles cross only the gaps that merging closes.
    """

    def __init__(self, name, data, **properties):
        self.proxy, self._location = None, properties["Vectors"][0]
        length, self._first_speed = self._scales(data)
        usual = {
            "IntegrationTime": _short_time(length, self._first_speed),
            "GapTolerance": properties.get("MergeTolerance", 1e-6),
        }
        super().__init__(name, data, **usual | properties)

    def feed(self, data):
        super().feed(data)
        if self.proxy is not None:
            length, speed = self._scales(data)
            # The rounding would hide that the same flow has become twice as fast.
            factor = 2 if speed == 2 * self._first_speed else 1
            self.set(IntegrationTime=_short_time(length, speed / factor) / factor)

    def _scales(self, data):
        """The size and the usual speed of the first block. Collective."""
        found = []
        for leaf in [] if hasattr(data, "SMProxy") else datasets.leaves(data)[:1]:
            array = attributes(leaf, self._location).GetArray(FIELD)
            speeds = np.zeros(0) if array is None else abs(np.nan_to_num(vtk_to_numpy(array).astype(float)))
            if speeds.any() and 0 < leaf.GetLength() < np.inf:
                found = [leaf.GetLength(), np.median(speeds[speeds > 0])]
        return [*gathered(np.array(found)).ravel(), 1, 1][:2]


def _short_time(length, speed):
    return 0.05 * 1000.0 ** np.round(np.log10(length / speed) / 3)


def long_ftle():
    return Stage("GyreFTLE", flow(60), IntegrationTime=2, NumberOfSteps=20_000)


def long_tracks():
    return Stage(
        "GyreVortexTracks", simple.GenerateTimeSteps(Input=flow(60), TimeStepValues=list(range(500)))
    )


PROFILES = (
    Profile(
        "GyreFTLE",
        rows=tuple(
            row_of(
                "GyreFTLE",
                each,
                runner=ShortStage,
                bridges=True,
                impossible=(({"StepLength": 0}, "StepLength"),),
            )
            for each in (POINTS, CELLS)
        ),
        long_runs=(long_ftle,),
        examples={"ftle": (0.1633024, 0.01)},
    ),
    Profile(
        "GyreVortexTracks",
        sample=row_of(
            "GyreVortexTracks", result=FIELD, properties={"Criterion": "Sujudi-Haimes", "MinimumLength": 0}
        ),
        on_server={"Criterion": "Sujudi-Haimes", "MinimumLength": 0},
        long_runs=(long_tracks,),
        colour="Swirling Strength",
        examples={"vortex_tracks": (0.5, 0.01)},
    ),
)
