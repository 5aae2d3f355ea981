"""GyreTestFlow: an exact flow on a mesh of polyhedra, to try filters on."""

from common import integral, load_gyre
from paraview import simple

load_gyre()
flow = simple.GyreTestFlow(Flow="ABC", CellType="Polyhedra", Resolution=16, Jitter=0.2)
energy = simple.Calculator(Input=flow, AttributeType="Cell Data", Function="0.5 * mag(Velocity)^2")
print("Mean kinetic energy:", integral(energy, "Result") / integral(flow, "Volume"))
