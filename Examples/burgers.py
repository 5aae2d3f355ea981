"""GyreBurgers: viscous waves fade. The longest have the wave number 4 pi sqrt 2."""

import math

from common import history, load_gyre
from paraview import simple

load_gyre()
waves = simple.GyreBurgers(Viscosity=0.05, Speed=0.001, Resolution=64, EndTime=0.4, NumberOfFrames=5)
waves.UpdatePipeline(0.4)
energies = history(waves, "KineticEnergy")
print("Rate of decay:", math.log(energies[-2] / energies[-1]) / (2 * 0.1))
