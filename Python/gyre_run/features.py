"""Runs Gyre's filters on the flow."""

from collections.abc import Callable
from pathlib import Path

from paraview import simple

from .errors import GyreError, failing_as
from .flow import Feature, Flow
from .proxies import Proxy


def load_plugin(plugin: Path) -> None:
    if hasattr(simple, "GyreGradient"):
        return
    if not plugin.is_file():
        raise GyreError(f"the plugin {plugin} is missing; run ./gyre build")
    with failing_as(f"cannot load {plugin}"):
        simple.LoadPlugin(str(plugin), ns=vars(simple))


def run_filter(name: str, make: Callable[..., Proxy], flow: Flow, **properties: object) -> Feature:
    """Runs any Gyre filter on the flow, and notes where and how fast it ran."""
    with failing_as(f"cannot compute the {name}"):
        source = make(
            registrationName=name.capitalize(), Input=flow.velocity.source, Device=flow.device, **properties
        )
        source.UpdatePipeline(flow.time)
    source.UpdatePropertyInformation()
    return Feature(name, source, source.LastDevice, tuple(source.LastTimings))


def run_gradient(name: str, flow: Flow, **properties: object) -> Feature:
    return run_filter(
        name,
        simple.GyreGradient,
        flow,
        ScalarArray=[flow.velocity.association, flow.velocity.name],
        ComputeVorticity=1,
        ComputeQCriterion=1,
        **properties,
    )


def gradient(flow: Flow, _earlier: dict[str, Feature]) -> Feature:
    return run_gradient("gradient", flow, ComputeLambda2=1, ComputeSwirlingStrength=1)


def gradient_at_points(flow: Flow, computed: Feature) -> Proxy:
    """Q and vorticity for drawing. Averaging the cells' values instead would show the seams of blocks."""
    if flow.velocity.association == "POINTS":
        return computed.source
    # The jump to a no-slip wall across one coarse cell makes Q positive, and would wrap a body in isosurface.
    walls = int(not flow.mesh.is_solid)
    return run_gradient(
        "gradient at points", flow, ComputeGradient=0, ResultLocation="Points", UseBoundaryValues=walls
    ).source
