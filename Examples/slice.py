"""GyreSlice: the hexagon in the middle of a cube of polyhedra."""

from common import integral, load_gyre
from paraview import simple

load_gyre()
flow = simple.GyreTestFlow(CellType="Polyhedra", Resolution=16)
flow.UpdatePipeline()
cut = simple.GyreSlice(Input=flow)
cut.SliceType.Normal = [1, 1, 1]
print("Area:", integral(cut, "Area"))
