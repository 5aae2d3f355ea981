"""The filters and sources that the contract's tests hold to account. A new one adds a row."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

import numpy as np

from contract.seeded import (
    BallStage,
    CentredStage,
    FilledStage,
    ScalarStage,
    SolverStage,
    SurfaceStage,
    TimedStage,
    WidgetStage,
)
from support import datasets, fields
from support.mesh import CELLS, FIELD, POINTS
from support.partition import original_ids
from support.pipeline import Stage


@dataclass(frozen=True)
class Row:
    """One way to run a proxy, and what its result must be."""

    proxy: str
    result: str  # The array to read,
    location: str  # and where it is.
    properties: dict = field(default_factory=dict)
    # The property that selects the input array, and the association to select. Not every filter has one.
    selector: str | None = None
    association: str | None = None
    # exact(jacobian, positions) is the result on a linear field. None where the method promises none.
    exact: Callable | None = None
    # For a filter that extracts a feature, so that its output is not the input's mesh: aim(position) gives
    # the properties that put the linear field's feature there. exact() then takes them as a third argument.
    aim: Callable | None = None
    # The result scales as length ** length_power * speed ** speed_power.
    length_power: int = 0
    speed_power: int = 0
    # Whether each value depends on its surroundings alone, as that of an elliptic solve does not.
    is_local: bool = True
    # Whether it changes sign when most cells of an open surface are reversed.
    faces_with_most_cells: bool = False
    # Pairs of properties that cannot work and a pattern that the error must match.
    impossible: tuple = ()
    # For a source, properties for a run of some tens of MiB, and for one past the limits.
    large: dict = field(default_factory=dict)
    too_large: dict = field(default_factory=dict)
    # The stock filter whose scripts must run with this one.
    stock: str | None = None
    # What runs the proxy, where it needs more than an input.
    runner: type = Stage

    @property
    def is_source(self):
        return not self.selector and self.runner in (Stage, SolverStage)

    def __str__(self):
        reads = f" of {self.association}" if self.selector else ""
        return f"{self.proxy}{reads} {list(self.properties.values())}"

    def stage(self, data=None, **properties):
        """A source ignores the data."""
        if self.is_source:
            return self.runner(self.proxy, **{**self.properties, **properties})
        return self.runner(self.proxy, data, **{**self.select(FIELD), **self.properties, **properties})

    def select(self, name):
        return {self.selector: [self.association, name]} if self.selector else {}

    def read(self, output):
        return datasets.values(output, self.location, self.result)

    def compute(self, data=None, **properties):
        with self.stage(data, **properties) as stage:
            return self.read(stage.update())

    def expected(self, data, jacobian=fields.JACOBIAN):
        return self.exact(jacobian, datasets.sites(data, self.location))

    def at(self, result, places):
        """The result at some of the input's points or cells. A feature has no such parts, and stays whole."""
        return result if self.aim else result[places]

    def of_parts(self, whole, parts):
        """The undivided mesh's result, in the order of the parts that `split` made."""
        return whole if self.aim else whole[original_ids(parts, self.location)]


def _gradient(method, association, location):
    def jacobian_everywhere(jacobian, positions):
        return np.tile(jacobian.ravel(), (len(positions), 1))

    return Row(
        proxy="GyreGradient",
        result="Gradient",
        location=location,
        properties={"Method": method, "ResultLocation": location.title()},
        selector="ScalarArray",
        association=association,
        exact=None if method == "Finite Volume" else jacobian_everywhere,
        length_power=-1,
        speed_power=1,
        impossible=(({"ScalarArray": [association, "Scalar"], "ComputeVorticity": 1}, "component"),),
        stock="Gradient",
    )


def _vortex_cores(association):
    def along_the_axis(jacobian, positions, aimed):
        values, vectors = np.linalg.eig(jacobian)
        axis, reference = vectors[:, np.abs(values.imag).argmin()].real, aimed["ReferenceVelocity"]
        return reference + np.outer((fields.linear(positions) - reference) @ axis, axis)

    return Row(
        proxy="GyreVortexCores",
        result=FIELD,  # It varies along and across a core, so it shows where the core is.
        location=POINTS,
        properties={"MinimumLength": 0},
        selector="VectorField",
        association=association,
        exact=along_the_axis,
        aim=lambda position: {"ReferenceVelocity": fields.linear(position).tolist()},
        speed_power=1,
        impossible=(
            ({"VectorField": [association, "Scalar"]}, "component"),
            ({"MaximumAngle": 120}, "MaximumAngle"),
            ({"MinimumStrength": -1}, "MinimumStrength"),
            ({"Criterion": "Custom", "SecondVector": "Velocity"}, "SecondVector"),
        ),
        stock="VortexCores",
    )


