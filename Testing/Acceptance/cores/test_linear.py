"""The linear flow of Zhang, Heck and Barthelemy, whose cores are straight lines."""

import unittest

import numpy as np

from cores.common import CELL_TYPES, LOCATIONS, UNFILTERED, cores, cube, custom, distance_from_axis
from cores.flows import unit
from support import lattices
from support.checks import EXACT, assert_close, for_each
from support.mesh import CELLS

JACOBIAN = np.array([[1.0, -1, 0], [1, 0, 1], [0, 1, 0]])


def real_eigenvector(matrix):
    values, vectors = np.linalg.eig(matrix)
    return vectors[:, np.abs(values.imag).argmin()].real


# What the velocity is parallel to on each criterion's line, and the line's published direction.
PARALLEL_TO = {
    "Sujudi-Haimes": (real_eigenvector(JACOBIAN), (1, 1.7548777, -2.3247180)),
    "Levy": ((0, 0, 2), (1, 1, -1)),
    "Eigen Helicity": (real_eigenvector(JACOBIAN.T), (1, 0.6992226, -1.5278275)),
}
AXES = {name: unit(np.linalg.solve(JACOBIAN, vector)) for name, (vector, _) in PARALLEL_TO.items()}
THROUGH_NODES, OFF_NODES = (0, 0, 0), (0.0371, -0.0523, 0.0119)


def flow(through=THROUGH_NODES):
    return lambda x: (x - through) @ JACOBIAN.T


class TestLinearFlow(unittest.TestCase):
    def check(self, line, axis, through=THROUGH_NODES):
        """One ordered line with no point twice, from one side of the cube to another."""
        self.assertLess(distance_from_axis(line, axis, through).max(), EXACT)
        steps = np.diff(line @ axis)
        self.assertGreater((steps * np.sign(steps[0])).min(), 1e-6)
        assert_close(np.abs(line[[0, -1]]).max(axis=1), [1, 1], EXACT)

    @for_each(PARALLEL_TO)
    def test_the_exact_axes_are_the_published_ones(self, criterion):
        assert_close(AXES[criterion] / AXES[criterion][0], PARALLEL_TO[criterion][1], 1e-7)

    @for_each(AXES, CELL_TYPES, LOCATIONS, (THROUGH_NODES, OFF_NODES), (0, 0.25))
    def test_every_criterion_on_every_mesh(self, criterion, cell_type, association, through, jitter):
        found = cores(cube(flow(through), cell_type, 8, jitter), association, Criterion=criterion)
        self.check(found.line, AXES[criterion], through)

    @for_each(AXES, lattices.SOLIDS, LOCATIONS, (THROUGH_NODES, OFF_NODES))
    def test_every_cell_type(self, criterion, build, association, through):
        # Levy's line then runs along the edge that six tetrahedra share.
        mesh = build(8).moved(lambda x: (2 * x - 1) * [1, 1, -1]).painted(flow(through))
        self.check(cores(mesh.grid(), association, Criterion=criterion).line, AXES[criterion], through)

    @for_each(
        (
            ("Velocity", "Acceleration", "Sujudi-Haimes"),
            ("Real Eigenvector", "Velocity", "Sujudi-Haimes"),
            ("Acceleration", "Real Eigenvector", "Sujudi-Haimes"),
            ("Vorticity", "Velocity", "Levy"),
            ("Velocity", "Swirl Eigenvector", "Eigen Helicity"),
        ),
        CELL_TYPES,
    )
    def test_custom(self, choice, cell_type):
        first, second, same_as = choice
        self.check(cores(cube(flow(), cell_type, 8), **custom(first, second)).line, AXES[same_as])

    def test_custom_without_the_velocity(self):
        line = cores(cube(flow()), **custom("Acceleration", "Vorticity"), MaximumAngle=90).line
        self.check(line, unit(np.linalg.solve(JACOBIAN @ JACOBIAN, [0, 0, 1])))

    @for_each(CELL_TYPES)
    def test_higher_order_replaces_the_criterion(self, cell_type):
        found = cores(cube(flow(), cell_type, 8), Criterion="Levy", UseHigherOrderMethod=1)
        self.check(found.line, AXES["Sujudi-Haimes"])

    @for_each(AXES)
    def test_the_pre_filter_changes_nothing(self, criterion):
        data = cube(flow(), "Mixed", 8, 0.25)
        lines = (cores(data, Criterion=criterion, PreFilter=on).line for on in (0, 1))
        assert_close(*lines, 0)

    def test_without_the_pre_filter_lines_need_no_swirl(self):
        strain = np.array(
            [[3.0, 1, 0], [0, -1, 0], [0, 0, -2]]
        )  # Its vorticity and an eigenvector lie along z.
        data = cube(lambda x: x @ strain.T)
        self.check(cores(data, Criterion="Levy", PreFilter=0, **UNFILTERED).line, np.array([0, 0, 1.0]))
        self.assertEqual(cores(data, Criterion="Levy", **UNFILTERED).lines, [])
        self.assertEqual(cores(data, PreFilter=0, **UNFILTERED).lines, [])

    def test_maximum_angle_is_measured_from_the_real_eigenvector(self):
        angle = np.degrees(np.arccos(abs(AXES["Levy"] @ AXES["Sujudi-Haimes"])))
        wider, narrower = (
            cores(cube(flow()), Criterion="Levy", MaximumAngle=angle + d) for d in (0.01, -0.01)
        )
        self.assertEqual((len(wider.lines), len(narrower.lines)), (1, 0))
        self.assertIn("MaximumAngle", narrower.warnings[0])

    @for_each(LOCATIONS)
    def test_arrays_of_a_stretched_vortex(self, association):
        jacobian = np.array([[-0.1, -2, 0], [2, -0.1, 0], [0, 0, 0.2]])
        found = cores(cube(lambda x: x @ jacobian.T, "Polyhedra", 6, 0.2), association)
        expected = {"Swirling Strength": 2, "Q Criterion": 3.97, "Lambda2": -3.99, "Vorticity": (0, 0, 4)}
        for name, value in expected.items():
            assert_close(found.values(name), value, EXACT)
        assert_close(found.values("Velocity"), found.points @ jacobian.T, EXACT)
        assert_close(found.values("CoreLength", CELLS), 2, EXACT)
        self.assertEqual(found.values("CoreId", CELLS).tolist(), [[0]])
