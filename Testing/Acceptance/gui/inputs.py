"""The input that a user would have selected before taking a filter from the menu."""

import sys
from pathlib import Path

from paraview import simple

from contract.table import PROFILES
from gui import window
from gui.window import apply, create
from support.descriptions import DESCRIPTIONS, mesh_input, model, needs_seeds, seed_input

__all__ = ["apply", "create", "flow", "made_from_the_menu", "seeds_for", "shown"]

# Readers are reached through File > Open.
IN_MENUS = {
    name: each
    for name, each in DESCRIPTIONS.items()
    if not any(isinstance(item, model.Files) for item in each.properties)
}


def shown(source):
    """As after a reader's Apply."""
    simple.Show(source)
    simple.ResetCamera()
    simple.Render()
    return source


def flow():
    return shown(simple.GyreTestFlow(CellType="Polyhedra", Resolution=20))


def series_of_files():
    """GenerateTimeSteps would not do: in ParaView 6's GUI, any Apply empties its list."""
    steady = simple.GyreTestFlow(Resolution=12)
    paths = [str(Path(window.JOB["folder"], f"flow{step}.vtk")) for step in range(2)]
    for path in paths:
        simple.SaveData(path, steady)
    return simple.OpenDataFile(paths)


def input_for(name):
    description = DESCRIPTIONS[name]
    if needs_seeds(description):
        seeds = simple.PointSource(registrationName="Seeds", Center=[3, 3, 3], Radius=2, NumberOfPoints=200)
        seeds.UpdatePipeline()
    if PROFILES[name].gui_input:
        return PROFILES[name].gui_input(sys.modules[__name__])
    if description.inputs[0].time_steps > 1:
        source = series_of_files()
        simple.GetAnimationScene().UpdateAnimationUsingDataTimeSteps()
        simple.GetAnimationScene().AnimationTime = 1
        return shown(source)
    if description.main_selector and description.main_selector.holds == "scalar":
        return shown(simple.Wavelet(WholeExtent=[-20, 20, -20, 20, 0, 0]))
    return flow()


def seeds_for(name):
    """What to choose in the dialog of inputs."""
    description = DESCRIPTIONS[name]
    ports = {each.name: each.xml_name for each in description.inputs}
    if not needs_seeds(description):
        return None
    mesh = {} if mesh_input(description) == "Input" else {ports[mesh_input(description)]: "GyreTestFlow1"}
    return {ports[seed_input(description)]: "Seeds", **mesh}


def made_from_the_menu(name):
    return create(name, input_for(name) if DESCRIPTIONS[name].inputs else None, seeds_for(name))
