"""`gyre run`, from a file to its results."""

from __future__ import annotations

import dataclasses
from collections.abc import Callable
from pathlib import Path

from ..series import TimeSeries
from .analysis import features, measured, steadiness, velocity
from .analysis.flow import Analysis, Flow
from .errors import Failure, Status
from .options import OUTPUTS, Options
from .picture import compose, friction, pressure
from .picture.scene import Scene, View
from .progress import Bar
from .reading import opening
from .reading.readers import Reader
from .recipe import VtkObject
from .results import files, report, state
from .results.folder import Folder
from .results.pvsm import StateSaver
from .results.summary import Summary

NEEDS = {
    "picture": ("cores", "streamlines"),
    "friction": ("loads",),
    "pressure": ("cores",),
    "state": features.NAMES,
}
# Reading, the boundaries, the four filters, the loads, drawing and writing.
STAGES = 9


class Run:
    def __init__(self, options: Options, enter: Callable[[Status], None]) -> None:
        """`enter` is told the status for a crash, whenever that changes."""
        self.options, self.enter = options, enter
        self.view = View(options.camera, options.isovalue, options.range)
        self.friction_view = View(options.friction_camera, None, options.friction_range)
        self.pressure_view = View(options.camera, None, options.pressure_range)
        self.bar = Bar(STAGES)
        self.saver: StateSaver | None = None
        self.is_unsteady: bool | None = None
        self.is_measured: bool | None = None

    def _with_series(self, flow: Flow, reader: Reader) -> Flow:
        """Frames are far apart as a rule, so the pressure looks at others only if the user asks."""
        given = self.options.properties
        has_interval = given.get("reader", {}).get("frame_interval", 0) > 0
        if len(reader.times) < 2 or not given.get("pressure", {}).get(
            "include_time_derivative", has_interval
        ):
            return flow

        def step(time: float) -> VtkObject:
            other = flow
            if time != flow.time:
                source = opening.read(reader, time, self.options.file)
                other = dataclasses.replace(flow, velocity=velocity.find(source, self.options.array))
                other = measured.cleaned(other) if self.is_measured else other
            return other.velocity.source.data

        return dataclasses.replace(flow, series=TimeSeries(reader.times, step))

    def analyse(self, reader: Reader, number: int, time: float | None) -> Analysis:
        """The first step decides for all whether the flow is unsteady, and whether it is measured."""
        asked = set(self.options.outputs)
        wanted = {*asked & set(features.NAMES), *(name for output in asked for name in NEEDS.get(output, ()))}
        # A summary alone reports on all.
        wanted = {*(wanted or features.NAMES), *(("loads", "flow") if "summary" in asked else ())}
        self.enter(Status.BAD_INPUT)
        self.bar.begin("reading" if time is None else f"reading time {time:g}")
        compares = self.is_unsteady is None and wanted & {"cores", "streamlines"}
        other = steadiness.sample_other_step(reader, number, self.options) if compares else None
        source = opening.read(reader, time, self.options.file)
        self.enter(Status.NOT_COMPUTED)
        flow = features.flow_of(source, time, self.options, self.bar)
        if self.is_unsteady is None:
            self.is_unsteady = other is not None and steadiness.has_changed(other, flow.velocity)
        if self.is_measured is None:
            self.is_measured = measured.is_measured(flow, reader, self.options)
        if self.is_measured:
            # A measurement has no walls or openings that Gyre could know of.
            flow, wanted = measured.cleaned(flow), wanted - {"loads", "flow"}
        if "pressure" in asked and (self.is_measured or self.options.outputs != OUTPUTS):
            flow, wanted = self._with_series(flow, reader), wanted | {"pressure"}
        return features.analyse(dataclasses.replace(flow, is_unsteady=self.is_unsteady), wanted, self.bar)

    def compose(self, analysis: Analysis) -> Scene:
        """The first scene fixes the view of all that follow."""
        self.bar.begin("drawing")
        scene = compose.scene_of(analysis, self.view)
        self.view = scene.view
        return scene

    def write_friction(self, analysis: Analysis, folder: Folder, number: int | None) -> Path | None:
        """A flow without walls has no such picture, which is a failure only if the user named it."""
        self.enter(Status.NO_PICTURE)
        files.clear_picture("friction", folder, number)
        if analysis.loads is None and self.options.outputs != OUTPUTS:
            raise Failure("cannot draw the skin friction, since the flow has no walls", Status.NO_PICTURE)
        if analysis.loads is None:
            return None
        scene = friction.scene_of(analysis.flow, analysis.loads, self.friction_view)
        self.friction_view = scene.view
        return files.write_picture(scene, "friction", folder, number)

    def write_step(
        self, analysis: Analysis, folder: Folder, number: int | None, with_state: bool
    ) -> dict[str, str]:
        """Returns the path of each output."""
        outputs, written = self.options.outputs, {}
        with_state = with_state and "state" in outputs
        scene = self.compose(analysis) if with_state or "picture" in outputs else None
        self.enter(Status.NOT_WRITTEN)
        self.bar.begin("writing")
        script = state.script_of(scene, analysis, self.options.plugin) if scene and with_state else None
        if script and self.saver:
            self.saver.start(script)
        for feature in analysis.features.values():
            if feature.name in outputs:
                written[feature.name] = files.write_data(feature, folder, number)
        if scene and "picture" in outputs:
            self.enter(Status.NO_PICTURE)
            written["picture"] = files.write_picture(scene, "gyre", folder, number)
        if "friction" in outputs and (path := self.write_friction(analysis, folder, number)):
            written["friction"] = path
        if "pressure" in outputs:
            files.clear_picture("pressure", folder, number)
        if "pressure" in analysis.features:
            self.enter(Status.NO_PICTURE)
            drawn = pressure.scene_of(analysis, self.pressure_view)
            self.pressure_view = drawn.view
            written["pressure_picture"] = files.write_picture(drawn, "pressure", folder, number)
        if script:
            self.enter(Status.NOT_WRITTEN)
            written["script"] = state.write_script(script, folder)
        if script and self.saver:
            written["state"] = self.saver.finish()
        return {name: str(path) for name, path in written.items()}


