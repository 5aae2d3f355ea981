"""GyreWallLoads: the drag on a square duct. Its walls are found where the velocity vanishes."""

from common import duct_flow, load_gyre
from paraview import simple

load_gyre()
loads = simple.GyreWallLoads(Input=duct_flow(), Vectors=["POINTS", "U"], Viscosity=1, DragDirection=[0, 0, 1])
forces = simple.servermanager.Fetch(loads, idx=1)
total = forces.GetNumberOfRows() - 1
print("Drag:", forces.GetColumnByName("ViscousForce").GetComponent(total, 2))
