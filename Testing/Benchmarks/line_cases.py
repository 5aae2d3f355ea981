"""The streamline cases: the reference mesh, Vetter and Olbrich's tornado and dipole, and polyhedra."""

import contextlib
import functools
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from paraview import simple
from vtkmodules.util.numpy_support import numpy_to_vtk, vtk_to_numpy
from vtkmodules.vtkCommonCore import vtkPoints
from vtkmodules.vtkCommonDataModel import vtkPolyData

import exact
import snappy
from exact import Array
from measure import output_of, producer_of, proxies, rank, rank_count, temporary

TORNADO_CELLS = 399
DIPOLE_CELLS = 128


@dataclass(frozen=True)
class LineCase:
    """Forward RK4 without vorticity or other arrays."""

    label: str
    source: Callable[[], contextlib.AbstractContextManager[Any]]
    seeds: Callable[[], Array]
    steps: int
    step: float
    unit: str = "Length"
    vectors: tuple[str, str] = ("POINTS", "Velocity")
    flow: Callable[[Array], Array] | None = None  # The exact one.
    targets: dict[str, float] = field(default_factory=dict)  # By column, for an H100 or H200.
    has_stock: bool = False

    def stock_properties(self) -> dict[str, object]:
        return {
            "Vectors": list(self.vectors),
            "IntegrationDirection": "FORWARD",
            "IntegratorType": "Runge-Kutta 4",
            "IntegrationStepUnit": self.unit,
            "InitialStepLength": self.step,
            "MaximumSteps": self.steps,
            "MaximumStreamlineLength": 1e9,
            "ComputeVorticity": 0,
        }


def as_points(positions: Array) -> Any:
    """On the first rank."""
    points, data = vtkPoints(), vtkPolyData()
    points.SetData(numpy_to_vtk(positions if rank() == 0 else np.empty((0, 3)), deep=True))
    data.SetPoints(points)
    return data


def _scatter(count: int, low: Any, high: Any) -> Callable[[], Array]:
    return lambda: np.random.default_rng(0).uniform(low, high, (count, 3))


def _test_flow(flow: str, cell_type: str, resolution: int, precision: str = "Double") -> Any:
    properties = {"Flow": flow, "CellType": cell_type, "Resolution": resolution, "Precision": precision}
    return temporary(proxies["GyreTestFlow"], **properties)


