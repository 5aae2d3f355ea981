"""GyreVortexTracks: the path of a vortex that a stream carries along."""

from common import load_gyre, over_time
from paraview import simple

load_gyre()
BELL = "exp(-((x - 0.5 * t + 0.25)**2 + y**2) / 0.02)"
flow = over_time(
    simple.Plane(XResolution=75, YResolution=75),
    [step / 10 for step in range(11)],
    f"0.5 - y * {BELL}",
    f"(x - 0.5 * t + 0.25) * {BELL}",
)
tracks = simple.GyreVortexTracks(Input=flow, VectorField=["POINTS", "U"])
tracks.UpdatePipeline(1)
start, end = tracks[1].GetDataInformation().GetBounds()[:2]
print("Distance by t = 1:", end - start)
