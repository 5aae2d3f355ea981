"""GyreIncompressibleFlow: vortex tracks, streaklines and the FTLE behind a cylinder."""

import itertools

from common import history, load_gyre
from paraview import simple

END = 80
VELOCITY = ["POINTS", "Velocity"]

load_gyre()
flow = simple.GyreIncompressibleFlow(ReynoldsNumber=100, Resolution=240, EndTime=END)
centres = simple.GyreVortexTracks(Input=flow, VectorField=VELOCITY, StartTime=END - 20)
ridges = simple.GyreFTLE(Input=flow, Vectors=VELOCITY, IntegrationTime=-8)
rake = simple.Line(Point1=[-1, -0.7, 0], Point2=[-1, 0.7, 0], Resolution=7)
smoke = simple.GyreParticlePaths(
    Input=flow,
    SeedSource=rake,
    Vectors=VELOCITY,
    LineType="Streaklines",
    StartTime=END - 20,
    ReleasesPerStep=4,
)
smoke.UpdatePipeline(END)
centres.UpdatePipeline(END)
ridges.UpdatePipeline(END)
print("Greatest backward FTLE:", ridges.PointData["FTLE"].GetRange()[1])
print(centres.GetDataInformation().GetNumberOfPoints(), "vortex centres")
print(smoke.GetDataInformation().GetNumberOfCells(), "streaklines")

probe = zip(history(flow, "Time"), history(flow, "CrossFlow"), strict=True)
rises = [time for (time, v), (_, next_v) in itertools.pairwise(probe) if v < 0 <= next_v and time > END / 2]
print("Strouhal number:", (len(rises) - 1) / (rises[-1] - rises[0]))
