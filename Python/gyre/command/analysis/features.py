"""The steps of the analysis: the gradient, the vortex cores, streamlines around those, and the pressure."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import replace
from typing import Any

import numpy as np
from vtkmodules.util.numpy_support import vtk_to_numpy

from ..errors import Failure, Status
from ..options import Options
from ..progress import Bar
from ..reading import opening
from ..recipe import Source
from ..vtk_log import failing_as
from . import boundaries, loads, mesh, seeds, velocity
from .filters import run_filter
from .flow import Analysis, Feature, Flow

NAMES = ("gradient", "cores", "streamlines")
WRAPPED = 7  # the ReasonForTermination of a line that goes on from the other side


def _gradient(flow: Flow, bar: Bar) -> Feature:
    usual = {f"compute_{name}": True for name in ("vorticity", "q_criterion", "lambda2", "swirling_strength")}
    return run_filter("gradient", flow, usual | flow.properties.get("gradient", {}), progress=bar.show)


def q_isosurface(flow: Flow, level: float | None) -> Feature:
    """Without a level, the filter chooses one."""
    # The jump to a no-slip wall across one coarse cell makes Q positive, and would wrap a body in isosurface.
    uses_walls = flow.properties.get("gradient", {}).get("use_boundary_values", False)
    properties = {
        "quantity": "Q Criterion",
        "isosurfaces": [] if level is None else [level],
        "use_boundary_values": uses_walls,
    }
    return run_filter("isosurface", flow, properties, "Q isosurface")


def vorticity_at_points(analysis: Analysis) -> Source:
    """For drawing. Averaging the cells' values instead would show the seams of blocks."""
    flow = analysis.flow
    own = flow.properties.get("gradient", {})
    if flow.velocity.association == "POINTS" and not own and "gradient" in analysis.features:
        return analysis.features["gradient"].source
    methods = {
        name: value
        for name, value in own.items()
        if not name.startswith("compute_") and not name.endswith("_name")
    }
    fixed = {"compute_vorticity": True, "compute_gradient": False, "result_location": "Points"}
    return run_filter("gradient", flow, methods | fixed, "Vorticity at points").source


def _is_close_view(flow: Flow, cores: Feature) -> bool:
    """Inside a core that fills half the view, the swirl is so flat that only its noise has peaks."""
    radii = cores.source.data.GetPointData().GetArray("CoreRadius")
    shorter_side = np.sort(np.ptp(flow.mesh.bounds, axis=0))[1]
    return radii is not None and bool((vtk_to_numpy(radii) > shorter_side / 4).all())


def _find_cores(flow: Flow, bar: Bar) -> Feature:
    given = flow.properties.get("cores", {})

    def by(criterion: str, is_trial: bool = False) -> Feature:
        properties = {"criterion": criterion} | given
        found = run_filter("cores", flow, properties, progress=bar.show, is_trial=is_trial)
        return replace(found, count=found.source.data.GetNumberOfCells(), reports=found.reports | properties)

    if "criterion" in given or flow.cleaning is None or flow.mesh.is_solid:
        return by("Swirl Ridge" if flow.is_unsteady else "Sujudi-Haimes")
    # A plane of PIV is an instant, whose vortices may travel.
    peaks = by("Swirl Ridge", is_trial=True)
    if peaks.count and not _is_close_view(flow, peaks):
        return peaks
    centres = by("Sujudi-Haimes", is_trial=bool(peaks.count))
    return centres if centres.count else peaks


def _cores(flow: Flow, bar: Bar) -> Feature:
    cores = _find_cores(flow, bar)
    unit = "core line" if flow.mesh.is_solid or flow.mesh.revolution else "vortex centre"
    return replace(cores, unit=unit)


def centres_of(cores: Feature) -> list[dict[str, Any]]:
    """Of a 2D flow, the strongest first."""
    data = cores.source.data
    arrays = {"radius": "CoreRadius", "circulation": "Circulation", "swirling_strength": "Swirling Strength"}
    found = {key: array for key, name in arrays.items() if (array := data.GetPointData().GetArray(name))}
    return [
        {"position": list(data.GetPoint(i)), **{key: array.GetTuple1(i) for key, array in found.items()}}
        for i in range(data.GetNumberOfPoints())
    ]


def _streamlines(flow: Flow, cores: Feature, bar: Bar) -> Feature:
    points, length = seeds.choose_seeds(flow, cores.source.data)
    properties = {"maximum_streamline_length": length * seeds.detour(flow)} | flow.properties.get(
        "streamlines", {}
    )
    lines = run_filter("streamlines", flow, properties, seeds=points, progress=bar.show)
    reasons = lines.source.data.GetCellData().GetArray("ReasonForTermination")
    count = 0 if reasons is None else int(np.count_nonzero(vtk_to_numpy(reasons) != WRAPPED))
    return replace(lines, count=count, unit="streamline")


def _pressure(flow: Flow, bar: Bar) -> Feature:
    properties = flow.properties.get("pressure", {}) | {"include_time_derivative": flow.series is not None}
    return run_filter("pressure", flow, properties, progress=bar.show, series=flow.series)


def flow_of(source: Source, time: float | None, options: Options, bar: Bar) -> Flow:
    found = velocity.find(source, options.array)
    shape = mesh.survey(found.source.data)
    if shape.dimension < 2:
        raise Failure(f"{options.file} holds only points or lines; Gyre needs a 2D or 3D mesh")
    bar.begin("boundaries")
    with failing_as("cannot compute the boundaries", Status.NOT_COMPUTED):
        shape = boundaries.with_boundaries(shape, found.source.data, options.device)
    return Flow(opening.name_of(options.file), time, found, shape, options.device, options.properties)


def analyse(flow: Flow, wanted: Collection[str], bar: Bar) -> Analysis:
    done = {}
    bar.begin("gradient")
    if "gradient" in wanted:
        done["gradient"] = _gradient(flow, bar)
    bar.begin("cores")
    if "cores" in wanted or "streamlines" in wanted:
        done["cores"] = _cores(flow, bar)
    bar.begin("streamlines")
    if "streamlines" in wanted:
        done["streamlines"] = _streamlines(flow, done["cores"], bar)
    bar.begin("pressure")
    if "pressure" in wanted:
        done["pressure"] = _pressure(flow, bar)
    bar.begin("loads")
    walls = loads.find_loads(flow, bar) if "loads" in wanted else None
    return Analysis(flow, done, walls, loads.find_balance(flow) if "flow" in wanted else None)
