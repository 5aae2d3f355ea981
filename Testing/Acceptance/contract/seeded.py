"""Gives the filters that need a seed or a shape one in the middle of whatever data a test feeds them."""

import numpy as np
from paraview import simple
from vtkmodules.vtkCommonDataModel import vtkCellTypes

from ranks.common import gathered
from support import datasets
from support.descriptions import DESCRIPTIONS
from support.materials import line
from support.mesh import FIELD, POINTS
from support.pipeline import SeededStage, Stage

# No two points of a test mesh are equally far along any of these.
_DIRECTIONS = np.array([[1, 0.9, 0.83], [-1, 0.93, 0.79], [0.91, -1, 0.77], [0.87, 0.81, -1]])
_WEIGHTS = np.array([1, 1.3, 0.9, 1.1, 1.2, 0.8, 1.05, 4.5])
INSIDE_TEST_FLOWS = (0.31, 0.27, 0.23)


def _outermost(points):
    reach = points @ _DIRECTIONS.T
    return points[np.r_[reach.argmin(axis=0), reach.argmax(axis=0)]] if len(points) else points


def ball_in(data):
    """A lopsided mean of the outermost points, and a radius, which follow any cut or move. Collective."""
    if hasattr(data, "SMProxy"):
        return INSIDE_TEST_FLOWS, 0.2

    def nearest(points):
        return points[np.linalg.norm(points - mean, axis=1).argsort()[:1]]

    own = _some_points(data)
    corners = _outermost(gathered(_outermost(own)).reshape(-1, 3))
    if len(corners) == 0:
        return INSIDE_TEST_FLOWS, 0.2
    mean = np.average(corners, axis=0, weights=_WEIGHTS)
    radius = 0.4 * np.linalg.norm(corners - mean, axis=1).max()
    if gathered([all(map(_is_surface, datasets.leaves(data)))]).all():
        return nearest(gathered(nearest(own)).reshape(-1, 3))[0], radius  # A surface may be curved.
    return mean, radius


def middle_of(data):
    return ball_in(data)[0]


def _is_surface(leaf):
    has_cells = leaf.IsA("vtkPointSet") and leaf.GetNumberOfCells() > 0
    return has_cells and vtkCellTypes.GetDimension(leaf.GetCellType(0)) == 2


def _some_points(data):
    """Among them the outermost."""
    found = [np.empty((0, 3))]
    for leaf in datasets.leaves(data):
        if not leaf.GetPointData().HasArray(FIELD) and not leaf.GetCellData().HasArray(FIELD):
            continue
        if leaf.IsA("vtkImageData"):
            extent = np.reshape(leaf.GetExtent(), (3, 2))
            for corner in np.ndindex(2, 2, 2):
                found.append(np.zeros((1, 3)))
                leaf.TransformIndexToPhysicalPoint(extent[range(3), corner].tolist(), found[-1][0])
        else:
            found.append(datasets.sites(leaf, POINTS))
    points = np.concatenate(found)
    return points[np.isfinite(points).all(axis=1)]


class CentredStage(SeededStage):
    def __init__(self, name, data, **properties):
        self.proxy = None
        super().__init__(name, data, **{"Seeds": middle_of(data)} | properties)

    def feed(self, data):
        super().feed(data)
        if self.proxy is not None:
            self.set(Seeds=middle_of(data))


class WidgetStage(Stage):
    def __init__(self, name, data, **properties):
        super().__init__(name, data, **properties)
        widget, middle = self.proxy.SeedType, list(middle_of(data))
        widget.Point1, widget.Point2, widget.Resolution = middle, middle, 1


class TimedStage(Stage):
    """The same data at two times."""

    def __init__(self, name, data, **properties):
        super().__init__(name, data, **properties)
        self._steps = simple.GenerateTimeSteps(Input=self.proxy.Input, TimeStepValues=[0, 0.1])
        self.proxy.Input = self._steps

    def __exit__(self, *_):
        super().__exit__()
        simple.Delete(self._steps)


class TimedSeedStage(TimedStage, CentredStage):
    """The same with a seed."""


class SolverStage(Stage):
    """A source that runs to its last frame."""

    usual_time = 1e9


class ScalarStage(Stage):
    """Selects a component of the field, for a filter that takes a scalar."""

    def __init__(self, name, data, **properties):
        super().__init__(name, data, **properties)
        self._component = simple.Calculator(Input=self.proxy.Input, Function=f"{FIELD}_X")
        self.set(Input=self._component, **{DESCRIPTIONS[name].main_selector.name: [POINTS, "Result"]})

    def __exit__(self, *_):
        super().__exit__()
        simple.Delete(self._component)


class BallStage(Stage):
    """With a sphere of material 1."""

    def __init__(self, name, data, **properties):
        self.proxy = None
        super().__init__(name, data, **{"Shapes": line("sphere", 1, *ball_in(data))} | properties)

    def feed(self, data):
        super().feed(data)
        if self.proxy is not None:
            self.set(Shapes=line("sphere", 1, *ball_in(data)))


class FilledStage(Stage):
    """Takes the fractions of that sphere."""

    def __init__(self, name, data, **properties):
        self._fractions = BallStage("GyreVolumeFractions", data, Device="CPU")
        super().__init__(name, self._fractions.proxy, **properties)

    def feed(self, data):
        self._fractions.feed(data)

    def __exit__(self, *_):
        super().__exit__()
        self._fractions.__exit__()
