"""The shared properties, help text, and compatibility with the stock filters' scripts."""

import os
import time
import unittest

from paraview import simple

from contract.common import large_input, smooth_mesh
from contract.table import PROXIES, ROWS
from support import pipeline
from support.checks import ROUND_OFF, assert_close, for_each
from support.descriptions import mesh_input
from support.settings import settings

SHARED = {
    "Device": "Auto",
    "DeviceIndex": -1,
    "Precision": "Auto",
    "NumberOfThreads": 0,
    "DeviceMemoryLimit": 0,
}
MERGING = {"MergePoints": 1, "MergeTolerance": 1e-6}
CHOICES = {"Device": ["Auto", "CPU", "CUDA"], "Precision": ["Auto", "Single", "Double"]}
OWN_DEFAULTS = {"TerminalSpeed": "0.0"}
# The manual lists the shapes of ParaView's Slice that Gyre's lacks.
OWN_CHOICES = {"SliceType": {"Plane", "Sphere", "Cylinder"}}
# These are no values that a script could set.
NOT_SETTINGS = {"Input", "InputBounds", "DestinationMesh", "SourceDataArrays"}
INFORMATION = ("LastDevice", "LastTimings", "LastPeakMemory", "HeldMemory")


def default_of(proxy, name):
    value = proxy.GetPropertyValue(name)
    # That is the entry for no array.
    text = repr(value).replace("['POINTS', '(automatic)']", "[None, '']")
    return value.GetXMLName() if hasattr(value, "SMProxy") else text


def help_text(item):
    documentation = item.GetDocumentation()
    return ((documentation and documentation.GetDescription()) or "").strip()


class TestDefinitions(unittest.TestCase):
    def create(self, factory, row):
        """A proxy as a script gets it, with nothing set."""
        if row.is_source:
            proxy = factory()
        else:
            source = simple.Wavelet()
            self.addCleanup(simple.Delete, source)
            proxy = factory(**{mesh_input(row.description): source})
        self.addCleanup(simple.Delete, proxy)
        return proxy

    def test_every_proxy_of_the_plugin_has_a_description(self):
        offered = {name for name in pipeline.proxies if name.startswith("Gyre")}
        self.assertEqual(offered, {row.proxy for row in PROXIES})

    @for_each(PROXIES)
    def test_shared_properties(self, row):
        proxy = self.create(pipeline.proxies[row.proxy], row)
        for name, default in (SHARED | MERGING if not row.is_source else SHARED).items():
            self.assertEqual(proxy.GetProperty(name).GetData(), default, name)
        for name, choices in CHOICES.items():
            self.assertEqual(list(proxy.GetProperty(name).Available), choices)
        for name in (*INFORMATION, "LastMeshReused") if not row.is_source else INFORMATION:
            self.assertTrue(proxy.SMProxy.GetProperty(name).GetInformationOnly(), name)

    @for_each(PROXIES)
    def test_everything_has_help(self, row):
        proxy = self.create(pipeline.proxies[row.proxy], row).SMProxy
        texts = {row.proxy: help_text(proxy)}
        iterator = proxy.NewPropertyIterator()
        iterator.Begin()
        while not iterator.IsAtEnd():
            texts[iterator.GetKey()] = help_text(iterator.GetProperty())
            iterator.Next()
        self.assertIn("Device", texts)
        self.assertEqual([name for name, text in texts.items() if len(text.split()) < 3], [])

    @for_each([row for row in PROXIES if row.description.contract.stock])
    def test_stock_properties_exist_with_stock_defaults(self, row):
        stock = self.create(getattr(simple, row.description.contract.stock), row)
        ours = self.create(pipeline.proxies[row.proxy], row)
        for name in sorted(set(stock.ListProperties()) - NOT_SETTINGS):
            with self.subTest(name):
                self.assertIn(name, ours.ListProperties())
                self.assertEqual(default_of(ours, name), OWN_DEFAULTS.get(name, default_of(stock, name)))
                choices = OWN_CHOICES.get(name, getattr(stock.GetProperty(name), "Available", []))
                self.assertLessEqual(set(choices), set(getattr(ours.GetProperty(name), "Available", [])))


class TestReports(unittest.TestCase):
    @for_each(PROXIES)
    def test_thread_count(self, row):
        with row.stage(smooth_mesh().grid(), Device="CPU") as stage:
            stage.update(NumberOfThreads=3)
            self.assertEqual(stage.info("LastDevice"), "CPU (3 threads)")
            stage.update(NumberOfThreads=0)
            cores = [f"CPU ({count} thread" for count in range(1, len(os.sched_getaffinity(0)) + 1)]
            self.assertIn(stage.info("LastDevice").rstrip("s)"), cores)

    @for_each(PROXIES)
    def test_auto_works_with_or_without_a_gpu(self, row):
        with row.stage(smooth_mesh().grid()) as stage:
            expected = row.read(stage.update())
            assert_close(row.read(stage.update(Device="Auto")), expected, ROUND_OFF)
            self.assertRegex(stage.info("LastDevice"), r"^(CPU|CUDA) \(" if settings.has_gpu else r"^CPU \(")

    @for_each(ROWS)
    def test_timings(self, row):
        with row.stage(large_input(20), **row.large) as stage:
            start = time.perf_counter()
            stage.update()
            elapsed = time.perf_counter() - start
            convert, upload, compute, download, total = stage.info("LastTimings")
        self.assertGreater(compute, 0)
        for phase in (convert, upload, compute, download):
            self.assertTrue(0 <= phase <= total <= elapsed, (phase, total, elapsed))
