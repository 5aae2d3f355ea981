"""A mask and NaN mean the same in every filter, and small holes are bridged."""

import unittest

import numpy as np

from contract.common import smooth_mesh
from contract.table import FIELD_FILTERS
from cores.common import LOCATIONS, cores
from measured.common import flows, unit_grid, with_vectors
from poisson.common import sites
from poisson.flows import pressure, worst
from streamlines.common import NOT_A_NUMBER, REASON, trace
from support import datasets, fields, lattices, partition
from support.checks import EXACT, assert_close, assert_identical, for_each
from support.lines import length_of
from support.mesh import CELLS, FIELD, POINTS, set_array
from support.pipeline import run

CENTRE = np.array([30.3, 33.6])


def gradient(data, location, **properties):
    output = run("GyreGradient", data, ScalarArray=[location, FIELD], **properties)
    return datasets.values(output, properties.get("ResultLocation", location).upper(), "Gradient")


def vortex(is_missing, location=POINTS):
    data = unit_grid(64, 64)
    x = sites(data, location)
    missing = is_missing(x)
    velocity = np.where(missing[:, None], np.nan, flows.lamb_oseen(x, CENTRE, 6))
    return with_vectors(data, velocity, location), missing


def dropouts(share, seed=0):
    return lambda x: np.random.default_rng(seed).random(len(x)) < share


def disc(centre, radius):
    return lambda x: np.linalg.norm(x[:, :2] - centre, axis=1) < radius


class TestMeaning(unittest.TestCase):
    @for_each(FIELD_FILTERS)
    def test_a_mask_is_nan(self, row):
        mesh, location = smooth_mesh(n=5), row.association
        is_out = np.linalg.norm(mesh.sites(location) - [1, 0, 0], axis=1) < 0.6
        values = mesh.arrays[location, FIELD]

        def result(filling, mask=None, **properties):
            data = mesh.with_array(location, FIELD, np.where(is_out[:, None], filling, values)).grid()
            if mask is not None:
                set_array(data, location, properties.get("ValidMask", [0, "ValidMask"])[1], mask)
            with row.stage(data, **properties) as stage:
                self.assertEqual(stage.attempt().errors, [])
                return np.nan_to_num(row.read(stage.output), nan=77)

        expected = result(np.nan)
        assert_identical(result(99, (~is_out).astype(np.uint8)), expected)
        assert_identical(result(99, np.where(is_out, -1, 2), ValidMask=[location, "CHC"]), expected)
        assert_identical(result(99, 1.0 * is_out, ValidMask=[location, "mask"], InvertMask=1), expected)

    def test_vectors_of_integers(self):
        data = unit_grid(20, 20)
        x = sites(data, POINTS)
        is_valid = x[:, 0] < 12
        with_vectors(data, (x * 3 * is_valid[:, None]).astype(np.int16), ValidMask=1.0 * is_valid)
        found = gradient(data, POINTS)
        assert_close(found[is_valid], np.diag([3, 3, 0]).ravel() * np.ones((is_valid.sum(), 1)), EXACT)
        self.assertTrue(np.isnan(found[~is_valid]).all())

    @for_each(LOCATIONS)
    def test_a_mask_in_the_other_location(self, location):
        data, other = unit_grid(30, 20), CELLS if location == POINTS else POINTS
        x = sites(data, location)
        has_data = x[:, 0] < (15.1 if location == POINTS else 14)
        with_vectors(data, np.where(has_data[:, None], fields.linear(x), 99), location)
        set_array(data, other, "ValidMask", 1.0 * (sites(data, other)[:, 0] < 15))
        found = gradient(data, location)
        self.assertEqual(np.isfinite(found).all(axis=1).tolist(), has_data.tolist())
        assert_close(found[has_data] - (fields.JACOBIAN * [1, 1, 0]).ravel(), 0 * found[has_data], EXACT, 1)

    def test_a_slice_has_no_values_where_masked(self):
        data = unit_grid(9, 9, 9)
        x = sites(data, POINTS)
        with_vectors(data, x * (x[:, :1] < 5), ValidMask=1.0 * (x[:, 0] < 5))
        output = run("GyreResampleToImage", data, SamplingDimensions=[8, 8, 8])
        found, places = datasets.values(output, POINTS, FIELD), datasets.sites(output, POINTS)
        assert_close(found[places[:, 0] < 4], places[places[:, 0] < 4], EXACT)
        self.assertTrue(np.isnan(found[places[:, 0] > 4]).all())


