"""What the shared tests know of one filter or source, beyond its description.

A filter needs no profile. Where the defaults do not suit it, profiles.py in the folder of its own tests lists
one in PROFILES.
"""

from collections.abc import Callable
from dataclasses import dataclass, field

from contract.row import Row, row_of
from contract.seeded import SolverStage
from support.descriptions import DESCRIPTIONS
from support.mesh import CELLS, POINTS
from support.pipeline import Stage


@dataclass
class Profile:
    proxy: str
    # The rows that the whole contract holds it to. By default a filter that adds arrays to its input has one
    # for point data and one for cell data, and any other has none.
    rows: tuple | None = None
    # The row for the checks that no option affects. By default it is the first row, or else row_of(proxy).
    sample: Row | None = None
    # The properties of a run that pays for a GPU, if the sample's `large` does not.
    large_for_gpu: dict | None = None
    # A reader that only parses has no use for a GPU's memory.
    computes: bool = True
    # Its properties on a server, or a function that gives them for the server's flow.
    on_server: dict | Callable = field(default_factory=dict)
    # The location and name of the array that the client compares, if not the sample's.
    fetched: tuple | None = None
    # Whether on_server puts another Gyre filter in front, which is then the one to report broken cells.
    fails_upstream: bool = False
    # Functions that each give a Stage with seconds of work, for the abort test.
    long_runs: tuple = ()
    # Given the module gui.inputs, makes the input that a user would pick the filter for.
    gui_input: Callable | None = None
    # The array that colours it after the first Apply. ActivateResult and simulations show the main result.
    colour: str | None = None
    # For each of its scripts in Examples/, the exact value and the relative error of the discretisation.
    examples: dict = field(default_factory=dict)

    def __post_init__(self):
        description = DESCRIPTIONS[self.proxy]
        if self.rows is None:
            self.rows = _usual_rows(self.proxy)
        self.sample = self.sample or (self.rows[0] if self.rows else row_of(self.proxy))
        self.fetched = self.fetched or (self.sample.location, self.sample.result)
        if description.find("ActivateResult") or self.sample.runner is SolverStage:
            self.colour = self.colour or description.main_result.name


def _usual_rows(proxy):
    row = row_of(proxy)
    output = row.description.outputs[0]
    if output.type != "input" or not output.arrays or row.runner is not Stage:
        return ()
    return tuple(row_of(proxy, association) for association in (POINTS, CELLS)) if row.selector else (row,)
