"""GyreCleanVectors against exact flows, and the PIV Challenge's vortex."""

import unittest

import numpy as np

from cores.common import LOCATIONS, cores, distance_from_axis
from measured.common import CLEANER, READER, cleaned, flags, flows, unit_grid, with_vectors
from poisson.common import sites
from poisson.flows import pressure, worst
from support import datasets, lattices
from support.checks import EXACT, assert_close, assert_identical, for_each, relative_l2
from support.mesh import FIELD, POINTS
from support.pipeline import Stage, run
from support.settings import settings

AUTOMATIC = -1
CRITERIA = ("Sujudi-Haimes", "Swirl Ridge")
PAIR = flows.Pair()


def plane(vectors, **others):
    side = round(len(vectors) ** 0.5)
    return with_vectors(unit_grid(side, side), vectors, **others)


def vectors_of(data, location=POINTS):
    return datasets.values(data, location, FIELD)


def tube(x):
    """A vortex along z, with a jet in it."""
    velocity = flows.lamb_oseen(x, [11.3, 12.6], 4)
    velocity[:, 2] = 0.5 * np.exp(-((x[:, :2] - [11.3, 12.6]) ** 2).sum(axis=1) / 16)
    return velocity


class TestPair(unittest.TestCase):
    @for_each((0, AUTOMATIC))
    def test_50_draws(self, smoothing):
        """2% noise, 5% outliers and 10% dropouts."""
        targets = dict(zip(CRITERIA, (PAIR.stagnation_points(), PAIR.centres), strict=True))
        hits, circulations, pressures, exact = dict.fromkeys(CRITERIA, 0), [], [], PAIR.pressure()
        for seed in range(50):
            data = cleaned(plane(flows.spoiled(PAIR.velocity, seed)[0]), Smoothing=smoothing)
            for criterion, centres in targets.items():
                found = cores(data, Criterion=criterion)
                x = found.points[np.argsort(found.points[:, 0]), :2]
                hits[criterion] += len(x) == 2 and np.linalg.norm(x - centres, axis=1).max() < 0.5
            peak = 2 * np.pi * PAIR.radius * flows.PEAK_RADIUS
            circulations += list(np.abs(found.values("Circulation")[:, 0]) / peak)
            pressures.append(worst(pressure(data, POINTS), exact))
        self.assertGreaterEqual(min(hits.values()), 49, hits)
        assert_close(circulations, np.ones(len(circulations)), 0.03)
        # Outliers that are too small to find show in the largest error, unless they are smoothed.
        self.assertLess(max(pressures) if smoothing else np.median(pressures), 0.03)

    @for_each((0, AUTOMATIC))
    def test_vortices_of_many_cells(self, smoothing):
        """Their swirl is no larger than the noise of a difference."""
        pair = flows.Pair(256)
        x = cores(cleaned(plane(flows.spoiled(pair.velocity, 0)[0]), Smoothing=smoothing)).points[:, :2]
        assert_close(x[np.argsort(x[:, 0])], pair.stagnation_points(), 0.7, scale=1)


