"""OpenFOAM's cases, with the reader and the filters at their defaults, against the solver's own results."""

import unittest

import numpy as np
from paraview import simple

from boundaries.common import DEFAULTS, EVERYTHING, opened
from loads import solver_results
from loads.common import ATTACHMENT, SEPARATION, columns_of, flow_rates, loads
from support import datasets, files
from support.checks import assert_close, for_each, relative_l2
from support.mesh import CELLS, POINTS, Mesh, point_positions
from support.pipeline import Stage

# The patches of each case's function object, and its other walls.
CASES = {
    "periodicChannel": (["hill", "top"], []),
    "symmetryCavity": (["lid"], ["walls"]),
    "wedgeRotatingLid": (["lid"], ["walls"]),
    "mixerVessel2D": (["rotor"], ["stator"]),
    "mixerVesselAMI2D": (["rotor"], ["stator"]),
}
WITH_SHEAR = [case for case in CASES if "AMI" not in case]


def scale_of(force, on_faces, sizes):
    """A rotor's forces cancel to 1e-5 of their sum, past the single precision of the reader."""
    return max(np.linalg.norm(force), 1e-3 * (np.linalg.norm(on_faces, axis=1) * sizes).sum())


class TestForces(unittest.TestCase):
    @for_each(CASES, (DEFAULTS, EVERYTHING))
    def test_forces_and_moments(self, case, loading):
        forces, moments = (solver_results.table(case, f"forces/*/{name}.dat") for name in ("force", "moment"))
        with opened(case, loading) as reader:
            for time in np.atleast_1d(list(reader.TimestepValues)):
                result = loads(reader, time=time, Patches=CASES[case][0])
                _, pressure, viscous = forces[round(time, 6)].reshape(3, 3)
                moment, _, viscous_moment = moments[round(time, 6)].reshape(3, 3)
                total, sizes = result.total, Mesh.of(result.walls).sizes()
                assert_close(
                    total["PressureForce"],
                    pressure,
                    1e-4,
                    scale_of(pressure, result.on_faces("Cp") / 2, sizes),
                )
                assert_close(
                    total["ViscousForce"], viscous, 1e-3, scale_of(viscous, result.on_faces(), sizes)
                )
                assert_close(total["Moment"], moment, 1e-3)
                assert_close(np.cross(result.centroids, result.on_faces()).T @ sizes, viscous_moment, 1e-2)

    @for_each(WITH_SHEAR)
    def test_each_face_has_the_solvers_shear(self, case):
        with opened(case) as reader:
            time = reader.TimestepValues[-1]
            result = loads(reader, time=time)
        walls = sorted(name for group in CASES[case] for name in group)
        self.assertEqual(list(result.rows), [*walls, "total"])
        for patch in walls:
            expected = -solver_results.on_patch(case, time, "wallShearStress", patch)
            self.assertLess(relative_l2(result.of_patch(patch), expected), 1e-3, patch)

    def test_the_cylinder_follows_the_solver_at_all_steps(self):
        expected = solver_results.table("cylinderWake", "forceCoeffs/100/coefficient.dat")
        with opened("cylinderWake") as reader:
            result = loads(reader, OverTime=1)
        history = columns_of(result.table)
        self.assertEqual(len(history["Time"]), 40)
        drag, _, lift, _, pitch = np.transpose([expected[round(time, 6)][:5] for time in history["Time"]])
        for name, values in (("Cd", drag), ("Cl", lift), ("Cm", pitch)):
            assert_close(history[name], values, 1e-4, scale=drag.mean())

    def test_the_cylinder_separates_where_it_should(self):
        """Wu, Wen, Yen, Weng and Wang (2004) give a mean of 117 degrees from the front at Re 100."""
        angles = []
        with opened("cylinderWake") as reader:
            # One period.
            for time in list(reader.TimestepValues)[:21:3]:
                lines = loads(reader, time=time).lines
                x, y, _ = point_positions(lines).T
                from_front = np.degrees(np.abs(np.arctan2(y, -x)))
                kinds = datasets.values(lines, CELLS, "Kind")[:, 0]
                self.assertEqual(lines.GetNumberOfVerts(), 4)
                self.assertLess(from_front[kinds == ATTACHMENT].min(), 3)
                angles += list(from_front[kinds == SEPARATION])
        self.assertEqual(len(angles), 14)
        self.assertAlmostEqual(np.mean(angles), 117, delta=1.5)

    def test_the_readers_point_arrays_are_not_used(self):
        with opened("mixerVessel2D") as reader:
            chosen = loads(reader, Vectors=[POINTS, "U"], Pressure=[POINTS, "p"]).total
            assert_close(chosen["Moment"], loads(reader).total["Moment"], 0)

    def test_the_eddy_viscosity_need_not_be_loaded(self):
        with opened("mixerVessel2D") as reader:
            expected = loads(reader).on_faces()
            reader.CellArrays = ["U", "p"]
            assert_close(loads(reader).on_faces(), expected, 0)

    def test_a_density_scales_a_kinematic_case(self):
        with opened("mixerVessel2D") as reader:
            plain, water = loads(reader), loads(reader, Density=1000)
        assert_close(water.total["Moment"], 1000 * plain.total["Moment"], 1e-12)
        for name in ("Cf", "Cp", "yPlus"):
            assert_close(water.on_faces(name), plain.on_faces(name), 1e-6)

    def test_ensights_parts(self):
        """The two sides of the domain slide like walls, but are named as outlets."""
        data = files.public("EnSight/CylinderCrossflow/cylinder_Re35.case")
        self.assertEqual(list(loads(data, Viscosity=1).rows), ["wall_cylinder", "total"])
        rows = flow_rates(data)
        assert_close([-rows["inlet"]["FlowRate"], rows["outlet"]["FlowRate"]], 35 * 7.5, 1e-3)

    def test_a_turbulent_case_without_nut_says_so(self):
        with (
            opened("motorBike") as reader,
            Stage("GyreWallLoads", reader, Patches=["motorBikeGroup"]) as stage,
        ):
            self.assertRegex(" ".join(stage.attempt().warnings), "no field nut.*Spalding")
            self.assertGreater(stage.output.GetNumberOfCells(), 5000)

    @for_each(("Green-Gauss", "Finite Volume"))
    def test_the_gradient_gives_a_patch_the_walls(self, method):
        case = "periodicChannel"
        with (
            opened(case, EVERYTHING) as reader,
            Stage("GyreGradient", reader, ScalarArray=[CELLS, "U"], Method=method) as stage,
        ):
            blocks = dict(datasets.named_nodes(stage.update()))
        expected = files.as_vtk_gradient(solver_results.on_patch(case, 800, "grad(U)", "hill", 9))
        # The solver keeps its cell's derivatives along the wall, which are zero on a wall at rest.
        bound = 1e-5 if method == "Finite Volume" else 0.05
        self.assertLess(relative_l2(datasets.values(blocks["hill"], CELLS, "Gradient"), expected), bound)


