"""Renumbering, rigid motion, scaling and partitioning change nothing, on random meshes, fields and options.

Each problem below draws its input from rng, poses it in a guise, and returns the result in the first frame.
"""

import unittest

import numpy as np
from paraview import simple

from reliability import draws
from reliability.draws import Guise, pick, random_blob, random_flow, random_mesh
from support import datasets, lattices
from support.checks import assert_close, for_each
from support.materials import ShapedStage, line
from support.mesh import CELLS, FIELD, POINTS, Mesh
from support.partition import original_ids
from support.pipeline import SeededStage, Stage, run

TOLERANCE = 1e-8
GUISES = (draws.renumbering, draws.rigid_motion, draws.scaling, draws.partitioning)


def flow_and_array(rng, builders=lattices.SOLIDS + draws.SHEETS):
    return random_flow(rng, random_mesh(rng, builders)), [pick(rng, (POINTS, CELLS)), FIELD]


def seeds_in(rng, mesh):
    return 0.5 * (mesh.points[rng.integers(len(mesh.points), size=4)] + mesh.points.mean(axis=0))


def in_order(positions):
    return positions[np.argsort(positions @ [1, np.pi, np.e**3])]


def gradient(rng, guise):
    mesh, array = flow_and_array(rng)
    location = pick(rng, (POINTS, CELLS))
    output = run(
        "GyreGradient",
        guise.dataset(mesh),
        ScalarArray=array,
        Method=pick(rng, ("Green-Gauss", "Least Squares", "Finite Volume")),
        ResultLocation=location.title(),
    )
    jacobians = guise.in_first_order(output, location, "Gradient").reshape(-1, 3, 3)
    return guise.rotation.T @ jacobians @ guise.rotation * guise.time


def vortex_cores(rng, guise):
    mesh, array = flow_and_array(rng)
    criterion = pick(rng, ("Sujudi-Haimes", "Levy", "Eigen Helicity"))
    output = run(
        "GyreVortexCores", guise.dataset(mesh), VectorField=array, Criterion=criterion, MinimumLength=0
    )
    return in_order(guise.unplace(datasets.sites(output, POINTS)))


def steps(rng, guise, array):
    return {
        "Vectors": array,
        "IntegratorType": pick(rng, ("Runge-Kutta 2", "Runge-Kutta 4")),
        "IntegrationStepUnit": "Length",  # A cell's length is that of its bounding box, which turns with it.
        "InitialStepLength": rng.uniform(0.01, 0.03) * guise.length,
    }


def streamlines(rng, guise):
    mesh, array = flow_and_array(rng)
    options = steps(rng, guise, array) | {"MaximumStreamlineLength": rng.uniform(0.3, 1) * guise.length}
    seeds = guise.place(seeds_in(rng, mesh))
    with SeededStage(
        "GyreStreamTracerWithCustomSource", guise.dataset(mesh), Seeds=seeds, **options
    ) as stage:
        return guise.unplace(datasets.sites(stage.update(), POINTS))


def particle_paths(rng, guise):
    mesh, array = flow_and_array(rng)
    options = steps(rng, guise, array) | {"LineType": pick(rng, ("Pathlines", "Streaklines"))}
    seeds = guise.place(seeds_in(rng, mesh))
    with SeededStage("GyreParticlePaths", guise.dataset(mesh), Seeds=seeds, **options) as stage:
        times = simple.GenerateTimeSteps(Input=stage.proxy.Input, TimeStepValues=[0, 0.2 * guise.time])
        positions = datasets.sites(stage.update(0.2 * guise.time, Input=times), POINTS)
    simple.Delete(times)
    return guise.unplace(positions)


def halfspace_in(rng, guise, mesh):
    point = seeds_in(rng, mesh)[0] + rng.uniform(-0.05, 0.05, 3)
    return line("halfspace", 1, guise.place(point), guise.rotation @ rng.normal(size=3))


def volume_fractions(rng, guise):
    mesh = random_mesh(rng, lattices.SOLIDS)
    blob = guise.dataset(random_blob(rng, mesh.points.mean(axis=0), rng.uniform(0.2, 0.5)))
    shapes = halfspace_in(rng, guise, mesh) + "surface in 2 0"
    with ShapedStage(guise.dataset(mesh), shapes, [blob]) as stage:
        output = stage.update()
    return np.hstack([guise.in_first_order(output, CELLS, f"VolumeFraction_{m}") for m in (1, 2)])


def ball_fractions(rng, guise):
    mesh = random_mesh(rng)
    ball = line("sphere", 1, guise.place(seeds_in(rng, mesh)[0]), rng.uniform(0.2, 0.5) * guise.length)
    with ShapedStage(guise.dataset(mesh), ball) as stage:
        return guise.in_first_order(stage.update(), CELLS, "VolumeFraction_1")


