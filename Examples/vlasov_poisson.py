"""GyreVlasovPoisson: the growth rate of the two-stream instability."""

import math

from common import history, load_gyre
from paraview import simple

load_gyre()
plasma = simple.GyreVlasovPoisson(Amplitude=1e-7, Resolution=64, EndTime=50, NumberOfFrames=6)
plasma.UpdatePipeline(50)
energies = history(plasma, "FieldEnergy")
print("Growth rate:", math.log(energies[-1] / energies[-2]) / (2 * 10))
