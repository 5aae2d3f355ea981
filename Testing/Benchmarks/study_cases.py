"""One case for each filter whose work follows the mesh. The studies run them on several meshes."""

import contextlib
from collections.abc import Iterator
from typing import Any

import numpy as np
from vtkmodules.util.numpy_support import numpy_to_vtk, vtk_to_numpy
from vtkmodules.vtkFiltersCore import vtkAppendFilter

import exact
import materials
from bubble import bubble, bubble_laplacian
from cases import CELL_GRADIENT, CORES, HELMHOLTZ, POINT_GRADIENT, PRESSURE, REFERENCE_RESOLUTION, Case
from line_cases import abc_lines, as_points
from measure import output_of, producer_of
from meshes import SHUFFLED, shuffled, unit_sphere
from snappy import SIDE


def streamlines(resolution: int) -> Case:
    lines = abc_lines(resolution, resolution >= REFERENCE_RESOLUTION)

    @contextlib.contextmanager
    def with_seeds(mesh: Any) -> Iterator[dict[str, object]]:
        with producer_of(as_points(lines.seeds())) as seeds:
            yield {"Input": mesh, "SeedSource": seeds}

    return Case(
        lines.label,
        "GyreStreamTracerWithCustomSource",
        {**lines.stock_properties(), "InterpolateArrays": 0},
        lambda output: exact.line_error(output, "Velocity", exact.velocity),
        tolerance=0.25,
        targets=None,
        inputs=with_seeds,
    )


@contextlib.contextmanager
def _with_sphere(mesh: Any) -> Iterator[dict[str, object]]:
    with materials.filled_with_sphere(mesh) as filled:
        yield {"Input": filled}


def _in_unit_cube(data: Any) -> Any:
    return vtk_to_numpy(data.GetPoints().GetData()).T / SIDE


@contextlib.contextmanager
def _with_source_term(mesh: Any) -> Iterator[dict[str, object]]:
    data = output_of(mesh).NewInstance()
    data.ShallowCopy(output_of(mesh))
    source = numpy_to_vtk(bubble_laplacian(*_in_unit_cube(data)) / SIDE**2)
    source.SetName("f")
    data.GetPointData().AddArray(source)
    with producer_of(data) as producer:
        yield {"Input": producer}


def _solution_error(data: Any) -> float:
    return float(np.abs(exact.array_of(data, "POINTS", "Solution") - bubble(*_in_unit_cube(data))).max())


@contextlib.contextmanager
def _surface_like(mesh: Any) -> Iterator[dict[str, object]]:
    """A sphere that grows with the mesh, and is shuffled if that is."""
    as_grid = vtkAppendFilter()
    as_grid.SetInputData(unit_sphere(output_of(mesh).GetNumberOfCells() * 2 // 5))
    as_grid.Update()
    is_shuffled = output_of(mesh).GetFieldData().HasArray(SHUFFLED)
    with producer_of(shuffled(as_grid.GetOutput()) if is_shuffled else as_grid.GetOutput()) as producer:
        yield {"Input": producer}


def every_filter(resolution: int) -> list[Case]:
    return [
        POINT_GRADIENT,
        CELL_GRADIENT,
        CORES,
        streamlines(resolution),
        Case(
            "fractions, exact, sphere",
            materials.FRACTIONS,
            {"Shapes": materials.SPHERE},
            lambda output: abs(materials.volume_ratio(output) - 1),
            tolerance=1e-9,
            targets=None,
        ),
        Case(
            "interfaces, moment of fluid",
            materials.INTERFACES,
            {},
            lambda output: abs(materials.area_ratio(output) - 1),
            tolerance=0.1,
            targets=None,
            inputs=_with_sphere,
            port=1,
        ),
        Case(
            "Poisson",
            "GyrePoisson",
            {"SourceArray": ["POINTS", "f"]},
            _solution_error,
            tolerance=1e-5,
            targets=None,
            inputs=_with_source_term,
        ),
        PRESSURE,
        HELMHOLTZ,
        Case(
            "curvature",
            "GyreSurfaceCurvature",
            {},
            lambda output: float(np.abs(exact.array_of(output, "POINTS", "Mean_Curvature") - 1).max()),
            tolerance=0.1,
            targets=None,
            inputs=_surface_like,
        ),
    ]
