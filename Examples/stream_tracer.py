"""GyreStreamTracer: streamlines from a row of seeds."""

from common import integral, load_gyre
from paraview import simple

load_gyre()
flow = simple.GyreTestFlow(Flow="Lamb-Oseen", CellType="Hexahedra", Resolution=24)
lines = simple.GyreStreamTracer(Input=flow, IntegrationDirection="FORWARD", MaximumStreamlineLength=0.5)
lines.SeedType.Point1, lines.SeedType.Point2 = [0.2, 0, -0.5], [0.6, 0, -0.5]
lines.SeedType.Resolution = 9
print("Length of the ten lines:", integral(lines, "Length"))
