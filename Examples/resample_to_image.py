"""GyreResampleToImage: a mesh of mixed cells as an image."""

from common import load_gyre
from paraview import simple

load_gyre()
flow = simple.GyreTestFlow(Flow="ABC", CellType="Mixed", Resolution=48, Jitter=0.2)
image = simple.GyreResampleToImage(Input=flow, SamplingDimensions=[65, 65, 65])
image.UpdatePipeline()
print("Largest velocity along x:", image.PointData["Velocity"].GetRange(0)[1])
