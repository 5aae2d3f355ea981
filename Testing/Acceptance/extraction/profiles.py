"""How the shared tests run the filters that contour, slice and resample."""

from dataclasses import replace

import numpy as np

from contract.profile import Profile
from contract.row import row_of
from contract.seeded import CentredStage
from extraction.common import without_point_arrays
from reliability.large import cloud, flow
from support import fields
from support.mesh import CELLS, FIELD, POINTS
from support.pipeline import Stage


def _probe():
    row = row_of(
        "GyreResampleWithDataset",
        result=FIELD,
        exact=lambda _jacobian, positions, _aimed: fields.linear(positions),
        aim=lambda position: {"Seeds": position},
        speed_power=1,
        impossible=(({"ComputeTolerance": 0, "Tolerance": -1}, "Tolerance"),),
        runner=CentredStage,
    )
    return replace(row, association=POINTS)


def flow_from_a_corner(inputs):
    """The default camera sees the default slice from its edge."""
    source = inputs.flow()
    inputs.simple.GetActiveCamera().Azimuth(40)
    return source


def many_isosurfaces():
    levels = np.linspace(0.1, 2, 20).tolist()
    return Stage(
        "GyreContour",
        flow(60, "Polyhedra"),
        ContourBy=[CELLS, FIELD],
        Quantity="Lambda2",
        Isosurfaces=[-each for each in levels],
    )


def many_slices():
    return Stage("GyreSlice", flow(60, "Mixed"), SliceOffsetValues=np.linspace(-3, 3, 200).tolist())


def fine_image():
    return Stage(
        "GyreResampleToImage",
        without_point_arrays(flow(60, "Polyhedra")),
        CellData="Smooth",
        SamplingDimensions=[200] * 3,
    )


def scattered_points():
    return Stage("GyreResampleWithDataset", flow(94), DestinationMesh=cloud(2_000_000))


# The cells of a surface are not the input's, and extraction.test_contract holds those two to the rest of the
# contract. An image is sampled as other points are.
PROFILES = (
    Profile(
        "GyreContour",
        sample=row_of("GyreContour", result=FIELD),
        on_server={"Quantity": "Magnitude", "Isosurfaces": [1.7]},
        long_runs=(many_isosurfaces,),
        examples={"contour": (2 * np.pi * 0.1 * 2, 3e-2)},
    ),
    Profile(
        "GyreSlice",
        sample=row_of("GyreSlice", result=FIELD),
        long_runs=(many_slices,),
        gui_input=flow_from_a_corner,
        examples={"slice": (3 * np.sqrt(3) * np.pi**2, 1e-9)},
    ),
    Profile(
        "GyreResampleToImage",
        sample=row_of("GyreResampleToImage", result=FIELD, properties={"SamplingDimensions": [9, 8, 7]}),
        # A piece gets a new origin on its way to the client. With this spacing, that rounds no point.
        on_server={
            "SamplingDimensions": [9, 8, 7],
            "UseInputBounds": 0,
            "SamplingBounds": [1, 5, 1, 4.5, 1, 4],
        },
        long_runs=(fine_image,),
        examples={"resample_to_image": (np.sqrt(3) + 1, 1e-2)},
    ),
    Profile(
        "GyreResampleWithDataset",
        rows=(_probe(),),
        long_runs=(scattered_points,),
        examples={"resample_with_dataset": (np.sqrt(3) + 1, 1e-2)},
    ),
)
