"""Joins the parts, from a file to a view. `run` and `gui` share it."""

from . import boundaries, cores, features, mesh, opening, picture, streamlines, style, velocity
from .errors import GyreError, failing_as
from .flow import Analysis, Feature, Flow, Step
from .options import Options
from .proxies import Proxy, output_of

# A filter that is listed here is run, reported, drawn and saved.
STEPS = [
    Step(compute=features.gradient, draw=picture.draw_gradient),
    Step(compute=cores.compute, draw=cores.draw),
    Step(compute=streamlines.compute, draw=streamlines.draw),
]


def analyse(options: Options) -> Analysis:
    features.load_plugin(options.plugin)
    reader, time = opening.open_file(options.file)
    with failing_as("cannot assemble the velocity"):
        found = velocity.find(reader, options.array, options.plugin)
        found.source.UpdatePipeline(time)
    shape = mesh.survey(output_of(found.source))
    if shape.dimension < 2:
        raise GyreError(f"{options.file} holds only points or lines; Gyre needs a 2D or 3D mesh")
    with failing_as("cannot compute the boundaries"):
        shape = boundaries.with_boundaries(shape, found.source, time, options.device)
    flow = Flow(opening.name_of(options.file), time, found, shape, options.device)
    done: dict[str, Feature] = {}
    for step in STEPS:
        feature = step.compute(flow, done)
        done[feature.name] = feature
    return Analysis(flow, list(done.values()))


def draw(analysis: Analysis) -> Proxy:
    with failing_as("cannot draw the picture"):
        view = style.make_view(analysis.flow.time)
        for step, feature in zip(STEPS, analysis.features, strict=True):
            step.draw(analysis.flow, feature, view)
    return view