def _streamlines(association):
    def on_the_line(jacobian, positions, aimed):
        if association == POINTS:
            return fields.linear(positions)
        return fields.linear(aimed["Seeds"]) + (positions - aimed["Seeds"]) @ jacobian.T

    return Row(
        proxy="GyreStreamTracerWithCustomSource",
        result=FIELD,
        location=POINTS,
        properties={
            "IntegratorType": "Runge-Kutta 4",
            "IntegrationDirection": "FORWARD",
            "MaximumSteps": 8,  # Further on lie sinks, where round-off grows.
            "MaximumStreamlineLength": -1,
        },
        selector="Vectors",
        association=association,
        exact=on_the_line,
        aim=lambda position: {"Seeds": position},
        speed_power=1,
        impossible=(
            ({"Vectors": [association, "Scalar"]}, "component"),
            ({"InitialStepLength": 0}, "InitialStepLength"),
            ({"MaximumSteps": -1}, "MaximumSteps"),
            ({"TerminalSpeed": -1}, "TerminalSpeed"),
            ({"GapTolerance": 2}, "GapTolerance"),
            ({"IntegratorType": "Runge-Kutta 4-5", "MinimumStepLength": 1}, "MinimumStepLength"),
        ),
        stock="StreamTracerWithCustomSource",
        runner=CentredStage,
    )


def _volume_fractions():
    return Row(
        proxy="GyreVolumeFractions",
        result="VolumeFraction_1",
        location=CELLS,
        impossible=(
            ({"Shapes": "sphere in 1 0 0 0 -1"}, "line 1: the radius"),
            ({"Shapes": "circle in 1 0 0 1"}, "line 1: .*2D"),
            ({"ShapesFile": "shapes.txt"}, "Both Shapes and ShapesFile"),
            ({"Method": "Sampling", "SamplesPerCell": 0}, "SamplesPerCell"),
        ),
        runner=BallStage,
    )


def _solver(proxy, result, association, **scaling):
    return Row(
        proxy=proxy,
        result=result,
        location=association,
        properties={"Tolerance": 1e-12},  # So that two solutions agree to round-off.
        selector="Vectors",
        association=association,
        impossible=(
            ({"Vectors": [association, "Scalar"]}, "component"),
            ({"Tolerance": -1}, "Tolerance"),
            ({"MaximumIterations": -1}, "MaximumIterations"),
            ({"ValidMask": [association, "Absent"]}, "Absent.*ValidMask"),
        ),
        is_local=False,
        **scaling,
    )


def _test_flow(cell_type, location, large_resolution):
    return Row(
        proxy="GyreTestFlow",
        result="Velocity",
        location=location,
        properties={
            "Flow": "ABC",
            "CellType": cell_type,
            "Resolution": 6,
            "Jitter": 0.2 * (cell_type != "Image"),
        },
        impossible=(({"Resolution": 0}, "Resolution"), ({"Jitter": 0.9}, "Jitter")),
        large={"Resolution": large_resolution},
        too_large={"Resolution": 1_000_000},
    )


def _flow_solver(proxy, result, small, large, impossible, **properties):
    """`small` and `large` are a resolution and an end time, and `impossible` maps properties to values."""
    shared = {"Resolution": 2, "EndTime": -1, "NumberOfFrames": 1, "StepFactor": 1e-12}
    return Row(
        proxy=proxy,
        result=result,
        location=POINTS,
        properties={"Resolution": small[0], "EndTime": small[1], "NumberOfFrames": 2, **properties},
        impossible=tuple(({name: value}, name) for name, value in (shared | impossible).items()),
        large={"Resolution": large[0], "EndTime": large[1]},
        too_large={"Resolution": 1_000_000},
        runner=SolverStage,
    )


