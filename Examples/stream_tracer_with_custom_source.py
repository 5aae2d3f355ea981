"""GyreStreamTracerWithCustomSource: streamlines from each point of another dataset."""

from common import load_gyre
from paraview import simple

load_gyre()
flow = simple.GyreTestFlow(Flow="Lamb-Oseen", CellType="Polyhedra", Resolution=24)
ring = simple.Disk(InnerRadius=0.3, OuterRadius=0.5, CircumferentialResolution=32)
lines = simple.GyreStreamTracerWithCustomSource(Input=flow, SeedSource=ring, MaximumStreamlineLength=3)
radius = simple.Calculator(Input=lines, Function="sqrt(coordsX^2 + coordsY^2)")
radius.UpdatePipeline()
print("Furthest from the axis:", radius.PointData["Result"].GetRange()[1])
