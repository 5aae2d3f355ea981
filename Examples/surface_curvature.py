"""GyreSurfaceCurvature: the curvature of a sphere of radius 2."""

from common import load_gyre
from paraview import simple

load_gyre()
sphere = simple.Sphere(Radius=2, ThetaResolution=128, PhiResolution=64)
curvature = simple.GyreSurfaceCurvature(Input=sphere)
curvature.UpdatePipeline()
print("Largest mean curvature:", curvature.PointData["Mean_Curvature"].GetRange()[1])
