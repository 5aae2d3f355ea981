"""Divergence, vorticity and the vortex measures, against numpy's eigenvalues."""

import unittest

import numpy as np
from paraview import simple

from gradient.common import DERIVED, EVERYTHING, gradient_stage
from support import datasets, fields, lattices, pipeline
from support.checks import EXACT, SINGLE, assert_close, for_each
from support.mesh import CELLS, FIELD, POINTS, Mesh, attributes, join

SQUARED = ("Q Criterion", "Lambda2")
SPECIAL = {
    "rotation": [[0, -1, 0], [1, 0, 0], [0, 0, 0]],
    "stretched vortex": [[-0.1, -2, 0], [2, -0.1, 0], [0, 0, 0.2]],
    "the paper's flow": [[1, -1, 0], [1, 0, 1], [0, 1, 0]],
    "strain": [[1, 0, 0], [0, -1, 0], [0, 0, 0]],
    "axisymmetric strain": [[1, 0, 0], [0, 1, 0], [0, 0, -2]],
    "expansion": np.eye(3),
    "shear": [[0, 1, 0], [0, 0, 0], [0, 0, 0]],
    "rest": np.zeros((3, 3)),
}


def reference(jacobian):
    j = np.asarray(jacobian, float)
    strain, spin = (j + j.T) / 2, (j - j.T) / 2
    vorticity = 2 * np.array([spin[2, 1], spin[0, 2], spin[1, 0]])
    roots, normals = np.linalg.eig(j.T)
    swirl = roots.imag.max()
    normal = normals[:, np.abs(roots.imag).argmin()].real
    values, vectors = np.linalg.eig(j)
    axis = vectors[:, np.abs(values.imag).argmin()].real
    axis, along = axis * np.sign(axis @ vorticity), abs(axis @ vorticity)
    return {
        "Liutex": axis * (along - np.sqrt(max(along**2 - 4 * swirl**2, 0))),
        "Divergence": [np.trace(j)],
        "Vorticity": vorticity,
        "Q Criterion": [-np.trace(j @ j) / 2],
        "Lambda2": [np.linalg.eigvalsh(strain @ strain + spin @ spin)[1]],
        "Swirling Strength": [swirl],
        "Eigen Helicity": [abs(vorticity @ normal) if swirl > 0 else 0],
    }


def derived(jacobians, **properties):
    """Each derived array, for separate unit tetrahedra with these Jacobians."""
    corner = Mesh(
        np.vstack([np.zeros(3), np.eye(3)]), [lattices.tetrahedra(1).cells[0]._replace(ids=(0, 1, 2, 3))]
    )
    parts = [
        corner.with_array(POINTS, FIELD, corner.points @ np.transpose(j)).moved(
            lambda x, shift=2 * i: x + shift
        )
        for i, j in enumerate(jacobians)
    ]
    with gradient_stage(
        join(parts).grid(), POINTS, ResultLocation="Cells", **EVERYTHING, **properties
    ) as stage:
        output = stage.update()
    return {name: datasets.values(output, CELLS, name) for name in DERIVED.values()}


def added_arrays(output, location):
    data = attributes(output, location)
    return {data.GetArrayName(i) for i in range(data.GetNumberOfArrays())} - {FIELD}