def _run_steps(run: Run, folder: Folder, summary: Summary) -> None:
    options = run.options
    paths = opening.files_of(options.file, options.more_files)
    reader = opening.open_input(paths, options.properties.get("reader", {}))
    steps = opening.choose_steps(reader.times, options.time, options.every)
    run.bar = Bar(STAGES * len(steps))
    is_series = options.time is not None and options.time[0] < options.time[1] and bool(reader.times)
    # The flow is most developed in the last step, so that one chooses the view.
    for position, (number, time) in enumerate([steps[-1], *steps[:-1]]):
        analysis = run.analyse(reader, number, time)
        run.bar.clear()
        report.print_analysis(analysis)
        report.print_loads(analysis)
        folder.claim()
        summary.write("unfinished")
        written = run.write_step(analysis, folder, number if is_series else None, position == 0)
        run.bar.clear()
        report.print_files(written)
        summary.add_step(analysis, written)
        summary.view = dataclasses.asdict(run.view) if run.view.camera else None
        summary.friction_view = dataclasses.asdict(run.friction_view) if run.friction_view.camera else None
        summary.pressure_view = {"range": run.pressure_view.range} if run.pressure_view.range else None
        # The next step needs the memory.
        del analysis


def run(options: Options, enter: Callable[[Status], None]) -> None:
    folder = Folder(options.output, opening.name_of(options.file), opening.input_of(options.file))
    summary = Summary(folder, "summary" in options.outputs)
    # No summary of an earlier night may pass for this one's, however this one ends.
    if summary.path.exists():
        summary.write("unfinished")
    work = Run(options, enter)
    work.saver = state.start_saver(folder, options.plugin) if "state" in options.outputs else None
    try:
        _run_steps(work, folder, summary)
    except (Failure, KeyboardInterrupt) as failure:
        if folder.is_claimed:
            status = failure.status if isinstance(failure, Failure) else Status.INTERRUPTED
            summary.write("failed", status, str(failure) or "interrupted")
        raise
    else:
        if summary.write("done", Status.DONE):
            report.line("Summary", str(summary.path))
    finally:
        if work.saver:
            work.saver.close()
        work.bar.clear()
        folder.note_written()
