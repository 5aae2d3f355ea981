"""GyreFTLE: the stretching in the double gyre of Shadden, Lekien and Marsden (2005), from t = 0 to 15."""

from common import load_gyre, over_time
from paraview import simple

load_gyre()
SWAY = "(0.25 * sin(0.2 * numpy.pi * t))"
ACROSS = f"(numpy.pi * ({SWAY} * x**2 + (1 - 2 * {SWAY}) * x))"
flow = over_time(
    simple.Plane(Origin=[0, 0, 0], Point1=[2, 0, 0], Point2=[0, 1, 0], XResolution=320, YResolution=160),
    [step / 10 for step in range(151)],
    f"-0.1 * numpy.pi * sin({ACROSS}) * cos(numpy.pi * y)",
    f"0.1 * numpy.pi * cos({ACROSS}) * sin(numpy.pi * y) * (2 * {SWAY} * (x - 1) + 1)",
)
probe = simple.PointSource(Center=[0.5, 0.5, 0], NumberOfPoints=1, Radius=0)
ftle = simple.GyreFTLE(Input=flow, Samples=probe, Vectors=["POINTS", "U"], IntegrationTime=15)
ftle.UpdatePipeline(0)
print("FTLE at (0.5, 0.5):", ftle.PointData["FTLE"].GetRange()[0])