class TestValues(unittest.TestCase):
    @for_each((1, 1e-18, 1e18))
    def test_random_jacobians_at_any_scale(self, scale):
        jacobians = np.random.default_rng(3).normal(size=(400, 3, 3))
        references = [reference(j) for j in jacobians]
        for name, result in derived(jacobians * scale).items():
            with self.subTest(name):
                expected = np.array([each[name] for each in references]) * scale ** (1 + (name in SQUARED))
                assert_close(result, expected, EXACT)

    @for_each(SPECIAL)
    def test_repeated_and_zero_eigenvalues(self, flow):
        # A closed form gets a double root to the square root of the round-off only.
        expected = reference(SPECIAL[flow])
        for name, result in derived([SPECIAL[flow]]).items():
            with self.subTest(name):
                assert_close(result, expected[name], 1e-7, scale=1)

    def test_published_values(self):
        results = derived([SPECIAL["stretched vortex"], SPECIAL["the paper's flow"]])
        assert_close(results["Q Criterion"][:, 0], [3.97, -0.5], EXACT)
        assert_close(results["Swirling Strength"][0], [2], EXACT)
        assert_close(results["Lambda2"][1], [0], 1e-7, scale=1)
        # The flow is along the swirl plane's normal on the line through this point.
        normal = np.array(SPECIAL["the paper's flow"]) @ [1, 0.6992226, -1.5278275]
        assert_close(results["Eigen Helicity"][1], [abs(normal @ [0, 0, 2]) / np.linalg.norm(normal)], SINGLE)

    @for_each((POINTS, CELLS), (POINTS, CELLS), (np.float64, np.float32))
    def test_they_follow_the_gradient_beside_them(self, association, location, kind):
        # Averaging a cell's Q to the points would not be the Q of the points' gradient.
        data = (
            lattices.irregular(lattices.mixed, 4).painted(lambda x: fields.smooth(2 * x).astype(kind)).grid()
        )
        with gradient_stage(data, association, ResultLocation=location.title(), **EVERYTHING) as stage:
            single = stage.update()
            results = {name: datasets.values(single, location, name) for name in DERIVED.values()}
            jacobians = datasets.values(stage.update(Precision="Double"), location, "Gradient").reshape(
                -1, 3, 3
            )
        references = [reference(j) for j in jacobians]
        for name, result in results.items():
            self.assertEqual(result.dtype, kind, name)
            assert_close(result, [each[name] for each in references], EXACT if kind is np.float64 else SINGLE)

    def test_liutex_leaves_out_shear(self):
        results = derived([[[0, -3, 0], [1, 0, 0], [0, 0, 0]], SPECIAL["shear"]])
        assert_close(results["Liutex"], [[0, 0, 2], [0, 0, 0]], EXACT)

    @for_each((POINTS, CELLS))
    def test_omega(self, location):
        data = lattices.irregular(lattices.mixed, 4).painted(lambda x: fields.smooth(2 * x)).grid()
        with gradient_stage(data, location, ComputeOmega=1) as stage:
            output = stage.update()
        j = datasets.values(output, location, "Gradient").reshape(-1, 3, 3)
        strain, spin = (((j + sign * j.swapaxes(1, 2)) ** 2).sum(axis=(1, 2)) / 4 for sign in (1, -1))
        expected = spin / (strain + spin + 0.001 * (spin - strain).max())
        assert_close(datasets.values(output, location, "Omega")[:, 0], expected, EXACT)

    @for_each((("shear", 0.5), ("rest", 0), ("rotation", 1 / 1.001)))
    def test_omega_of_simple_flows(self, case):
        data = lattices.hexahedra(2).painted(lambda x: x @ np.transpose(SPECIAL[case[0]])).grid()
        with gradient_stage(data, POINTS, ComputeOmega=1) as stage:
            assert_close(datasets.values(stage.update(), POINTS, "Omega"), case[1], EXACT, scale=1)

    def test_a_plane_flow(self):
        data = lattices.triangles(3).painted(lambda x: fields.linear(x)[:, :2]).grid()
        with gradient_stage(data, POINTS, **EVERYTHING) as stage:
            output = stage.update()
        for name, expected in reference(np.pad(fields.JACOBIAN[:2, :2], (0, 1))).items():
            assert_close(datasets.values(output, POINTS, name), expected, EXACT)


class TestSelection(unittest.TestCase):
    def setUp(self):
        self.data = lattices.hexahedra(2).painted(fields.linear).grid()

    @for_each(DERIVED, (POINTS, CELLS))
    def test_one_array_alone(self, switch, association):
        with gradient_stage(self.data, association, ComputeGradient=0, **{switch: 1}) as stage:
            output = stage.update()
        name = DERIVED[switch]
        self.assertEqual(added_arrays(output, association), {name})
        assert_close(datasets.values(output, association, name), reference(fields.JACOBIAN)[name], EXACT)

    def test_only_the_gradient_by_default(self):
        with gradient_stage(self.data, POINTS) as stage:
            self.assertEqual(added_arrays(stage.update(), POINTS), {"Gradient"})

    def test_a_result_may_replace_its_input(self):
        with gradient_stage(self.data, POINTS, ResultArrayName=FIELD) as stage:
            assert_close(datasets.values(stage.update(), POINTS, FIELD), fields.JACOBIAN.ravel(), EXACT)
        self.assertEqual(datasets.values(self.data, POINTS, FIELD).shape[1], 3)

    def test_a_stock_script_gives_the_stock_arrays(self):
        # Inside an image the stock filter is right.
        names = {
            "ResultArrayName": "J",
            "DivergenceArrayName": "div",
            "VorticityArrayName": "curl",
            "QCriterionArrayName": "Q",
        }
        script = {"ScalarArray": [POINTS, FIELD], "ComputeDivergence": 1, "ComputeVorticity": 1, **names}
        script |= {"ComputeQCriterion": 1, "FasterApproximation": 0, "BoundaryMethod": "Non-Smoothed"}
        data = datasets.paint(datasets.image((0, 6, 0, 6, 0, 6), (0.25, 0.25, 0.25)), fields.smooth)
        producer = simple.TrivialProducer()
        self.addCleanup(simple.Delete, producer)
        producer.GetClientSideObject().SetOutput(data)
        ours = pipeline.run("GyreGradient", producer, **script)
        stock = pipeline.read(simple.Gradient(Input=producer, **script))
        self.assertEqual(added_arrays(ours, POINTS), set(names.values()))
        inside = np.abs(datasets.sites(data, POINTS) - 0.75).max(axis=1) < 0.7
        for name in names.values():
            assert_close(*(datasets.values(each, POINTS, name)[inside] for each in (ours, stock)), EXACT)
