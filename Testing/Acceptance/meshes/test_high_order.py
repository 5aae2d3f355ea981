"""Quadratic, Lagrange and Bezier cells. VTK says where their nodes are, and what lies between them."""

import itertools
import unittest

import numpy as np
from paraview import simple
from vtkmodules import vtkCommonDataModel as vtk
from vtkmodules.util.numpy_support import numpy_to_vtk
from vtkmodules.vtkCommonCore import reference
from vtkmodules.vtkFiltersSources import vtkCellTypeSource

from cores.common import cores, distance_from_axis
from gradient.common import gradient, gradient_stage
from meshes.common import lattice, split, unstructured, vortex
from poisson import common as poisson
from streamlines.common import trace
from support import datasets, fields
from support.checks import assert_close, for_each, relative_l2
from support.lattices import rotate
from support.mesh import CELLS, FIELD, POINTS, make_points, point_positions, set_array
from support.pipeline import read, run

SHAPES = ("CURVE", "TRIANGLE", "QUADRILATERAL", "TETRAHEDRON", "WEDGE", "HEXAHEDRON")
ANY_ORDER = [
    (f"{family}_{shape}", order)
    for family in ("LAGRANGE", "BEZIER")
    for shape in SHAPES
    for order in (2, 3, 4)
]
QUADRATIC = [
    (name, 2)
    for name in (
        *(
            f"QUADRATIC_{shape}"
            for shape in ("EDGE", "TRIANGLE", "QUAD", "TETRA", "WEDGE", "PYRAMID", "HEXAHEDRON")
        ),
        *("BIQUADRATIC_TRIANGLE", "BIQUADRATIC_QUAD", "BIQUADRATIC_QUADRATIC_WEDGE"),
        *("BIQUADRATIC_QUADRATIC_HEXAHEDRON", "TRIQUADRATIC_HEXAHEDRON", "TRIQUADRATIC_PYRAMID"),
    )
]
BUBBLES = [(f"LAGRANGE_{shape}", "bubbles") for shape in ("TRIANGLE", "TETRAHEDRON", "WEDGE")]
KINDS = [*ANY_ORDER, *QUADRATIC, *BUBBLES, ("CUBIC_LINE", 3)]
SOLIDS = [kind for kind in KINDS if any(shape in kind[0] for shape in ("TETRA", "WEDGE", "PYRAMID", "HEXA"))]
NOT_IN_SOURCE = {name for name, _ in QUADRATIC if name.startswith("BI")} | {"TRIQUADRATIC_HEXAHEDRON"}


