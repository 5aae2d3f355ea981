"""GyreVortexCores: the axis of a Lamb-Oseen vortex, as one line."""

from common import integral, load_gyre
from paraview import simple

load_gyre()
flow = simple.GyreTestFlow(Flow="Lamb-Oseen", CellType="Tetrahedra", Resolution=25)
cores = simple.GyreVortexCores(Input=flow, VectorField=["POINTS", "Velocity"])
print("Length of the core:", integral(cores, "Length"))
