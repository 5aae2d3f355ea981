"""GyreContour: an isosurface of Q, straight from the velocity in the cells."""

from common import integral, load_gyre
from paraview import simple

load_gyre()
flow = simple.GyreTestFlow(Flow="Lamb-Oseen", CellType="Hexahedra", Resolution=100)
tube = simple.GyreContour(Input=flow, ContourBy=["CELLS", "Velocity"], Quantity="Q Criterion")
tube.UpdatePipeline()
tube.UpdatePropertyInformation()
print("Chosen level:", tube.LastIsosurface)
tube.Isosurfaces = [372.06]  # Q has this value at the radius 0.1.
print("Area:", integral(tube, "Area"))
