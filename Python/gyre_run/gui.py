"""Starts ParaView's GUI, and builds the pipeline inside it."""

import json
import os
import shutil
from pathlib import Path

from paraview import simple

from . import features, opening, pipeline, report
from .errors import GyreError, failing_as, say
from .options import Options, parse

# The GUI passes no arguments to its script, so they travel in the environment.
ARGUMENTS = "GYRE_GUI_ARGUMENTS"
PYTHON_DIR = Path(__file__).resolve().parents[1]


def start(options: Options, arguments: list[str]) -> None:
    """Replaces this process by ParaView."""
    opening.check_path(options.file)
    paraview = shutil.which("paraview")
    if paraview is None:
        raise GyreError("paraview is not on the PATH")
    environment = {"XDG_CONFIG_DIRS": "/etc/xdg", **os.environ, ARGUMENTS: json.dumps(arguments)}
    for variable, folder in (
        ("PV_PLUGIN_PATH", options.plugin.parent.with_name("GyreUI")),
        ("PV_PLUGIN_PATH", options.plugin.parent),
        ("PYTHONPATH", PYTHON_DIR),
        ("XDG_CONFIG_DIRS", PYTHON_DIR / "GuiDefaults"),
    ):
        environment[variable] = os.pathsep.join(filter(None, (str(folder), environment.get(variable))))
    os.execve(paraview, [paraview, "--script", str(PYTHON_DIR / "gui_startup.py")], environment)


def show(options: Options) -> None:
    if options.file.suffix == ".pvsm":
        features.load_plugin(options.plugin)
        with failing_as(f"cannot read {options.file}"):
            simple.LoadState(str(options.file))
        return
    analysis = pipeline.analyse(options)
    report.print_analysis(analysis)
    view = pipeline.draw(analysis)
    simple.SetActiveSource(analysis.features[0].source)
    simple.Render(view)


def inside_paraview() -> None:
    try:
        show(parse(json.loads(os.environ[ARGUMENTS])))
    except GyreError as error:
        say(str(error))
        os._exit(1)  # the GUI would swallow SystemExit and stay open, empty
