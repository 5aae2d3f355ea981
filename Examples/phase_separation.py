"""GyrePhaseSeparation: a wave of number k grows at the rate k^2 (1 - k^2)."""

import math

from common import load_gyre
from paraview import simple

load_gyre()
mixture = simple.GyrePhaseSeparation(
    InitialState="Mode", Mode=[2, 0, 0], Amplitude=1e-4, Resolution=64, CellSize=0.25
)
mixture.UpdatePipeline(4)
print("Rate for k = pi / 4:", math.log(mixture.PointData["Phase"].GetRange()[1] / 1e-4) / 4)
