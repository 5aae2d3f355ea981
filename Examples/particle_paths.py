"""GyreParticlePaths: where a particle has been, through the input's time steps."""

from common import load_gyre
from paraview import simple

load_gyre()
grid = simple.GyreTestFlow(Flow="Linear", CellType="Hexahedra", Resolution=8)
steps = simple.GenerateTimeSteps(Input=grid, TimeStepValues=[0, 0.5, 1])
gust = simple.PythonCalculator(Input=steps, Expression="0 * Velocity + t_value", ArrayName="Wind")
seed = simple.PointSource(Center=[0, 0, 0], NumberOfPoints=1, Radius=0)
path = simple.GyreParticlePaths(Input=gust, SeedSource=seed, Vectors=["POINTS", "Wind"])
path.UpdatePipeline(1)
print("Distance along x at t = 1:", path.GetDataInformation().GetBounds()[1])
