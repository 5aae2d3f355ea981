"""GyreHelmholtzDecomposition: takes a spurious source out of a measured rotation."""

from common import load_gyre
from paraview import simple

load_gyre()
mesh = simple.GyreTestFlow(Flow="Linear", CellType="Image", Resolution=48)
error = "coords * exp(-8 * mag(coords)^2)"
measured = simple.Calculator(Input=mesh, Function=f"cross(kHat, coords) + 4 * {error}", ResultArrayName="U")
parts = simple.GyreHelmholtzDecomposition(Input=measured, Vectors=["POINTS", "U"], ThroughFlow="Solenoidal")
parts.UpdatePipeline()
print("Depth of the source's potential:", parts.PointData["Potential"].GetRange()[0])
