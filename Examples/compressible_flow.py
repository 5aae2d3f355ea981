"""GyreCompressibleFlow: Sod's shock tube, with a front at the contact."""

from common import load_gyre
from paraview import simple

load_gyre()
tube = simple.GyreCompressibleFlow(Problem="Shock Tube", Gamma=1.4, SecondGamma=1.4)
tube.UpdatePipeline(0.2)
front = simple.servermanager.Fetch(tube, idx=2)
print("Speed of the contact:", (front.GetBounds()[0] - 0.5) / 0.2)
