"""Which filters the menu offers for an input, and which array a script gets when it names none."""

import unittest

from paraview import simple

from contract.offers import OFFERS, Offer, offered_for
from contract.table import PROXIES
from support import datasets, fields
from support.checks import assert_close, for_each
from support.descriptions import DESCRIPTIONS
from support.mesh import CELLS, FIELD, POINTS, attributes, set_array
from support.pipeline import Stage, proxies
from support.settings import settings

AUTOMATIC = "(automatic)"
# For each filter that must have a vector, the property that selects it.
PICKERS = {
    name: each.main_selector.name
    for name, each in DESCRIPTIONS.items()
    if each.main_selector and each.main_selector.holds == "vector"
}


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
        for name, offer in OFFERS.items():
            with self.subTest(name):
                self.assertEqual(offered_for(self.producer(offer.data())), offer.suited())

    @unittest.skipIf(settings.is_python_plugin, "it takes a domain in C++")
    def test_some_need_time_steps(self):
        steady = self.producer(Offer(3, POINTS, 3).data())
        unsteady = self.keep(simple.GenerateTimeSteps(Input=steady, TimeStepValues=[0, 1]))
        timed = Offer(3, POINTS, 3, time_steps=2).suited()
        self.assertEqual(offered_for(unsteady), timed)
        self.assertLess(offered_for(steady), timed)
        continuous = self.keep(simple.TemporalInterpolator(Input=unsteady, ResampleFactor=0))
        continuous.UpdatePipeline(0.5)
        self.assertEqual(offered_for(continuous), offered_for(unsteady))

    def test_tables_get_nothing(self):
        self.assertEqual(offered_for(self.keep(simple.Histogram(Input=self.keep(simple.Wavelet())))), set())

    def test_hyper_tree_grids_are_meshes(self):
        suited = {name for name in Offer(3, CELLS, 1).suited() if DESCRIPTIONS[name].inputs[0].trees}
        self.assertTrue(suited)
        self.assertLessEqual(suited, offered_for(self.keep(simple.HyperTreeGridRandom())))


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
        if settings.is_python_plugin or DESCRIPTIONS[name].main_selector.automatic:
            self.assertEqual(picked.GetArrayName(), AUTOMATIC)
        else:
            self.assertEqual([picked.GetAssociation(), picked.GetArrayName()], [location, array])

    @for_each(("U", "velocity [m/s]", "Momentum"), (POINTS, CELLS))
    def test_the_automatic_entry_is_the_velocity(self, array, location):
        with Stage("GyrePressureFromVelocity", self.among_decoys(array, location)) as stage:
            outputs = [
                datasets.values(stage.update(**choice), location, "Pressure").copy()
                for choice in ({}, {"Vectors": [POINTS, AUTOMATIC]}, {"Vectors": [location, array]})
            ]
            assert_close(outputs[:2], [outputs[2]] * 2, 0)

    @unittest.skipIf(settings.is_python_plugin, "it takes a domain in C++")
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
            self.assertIn(stage.proxy.Vectors.GetArrayName(), ("", None, AUTOMATIC))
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
    @for_each([row for row in PROXIES if row.description.find("ActivateResult")])
    def test_only_on_request(self, row):
        main = row.description.main_result.name
        with row.stage(datasets.paint(datasets.image(), fields.smooth)) as stage:
            before = attributes(stage.update(), row.location).GetScalars()
            self.assertNotEqual(before and before.GetName(), main)
            after = attributes(stage.update(ActivateResult=1), row.location).GetScalars()
            self.assertEqual(after.GetName(), main)
