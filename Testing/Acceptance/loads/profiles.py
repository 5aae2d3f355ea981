"""How the shared tests run GyreWallLoads and GyreFlowRates. The tests beside this check the rest of the
contract."""

import numpy as np
from paraview import simple

from contract.profile import Profile
from contract.row import row_of
from reliability.large import flow, sphere
from support.mesh import CELLS, FIELD, POINTS
from support.pipeline import Stage


def over_a_floor(source):
    """The flow is at rest up to a little above z = 0."""
    return simple.Calculator(Input=source, Function=f"{FIELD} * max(coordsZ - 0.1, 0)", ResultArrayName=FIELD)


class FloorStage(Stage):
    def __init__(self, name, data, **properties):
        super().__init__(name, data, **properties)
        self._pressure = simple.Calculator(Input=self.proxy.Input, Function="coordsX", ResultArrayName="p")
        self._floored = over_a_floor(self._pressure)
        self.set(Input=self._floored)

    def __exit__(self, *_):
        super().__exit__()
        simple.Delete(self._floored)
        simple.Delete(self._pressure)


def many_steps():
    steps = simple.GenerateTimeSteps(Input=over_a_floor(flow(94)), TimeStepValues=list(range(500)))
    return Stage("GyreWallLoads", steps, Vectors=[POINTS, FIELD], Viscosity=1, OverTime=1)


def fine_cutters():
    return Stage("GyreFlowRates", flow(94), Surfaces=[sphere(1000, Center=[3] * 3, Radius=2)])


def duct_with_a_viscosity(inputs):
    source = simple.GyreTestFlow(Resolution=12)
    source = simple.Calculator(Input=source, Function=f"{FIELD} * coordsZ", ResultArrayName="U")
    source = simple.Calculator(Input=source, Function="1", ResultArrayName="mu")
    source = simple.Calculator(Input=source, Function="coordsX", ResultArrayName="p")
    return inputs.shown(simple.PassArrays(Input=source, PointDataArrays=["U", "mu", "p"], CellDataArrays=[]))


def _on_server(source):
    return {"Input": over_a_floor(source), "Viscosity": 1, "Pressure": [POINTS, "Speed"]}


PROFILES = (
    Profile(
        "GyreWallLoads",
        sample=row_of(
            "GyreWallLoads",
            properties={"Viscosity": 1},
            impossible=(({"LiftDirection": [2, 0, 0]}, "LiftDirection"),),
            runner=FloorStage,
        ),
        on_server=_on_server,
        long_runs=(many_steps,),
        gui_input=duct_with_a_viscosity,
        colour="Cf",
        examples={"wall_loads": (16 * np.pi, 5e-3)},
    ),
    Profile(
        "GyreFlowRates",
        sample=row_of("GyreFlowRates", impossible=(({"Patches": ["inlet"]}, "Patches"),)),
        # The point data of the large input, a periodic flow, has no flow rate but rounding.
        large_for_gpu={"Vectors": [CELLS, FIELD]},
        on_server=lambda source: {"Input": over_a_floor(source)},
        long_runs=(fine_cutters,),
        examples={"flow_rates": (16, 5e-3)},
    ),
)
