"""GyreAdvection: the CIP method's order, from the errors on two grids."""

import math

from common import history, load_gyre
from paraview import simple

load_gyre()
front = simple.GyreAdvection(Scheme="CIP", FrontWidth=1, EndTime=1, NumberOfFrames=2)
errors = []
for front.Resolution in (128, 256):
    front.UpdatePipeline(1)
    errors.append(history(front, "Error")[-1])
print("Order:", math.log2(errors[0] / errors[1]))
