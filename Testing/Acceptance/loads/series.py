"""A flow on a fixed mesh, as a source with time steps."""

import contextlib

from paraview import simple

from support.mesh import FIELD, set_array

STEPS = {}


def offer_times(algorithm):
    information, keys = algorithm.GetOutputInformation(0), algorithm.GetExecutive()
    information.Set(keys.TIME_STEPS(), list(STEPS), len(STEPS))
    information.Set(keys.TIME_RANGE(), [min(STEPS), max(STEPS)], 2)


def give_step(algorithm):
    information, key = algorithm.GetOutputInformation(0), algorithm.GetExecutive().UPDATE_TIME_STEP()
    asked = information.Get(key) if information.Has(key) else 0
    time, output = min(STEPS, key=lambda step: abs(step - asked)), algorithm.GetOutputDataObject(0)
    output.ShallowCopy(STEPS[time]())
    output.GetInformation().Set(output.DATA_TIME_STEP(), time)


@contextlib.contextmanager
def source_of(data_at, times):
    """Asks data_at(time) for an unstructured grid each time that a step is read."""
    STEPS.update({float(time): lambda time=time: data_at(time) for time in times})
    source = simple.ProgrammableSource(
        OutputDataSetType="vtkUnstructuredGrid",
        Script="import loads.series; loads.series.give_step(self)",
        ScriptRequestInformation="import loads.series; loads.series.offer_times(self)",
    )
    try:
        yield source
    finally:
        simple.Delete(source)
        STEPS.clear()


def series(mesh, location, velocity, times):
    grid, sites = mesh.grid(), mesh.sites(location)

    def data_at(time):
        set_array(grid, location, FIELD, velocity(sites, time))
        return grid

    return source_of(data_at, times)
