"""Solved OpenFOAM cases with default settings, against OpenFOAM's own results."""

import unittest

import numpy as np
from paraview import simple

from boundaries import common
from boundaries.common import DEFAULTS, EVERYTHING, SOME, WRAPPED, count_kinds, in_mesh, opened
from cores.common import LOCATIONS, cores
from streamlines.common import LENGTH, OUT_OF_DOMAIN, REASON, scatter, trace, tracer
from support import datasets, fields, files
from support.checks import EXACT, assert_close, for_each, relative_l2
from support.lines import length_of, lines_of
from support.mesh import CELLS, POINTS, Mesh, set_array
from support.pipeline import Stage, read
from support.settings import settings

# The files hold six to eight digits. OpenFOAM takes a wedge for a chord of its body.
TOLERANCES = {
    **dict.fromkeys(("cavity", "cavity3D_decomposed", "cavityPoly", "damBreak", "elbow", "pitzDaily"), 1e-5),
    **dict.fromkeys(("cylinderWake", "mixerVessel2D", "mixerVesselAMI2D", "multiRegionHeater"), 1e-5),
    **dict.fromkeys(("periodicChannel", "symmetryCavity"), 1e-5),
    "motorBike": 1e-3,
    "wedgeRotatingLid": 2e-3,
}
LOADINGS = (DEFAULTS, EVERYTHING, SOME)


def solved(case, loading=DEFAULTS):
    """The last step that has grad(U)."""
    steps = (path.parts for path in files.case_folder(case).glob("**/grad(U)*"))
    time = max(float(next(part for part in parts[::-1] if part[0].isdigit())) for parts in steps)
    with opened(case, loading) as reader:
        reader.UpdatePipeline(time)
        data = datasets.copy_of(reader.GetClientSideObject().GetOutputDataObject(0))
    data.GetInformation().Set(data.DATA_TIME_STEP(), time)
    return data


class TestGradient(unittest.TestCase):
    @for_each(TOLERANCES, LOADINGS)
    def test_finite_volume_matches(self, case, loading):
        data = solved(case, loading)
        with Stage("GyreGradient", data, ScalarArray=[CELLS, "U"], Method="Finite Volume") as stage:
            messages = stage.attempt()
            meshes = [leaf for leaf in datasets.leaves(stage.output) if leaf.IsA("vtkUnstructuredGrid")]
        # The heater's solids have no velocity.
        self.assertEqual((messages.errors, len(messages.warnings)), ([], case == "multiRegionHeater"))
        fluids = [mesh for mesh in meshes if mesh.GetCellData().HasArray("grad(U)")]
        self.assertTrue(fluids)
        for mesh in fluids:
            assert_close(
                in_mesh(mesh, "Gradient"), files.as_vtk_gradient(in_mesh(mesh, "grad(U)")), TOLERANCES[case]
            )

    @for_each(("symmetryCavity", "periodicChannel", "mixerVessel2D", "wedgeRotatingLid"), LOCATIONS)
    def test_what_is_loaded_makes_no_difference(self, case, association):
        def gradient(loading):
            with Stage("GyreGradient", solved(case, loading), ScalarArray=[association, "U"]) as stage:
                return in_mesh(stage.update(), "Gradient", association)

        for loading in (EVERYTHING, SOME):
            assert_close(gradient(loading), gradient(DEFAULTS), 1e-5)

    @for_each(("symmetryCavity", "periodicChannel"), LOCATIONS, (DEFAULTS, EVERYTHING), (slice(1), slice(3)))
    def test_a_computed_field_need_not_have_the_cases_symmetry(self, case, association, loading, components):
        data = solved(case, loading)
        for leaf in datasets.leaves(data):
            set_array(
                leaf, association, "Linear", fields.linear(datasets.sites(leaf, association))[:, components]
            )
        with Stage("GyreGradient", data, ScalarArray=[association, "Linear"]) as stage:
            result = in_mesh(stage.update(), "Gradient", association)
        assert_close(result, fields.JACOBIAN[components].ravel(), EXACT)

    @for_each(("symmetryCavity", "periodicChannel"), LOCATIONS)
    def test_a_computed_field_that_has_it_keeps_it(self, case, association):
        data = solved(case)
        set_array(datasets.leaves(data)[0], association, "Twice", 2 * in_mesh(data, "U", association))
        results = []
        for name in ("U", "Twice"):
            with Stage("GyreGradient", data, ScalarArray=[association, name], UseBoundaryValues=0) as stage:
                results.append(in_mesh(stage.update(), "Gradient", association))
        assert_close(results[1], 2 * results[0], 1e-6)