class TestFlowRates(unittest.TestCase):
    @for_each((DEFAULTS, EVERYTHING))
    def test_a_periodic_patch(self, loading):
        expected = solver_results.table("periodicChannel", "flowRatePatch*/*/*.dat")[800][0]
        with opened("periodicChannel", loading) as reader:
            rows = flow_rates(reader)
            self.assertEqual(list(flow_rates(reader, Patches=["right"])), ["right"])
        assert_close([rows["right"]["FlowRate"], -rows["left"]["FlowRate"]], expected, 1e-7)
        assert_close([rows["right"]["Area"]], 1.17320508, 1e-6)
        # This comes from the velocity, and not from the solver's fluxes.
        assert_close([rows["right"]["U (area mean)"][0] * rows["right"]["Area"]], expected, 5e-3)

    @for_each((("periodicChannel", (0.3, 0.9, 1.6)), ("pitzDaily", (0.02, 0.1, 0.25))))
    def test_every_section_carries_the_flow(self, setup):
        case, places = setup
        with opened(case) as reader:
            planes = [
                simple.Plane(Origin=[x, -9, -9], Point1=[x + 0.1 * x, 9, -9], Point2=[x, -9, 9])
                for x in places
            ]
            rates = [row["FlowRate"] for row in flow_rates(reader, Surfaces=planes).values()]
            for plane in planes:
                simple.Delete(plane)
        assert_close(rates[-3:], max(rates[:-3]), 5e-3)

    @for_each(("pitzDaily", "elbow", "motorBike", "cylinderWake"))
    def test_the_balance_closes_without_the_solvers_fluxes(self, case):
        with opened(case) as reader:
            rates = np.array(
                [row["FlowRate"] for row in flow_rates(reader, time=reader.TimestepValues[-1]).values()]
            )
        self.assertLess(abs(rates.sum()), 5e-3 * rates.max())

    def test_each_region_has_its_own_fluid(self):
        with opened("multiRegionHeater") as reader:
            reader.MeshRegions = [
                name for name in reader.MeshRegions.Available if name.endswith("internalMesh")
            ]
            rows, result = flow_rates(reader), loads(reader)
        for region, density in (("bottomWater", 1000), ("topAir", 1e5 * 28.9 / 8314.46 / 300)):
            inlet, outlet = rows[f"{region}/minX"], rows[f"{region}/maxX"]
            for row, patch in ((inlet, "minX"), (outlet, "maxX")):
                fluxes = solver_results.on_patch("multiRegionHeater", 10, f"{region}/phi", patch, 1)
                assert_close([row["MassFlowRate"]], fluxes.sum(), 1e-12)
            assert_close([inlet["MassFlowRate"]], density * inlet["FlowRate"], 1e-3)
        self.assertIn("topAir_to_heater", result.rows)
        self.assertNotIn("heater_to_topAir", result.rows)
