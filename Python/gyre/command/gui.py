"""`gyre gui`: ParaView with a flow's features, or with a state."""

from __future__ import annotations

import dataclasses
import os
import shutil
from pathlib import Path

from .errors import Failure, Status
from .options import Options
from .reading import opening
from .results import report, state
from .run import Run

HERE = Path(__file__).parent
# The GUI passes no arguments to its script, so the statements travel in the environment.
SCRIPT = "GYRE_GUI_SCRIPT"


def _script_for(options: Options) -> str:
    paths = opening.files_of(options.file, options.more_files)
    if options.file.suffix == ".pvsm":
        return state.script_start(options.plugin) + f"simple.LoadState({str(options.file)!r})\n"
    if options.file.suffix == ".py":
        return state.script_start(options.plugin) + f"import runpy\nrunpy.run_path({str(options.file)!r})\n"
    run = Run(dataclasses.replace(options, outputs=("state",)), lambda _: None)
    reader = opening.open_input(paths, options.properties.get("reader", {}))
    analysis = run.analyse(reader, *opening.choose_steps(reader.times, options.time, 1)[-1])
    scene = run.compose(analysis)
    run.bar.clear()
    report.print_analysis(analysis)
    return state.script_of(scene, analysis, options.plugin) + "simple.Render(view)\n"


def start(options: Options) -> None:
    """Replaces this process by ParaView."""
    paraview = shutil.which("paraview")
    if paraview is None:
        raise Failure("paraview is not on the PATH", Status.BAD_USAGE)
    environment = {"XDG_CONFIG_DIRS": "/etc/xdg", **os.environ, SCRIPT: _script_for(options)}
    folders = [("XDG_CONFIG_DIRS", HERE / "GuiDefaults")]
    if options.plugin is not None:
        folders += [("PV_PLUGIN_PATH", options.plugin.parent.with_name(name)) for name in ("GyreUI", "Gyre")]
    for variable, folder in folders:
        environment[variable] = os.pathsep.join(filter(None, (str(folder), environment.get(variable))))
    os.execve(paraview, [paraview, "--script", str(HERE / "gui_startup.py")], environment)