class TestOutliers(unittest.TestCase):
    def check(self, data, exact, location=POINTS, components=2):
        measured, is_outlier = flows.spoiled(exact, 1, components=components)
        output = cleaned(with_vectors(data, measured, location), location)
        is_replaced, is_missing = flags(output, "Replaced", location), np.isnan(measured[:, 0])
        is_gross = is_outlier & (np.linalg.norm(measured - exact, axis=1) > 0.5)
        self.assertGreater(is_replaced[is_gross].mean(), 0.97)
        self.assertLess(is_replaced[~is_outlier & ~is_missing].mean(), 0.01)
        self.assertGreater(is_replaced[is_missing].mean(), 0.98)
        is_valid, found = flags(output, "ValidMask", location), vectors_of(output, location)
        self.assertEqual(is_valid.tolist(), np.isfinite(found).all(axis=1).tolist())
        assert_identical(found[is_valid & ~is_replaced], measured[is_valid & ~is_replaced])
        self.assertLess(np.sqrt(np.mean((found - exact)[is_valid] ** 2)), 0.03)

    @for_each(LOCATIONS)
    def test_in_a_plane(self, location):
        data = unit_grid(64, 64)
        self.check(data, PAIR.at(sites(data, location)), location)

    @for_each(LOCATIONS)
    def test_in_a_volume(self, location):
        data = unit_grid(24, 24, 16)
        self.check(data, tube(sites(data, location)), location, 3)

    def test_on_irregular_triangles(self):
        mesh = lattices.jittered(lattices.triangles(63), 0.004, axes=2).moved(lambda x: 63 * x)
        self.check(mesh.grid(), PAIR.at(mesh.points))

    def test_the_published_test_agrees(self):
        """Westerweel and Scarano's, for displacements of up to 5 pixels."""
        u = 5 * flows.spoiled(PAIR.velocity, 2, dropouts=0)[0].reshape(64, 64, 3)
        around = np.delete([u[j : j + 62, i : i + 62] for j in range(3) for i in range(3)], 4, axis=0)
        median = np.median(around, axis=0)
        ratios = np.abs(u[1:-1, 1:-1] - median) / (np.median(np.abs(around - median), axis=0) + 0.1)
        theirs = np.linalg.norm(ratios, axis=-1)
        ours = flags(cleaned(plane(u.reshape(-1, 3))), "Replaced").reshape(64, 64)[1:-1, 1:-1]
        self.assertGreater(ours[theirs > 4].mean(), 0.97)
        self.assertLess(ours[theirs < 1.5].mean(), 0.002)

    def test_clean_flows_stay_as_they_are(self):
        x = PAIR.points
        jet, layer = np.exp(-((x[:, 1] - 31) ** 2) / 9), np.tanh(x[:, 1] - 30.2)
        for velocity in (
            PAIR.velocity,
            flows.lamb_oseen(x, [30.3, 31.6], 1.5),
            *np.multiply.outer([jet, layer], [1, 0, 0]),
        ):
            output = cleaned(plane(velocity))
            self.assertFalse(flags(output, "Replaced").any())
            assert_identical(vectors_of(output), velocity)

    def test_switches(self):
        measured, is_outlier = flows.spoiled(PAIR.velocity, 3)
        is_missing = np.isnan(measured[:, 0])
        output = cleaned(plane(measured), OutlierThreshold=0)
        self.assertEqual(flags(output, "Replaced").tolist(), is_missing.tolist())
        output = cleaned(plane(measured), FillHoles=0)
        self.assertTrue(np.isnan(vectors_of(output)[is_missing]).all())
        self.assertGreater(flags(output, "Replaced")[is_outlier].mean(), 0.9)

    def test_two_components_in_single_precision(self):
        found = cleaned(plane(PAIR.velocity[:, :2].astype(np.float32))).GetPointData().GetArray(FIELD)
        self.assertEqual((found.GetNumberOfComponents(), found.GetDataTypeAsString()), (3, "float"))


class TestHoles(unittest.TestCase):
    def test_a_cubic_is_filled_and_a_body_is_not(self):
        x = PAIR.points / 64
        exact = np.column_stack([x[:, 0] ** 3 - x[:, 1], x[:, 0] * x[:, 1] ** 2, 1 + x[:, 2]])
        hole, body = (
            np.hypot(*(PAIR.points[:, :2] - at).T) < r for at, r in (([20.3, 40], 3), ([45, 22], 4.5))
        )
        is_valid = ~hole & ~body & ((PAIR.points[:, 1] != 55) | (np.abs(PAIR.points[:, 0] - 30) > 10))
        output = cleaned(plane(exact * is_valid[:, None], flag=1.0 * is_valid), ValidMask=[POINTS, "flag"])
        self.assertEqual(flags(output, "Replaced").tolist(), hole.tolist())
        self.assertEqual(flags(output, "ValidMask").tolist(), (is_valid | hole).tolist())
        assert_close(vectors_of(output)[hole], exact[hole], 1e-5)

    def test_no_vector_at_all(self):
        output = cleaned(plane(np.full((16, 3), np.nan)), Smoothing=AUTOMATIC)
        self.assertFalse(flags(output, "ValidMask").any())

    @for_each(CRITERIA, (0, AUTOMATIC))
    def test_the_piv_challenge_has_one_vortex(self, criterion, smoothing):
        """The normals to the vectors of a ring around the lost core meet at its centre."""
        data = run(READER, FileName=settings.data_file("piv/PIVchallengeCaseAvelField.txt"))
        x, u = datasets.sites(data, POINTS)[:, :2], datasets.values(data, POINTS, "Velocity")[:, :2]
        ring = np.abs(np.hypot(*(x - [576, 528]).T) - 200) < 30
        swirl = u[ring] - u[ring].mean(axis=0)
        centre = np.linalg.lstsq(swirl, (swirl * x[ring]).sum(axis=1), rcond=None)[0]
        found = cores(
            cleaned(data, array="Velocity", Smoothing=smoothing), array="Velocity", Criterion=criterion
        )
        assert_close(found.points[:, :2], [centre], 1.5, scale=16)


