"""GyrePressureFromVelocity: the pressure in water that turns like a solid body."""

from common import load_gyre
from paraview import simple

load_gyre()
mesh = simple.GyreTestFlow(Flow="Linear", CellType="Hexahedra", Resolution=24)
flow = simple.Calculator(Input=mesh, Function="cross(kHat, coords)", ResultArrayName="U")
pressure = simple.GyrePressureFromVelocity(Input=flow, Vectors=["POINTS", "U"], Density=1000)
pressure.UpdatePipeline()
low, high = pressure.PointData["Pressure"].GetRange()
print("Rise from the axis to a corner:", high - low)