def interface_reconstruction(rng, guise):
    """The first moment of material 1 in each cell."""
    mesh = random_mesh(rng)
    method = pick(rng, ("Moment Of Fluid", "Youngs"))
    with (
        ShapedStage(guise.dataset(mesh), halfspace_in(rng, guise, mesh)) as fractions,
        Stage("GyreInterfaceReconstruction", fractions.proxy, Method=method) as stage,
    ):
        output = stage.update()
        cells = datasets.values(output, CELLS, "OriginalCellId")[:, 0]
        if guise.cutter is not None:
            firsts = np.cumsum(
                [0, 0, *(leaf.GetNumberOfCells() for leaf in datasets.leaves(fractions.output))]
            )
            cells = cells + firsts[datasets.values(output, CELLS, "OriginalBlockId")[:, 0]]
        cells = original_ids(fractions.output, CELLS)[cells]
    pieces, moments = Mesh.of(output).moved(guise.unplace), np.zeros((len(mesh.cells), 3))
    weights = np.abs(pieces.sizes()) * (datasets.values(output, CELLS, "Material")[:, 0] == 1)
    np.add.at(moments, cells, weights[:, None] * pieces.sites(CELLS))
    return moments


def surface_curvature(rng, guise):
    blob, stencil = random_blob(rng, 0, 1), pick(rng, ("Two Ring", "One And A Half Ring"))
    output = run("GyreSurfaceCurvature", guise.dataset(blob), Stencil=stencil)
    return guise.in_first_order(output, POINTS, "Mean_Curvature") * guise.length


def front_tracking(rng, guise):
    """Without remeshing, whose choices round-off can tip."""
    mesh, array = flow_and_array(rng, lattices.SOLIDS)
    options = {
        "NormalSpeed": rng.uniform(-0.1, 0.1) * guise.speed,
        "CurvatureCoefficient": rng.uniform(0, 1e-3) * guise.speed * guise.length,
        "EndTime": 0.1 * guise.time,
        "TimeStep": 0.011 * guise.time,
        "NumberOfFrames": 2,
        "RemeshInterval": 0,
    }
    blob = random_blob(rng, mesh.points.mean(axis=0), 0.2)
    flow = simple.TrivialProducer()
    flow.GetClientSideObject().SetOutput(guise.dataset(mesh))
    with Stage("GyreFrontTracking", guise.dataset(blob), Flow=flow, Vectors=array, **options) as stage:
        positions = datasets.sites(stage.update(options["EndTime"]), POINTS)
    simple.Delete(flow)
    return in_order(guise.unplace(positions))


def poisson(rng, guise):
    mesh, (location, _) = flow_and_array(rng)
    output = run("GyrePoisson", guise.dataset(mesh), SourceArray=[location, "Scalar"], Tolerance=1e-12)
    return guise.in_first_order(output, location, "Solution") / guise.length**2


def pressure(rng, guise):
    mesh, array = flow_and_array(rng)
    fluid = {"Density": rng.uniform(0.5, 2), "Viscosity": rng.uniform(0, 0.1) * guise.speed * guise.length}
    output = run("GyrePressureFromVelocity", guise.dataset(mesh), Vectors=array, Tolerance=1e-12, **fluid)
    return guise.in_first_order(output, array[0], "Pressure") / guise.speed**2


def helmholtz(rng, guise):
    mesh, array = flow_and_array(rng)
    through = pick(rng, ("Irrotational", "Solenoidal"))
    output = run(
        "GyreHelmholtzDecomposition", guise.dataset(mesh), Vectors=array, ThroughFlow=through, Tolerance=1e-12
    )
    return guise.in_first_order(output, array[0], "Solenoidal") @ guise.rotation / guise.speed


PROBLEMS = (
    gradient,
    vortex_cores,
    streamlines,
    particle_paths,
    volume_fractions,
    ball_fractions,
    interface_reconstruction,
    surface_curvature,
    front_tracking,
    poisson,
    pressure,
    helmholtz,
)


class TestInvariance(unittest.TestCase):
    @for_each(PROBLEMS, draws.seeds(3))
    def test_a_guise_changes_nothing(self, problem, seed):
        key = (PROBLEMS.index(problem), seed)
        expected = problem(np.random.default_rng(key), Guise())
        self.assertGreater(np.abs(expected).max(), 0)
        for disguise in GUISES:
            with self.subTest(disguise.__name__):
                guise = disguise(np.random.default_rng((*key, 1)))
                assert_close(problem(np.random.default_rng(key), guise), expected, TOLERANCE)