class TestKinds(unittest.TestCase):
    @for_each(
        (
            ("symmetryCavity", {common.WALL: 1200, common.SYMMETRY: 400}),
            ("mixerVesselAMI2D", {common.WALL: 384, common.INTERIOR: 192, common.EMPTY: 6144}),
            ("wedgeRotatingLid", {common.WALL: 140, common.WEDGE: 4800}),
        ),
        (DEFAULTS, EVERYTHING),
    )
    def test_they_are_those_of_the_boundary_file(self, case, loading):
        self.assertEqual(count_kinds(solved(case[0], loading)), case[1])


class TestLines(unittest.TestCase):
    @for_each(
        ("cavity", "cavityPoly", "symmetryCavity", "wedgeRotatingLid"), LOCATIONS, (DEFAULTS, EVERYTHING)
    )
    def test_none_leaves_a_closed_vessel(self, case, association, loading):
        data = solved(case, loading)
        mesh = datasets.leaves(data)[0]
        centres = in_mesh(mesh, "C")
        seeds = centres[:: len(centres) // 100]
        found = trace(data, seeds, association, "U", MaximumStreamlineLength=5 * mesh.GetLength())
        self.assertEqual((found.warnings, len(found.ids)), ([], len(seeds)))
        self.assertNotIn(OUT_OF_DOMAIN, found.of_cells(REASON))

    @for_each(LOCATIONS)
    def test_none_ends_on_a_sliding_interface(self, association):
        data = solved("mixerVesselAMI2D")
        found = trace(data, in_mesh(data, "C")[::20], association, "U")
        radii = [np.hypot(*line[:, :2].T) for line in found.lines]
        self.assertGreater(sum(each.min() < 0.06 < each.max() for each in radii), 20)
        ends = found.ends[np.equal(found.of_cells(REASON), OUT_OF_DOMAIN)]
        self.assertFalse(np.any(np.abs(np.hypot(*ends[:, :2].T) - 0.06) < 0.002))

    @for_each(LOCATIONS)
    def test_the_channels_eddy_is_traced_round_its_seam(self, association):
        data = solved("periodicChannel")
        low, high = datasets.leaves(data)[0].GetBounds()[:2]
        centre = cores(data, association, "U").line.mean(axis=0)
        seed = [low + 1e-3, centre[1] + 0.08, centre[2]]
        wrapped = trace(data, seed, association, "U", MaximumStreamlineLength=6)
        unrolled = trace(data, seed, association, "U", MaximumStreamlineLength=6, PeriodicLines="Unroll").line
        self.assertGreater(len(wrapped.ids), 4)
        self.assertEqual(wrapped.of_cells(REASON), [WRAPPED] * (len(wrapped.ids) - 1) + [LENGTH])
        self.assertEqual(set(wrapped.of_cells("SeedIds")), {0})
        self.assertAlmostEqual(sum(map(length_of, wrapped.lines)), length_of(unrolled), delta=0.01)
        for before, after in zip(wrapped.lines, wrapped.lines[1:], strict=False):
            assert_close(np.abs(before[-1:] - after[:1]), [high - low, 0, 0], 1e-6)
        offsets = unrolled - centre
        turns = np.ptp(np.unwrap(np.arctan2(offsets[:, 1], offsets[:, 0]))) / (2 * np.pi)
        self.assertGreater(turns, 2)
        self.assertLess(np.ptp(unrolled[:, 0]), (high - low) / 2, "it stays in the eddy")

    @for_each(LOCATIONS)
    def test_relative_lines_stay_off_the_mixers_blades(self, association):
        seeds = np.outer(np.linspace(0.022, 0.045, 12), [0.8, 0.6, 0]) + np.array([0, 0, 0.005])
        data = solved("mixerVessel2D")
        relative = trace(data, seeds, association, "U", Frame="Relative", MaximumStreamlineLength=0.5)
        self.assertNotIn(OUT_OF_DOMAIN, relative.of_cells(REASON))
        absolute = trace(data, seeds, association, "U", MaximumStreamlineLength=0.5)
        firsts = [found.values("U")[[ids[0] for ids in found.ids]] for found in (absolute, relative)]
        assert_close(firsts[0] - firsts[1], np.cross([0, 0, 104.72], seeds), 0.01)

    @for_each(LOCATIONS)
    def test_every_skin_friction_line_ends(self, association):
        wall = read(simple.XMLPolyDataReader(FileName=[settings.data_file("cases/bikeSurface.vtp")]))
        seeds = np.vstack([Mesh.of(wall).sites(CELLS)[::3], [0.85232825577, -0.14492733777, 0.46161989868]])
        found = trace(wall, seeds, association, "wallShearStress", IntegrationDirection="BOTH")
        self.assertGreater(len(found.ids), 1.8 * len(seeds))
        self.assertLessEqual(max(map(len, found.ids)), 2001)

    @for_each(LOCATIONS, (DEFAULTS, EVERYTHING))
    def test_surface_streamlines_run_on_the_walls(self, association, loading):
        data = solved("symmetryCavity", loading)
        low, high = np.reshape(datasets.leaves(data)[0].GetBounds(), (3, 2)).T
        seeds = low + scatter(40, 0.1, 0.9) * (high - low)
        with tracer(
            data, seeds, association, "U", SurfaceStreamlines=1, MaximumStreamlineLength=0.3
        ) as stage:
            found = lines_of(stage)
        self.assertEqual((found.warnings, len(found.ids)), ([], len(seeds)))
        assert_close(np.minimum(found.points - low, high - found.points).min(axis=1), 0, 1e-6, scale=1)
        self.assertGreater(np.median([length_of(line) for line in found.lines]), 0.25)

    @for_each(("periodicChannel", "wedgeRotatingLid"))
    def test_surface_streamlines_go_on_through_pairs_and_wedges(self, case):
        seed = {"periodicChannel": [1, 0.99, 0.2], "wedgeRotatingLid": [0.3, 0.99, 0]}[case]
        found = trace(solved(case), seed, CELLS, "U", SurfaceStreamlines=1, MaximumStreamlineLength=4)
        self.assertEqual(found.of_cells(REASON)[-1], LENGTH)
        self.assertAlmostEqual(sum(map(length_of, found.lines)), 4, delta=0.02)
        if case == "wedgeRotatingLid":
            assert_close(np.hypot(*found.line[:, 1:].T), 1, 2e-3)


class TestCores(unittest.TestCase):
    @for_each(LOCATIONS, (DEFAULTS, EVERYTHING))
    def test_the_rotating_lids_vortex_lies_on_the_axis(self, association, loading):
        found = cores(solved("wedgeRotatingLid", loading), association, "U")
        (axial,) = (line for line in found.lines if np.abs(line[:, 1:]).max() < 1e-6)
        self.assertGreater(np.ptp(axial[:, 0]), 0.9 * 1.5)


class TestPressure(unittest.TestCase):
    def errors(self, case, loading=DEFAULTS, association=CELLS, **properties):
        """As shares of the range of OpenFOAM's pressure, and where they are."""
        data = solved(case, loading)
        with Stage("GyrePressureFromVelocity", data, Vectors=[association, "U"], **properties) as stage:
            ours, theirs = (in_mesh(stage.update(), name, association)[:, 0] for name in ("Pressure", "p"))
        sites = (
            in_mesh(data, "C") if association == CELLS else datasets.sites(datasets.leaves(data)[0], POINTS)
        )
        return np.abs(ours - theirs - np.median(ours - theirs)) / np.ptp(theirs), sites

    @for_each((DEFAULTS, EVERYTHING))
    def test_the_wedge(self, loading):
        self.assertLess(self.errors("wedgeRotatingLid", loading, Viscosity=1e-3)[0].max(), 0.05)

    @for_each((DEFAULTS, EVERYTHING))
    def test_the_mixer_away_from_its_blades_tips(self, loading):
        errors, x = self.errors("mixerVessel2D", loading)
        tips = 0.05 * np.array([[1, 0], [0, 1], [-1, 0], [0, -1]])
        away = np.linalg.norm(x[:, None, :2] - tips, axis=2).min(axis=1) > 0.01
        # On the hub a jet one cell thick separates, under the solver's limiter and eddy viscosity.
        on_hub = np.linalg.norm(x[:, :2], axis=1) < 0.0225
        self.assertLess(errors[away & ~on_hub].max(), 0.05)
        self.assertLess(errors[on_hub].max(), 0.1)
        self.assertLess(np.sqrt(np.mean(errors**2)), 0.02)

    @for_each(LOCATIONS)
    def test_there_is_no_jump_at_a_sliding_interface(self, association):
        """It has the radius 0.06, and cells are 0.0025 deep."""
        data = solved("mixerVesselAMI2D")
        with Stage("GyrePressureFromVelocity", data, Vectors=[association, "U"]) as stage:
            ours, theirs = (in_mesh(stage.update(), name, association)[:, 0] for name in ("Pressure", "p"))
        x, errors = datasets.sites(datasets.leaves(data)[0], association), (ours - theirs) / np.ptp(theirs)
        radii, angles = np.hypot(x[:, 0], x[:, 1]), np.arctan2(x[:, 1], x[:, 0])
        if association == CELLS:
            inner, outer = (np.abs(radii - r) < 0.001 for r in (0.05875, 0.06125))
        else:
            # The two sides' points take turns around it. The reader's own values there jump.
            errors = ours / np.ptp(theirs)
            around = np.flatnonzero((np.abs(radii - 0.06) < 0.001) & (x[:, 2] < 0.005))
            inner, outer = around[np.argsort(angles[around])].reshape(-1, 2).T
        jumps = errors[inner] - np.interp(angles[inner], angles[outer], errors[outer], period=2 * np.pi)
        self.assertLess(abs(jumps.mean()), 0.002)
        self.assertLess(np.abs(jumps).max(), 0.02)

    def test_a_turning_mesh_has_the_time_derivative(self):
        def error(**properties):
            with (
                opened("mixerVesselAMI2D", DEFAULTS) as reader,
                Stage("GyrePressureFromVelocity", reader, Vectors=[CELLS, "U"], **properties) as stage,
            ):
                output = stage.update(0.64)
                ours, theirs = (in_mesh(output, name) for name in ("Pressure", "p"))
            return np.std(ours - theirs) / np.ptp(theirs)

        self.assertLess(error(), 0.02)
        self.assertGreater(error(IncludeTimeDerivative=0), 0.04)

    def test_the_mixers_point_data_moves_with_the_rotor(self):
        self.assertLess(np.sqrt(np.mean(self.errors("mixerVessel2D", association=POINTS)[0] ** 2)), 0.05)

    @for_each((DEFAULTS, EVERYTHING))
    def test_a_step_with_wall_functions(self, loading):
        data = solved("pitzDaily", loading)
        with Stage("GyrePressureFromVelocity", data, Vectors=[CELLS, "U"], Viscosity=1e-5) as stage:
            ours, theirs = (in_mesh(stage.update(), name) for name in ("Pressure", "p"))
        self.assertLess(relative_l2(ours - ours.mean(), theirs - theirs.mean()), 0.1)
        self.assertAlmostEqual(np.ptp(ours) / np.ptp(theirs), 1, delta=0.05)
