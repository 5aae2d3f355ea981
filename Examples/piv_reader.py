"""GyrePIVReader: the vorticity of a measured rotation, with positions in mm and speeds in m/s."""

import tempfile
from pathlib import Path

from common import load_gyre
from paraview import simple

load_gyre()
with tempfile.TemporaryDirectory() as folder:
    path = Path(folder, "rotation.csv")
    rows = [f"{x};{y};{-y};{x}" for x in range(-8, 9) for y in range(-8, 9)]
    path.write_text("\n".join(["x [mm];y [mm];u [m/s];v [m/s]", *rows]))
    gradient = simple.GyreGradient(Input=simple.GyrePIVReader(FileName=str(path)), ComputeVorticity=1)
    gradient.UpdatePipeline()
print("Vorticity in 1/s:", gradient.PointData["Vorticity"].GetRange(2)[1])
