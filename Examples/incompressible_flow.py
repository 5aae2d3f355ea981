"""GyreIncompressibleFlow: the return flow in a lid-driven cavity."""

from common import load_gyre
from paraview import simple

load_gyre()
cavity = simple.GyreIncompressibleFlow(Problem="Cavity", ReynoldsNumber=100, Resolution=64)
centre_line = simple.ExtractSubset(Input=cavity, VOI=[32, 32, 0, 64, 0, 0])
centre_line.UpdatePipeline(15)
print("Least u on the centre line:", centre_line.PointData["Velocity"].GetRange(0)[0])