@contextlib.contextmanager
def _dipole_in_slabs(axis: int) -> Iterator[Any]:
    with _test_flow("Dipole", "Image", DIPOLE_CELLS, "Single") as source:
        source.GetClientSideObject().UpdatePiece(0, 1, 0)
        slab = output_of(source).NewInstance()
        slab.DeepCopy(output_of(source))
    extent = [0, DIPOLE_CELLS] * 3
    extent[2 * axis : 2 * axis + 2] = [DIPOLE_CELLS * (rank() + side) // rank_count() for side in (0, 1)]
    slab.Crop(extent)
    with producer_of(slab) as producer:
        yield producer


@contextlib.contextmanager
def _motorbike(case: Path, as_tetrahedra: bool) -> Iterator[Any]:
    with temporary(simple.OpenFOAMReader, FileName=str(case)) as reader:
        if "Decomposepolyhedra" in reader.ListProperties():
            reader.Decomposepolyhedra = 0
        reader.UpdatePipeline(reader.TimestepValues[-1])
        with temporary(simple.Tetrahedralize if as_tetrahedra else simple.PassArrays, Input=reader) as last:
            last.UpdatePipeline(reader.TimestepValues[-1])
            mesh = output_of(last).GetBlock(0)
    with producer_of(mesh) as producer:
        yield producer


@functools.cache
def _snappy_mesh(recipe: snappy.Recipe) -> Any:
    with temporary(simple.OpenFOAMReader, FileName=str(recipe.make())) as reader:
        if "Decomposepolyhedra" in reader.ListProperties():
            reader.Decomposepolyhedra = 0
        reader.UpdatePipeline()
        mesh = output_of(reader).GetBlock(0)
    velocity = numpy_to_vtk(exact.velocity(vtk_to_numpy(mesh.GetPoints().GetData()).astype(float)), deep=True)
    velocity.SetName("Velocity")
    mesh.GetPointData().AddArray(velocity)
    return mesh


def snappy_lines(recipe: snappy.Recipe) -> LineCase:
    """The seeds lie between the corners of random cells, so that most are where the mesh is refined."""

    def seeds() -> Array:
        mesh, random = _snappy_mesh(recipe), np.random.default_rng(0)
        ids, offsets = map(
            vtk_to_numpy, (mesh.GetCells().GetConnectivityArray(), mesh.GetCells().GetOffsetsArray())
        )
        firsts = offsets[random.integers(mesh.GetNumberOfCells(), size=100_000)]
        corners = vtk_to_numpy(mesh.GetPoints().GetData())[ids[firsts[:, None] + np.arange(6) % 5]]
        return np.asarray(np.einsum("nk,nkj->nj", random.dirichlet(np.ones(6), len(firsts)), corners))

    label = f"streamlines, snappyHexMesh, {recipe.name}"
    return LineCase(
        label, lambda: producer_of(_snappy_mesh(recipe)), seeds, 200, 0.2, "Cell Length", flow=exact.velocity
    )


def abc_lines(resolution: int, is_reference: bool) -> LineCase:
    return LineCase(
        "streamlines, ABC flow",
        partial(_test_flow, "ABC", "Tetrahedra", resolution),
        _scatter(100_000 if is_reference else 1000, 0, 2 * np.pi),
        steps=200,
        step=0.02,
        flow=exact.velocity,
        targets={"new mesh": 40, "speed-up": 5} if is_reference else {},
        has_stock=True,
    )


def line_cases(resolution: int, is_reference: bool, data: Path) -> list[LineCase]:
    """Away from the reference resolution, only the first."""
    abc = abc_lines(resolution, is_reference)
    if not is_reference:
        return [abc]
    tornado = partial(_test_flow, "Tornado", "Image", TORNADO_CELLS, "Single")
    funnel = partial(_scatter, low=[0.4, 0.4, 0.25], high=[0.6, 0.6, 0.85])
    cases = [
        abc,
        LineCase(
            "streamlines, tornado, long",
            tornado,
            funnel(125_000),
            1000,
            0.2,
            "Cell Length",
            targets={"compute": 150},
        ),
        LineCase("streamlines, tornado, short", tornado, funnel(1_250_000), 100, 0.2, "Cell Length"),
    ]
    splits = [(1024, axis) for axis in range(3)] if rank_count() > 1 else [(256, 0), (512, 0), (1024, 0)]
    for count, axis in splits:
        label = f"streamlines, dipole, {count} lines" + f", cut along {'xyz'[axis]}" * (rank_count() > 1)
        upstream = _scatter(count, [-0.95, -0.6, -0.6], [-0.95, 0.6, 0.6])
        cases.append(LineCase(label, partial(_dipole_in_slabs, axis), upstream, 299, 0.006))
    motorbike = data / "openfoam" / "motorBike" / "motorBike.foam"
    if motorbike.exists() and rank_count() == 1:
        for kind in ("polyhedra", "tetrahedra"):
            source = partial(_motorbike, motorbike, kind == "tetrahedra")
            upstream = _scatter(100_000, [-1, -0.6, 0.05], [-0.4, 0.6, 1.6])
            cases.append(
                LineCase(
                    f"streamlines, motorBike, {kind}",
                    source,
                    upstream,
                    100,
                    0.2,
                    "Cell Length",
                    ("POINTS", "U"),
                )
            )
    return cases + [
        snappy_lines(recipe) for recipe in snappy.RECIPES if recipe.is_at_hand() and rank_count() == 1
    ]
