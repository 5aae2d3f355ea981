"""The functions on plain numpy arrays, against exact solutions."""

import gc
import unittest

import numpy as np

import gyre
from flows import JACOBIAN, assert_linear, helix, hexahedra, lattice, linear, polyhedra


class TestMeshes(unittest.TestCase):
    def test_every_kind(self):
        points, axis = lattice(5), np.linspace(-1, 1, 5)
        data = {"point_data": {"U": linear(points)}}
        for mesh in (
            hexahedra(),
            polyhedra(),
            gyre.Mesh.image((5, 5, 5), (0.5,) * 3, (-1,) * 3, **data),
            gyre.Mesh.rectilinear(axis, axis, axis, **data),
            gyre.Mesh.curvilinear((5, 5, 5), points, **data),
        ):
            with self.subTest(mesh):
                result = gyre.gradient(mesh, "U")
                assert_linear(result.point_data["Gradient"])
                self.assertIs(result.point_data["U"], mesh.point_data["U"])
                self.assertEqual(list(mesh.point_data), ["U"])

    def test_a_plane_with_two_coordinates(self):
        points = np.array([(0, 0), (1, 0), (1, 1), (0, 1)])
        mesh = gyre.Mesh(points, [(0, 1, 2), (0, 2, 3)], point_data={"U": points[:, ::-1] * (-1, 1)})
        result = gyre.gradient(mesh, "U", compute_vorticity=True)
        np.testing.assert_allclose(result.point_data["Vorticity"], [(0, 0, 2)] * 4, atol=1e-12)

    def test_arrays_in_any_layout(self):
        mesh = hexahedra()
        values = mesh.point_data["U"]
        for name, same in {
            "columns": np.asfortranarray(values),
            "strided": np.repeat(values, 2, axis=1)[:, ::2],
            "big-endian": values.astype(">f8"),
            "lists": values.tolist(),
        }.items():
            with self.subTest(name):
                other = gyre.Mesh(mesh.points, mesh.cells.reshape(-1, 8).astype("u2"), point_data={"U": same})
                assert_linear(gyre.gradient(other, "U").point_data["Gradient"])

    def test_changes_in_place_are_seen(self):
        mesh = hexahedra()
        gyre.gradient(mesh, "U")
        mesh.point_data["U"] *= 3
        assert_linear(gyre.gradient(mesh, "U").point_data["Gradient"], 3)
        mesh.points *= 2
        assert_linear(gyre.gradient(mesh, "U").point_data["Gradient"], 1.5)

    def test_a_result_outlives_its_filter_and_later_calls(self):
        mesh = hexahedra()
        column = gyre.gradient(mesh, "U").point_data["Gradient"][:, 3]
        gyre.gradient(hexahedra(field=helix), "U")
        gyre.release_memory()
        gc.collect()
        gyre.gradient(hexahedra(field=helix), "U")
        np.testing.assert_allclose(column, JACOBIAN[1, 0])

    def test_field_data_of_any_kind_is_passed_on(self):
        mesh = hexahedra()
        mesh.field_data = {"Time": 0.5, "Solver": "mine", "Settings": {"steps": 3}}
        self.assertEqual(gyre.gradient(mesh, "U").field_data, mesh.field_data)

    def test_a_keyword_does_not_stay_for_the_next_call(self):
        mesh = hexahedra()
        self.assertIn("Q Criterion", gyre.gradient(mesh, "U", compute_q_criterion=True).point_data)
        self.assertNotIn("Q Criterion", gyre.gradient(mesh, "U").point_data)


class TestFilters(unittest.TestCase):
    def test_the_velocity_is_found_by_its_name(self):
        mesh = hexahedra(field=helix)
        mesh.point_data = {"Normals": linear(mesh.points), "B": -mesh.points, **mesh.point_data}
        cores = gyre.vortex_cores(mesh)
        self.assertEqual(len(cores.cell_points()), 1)
        np.testing.assert_allclose(cores.points[:, :2], [(0.021, 0.013)] * len(cores.points), atol=1e-9)

    def test_seeds_as_a_list(self):
        lines = gyre.stream_tracer_with_custom_source(
            hexahedra(field=helix), "U", seed_source=[(0.521, 0.013, 0)], maximum_streamline_length=9
        )
        np.testing.assert_allclose(np.hypot(*(lines.points[:, :2] - (0.021, 0.013)).T), 0.5, atol=1e-4)
        np.testing.assert_allclose(np.ptp(lines.points[:, 2]), 2, atol=1e-6)

    def test_a_series_is_read_a_step_at_a_time(self):
        asked = []

        def read(time):
            asked.append(time)
            return hexahedra(field=lambda points: np.broadcast_to((time, 0, 0), points.shape))

        paths = gyre.particle_paths(gyre.TimeSeries([0, 0.5, 1], read), "U", seed_source=[(0, 0, 0)])
        self.assertAlmostEqual(paths.points[:, 0].max(), 0.5)
        self.assertEqual(asked, [0, 0.5, 1])

    def test_an_endless_series_ends_one_unit_after_its_start(self):
        steady = hexahedra(field=lambda points: np.broadcast_to((0.25, 0, 0), points.shape))
        series = gyre.TimeSeries([0, 1e308], lambda _: steady, continuous=True)
        paths = gyre.particle_paths(series, "U", seed_source=[(0, 0, 0)])
        self.assertAlmostEqual(paths.points[:, 0].max(), 0.25)

    def test_a_source_with_two_outputs(self):
        image, history = gyre.advection(resolution=96, front_width=1, end_time=1, number_of_frames=3)
        self.assertLess(np.abs(image.point_data["Error"]).max(), 1e-3)
        np.testing.assert_array_equal(history["Time"], [0, 0.5, 1])

    def test_info(self):
        info = {}
        gyre.gradient(hexahedra(), "U", device="CPU", number_of_threads=2, info=info)
        self.assertEqual(info["last_device"], "CPU (2 threads)")

    def test_the_gpu_runs_or_says_why_not(self):
        info = {}
        if gyre.why_no_gpu():
            self.assertEqual(len(gyre.devices()), 1)
            with self.assertRaisesRegex(gyre.GyreError, "CUDA"):
                gyre.gradient(hexahedra(), "U", device="CUDA")
        else:
            assert_linear(gyre.gradient(polyhedra(), "U", device="CUDA", info=info).point_data["Gradient"])
            self.assertRegex(info["last_device"], "^CUDA")
