"""Which faces are walls, and the loads on baffles, reduced models and high-order cells."""

import unittest

import numpy as np

from contract import walls
from loads import flows
from loads.common import LOCATIONS, PRESSURE, along, at_rest, flow_rates, loads, with_flow
from loads.flows import VISCOSITY, cube, side
from meshes.test_high_order import unit_cube
from support import datasets, lattices
from support.checks import EXACT, assert_close, for_each
from support.mesh import CELLS, FIELD, POINTS, join, point_positions, set_array
from support.pipeline import Stage, run

SHEAR = np.array([2.0, -1.0, 0.0])


def shear_flow(x):
    return np.outer(x[:, 2], SHEAR)


def plane_couette(mesh, **patches):
    return datasets.multiblock(
        fluid=with_flow(mesh, shear_flow, lambda x: np.full(len(x), 5.0)).grid(), **patches
    )


class TestLinearFlow(unittest.TestCase):
    @for_each(lattices.SOLIDS, LOCATIONS, ("patches", "outer faces"))
    def test_the_floor_of_a_shear_flow(self, build, location, walls_from):
        mesh = cube(build, 4)
        patches = {"floor": at_rest(side(mesh, 2, 0))} if walls_from == "patches" else {}
        settings = {
            "Density": 2,
            "ReferenceSpeed": 3,
            "ReferenceArea": 0.5,
            "ReferenceLength": 4,
            "ReferencePressure": 1,
        }
        settings |= {"MomentCenter": [0, 1, 2], "DragDirection": [7, 0, 0], "LiftDirection": [0, 0, 1]}
        result = loads(plane_couette(mesh, **patches), location, Viscosity=VISCOSITY, **settings)
        self.assertEqual(list(result.rows), ["floor" if patches else "outer faces", "total"])
        force = VISCOSITY * SHEAR - [0, 0, 4]
        moment = np.cross([0.5, -0.5, -2], force)
        expected = {
            "Area": 1,
            "ViscousForce": VISCOSITY * SHEAR,
            "PressureForce": [0, 0, -4],
            "Moment": moment,
        }
        expected |= {"Cd": force[0] / 4.5, "Cl": force[2] / 4.5, "Cm": moment[1] / 18}
        for name, value in expected.items():
            assert_close(np.atleast_1d(result.total[name]), value, EXACT)
        assert_close(result.on_faces(), VISCOSITY * SHEAR, EXACT)
        assert_close(result.on_faces("Cp"), 4 / 9, EXACT)
        assert_close(result.on_faces("Cf"), VISCOSITY * np.sqrt(5) / 9, EXACT)
        self.assertEqual(result.lines.GetNumberOfCells(), 0)

    @for_each(LOCATIONS)
    def test_y_plus(self, location):
        result = loads(plane_couette(lattices.hexahedra(4)), location, Viscosity=VISCOSITY, Density=2)
        distance = {POINTS: 1 / 4, CELLS: 1 / 8}[location]
        assert_close(result.on_faces("yPlus"), distance * np.sqrt(2 * np.sqrt(5) / VISCOSITY), EXACT)

    @for_each((lattices.tetrahedra, lattices.polyhedra), LOCATIONS)
    def test_a_lid_is_a_wall_and_a_plane_of_symmetry_is_not(self, build, location):
        mesh = cube(build, 4)

        def velocity(x):
            return along(0, x[:, 2])

        names = ("west", "east", "south", "north", "floor", "lid")
        patches = {
            name: side(mesh, k // 2, k % 2).painted(velocity).poly_data() for k, name in enumerate(names)
        }
        data = datasets.multiblock(fluid=mesh.painted(velocity).grid(), **patches)
        rows = loads(data, location, Viscosity=1).rows
        self.assertEqual(list(rows), ["floor", "lid", "total"])
        assert_close([rows["floor"]["ViscousForce"], rows["lid"]["ViscousForce"]], along(0, [1, -1]), EXACT)
        self.assertEqual(list(flow_rates(data, location)), ["east", "west"])

    @for_each(LOCATIONS)
    def test_a_rigid_rotation_has_no_stress(self, location):
        mesh = cube(lattices.tetrahedra, 3)
        volume, shell = (flows.to_annulus(each).painted(flows.spin) for each in (mesh, side(mesh, 0, 1)))
        result = loads(
            datasets.multiblock(fluid=volume.grid(), shell=shell.poly_data()),
            location,
            Viscosity=1,
            Patches=["shell"],
        )
        assert_close(result.on_faces(), 0, EXACT, scale=1)

    @for_each((lattices.triangles, lattices.polygons), LOCATIONS)
    def test_a_2d_mesh_has_edges_for_walls(self, build, location):
        result = loads(build(6).painted(lambda x: along(0, 3 * x[:, 1])).grid(), location, Viscosity=1)
        self.assertEqual(result.walls.GetNumberOfLines(), 6)
        assert_close(result.total["ViscousForce"], [3, 0, 0], EXACT)

    @for_each(LOCATIONS)
    def test_an_image(self, location):
        result = loads(datasets.paint(datasets.image(), shear_flow), location, Viscosity=1)
        assert_close(result.total["ViscousForce"], SHEAR, EXACT)

    @for_each(LOCATIONS, (1e-9, 1e9), (0, 1e6))
    def test_units_do_not_show(self, location, length, shift):
        data = flows.poiseuille(lattices.tetrahedra, 4, with_patches=False)
        expected = loads(data, location, Viscosity=1).total["ViscousForce"]
        data.GetPoints().SetData(datasets.numpy_to_vtk((point_positions(data) + shift) * length, deep=True))
        assert_close(loads(data, location, Viscosity=1).total["ViscousForce"] / length, expected, 1e-7)


class TestOuterFaces(unittest.TestCase):
    @for_each((lattices.tetrahedra, lattices.hexahedra, lattices.polyhedra), LOCATIONS, (False, True))
    def test_a_duct_has_four_walls_and_two_openings(self, build, location, has_one_patch):
        """Some triangles of the ends have all their points on the walls."""

        def velocity(x):
            return along(2, 36 * x[:, 0] * (1 - x[:, 0]) * x[:, 1] * (1 - x[:, 1]))

        mesh = cube(build, 8)
        patches = {"skin": mesh.patch().painted(velocity).poly_data()} if has_one_patch else {}
        data = datasets.multiblock(fluid=mesh.painted(velocity).grid(), **patches)
        assert_close([loads(data, location, Viscosity=1).total["Area"]], 4, EXACT)
        if not has_one_patch:
            rows = flow_rates(data, location)
            self.assertEqual(list(rows), ["opening 1", "opening 2"])
            assert_close([row["FlowRate"] for row in rows.values()], [-1, 1], 0.1)

    def test_a_patch_that_only_repeats_its_cells_is_at_rest(self):
        """CGNS readers give such patches."""
        mesh = lattices.hexahedra(4)
        floor = side(mesh, 2, 0).painted(lambda x: shear_flow(np.add(x, [0, 0, 1 / 8])))
        result = loads(plane_couette(mesh, bottom=floor.poly_data()), CELLS, Viscosity=1)
        assert_close(result.rows["bottom"]["ViscousForce"], SHEAR, EXACT)


class TestBaffles(unittest.TestCase):
    @for_each(LOCATIONS, ("one patch", "two patches"))
    def test_each_side_has_its_own_load(self, location, cover):
        left = cube(lattices.tetrahedra, 3)
        right = left.moved(lambda x: np.add(x, [1, 0, 0]))
        sides = [
            with_flow(left, lambda x: along(1, 3 * (1 - x[:, 0])), lambda x: np.full(len(x), 7.0)),
            with_flow(right, lambda x: along(2, 5 * (x[:, 0] - 1)), lambda x: np.full(len(x), 3.0)),
        ]
        patches = {"master": at_rest(walls.wall_of(left))}
        if cover == "two patches":
            patches["slave"] = at_rest(walls.wall_of(right))
        result = loads(datasets.multiblock(fluid=join(sides).grid(), **patches), location, Viscosity=1)
        assert_close(result.total["PressureForce"], [4, 0, 0], EXACT)
        assert_close(result.total["ViscousForce"], [0, 3, 5], EXACT)
        assert_close([result.total["Area"]], 2, EXACT)


class TestReducedModels(unittest.TestCase):
    @for_each((lattices.tetrahedra, lattices.hexahedra), LOCATIONS)
    def test_a_sector_has_its_share_of_the_torque(self, build, location):
        mesh = cube(build, 4)
        ends = {
            name: flows.to_annulus(side(mesh, 1, k), 0, 1).poly_data()
            for k, name in enumerate(("from", "to"))
        }
        sector = run("GyreBoundaries", flows.couette(build, 4, 1, **ends), PeriodicPairs=["from", "to"])
        part, whole = (
            loads(data, location, Viscosity=VISCOSITY).rows for data in (sector, flows.couette(build, 4))
        )
        self.assertEqual(list(part), ["rotor", "stator", "total"])
        for patch in ("rotor", "stator"):
            assert_close([6 * part[patch]["Moment"][2]], whole[patch]["Moment"][2], EXACT)

    @for_each(LOCATIONS)
    def test_a_half_model_has_half_the_drag(self, location):
        def velocity(x):
            return np.column_stack([1 + x[:, 1] ** 2, x[:, 1], x[:, 2]]) * np.sin(x[:, 2:])

        half = cube(lattices.tetrahedra, 4)
        mirrored = half.moved(lambda x: x * [1, -1, 1])
        whole = datasets.multiblock(
            fluid=join([half, mirrored]).painted(velocity).grid(),
            floor=at_rest(join([side(half, 2, 0), side(half, 2, 0).moved(lambda x: x * [1, -1, 1])])),
        )
        parts = datasets.multiblock(
            fluid=half.painted(velocity).grid(),
            floor=at_rest(side(half, 2, 0)),
            mid=side(half, 1, 0).poly_data(),
        )
        forces = [
            loads(data, location, Viscosity=1).total["ViscousForce"]
            for data in (run("GyreBoundaries", parts, Symmetry=["mid"]), whole)
        ]
        assert_close(forces[0] * [2, 0, 2], forces[1], EXACT)

    @for_each(LOCATIONS)
    def test_a_meridional_mesh_is_its_whole_body(self, location):
        """Poiseuille's flow in a pipe that turns as a whole, so that only its drag remains."""

        def velocity(x):
            return along(0, 1 - x[:, 1] ** 2) + along(2, x[:, 1])

        mesh = lattices.quads(40)
        edge = lattices.Mesh(mesh.points[-41:], [lattices.Cell(3, (i, i + 1)) for i in range(40)])
        data = datasets.multiblock(
            fluid=mesh.painted(velocity).grid(), wall=edge.painted(velocity).poly_data()
        )
        body = run("GyreBoundaries", data, Axisymmetry="X")
        total = loads(body, location, Viscosity=1).total
        assert_close([total["Area"]], 2 * np.pi, EXACT)
        assert_close(total["ViscousForce"], [4 * np.pi, 0, 0], 0.007)
        assert_close(total["Moment"], 0, EXACT, scale=1)
        assert_close(
            [row["FlowRate"] for row in flow_rates(body, location).values()], [-np.pi / 2, np.pi / 2], 2e-3
        )

    @for_each(LOCATIONS)
    def test_a_wall_turns_with_its_frame(self, location):
        """The casing stands still, and neither has a patch."""
        turning = run(
            "GyreBoundaries", flows.couette(lattices.hexahedra, 12).GetBlock(0), RotationRate=[0, 0, 1]
        )
        result = loads(turning, location, Viscosity=VISCOSITY)
        torques = np.cross(result.centroids, result.on_faces())[:, 2] * lattices.Mesh.of(result.walls).sizes()
        is_inner = np.hypot(*result.centroids[:, :2].T) < 1.5
        assert_close([-torques[is_inner].sum(), torques[~is_inner].sum()], flows.COUETTE_TORQUE, 0.06)


class TestHighOrder(unittest.TestCase):
    @for_each(
        (
            ("QUADRATIC_TETRA", 2),
            ("QUADRATIC_HEXAHEDRON", 2),
            ("LAGRANGE_WEDGE", 3),
            ("LAGRANGE_HEXAHEDRON", 4),
            ("LAGRANGE_TRIANGLE", 2),
        )
    )
    def test_a_parabola_is_exact(self, kind):
        grid = unit_cube(*kind)
        x = point_positions(grid)
        set_array(grid, POINTS, FIELD, along(0, 6 * x[:, 1] * (1 - x[:, 1])))
        set_array(grid, POINTS, PRESSURE, x[:, 0] ** 2 * (1 - x[:, 1]))
        result = loads(grid, POINTS, Viscosity=1)
        assert_close(result.on_faces(), [6, 0, 0], EXACT)
        assert_close(result.total["PressureForce"], [0, -1 / 3, 0], EXACT)
        assert_close([row["FlowRate"] for row in flow_rates(grid, POINTS).values()], [-1, 1], EXACT)

    def test_a_curved_wall_has_its_own_area(self):
        grid = unit_cube("LAGRANGE_HEXAHEDRON", 4)
        r, angle, z = (point_positions(grid) * [1, np.pi / 2, 1] + [1, 0, 0]).T
        x = np.column_stack([r * np.cos(angle), r * np.sin(angle), z])
        grid.GetPoints().SetData(datasets.numpy_to_vtk(x, deep=True))
        set_array(grid, POINTS, FIELD, flows.couette_velocity(x))
        total = loads(grid, POINTS, Viscosity=VISCOSITY).total
        assert_close([total["Area"]], np.pi, 1e-5)
        assert_close([total["Moment"][2]], flows.COUETTE_TORQUE / 4, 1e-3)


class TestGradientOnPatches(unittest.TestCase):
    @for_each(("Green-Gauss", "Least Squares", "Finite Volume"), ("Cells", "Points"))
    def test_a_wall_has_the_slope_to_its_cell(self, method, where):
        mesh = lattices.hexahedra(4)
        data = datasets.multiblock(
            fluid=mesh.painted(lambda x: along(0, np.sqrt(8 * x[:, 2]))).grid(),
            floor=at_rest(side(mesh, 2, 0)),
        )
        with Stage(
            "GyreGradient", data, ScalarArray=[CELLS, FIELD], Method=method, ResultLocation=where
        ) as stage:
            floor = stage.update().GetBlock(1)
        assert_close(datasets.values(floor, where.upper(), "Gradient")[:, 2::3], [8, 0, 0], EXACT)
