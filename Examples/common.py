"""Loads Gyre for the examples, unless ParaView has found it by itself."""

from pathlib import Path
from typing import Any

from paraview import simple

HERE = Path(__file__).resolve().parent
# In a checkout, and in an installed tree.
PLACES = ("../build/release/lib/Gyre/Gyre.so", "../../../../lib/gyre/Gyre/Gyre.so")


def load_gyre() -> None:
    if hasattr(simple, "GyreGradient"):
        return
    for place in PLACES:
        if (HERE / place).exists():
            simple.LoadPlugin(str((HERE / place).resolve()))
            return
    raise SystemExit("Gyre was not found. Run ./gyre build, or set PV_PLUGIN_PATH to the folder of Gyre.so.")


def history(solver: Any, name: str) -> list[float]:
    """A column of a flow solver's second output, up to the time of its last update."""
    column = simple.servermanager.Fetch(solver, idx=1).GetColumnByName(name)
    return [column.GetValue(row) for row in range(column.GetNumberOfValues())]


def duct_flow() -> Any:
    """A flow along z, through a cube with sides of 2 pi."""
    mesh = simple.GyreTestFlow(Resolution=40)
    return simple.Calculator(
        Input=mesh, Function="sin(coordsX / 2) * sin(coordsY / 2) * kHat", ResultArrayName="U"
    )


def over_time(mesh: Any, times: list[float], along_x: str, along_y: str) -> Any:
    """A plane flow U, whose components are numpy's expressions of x, y and t."""
    components = f"(lambda x, y, t: make_vector({along_x}, {along_y}))"
    steps = simple.GenerateTimeSteps(Input=mesh, TimeStepValues=times)
    expression = f"{components}(points[:, 0], points[:, 1], t_value)"
    return simple.PythonCalculator(Input=steps, Expression=expression, ArrayName="U")


def integral(source: Any, name: str) -> float:
    """Of a cell array over the mesh. "Length", "Area" and "Volume" measure the mesh itself."""
    total = simple.servermanager.Fetch(simple.IntegrateVariables(Input=source))
    return float(total.GetCellData().GetArray(name).GetValue(0))
