"""GyreCleanVectors: the centre of a vortex, among vectors of which one in twenty is wrong."""

from common import load_gyre
from paraview import simple

load_gyre()
plane = simple.Plane(Origin=(-1, -1, 0), Point1=(1, -1, 0), Point2=(-1, 1, 0), XResolution=60, YResolution=60)
vortex = "cross(kHat, coords - 0.3 * iHat) * exp(-4 * mag(coords - 0.3 * iHat)^2)"
outliers = "if(sin(9871 * coordsX + 5431 * coordsY^2) > 0.988, 0.3, 0) * jHat"
measured = simple.Calculator(Input=plane, Function=f"{vortex} + {outliers}", ResultArrayName="U")
cleaned = simple.GyreCleanVectors(Input=measured, Vectors=["POINTS", "U"], Smoothing=-1)
centres = simple.GyreVortexCores(Input=cleaned, VectorField=["POINTS", "U"])
print("x of the centre:", simple.servermanager.Fetch(centres).GetPoint(0)[0])