class TestGradient(unittest.TestCase):
    @for_each((lattices.hexahedra, lattices.tetrahedra, lattices.mixed), LOCATIONS, (1, 3))
    def test_it_is_exact_and_missing_only_where_the_vector_is(self, build, location, blocks):
        mesh = lattices.irregular(build, 8 if build is lattices.hexahedra else 6)
        x = mesh.sites(location)
        missing = dropouts(0.08)(x) | (x[:, 0] > 0.8)
        mesh = mesh.with_array(location, FIELD, np.where(missing[:, None], np.nan, fields.linear(x)))
        data = datasets.multiblock(
            *(p.grid() for p in partition.split(mesh, partition.sectors(mesh, blocks)))
        )
        found, missing = gradient(data, location), missing[partition.original_ids(data, location)]
        self.assertEqual(np.isnan(found).any(axis=1).tolist(), missing.tolist())
        assert_close(found[~missing], np.tile(fields.JACOBIAN.ravel(), ((~missing).sum(), 1)), 1e-6)

    @for_each(LOCATIONS)
    def test_a_vortex_beside_a_body(self, location):
        data, missing = vortex(lambda x: dropouts(0.1)(x) | disc([45, 22], 6)(x), location)
        found, x = gradient(data, location), sites(data, location)
        exact = 2 * flows.PEAK_RADIUS / flows.PEAK_SHARE / 6 * np.exp(-((x[:, :2] - CENTRE) ** 2).sum(1) / 36)
        self.assertEqual(np.isnan(found).any(axis=1).tolist(), missing.tolist())
        assert_close((found[:, 3] - found[:, 1])[~missing], exact[~missing], 0.04)

    def test_cell_data_at_the_points(self):
        data = unit_grid(30, 30)
        x = sites(data, CELLS)
        with_vectors(data, np.where(x[:, :1] > 15, np.nan, fields.linear(x)), CELLS)
        found = gradient(data, CELLS, ResultLocation="Points")[sites(data, POINTS)[:, 0] <= 15]
        assert_close(found, np.tile((fields.JACOBIAN * [1, 1, 0]).ravel(), (len(found), 1)), EXACT)

    def test_the_sides_of_a_thin_plate_stay_apart(self):
        data = unit_grid(30, 21)
        x = sites(data, POINTS)
        is_plate = x[:, 1] == 10
        with_vectors(data, np.where(is_plate[:, None], np.nan, np.outer(np.sign(x[:, 1] - 10), [1, 0, 0])))
        self.assertEqual(np.abs(gradient(data, POINTS)[~is_plate]).max(), 0)


class TestFeatures(unittest.TestCase):
    @for_each(LOCATIONS)
    def test_lines_pass_dropouts(self, location):
        seeds = [[CENTRE[0] + radius, CENTRE[1], 0] for radius in range(5, 25)]
        found = trace(vortex(dropouts(0.1), location)[0], seeds, location, MaximumStreamlineLength=30)
        assert_close([length_of(line) for line in found.lines], np.full(20, 30), 1e-2)
        assert_close([np.hypot(*(line[-1, :2] - CENTRE)) for line in found.lines], np.arange(5, 25), 0.05, 1)
        self.assertTrue(np.isfinite(found.values("Vorticity")).all())

    def test_a_line_ends_at_a_body(self):
        found = trace(vortex(disc([CENTRE[0], CENTRE[1] + 15], 5))[0], [[CENTRE[0] + 15, CENTRE[1], 0]])
        self.assertEqual(found.of_cells(REASON), [NOT_A_NUMBER])
        self.assertAlmostEqual(np.hypot(*(found.line[-1, :2] - CENTRE - [0, 15])), 5.5, delta=1.2)

    @for_each(LOCATIONS, ("Sujudi-Haimes", "Swirl Ridge"), (2, 3))
    def test_a_centre_without_seeding(self, location, criterion, radius):
        found = cores(vortex(disc(CENTRE, radius), location)[0], location, Criterion=criterion)
        assert_close(found.points[:, :2], [CENTRE], 0.1, scale=1)

    def test_centres_among_dropouts(self):
        found = [cores(vortex(dropouts(0.1, seed))[0]).points[:, :2] for seed in range(50)]
        assert_close(np.concatenate(found), np.tile(CENTRE, (50, 1)), 0.05, scale=1)

    def test_no_centre_in_a_body(self):
        self.assertEqual(len(cores(vortex(disc(CENTRE, 5))[0]).ids), 0)


class TestPressure(unittest.TestCase):
    def test_among_dropouts(self):
        pair = flows.Pair()
        measured, _ = flows.spoiled(pair.velocity, 0, noise=0, outliers=0)
        found, known = (
            pressure(with_vectors(unit_grid(64, 64), measured), POINTS),
            np.isfinite(measured[:, 0]),
        )
        self.assertEqual(np.isfinite(found).tolist(), known.tolist())
        self.assertLess(worst(found[known], pair.pressure()[known]), 0.02)

    @for_each(LOCATIONS, ((1, 0.5, 0.3), (1, 1, 0), (1, 1, 1), (1, 0.2, 0.1)), (8, 80, 800))
    def test_an_oblique_pipe_8_voxels_across(self, location, direction, reynolds_number):
        data = unit_grid(28, 28, 28)
        velocity, exact = flows.pipe(sites(data, location), [13.6, 13.3, 13.45], direction, 4)
        viscosity = 4 / reynolds_number
        found = pressure(with_vectors(data, velocity, location), location, Viscosity=viscosity)
        known = np.isfinite(found)
        self.assertGreater(known.sum(), 0.9 * np.isfinite(velocity[:, 0]).sum())
        self.assertLess(worst(found[known], viscosity * exact[known]), 0.04)
