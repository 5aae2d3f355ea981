"""GyreVolumeFractions: each cell's share of a drop that a wall cuts in half."""

from common import integral, load_gyre
from paraview import simple

load_gyre()
mesh = simple.GyreTestFlow(Flow="Shear", CellType="Mixed", Resolution=12, Jitter=0.2)
shapes = """
sphere    in 1  0.5 0.5 0.5  0.3
halfspace in 2  0.5 0.5 0.5  1 2 3
"""
fractions = simple.GyreVolumeFractions(Input=mesh, Shapes=shapes)
print("Volume of the drop:", integral(fractions, "VolumeFraction_1"))