class TestSmoothing(unittest.TestCase):
    @for_each((1, 1.5, 2.5), (2, 3))
    def test_a_wave_of_six_radii_is_halved(self, radius, dimension):
        data = unit_grid(*[120, 41, 41][:dimension])
        x = sites(data, POINTS)
        wave = np.outer(np.sin(2 * np.pi * x[:, 0] / (6 * radius)), [0, 1, 0])
        found = vectors_of(cleaned(with_vectors(data, wave), Smoothing=radius, OutlierThreshold=0))
        inside = (np.abs(x - x.mean(axis=0)) < [30, 4, 4]).all(axis=1)
        assert_close(found[inside], wave[inside] / 2, 0.08, scale=1)

    @for_each((0.005, 0.02, 0.1))
    def test_the_automatic_radius_gains_most_of_what_the_best_does(self, noise):
        data = plane(flows.spoiled(PAIR.velocity, 4, noise, outliers=0)[0])
        with Stage(CLEANER, data, Vectors=[POINTS, FIELD]) as stage:
            automatic, raw, *others = (
                relative_l2(vectors_of(stage.update(Smoothing=radius)), PAIR.velocity)
                for radius in (AUTOMATIC, 0, *np.arange(0.5, 1.6, 0.2))
            )
            self.assertAlmostEqual(stage.info("LastNoise") / noise, 1, delta=0.2)
        self.assertGreater(raw - automatic, 0.8 * (raw - min(others)))
        self.assertLess(automatic, 0.65 * raw)

    def test_a_clean_flow_all_but_stays(self):
        assert_close(vectors_of(cleaned(plane(PAIR.velocity), Smoothing=AUTOMATIC)), PAIR.velocity, 3e-3)

    def test_a_linear_flow_stays_up_to_the_edges(self):
        mesh = lattices.irregular(lattices.tetrahedra, 5)
        velocity = mesh.points @ np.arange(9).reshape(3, 3)
        assert_close(vectors_of(cleaned(with_vectors(mesh.grid(), velocity), Smoothing=2)), velocity, EXACT)


class TestNoise(unittest.TestCase):
    def vessel(self, outside, swirl=0):
        """As flow MRI gives it, without a mask."""
        data, random = unit_grid(32, 32, 32), np.random.default_rng(5)
        x, along = sites(data, POINTS) - 15.5, np.array([1, 0.5, 0.3]) / 1.34**0.5
        velocity = flows.pipe(x, 0, along, 6)[0]
        velocity += swirl * np.cross(along, x) * np.linalg.norm(velocity, axis=1, keepdims=True)
        noise = random.normal(size=x.shape)
        measured = np.where(np.isnan(velocity), outside * noise, velocity + 0.03 * noise)
        return cleaned(with_vectors(data, measured), Smoothing=AUTOMATIC), distance_from_axis(x, along), along

    @for_each((0.3, 1))
    def test_noise_around_a_vessel_is_masked(self, outside):
        output, radii, _ = self.vessel(outside)
        self.assertGreater(flags(output, "ValidMask")[radii < 5].mean(), 0.99)
        self.assertFalse(flags(output, "ValidMask")[radii > 8].any())

    @for_each((0.03, 0.3, 1), CRITERIA)
    def test_a_vessel_has_a_core_only_if_it_swirls(self, outside, criterion):
        self.assertEqual(len(cores(self.vessel(outside)[0], Criterion=criterion).ids), 0)
        output, _, along = self.vessel(outside, swirl=0.3)
        line = cores(output, Criterion=criterion).line
        self.assertLess(np.percentile(distance_from_axis(line, along, [15.5] * 3), 90), 0.5)
        self.assertGreater(np.ptp(line @ along), 28)

    @for_each((0, AUTOMATIC), CRITERIA, (2, 3))
    def test_pure_noise_has_no_vortex(self, smoothing, criterion, dimension):
        data = unit_grid(*((128, 128), (28, 28, 28))[dimension - 2])
        noise = np.random.default_rng(6).normal(size=(data.GetNumberOfPoints(), dimension))
        self.assertEqual(
            len(cores(cleaned(with_vectors(data, noise), Smoothing=smoothing), Criterion=criterion).ids), 0
        )

    def rankine_cores(self, radius, smoothing):
        """Within the radius the swirl is flat, so that each wave of the noise makes a peak."""
        x = sites(unit_grid(128, 128), POINTS) - [63.2, 64.4, 0]
        velocity = np.cross([0, 0, 1], x)[:, :2] / np.maximum((x**2).sum(axis=1, keepdims=True), radius**2)
        velocity += 0.03 * np.abs(velocity).max() * np.random.default_rng(0).normal(size=velocity.shape)
        data = plane(velocity)
        if smoothing is not None:
            data = cleaned(data, Smoothing=smoothing)
        found = cores(data, Criterion="Swirl Ridge")
        return np.linalg.norm(found.points - [63.2, 64.4, 0], axis=1)

    @for_each((None, 0, AUTOMATIC))
    def test_a_rigid_rotation_has_no_ridge(self, smoothing):
        self.assertEqual(len(self.rankine_cores(1000, smoothing)), 0)

    @for_each((None, 0, AUTOMATIC), (10, 25))
    def test_a_rigid_core_has_one_ridge(self, smoothing, radius):
        (distance,) = self.rankine_cores(radius, smoothing)
        self.assertLess(distance, radius / 2)
