"""GyreBoundaries: a periodic box, through which a streamline runs on to its full length."""

from common import integral, load_gyre
from paraview import simple

load_gyre()
flow = simple.GyreTestFlow(Flow="ABC", CellType="Image", Resolution=32)
box = simple.GyreBoundaries(Input=flow, PeriodicAxes=[1, 1, 1])
lines = simple.GyreStreamTracerWithCustomSource(
    Input=box,
    SeedSource=simple.PolyPointSource(Points=[1, 2, 3]),
    Vectors=["POINTS", "Velocity"],
    IntegrationDirection="FORWARD",
    MaximumStreamlineLength=50,
)
lines.UpdatePipeline()
print("Passages through the box:", lines.GetDataInformation().GetNumberOfCells())
print("Their length:", integral(lines, "Length"))
