"""GyreFlowRates: the flow through a slanted plane across a square duct."""

from common import duct_flow, load_gyre
from paraview import simple

load_gyre()
plane = simple.Plane(Origin=[-1, -1, 2], Point1=[8, -1, 3], Point2=[-1, 8, 4])
table = simple.servermanager.Fetch(
    simple.GyreFlowRates(Input=duct_flow(), Vectors=["POINTS", "U"], Surfaces=[plane])
)
print("Flow rate:", table.GetValueByName(table.GetNumberOfRows() - 1, "FlowRate").ToDouble())
