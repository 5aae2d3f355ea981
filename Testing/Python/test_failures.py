"""Errors are exceptions, Ctrl-C aborts, and the next call works."""

import inspect
import signal
import threading
import time
import unittest
from concurrent.futures import ThreadPoolExecutor

import numpy as np

import gyre
from flows import assert_linear, hexahedra, linear


class TestFailures(unittest.TestCase):
    def tearDown(self):
        assert_linear(gyre.gradient(hexahedra(), "U").point_data["Gradient"])

    def test_each_mistake_is_named(self):
        mesh = hexahedra()
        for error, pattern, arguments, keywords in (
            (gyre.GyreError, "named 'V'.*'U'", (mesh, "V"), {}),
            (gyre.GyreError, "MergeTolerance", (mesh, "U"), {"merge_tolerance": -1}),
            (ValueError, "method.*Least Squares", (mesh, "U"), {"method": "Best"}),
            (TypeError, "number_of_threads", (mesh, "U"), {"number_of_threads": "2"}),
            (TypeError, "compute_q", (mesh, "U"), {"compute_q": True}),
            (TypeError, "gyre.Mesh", (mesh.points, "U"), {}),
        ):
            with self.subTest(pattern), self.assertRaisesRegex(error, pattern):
                gyre.gradient(*arguments, **keywords)

    def test_damaged_meshes(self):
        short, stray = hexahedra(), hexahedra()
        short.point_data["U"] = short.point_data["U"][1:]
        stray.cells[5] = 10**6
        for mesh in (short, stray):
            self.assertRaises(gyre.GyreError, gyre.gradient, mesh, "U")

    def test_a_warning_is_pythons(self):
        with self.assertWarnsRegex(gyre.GyreWarning, "No vortex core"):
            gyre.vortex_cores(hexahedra(field=lambda points: points), "U")

    def test_an_exception_in_a_callback_comes_out(self):
        def fail(_):
            raise LookupError("mine")

        self.assertRaisesRegex(LookupError, "mine", gyre.gradient, hexahedra(), "U", progress=fail)
        series = gyre.TimeSeries([0, 1], fail)
        self.assertRaisesRegex(LookupError, "mine", gyre.particle_paths, series, "U", seed_source=[(0, 0, 0)])

    def test_ctrl_c(self):
        timer = threading.Timer(0.3, signal.raise_signal, [signal.SIGINT])
        signal.signal(signal.SIGINT, signal.default_int_handler)  # ParaView and some launchers set another.
        start = time.monotonic()
        timer.start()
        with self.assertRaises(KeyboardInterrupt):
            gyre.incompressible_flow(resolution=256, end_time=1e4, device="CPU")
        self.assertLess(time.monotonic() - start, 20, "the whole would take hours")

    def test_memory_that_is_released_from_a_callback(self):
        result = gyre.gradient(hexahedra(12), "U", progress=lambda _: gyre.release_memory())
        assert_linear(result.point_data["Gradient"])

    def test_a_filter_that_is_deleted_by_a_thread_that_the_update_waits_for(self):
        def delete_others(_):
            with ThreadPoolExecutor(1) as pool:
                pool.submit(gyre.release_memory).result(timeout=20)

        gyre.test_flow(resolution=2)
        assert_linear(gyre.gradient(hexahedra(), "U", progress=delete_others).point_data["Gradient"])

    def test_threads(self):
        def compute(scale):
            return gyre.gradient(hexahedra(field=lambda points: scale * linear(points)), "U")

        with ThreadPoolExecutor(4) as pool:
            for scale, result in enumerate(pool.map(compute, np.arange(12.0))):
                assert_linear(result.point_data["Gradient"], scale)


class TestHelp(unittest.TestCase):
    def test_every_keyword_is_typed_and_explained(self):
        functions = [each for each in vars(gyre.functions).values() if inspect.isfunction(each)]
        functions = [each for each in functions if each.__name__ in gyre.__all__]
        self.assertGreater(len(functions), 20)
        for function in functions:
            for name in inspect.signature(function).parameters:
                self.assertIn(name, function.__annotations__)
                self.assertIn(f"\n{name}\n    ", inspect.getdoc(function))
