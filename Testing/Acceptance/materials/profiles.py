"""How the shared tests run GyreVolumeFractions and GyreInterfaceReconstruction."""

import numpy as np

from contract.profile import Profile
from contract.row import row_of
from contract.seeded import BallStage, FilledStage
from reliability.large import flow, sphere
from support.pipeline import Stage, proxies

BALL = "sphere in 1 3.1 2.9 3.3 2"


def _volume_fractions():
    return row_of(
        "GyreVolumeFractions",
        impossible=(
            ({"Shapes": "sphere in 1 0 0 0 -1"}, "line 1: the radius"),
            ({"Shapes": "circle in 1 0 0 1"}, "line 1: .*2D"),
            ({"ShapesFile": "shapes.txt"}, "Both Shapes and ShapesFile"),
            ({"Method": "Sampling", "SamplesPerCell": 0}, "SamplesPerCell"),
        ),
        runner=BallStage,
    )


def exact_fractions():
    return Stage("GyreVolumeFractions", flow(60), Surfaces=[sphere(1000, Center=[3] * 3, Radius=2)])


def two_large_surfaces():
    """Preparing them takes seconds, and each mixed cell then holds thousands of triangles."""
    balls = [sphere(sides, Center=[3] * 3, Radius=2) for sides in (300, 2200)]
    return Stage("GyreVolumeFractions", flow(20), Surfaces=balls)


def few_cells_in_a_fine_surface():
    return Stage("GyreVolumeFractions", flow(2), Surfaces=[sphere(700, Center=[3] * 3, Radius=2)])


def sampled_fractions():
    ball = {"Shapes": "sphere in 1 3 3 3 2", "Method": "Sampling", "SamplesPerCell": 2**31 - 1}
    return Stage("GyreVolumeFractions", flow(20), **ball)


def reconstruction():
    ball = proxies["GyreVolumeFractions"](Input=flow(80, "Polyhedra"), Shapes="sphere in 1 3 3 3 2")
    return Stage("GyreInterfaceReconstruction", ball)


def _fractions_from_the_menu(inputs):
    fractions = inputs.create("GyreVolumeFractions", inputs.flow())
    inputs.apply()
    return fractions


PROFILES = (
    Profile(
        "GyreVolumeFractions",
        rows=(_volume_fractions(),),
        on_server={"Shapes": BALL},
        long_runs=(exact_fractions, two_large_surfaces, few_cells_in_a_fine_surface, sampled_fractions),
        examples={"volume_fractions": (2 / 3 * np.pi * 0.3**3, 1e-3)},
    ),
    # Its cells are not the input's, and test_reconstruction holds it to the rest of the contract.
    Profile(
        "GyreInterfaceReconstruction",
        sample=row_of("GyreInterfaceReconstruction", runner=FilledStage),
        on_server=lambda data: {"Input": proxies["GyreVolumeFractions"](Input=data, Shapes=BALL)},
        fails_upstream=True,
        long_runs=(reconstruction,),
        gui_input=_fractions_from_the_menu,
        colour="Material",
        examples={"interface_reconstruction": (4 * np.pi * 0.3**2, 1e-2)},
    ),
)
