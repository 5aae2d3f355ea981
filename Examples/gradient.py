"""GyreGradient: the Q criterion of cell data, at the points so that it can be contoured."""

from common import load_gyre
from paraview import simple

load_gyre()
flow = simple.GyreTestFlow(Flow="ABC", CellType="Mixed", Resolution=48, Jitter=0.2)
gradient = simple.GyreGradient(
    Input=flow,
    ScalarArray=["CELLS", "Velocity"],
    ResultLocation="Points",
    ComputeVorticity=1,
    ComputeQCriterion=1,
)
gradient.UpdatePipeline()
gradient.UpdatePropertyInformation()
print(f"{1000 * gradient.LastTimings[-1]:.1f} ms on {gradient.LastDevice}")
print("Largest Q:", gradient.PointData["Q Criterion"].GetRange()[1])
print("Largest vorticity along x:", gradient.PointData["Vorticity"].GetRange(0)[1])
