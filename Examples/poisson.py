"""GyrePoisson: laplacian(p) = f in the unit cube, with p = 0 on its sides."""

from common import load_gyre
from paraview import simple

load_gyre()
mesh = simple.GyreTestFlow(Flow="Shear", CellType="Tetrahedra", Resolution=32)
wave = "sin(3.14159265 * coordsX) * sin(3.14159265 * coordsY) * sin(3.14159265 * coordsZ)"
source = simple.Calculator(Input=mesh, Function=f"-3 * 3.14159265^2 * {wave}", ResultArrayName="f")
solution = simple.GyrePoisson(Input=source, SourceArray=["POINTS", "f"], BoundaryCondition="Dirichlet")
solution.UpdatePipeline()
print("Cycles:", simple.servermanager.Fetch(solution, idx=1).GetNumberOfRows() - 1)
print("Peak of the solution:", solution.PointData["Solution"].GetRange()[1])