def from_reference_cell(kind, n):
    """A lattice in which each cell has its own points."""
    cell = vtk.vtkGenericCell()
    cell.SetCellType(kind)
    nodes = np.reshape(cell.GetParametricCoords(), (-1, 3))
    points, cubes = lattice(*[np.arange(n + 1.0)] * 3)
    if cell.GetCellDimension() == 2:
        corners = [(0, 1, 3, 0)] if len(nodes) == 9 else [(0, 1, 2, 0), (0, 2, 3, 0)]
        frames = points[cubes[: n * n][:, corners].reshape(-1, 4)]
    else:
        is_wedge = len(nodes) == 18
        frames = points[split(cubes, "prisms")[0][:, :4] if is_wedge else cubes[:, [0, 1, 3, 4]]]
    places = frames[:, :1] + nodes @ (frames[:, 1:] - frames[:, :1])
    return unstructured(places.reshape(-1, 3), np.arange(places.size // 3).reshape(len(places), -1), kind)


def unit_cube(name, order, n=2):
    kind = getattr(vtk, f"VTK_{name}")
    if name in NOT_IN_SOURCE:
        grid = from_reference_cell(kind, n)
    else:
        source = vtkCellTypeSource()
        source.SetCellType(kind)
        source.SetBlocksDimensions(n, n, n)
        source.SetCellOrder(2 if order == "bubbles" else order)
        source.SetCompleteQuadraticSimplicialElements(order == "bubbles")
        source.SetOutputPrecision(source.DOUBLE_PRECISION)
        source.Update()
        grid = source.GetOutput()
        grid.GetPointData().Initialize()
    return moved(grid, lambda x: x / n)


def moved(grid, function):
    grid.SetPoints(make_points(function(point_positions(grid))))
    return grid


def paint(grid, function, name=FIELD):
    """On straight Bezier cells, with the control values that give the function at the nodes."""
    values = function(point_positions(grid)).astype(float)
    controls = values.copy()
    for index in range(grid.GetNumberOfCells() if "Bezier" in grid.GetCell(0).GetClassName() else 0):
        cell = grid.GetCell(index)
        ids = [cell.GetPointId(k) for k in range(cell.GetNumberOfPoints())]
        if index == 0:
            matrix = np.zeros((len(ids), len(ids)))
            for row, place in zip(matrix, np.reshape(cell.GetParametricCoords(), (-1, 3)), strict=True):
                cell.InterpolateFunctions(place, row)
        controls[ids] = np.linalg.solve(matrix, values[ids])
    set_array(grid, POINTS, name, controls)
    return grid


def polynomial(order):
    """With every term up to the order, and its gradient."""
    order = 2 if order == "bubbles" else order
    return (
        lambda x: (0.3 * fields.linear(x)) ** order + [1, 0, 0],
        lambda x: 0.3 * order * (0.3 * fields.linear(x))[:, :, None] ** (order - 1) * fields.JACOBIAN,
    )


def middles(grid):
    cells = map(grid.GetCell, range(grid.GetNumberOfCells()))
    corners = {1: {2: 2}, 2: {3: 3, 4: 4}, 3: {6: 4, 8: 5, 9: 6, 12: 8}}
    return np.array(
        [
            point_positions(cell.GetPoints())[
                : corners[cell.GetCellDimension()][max(cell.GetNumberOfEdges(), 2)]
            ].mean(axis=0)
            for cell in cells
        ]
    )


def along_mesh(grid):
    return np.diag(np.arange(3) < grid.GetCell(0).GetCellDimension()).astype(float)


def bent(x):
    """The unit cube as a quarter of a ring, with radii 1 and 2."""
    angle = x[:, 1] * np.pi / 2
    return np.column_stack([(1 + x[:, 0]) * np.cos(angle), (1 + x[:, 0]) * np.sin(angle), x[:, 2]])


def taylor_green(x):
    x, y, _ = 2 * np.pi * x.T
    return np.column_stack([np.sin(x) * np.cos(y), -np.cos(x) * np.sin(y), 0 * x])


class TestGradient(unittest.TestCase):
    @for_each(KINDS)
    def test_a_polynomial_of_the_cells_order(self, kind):
        (field, slopes), grid = polynomial(kind[1]), unit_cube(*kind)
        paint(grid, field)
        for location, x in ((POINTS, point_positions(grid)), (CELLS, middles(grid))):
            assert_close(
                gradient(grid, POINTS, location), (slopes(x) @ along_mesh(grid)).reshape(-1, 9), 1e-9
            )

    @for_each(SOLIDS)
    def test_a_linear_field_on_curved_cells(self, kind):
        """Control points and their values are linear in each other as nodes are."""
        grid = moved(unit_cube(*kind), lambda x: rotate(bent(x)))
        set_array(grid, POINTS, FIELD, fields.linear(point_positions(grid)))
        assert_close(gradient(grid, POINTS), fields.JACOBIAN.ravel(), 1e-9)

    @for_each(((4, 4), (2, 8)))
    def test_taylor_green_is_as_near_as_paraviews(self, case):
        grid = paint(unit_cube("LAGRANGE_HEXAHEDRON", *case), taylor_green)
        exact = 4 * np.pi * np.sin(2 * np.pi * point_positions(grid)[:, :2]).prod(axis=1)
        with gradient_stage(grid, POINTS, ComputeVorticity=1) as stage:
            ours = stage.update()
            theirs = read(
                simple.Gradient(Input=stage.proxy.Input, ScalarArray=[POINTS, FIELD], ComputeVorticity=1)
            )
        errors = [
            relative_l2(datasets.values(each, POINTS, "Vorticity")[:, 2:], exact[:, None])
            for each in (ours, theirs)
        ]
        self.assertLessEqual(errors[0], errors[1] * (1 + 1e-6))

    def test_the_node_order_of_vtk_8(self):
        (field, slopes), grid = polynomial(3), unit_cube("LAGRANGE_HEXAHEDRON", 3)
        ids = np.array([[grid.GetCell(c).GetPointId(k) for k in range(64)] for c in range(8)])
        ids[:, 28:32] = ids[:, [30, 31, 28, 29]]
        old = paint(unstructured(point_positions(grid), ids, vtk.VTK_LAGRANGE_HEXAHEDRON), field)
        assert_close(gradient(old, POINTS), slopes(point_positions(grid)).reshape(-1, 9), 1e-9)

    def test_orders_that_differ_by_axis(self):
        orders, places = [3, 1, 2], np.zeros((24, 3))
        for index in itertools.product(*(range(order + 1) for order in orders)):
            places[vtk.vtkLagrangeHexahedron.PointIndexFromIJK(*index, orders)] = np.divide(index, orders)
        grid = paint(
            unstructured(places, [range(24)], vtk.VTK_LAGRANGE_HEXAHEDRON), lambda x: (x**orders).prod(axis=1)
        )
        degrees = numpy_to_vtk(np.array([orders], float), deep=1)
        degrees.SetName("HigherOrderDegrees")
        grid.GetCellData().SetHigherOrderDegrees(degrees)
        x, y, z = places.T
        assert_close(
            gradient(grid, POINTS),
            np.column_stack([3 * x**2 * y * z**2, x**3 * z**2, 2 * x**3 * y * z]),
            1e-9,
        )

    def test_a_count_that_fits_no_order(self):
        grid = unstructured(
            np.random.default_rng(0).random((11, 3)), [range(11)], vtk.VTK_LAGRANGE_TETRAHEDRON
        )
        set_array(grid, POINTS, FIELD, np.ones(11))
        with gradient_stage(grid, POINTS) as stage:
            self.assertRegex(stage.attempt().errors[0], "Cell 0 of the input has 11 points")

    def test_beside_linear_cells_and_an_image(self):
        curved = paint(unit_cube("QUADRATIC_HEXAHEDRON", 2), fields.linear)
        image = datasets.paint(datasets.image((0, 2, 0, 2, 0, 2), (0.5,) * 3, (1, 0, 0)), fields.linear)
        for location in (POINTS, CELLS):
            assert_close(
                gradient(datasets.multiblock(curved, image), POINTS, location), fields.JACOBIAN.ravel(), 1e-9
            )


class TestOtherFilters(unittest.TestCase):
    @for_each(
        [kind for kind in KINDS if "CURVE" not in kind[0] and kind[0] not in ("QUADRATIC_EDGE", "CUBIC_LINE")]
    )
    def test_lines_have_the_polynomial(self, kind):
        field, grid = polynomial(kind[1])[0], unit_cube(*kind)
        lines = trace(
            paint(grid, field), np.array([[0.02, 0.31, 0.43], [0.05, 0.6, 0.12]]) @ along_mesh(grid)
        )
        assert_close(lines.values(FIELD), field(lines.points), 1e-9)
        self.assertGreater(lines.ends.max(axis=1).min(), 1 - 1e-6)

    @for_each(
        (
            ("LAGRANGE_HEXAHEDRON", 3, 1),
            ("BEZIER_HEXAHEDRON", 3, 1),
            ("BEZIER_TETRAHEDRON", 3, 1),
            ("QUADRATIC_HEXAHEDRON", 2, 1e-4),
            ("QUADRATIC_WEDGE", 2, 1e-4),
            ("QUADRATIC_TETRA", 2, 1e-3),
        )
    )
    def test_curved_cells_have_vtks_values(self, case):
        """In a thin layer, the chords between a cell's nodes pass through other cells."""
        name, order, first = case
        grid = unit_cube(name, order, 6)
        set_array(grid, POINTS, FIELD, fields.smooth(point_positions(grid)))
        levels = [*(first * np.array([0, 1, 3, 7, 20, 80])), 0.5] if first < 1 else np.linspace(0, 1, 7)
        moved(
            grid,
            lambda x: bent(np.column_stack([np.interp(x[:, 0], np.linspace(0, 1, 7), levels), x[:, 1:]])),
        )
        values, seeds, expected = datasets.values(grid, POINTS, FIELD), [], []
        for cell in map(grid.GetCell, range(grid.GetNumberOfCells())):
            seeds.append([0.0] * 3)
            weights = np.zeros(cell.GetNumberOfPoints())
            cell.EvaluateLocation(reference(0), [0.21, 0.32, 0.27], seeds[-1], weights)
            expected.append(weights @ values[[cell.GetPointId(k) for k in range(len(weights))]])
        lines = trace(grid, np.array(seeds), MaximumStreamlineLength=0.001)
        assert_close(lines.values(FIELD)[[ids[0] for ids in lines.ids]], expected, 1e-9)

    @for_each(SOLIDS)
    def test_the_parts_fill_the_cells(self, kind):
        """Any crack or overlap would hold the solution at the wrong value."""
        grid = paint(unit_cube(*kind), lambda x: 0 * x[:, 0], "f")
        x = point_positions(grid)
        paint(grid, lambda x: x @ [1, 2, 3], "g")
        set_array(grid, POINTS, "slope", np.tile([1.0, 2.0, 3.0], (len(x), 1)))
        solved = poisson.solve(grid, POINTS, **poisson.CONDITIONS["Neumann"])
        self.assertLess(np.ptp(solved.solution - x @ [1, 2, 3]), 1e-8)
        fractions = datasets.values(
            run("GyreVolumeFractions", grid, Shapes="box in 1 -1 -1 -1 0.37 2 2"), CELLS, "VolumeFraction_1"
        )
        self.assertEqual(len(fractions), grid.GetNumberOfCells())
        self.assertAlmostEqual(fractions.mean(), 0.37, delta=1e-9)

    def test_poisson_uses_all_nodes(self):
        errors = []
        for order, n in ((4, 3), (1, 12)):
            grid = poisson.manufactured(unit_cube("LAGRANGE_HEXAHEDRON", order, n), POINTS)
            errors.append(
                poisson.error(
                    poisson.solve(grid, **poisson.CONDITIONS["Dirichlet"]).solution,
                    poisson.exact(point_positions(grid)),
                )
            )
        self.assertAlmostEqual(*errors, delta=1e-6)

    def test_a_core_within_one_column_of_cells(self):
        axis, through = (0.05, 0.02, 1), (0.27, 0.24, 0.5)
        line = cores(paint(unit_cube("LAGRANGE_HEXAHEDRON", 6), vortex(axis, through, 0.15))).line
        self.assertLess(distance_from_axis(line, axis, through).max(), 0.01)
        assert_close(line[[0, -1], 2], [0, 1], 1e-6)

    def test_fractions_follow_the_curved_shape(self):
        """One cell is a quarter of a ring. Its corners alone lie within x + y = 2."""
        grid = moved(unit_cube("LAGRANGE_HEXAHEDRON", 8, 1), bent)
        found = run("GyreVolumeFractions", grid, Shapes="cylinder in 1 0 0 -1 0 0 2 1.5")
        assert_close(datasets.values(found, CELLS, "VolumeFraction_1"), (1.5**2 - 1) / 3, 0.02)

    def test_rational_weights_make_a_circle(self):
        corners = [(1, 0), (2, 0), (0, 2), (0, 1), (1.5, 0), (2, 2), (0, 1.5), (1, 1), (1.5, 1.5)]
        grid = unstructured(
            np.pad(np.array(corners, float), ((0, 0), (0, 1))), [range(9)], vtk.VTK_BEZIER_QUADRILATERAL
        )
        weights = numpy_to_vtk(np.where([x * y > 0 for x, y in corners], np.sqrt(0.5), 1), deep=1)
        weights.SetName("RationalWeights")
        grid.GetPointData().SetRationalWeights(weights)
        set_array(grid, POINTS, FIELD, np.tile([1.0, 1.0, 0.0], (9, 1)))
        assert_close(np.linalg.norm(trace(grid, [[0.8, 0.8, 0]]).ends, axis=1), 2, 1e-6)
