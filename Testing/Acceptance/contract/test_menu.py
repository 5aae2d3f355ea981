"""Which filters the menu offers for an input, and which array a script gets when it names none."""

import unittest

import numpy as np
from paraview import servermanager, simple
from vtkmodules.vtkCommonDataModel import vtkPolyData

from contract.table import PROXIES
from support import datasets, fields
from support.checks import assert_close, for_each
from support.mesh import CELLS, FIELD, POINTS, attributes, set_array
from support.pipeline import Stage, proxies

ANY_MESH = {"GyreBoundaries", "GyreVolumeFractions", "GyreSurfaceCurvature", "GyreFrontTracking"}
SCALAR = {"GyreGradient", "GyrePoisson"}
SOLVES_A_VECTOR = {"GyreGradient", "GyrePressureFromVelocity", "GyreHelmholtzDecomposition"}
VECTOR = SOLVES_A_VECTOR | {"GyreVortexCores", "GyreStreamTracer", "GyreStreamTracerWithCustomSource"}
ADD_ARRAYS = {"GyreGradient", "GyreVolumeFractions", "GyrePoisson", "GyrePressureFromVelocity"}
PICKERS = {
    "GyreVortexCores": "VectorField",
    "GyreStreamTracer": "Vectors",
    "GyrePressureFromVelocity": "Vectors",
}


def image_with(location, components, extent=(0, 3) * 3):
    data = datasets.image(extent)
    set_array(data, location, "a", np.ones((len(datasets.sites(data, location)), components)))
    return data


def offered_for(source):
    """Asks as ParaView's Filters menu does."""
    source.UpdatePipeline()
    names = set()
    for row in PROXIES:
        if not row.is_source:
            inputs = servermanager.ProxyManager().GetPrototypeProxy("filters", row.proxy).GetProperty("Input")
            inputs.AddUncheckedInputConnection(source.SMProxy, 0)
            names |= {row.proxy} if inputs.IsInDomains() else set()
            inputs.RemoveAllUncheckedProxies()
    return names


class TestCase(unittest.TestCase):
    def keep(self, proxy):
        self.addCleanup(simple.Delete, proxy)
        return proxy

    def producer(self, data):
        source = self.keep(simple.TrivialProducer())
        source.GetClientSideObject().SetOutput(data)
        return source


class TestOffers(TestCase):
    def test_by_arrays_and_cells(self):
        for name, data, expected in (
            ("nothing", vtkPolyData(), set()),
            ("no array", datasets.image(), ANY_MESH),
            ("point scalar", image_with(POINTS, 1), ANY_MESH | SCALAR),
            ("cell scalar", image_with(CELLS, 1), ANY_MESH | SCALAR | {"GyreInterfaceReconstruction"}),
            ("plane vector", image_with(POINTS, 2, (0, 3, 0, 3, 0, 0)), ANY_MESH | VECTOR),
            ("blocks", datasets.multiblock(image_with(CELLS, 3)), ANY_MESH | VECTOR),
            ("tensor", image_with(POINTS, 9), ANY_MESH | {"GyreGradient"}),
            ("line", image_with(POINTS, 3, (0, 3, 0, 0, 0, 0)), SOLVES_A_VECTOR),
        ):
            with self.subTest(name):
                self.assertEqual(offered_for(self.producer(data)), expected)

    def test_particle_paths_need_time_steps(self):
        steady = self.producer(image_with(POINTS, 3))
        unsteady = self.keep(simple.GenerateTimeSteps(Input=steady, TimeStepValues=[0, 1]))
        self.assertEqual(offered_for(unsteady) - offered_for(steady), {"GyreParticlePaths"})
        continuous = self.keep(simple.TemporalInterpolator(Input=unsteady, ResampleFactor=0))
        continuous.UpdatePipeline(0.5)
        self.assertEqual(offered_for(continuous), offered_for(unsteady))

    def test_tables_get_nothing(self):
        self.assertEqual(offered_for(self.keep(simple.Histogram(Input=self.keep(simple.Wavelet())))), set())

    def test_hyper_tree_grids_are_meshes(self):
        self.assertLessEqual(
            {"GyreGradient", "GyrePoisson"}, offered_for(self.keep(simple.HyperTreeGridRandom()))
        )


class TestDefaultArray(TestCase):
    def among_decoys(self, name, location):
        data = datasets.image()
        for decoy in ("Acceleration", "Normals", "Displacement"):
            set_array(data, POINTS, decoy, -datasets.sites(data, POINTS))
        set_array(data, location, name, fields.linear(datasets.sites(data, location)))
        return data

    @for_each(PICKERS, ("U", "velocity [m/s]", "Mean_Velocity", "Momentum"), (POINTS, CELLS))
    def test_the_name_finds_the_velocity(self, name, array, location):
        source = self.producer(self.among_decoys(array, location))
        source.UpdatePipeline()
        picked = self.keep(proxies[name](Input=source)).GetProperty(PICKERS[name])
        self.assertEqual([picked.GetAssociation(), picked.GetArrayName()], [location, array])

    def test_a_script_keeps_a_first_vector_that_may_be_meant(self):
        data = datasets.image()
        for name in ("B", "U"):
            set_array(data, POINTS, name, datasets.sites(data, POINTS))
        source = self.producer(data)
        source.UpdatePipeline()
        self.assertEqual(self.keep(proxies["GyreStreamTracer"](Input=source)).Vectors.GetArrayName(), "B")

    def test_also_where_the_input_has_not_run_yet(self):
        data = self.among_decoys(FIELD, CELLS)
        later = self.keep(simple.PassArrays(Input=self.producer(data), CellDataArrays=[FIELD]))
        later.PointDataArrays = ["Acceleration", "Normals"]
        with Stage("GyrePressureFromVelocity", later) as stage:
            self.assertIn(stage.proxy.Vectors.GetArrayName(), ("", None))
            found = datasets.values(stage.update(), CELLS, "Pressure")
            assert_close(found, datasets.values(stage.update(Vectors=[CELLS, FIELD]), CELLS, "Pressure"), 0)

    @for_each((("GyreStreamTracer", "StreamTracer", "Vectors"), ("GyreGradient", "Gradient", "ScalarArray")))
    def test_active_arrays_count_as_in_the_stock_filters(self, case):
        ours, stock, selector = case
        data = self.among_decoys("U", POINTS)
        set_array(data, POINTS, "p", datasets.sites(data, POINTS)[:, 0])
        attributes(data, POINTS).SetActiveVectors("Acceleration")
        attributes(data, POINTS).SetActiveScalars("p")
        source = self.producer(data)
        source.UpdatePipeline()
        picks = [self.keep(proxies[name](Input=source)).GetProperty(selector) for name in (ours, stock)]
        self.assertEqual(picks[0].GetArrayName(), picks[1].GetArrayName())
        self.assertNotEqual(picks[0].GetArrayName(), "U")


class TestActiveResult(TestCase):
    @for_each([row for row in PROXIES if row.proxy in ADD_ARRAYS])
    def test_only_on_request(self, row):
        with row.stage(datasets.paint(datasets.image(), fields.smooth)) as stage:
            before = attributes(stage.update(), row.location).GetScalars()
            self.assertNotEqual(before and before.GetName(), row.result)
            after = attributes(stage.update(ActivateResult=1), row.location).GetScalars()
            self.assertEqual(after.GetName(), row.result)
