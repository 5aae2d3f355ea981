"""GyreResampleWithDataset: a profile along a line."""

from common import load_gyre
from paraview import simple

load_gyre()
flow = simple.GyreTestFlow(Flow="ABC", CellType="Polyhedra", Resolution=48)
line = simple.Line(Point1=[3, 0, 0], Point2=[3, 0, 6], Resolution=200)
profile = simple.GyreResampleWithDataset(SourceDataArrays=flow, DestinationMesh=line)
profile.UpdatePipeline()
print("Largest velocity along x:", profile.PointData["Velocity"].GetRange(0)[1])