# The spacings are short decimals, since ParaView sends only six of their digits to a client.
SOLVERS = (
    _flow_solver("GyreAdvection", "Temperature", (20, 1), (400, 0.05), {"FrontWidth": 0}),
    _flow_solver(
        "GyreVlasovPoisson",
        "Distribution",
        (20, 1),
        (400, 0.2),
        {"Amplitude": 2, "WaveNumber": -1},
        WaveNumber=np.pi / 10,
    ),
    _flow_solver(
        "GyreBurgers", "Velocity", (20, 0.2), (400, 0.004), {"Viscosity": 0, "Speed": -1}, Viscosity=0.01
    ),
    _flow_solver(
        "GyreIncompressibleFlow",
        "Velocity",
        (48, 1),
        (384, 0.06),
        {"ReynoldsNumber": 0, "Tolerance": 0},
        Tolerance=1e-12,
    ),
    _flow_solver(
        "GyreCompressibleFlow",
        "Density",
        (16, 0.2),
        (160, 0.003),
        {"Gamma": 1, "Pressure": 0.5, "NumberOfWaves": 9},
    ),
    _flow_solver(
        "GyreCompressibleFlow",
        "Pressure",
        (20, 0.2),
        (8000, 5e-5),
        {"SecondGamma": 0, "PressureRatio": 0},
        Problem="Shock Tube",
    ),
    _flow_solver("GyrePhaseSeparation", "Phase", (20, 1), (800, 0.2), {"Mobility": 0, "CellSize": -1}),
)

ROWS = (
    _gradient("Green-Gauss", POINTS, POINTS),
    _gradient("Green-Gauss", POINTS, CELLS),
    _gradient("Green-Gauss", CELLS, CELLS),
    _gradient("Green-Gauss", CELLS, POINTS),
    _gradient("Least Squares", POINTS, POINTS),
    _gradient("Least Squares", CELLS, CELLS),
    _gradient("Finite Volume", CELLS, CELLS),
    _vortex_cores(POINTS),
    _vortex_cores(CELLS),
    _streamlines(POINTS),
    _streamlines(CELLS),
    _volume_fractions(),
    _solver("GyreHelmholtzDecomposition", "Potential", POINTS, length_power=1, speed_power=1),
    _solver("GyrePressureFromVelocity", "Pressure", CELLS, speed_power=2),
    # The normals, since a flat surface has no curvature to compare.
    Row(
        "GyreSurfaceCurvature",
        "Normals",
        POINTS,
        faces_with_most_cells=True,
        impossible=(({"MergeTolerance": 0.7}, "MergeTolerance"),),
        runner=SurfaceStage,
    ),
    _test_flow("Tetrahedra", CELLS, 40),
    _test_flow("Polyhedra", POINTS, 40),
    _test_flow("Image", POINTS, 80),
    *SOLVERS,
)

FILTERS = tuple(row for row in ROWS if not row.is_source)
SOURCES = tuple(row for row in ROWS if row.is_source)
FIELD_FILTERS = tuple(row for row in ROWS if row.selector)
# Filters that give a value at each point or cell of the input, and those that extract a feature from it.
MAPS = tuple(row for row in FILTERS if not row.aim)
EXTRACTORS = tuple(row for row in FILTERS if row.aim)
# A feature lies on both sides of a wall, and a line from a seed on one.
FEATURES = tuple(row for row in EXTRACTORS if row.runner is Stage)
FIELD_MAPS = tuple(row for row in MAPS if row.selector)
EXACT_MAPS = tuple(row for row in MAPS if row.exact)
# One row a proxy, for the checks that no option affects.
PROXIES = (
    *{row.proxy: row for row in reversed(ROWS)}.values(),
    # These two trace as the rows above do.
    replace(_streamlines(POINTS), proxy="GyreStreamTracer", stock="StreamTracer", runner=WidgetStage),
    replace(_streamlines(POINTS), proxy="GyreParticlePaths", properties={}, stock=None, runner=TimedStage),
    # It takes a scalar, and solves as the two solvers above do.
    Row("GyrePoisson", "Solution", POINTS, runner=ScalarStage),
    # It has no size past the limits, and is single by default.
    Row("GyreHimeno", "Pressure", POINTS, {"Size": "XS"}),
    # Its cells are not the input's, and materials.test_reconstruction holds it to the rest.
    Row("GyreInterfaceReconstruction", "Material", CELLS, runner=FilledStage),
    # It passes its input on, and boundaries.test_settings holds it to the rest.
    Row(
        "GyreBoundaries",
        FIELD,
        POINTS,
        impossible=(({"PeriodicPairs": ["one"]}, "PeriodicPairs"),),
        runner=SurfaceStage,
    ),
    # Likewise fronts.test_contract.
    Row(
        "GyreFrontTracking", "Normals", POINTS, {"NormalSpeed": 0.1, "RemeshInterval": 0}, runner=SurfaceStage
    ),
)
