"""GyreFrontTracking: a flame that grows from radius 1 at unit speed, and the table of its measures."""

from common import load_gyre
from paraview import simple

load_gyre()
kernel = simple.Sphere(Radius=1, ThetaResolution=48, PhiResolution=24)
flame = simple.GyreFrontTracking(Input=kernel, Velocity="None", NormalSpeed=1, EndTime=0.5, NumberOfFrames=6)
flame.UpdatePipeline(0.5)
measures = simple.servermanager.Fetch(flame, idx=1)
print("Volume at t = 0.5:", measures.GetValueByName(5, "Volume").ToDouble())
