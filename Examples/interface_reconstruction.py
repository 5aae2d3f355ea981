"""GyreInterfaceReconstruction: a drop's surface, from nothing but its fractions and centroids."""

from common import integral, load_gyre
from paraview import simple

load_gyre()
mesh = simple.GyreTestFlow(Flow="Shear", CellType="Hexahedra", Resolution=24)
fractions = simple.GyreVolumeFractions(Input=mesh, Shapes="sphere in 1  0.5 0.5 0.5  0.3")
pieces = simple.GyreInterfaceReconstruction(Input=fractions, Method="Moment Of Fluid")
print("Area of the interface:", integral(simple.OutputPort(pieces, 1), "Area"))
