"""`gyre run` on measured flows: tables, netCDF and flow MRI."""

import json
import sys
from pathlib import Path

import numpy as np
from vtkmodules.util.numpy_support import vtk_to_numpy

from harness import ROOT, SHARED, ToolTest, coloured_share, read_data, read_png, tool, write_image

sys.path.append(str(ROOT / "Testing" / "Reference"))
import measured_flows as flows
import netcdf_classic

PAIR = flows.Pair()
MEASURED = flows.spoiled(PAIR.velocity, 0)[0]


class MeasuredTest(ToolTest):
    def step(self, *arguments):
        """Runs without pictures."""
        result = self.execute(tool("run", "--outputs", "cores,summary", *arguments))
        self.assertEqual(result.returncode, 0, result.stderr)
        summary = next(line[10:] for line in result.stdout.splitlines() if line.startswith("Summary"))
        return json.loads(Path(summary).read_text())["steps"][-1]

    def assert_finds_pair(self, step, metres):
        centres = sorted(each["position"][:2] for each in step["cores"]["centres"])
        np.testing.assert_allclose(np.array(centres) / metres, PAIR.centres, atol=0.5)

    def pressure_in(self, name):
        return vtk_to_numpy(read_data(str(self.output / name)).GetPointData().GetArray("Pressure"))


class TestTables(MeasuredTest):
    def save(self, name, header, vectors=MEASURED, separator=" "):
        rows = np.column_stack([PAIR.points[:, :2], vectors[:, :2]])
        np.savetxt(self.folder / name, rows, delimiter=separator, header=header, comments="")
        return name

    def test_from_a_file_to_vortices_and_pressure(self):
        name = self.save("pair.csv", "x [mm];y [mm];u [m/s];v [m/s]", separator=";")
        report = self.assert_runs(name, "--set", "pressure.density=998")
        self.assertEqual(report["Found"], "2 vortex centres")
        self.assertRegex(report["Cleaned"], r"^\d{3} of 4,096 vectors replaced, 0 left out; noise 0.0[12]")
        self.assert_finds_pair(json.loads(Path(report["Summary"]).read_text())["steps"][0], 1e-3)
        error = self.pressure_in("pair-pressure.vti") / 998 - PAIR.pressure()
        self.assertLess(np.ptp(error) / 2, 0.03 * np.ptp(PAIR.pressure()))
        self.assertGreater(coloured_share(read_png(self.output / "pair-pressure.png")), 0.3)
        self.assert_state_shows_picture(report)

    def test_a_rigid_rotation_has_its_centre(self):
        x, y = PAIR.points[:, :2].T
        turning = np.column_stack([28.4 - y, x - 35.3]) / 32
        header = 'VARIABLES="X mm","Y mm","U m/s","V m/s"\nZONE I=64, J=64, F=POINT'
        for noise, options in ((0, ("--array", "U m_s,V m_s")), (0.02, ())):
            with self.subTest(noise):
                vectors = turning + np.random.default_rng(0).normal(0, noise, turning.shape)
                cores = self.step(self.save("rigid.dat", header, vectors), *options)["cores"]
                centres = [each["position"][:2] for each in cores["centres"]]
                np.testing.assert_allclose(1e3 * np.array(centres), [[35.3, 28.4]], atol=0.5)

    def test_each_ending(self):
        zone = "\nZONE I=64, J=64, F=POINT"
        for name, header, metres in (
            ("a.txt", "# x\ty\tu\tv", 1),
            ("b.vec", f'VARIABLES="X mm","Y mm","U m/s","V m/s"{zone}', 1e-3),
            ("c.dat", f'VARIABLES="x [mm]","y [mm]","Vx [m/s]","Vy [m/s]"{zone}', 1e-3),
        ):
            with self.subTest(name):
                self.assert_finds_pair(self.step(self.save(name, header)), metres)

    def test_a_solvers_table_is_not_cleaned_and_keeps_its_mesh(self):
        radii, angles = (each.ravel() for each in np.meshgrid(np.linspace(1, 2, 9), np.linspace(0, 2, 15)))
        x, y = radii * np.cos(angles), radii * np.sin(angles)
        header = 'VARIABLES="X","Y","U","V","P"\nZONE I=9, J=15, F=POINT'
        np.savetxt(
            self.folder / "bend.tec", np.column_stack([x, y, -y, x, radii]), header=header, comments=""
        )
        step = self.step("bend.tec")
        self.assertEqual((step["cells"], step["cleaning"]), (8 * 14, None))
        self.assertIsNone(self.step(self.save("a.txt", "x y u v"), "--measured", "no")["cleaning"])

    def test_a_doubt_is_an_error_that_an_option_settles(self):
        name = self.save("pixels.txt", "x[px] y[px] u[m/s] v[m/s]")
        self.assert_fails(tool("run", name), "pixels.txt", "Line 1", "reader.length_unit")
        self.assert_finds_pair(self.step(name, "--set", "reader.length_unit=0.1 mm"), 1e-4)

    def test_a_series_with_the_time_derivative(self):
        for number in (9, 10, 11):
            self.save(f"run{number}.txt", "x[m] y[m] u[m/s] v[m/s]", np.full((4096, 2), [number, 0]))
        options = ["--outputs", "pressure,summary", "--set", "reader.frame_interval=0.5", "--time", "all"]
        self.assertEqual(self.step("run*.txt", *options)["time"], 1)
        np.testing.assert_allclose(np.diff(self.pressure_in("run-pressure_0001.vti")[:64]), -2, rtol=1e-5)
        self.assertEqual(self.step("run10.txt", "run11.txt", "run9.txt")["time"], 2)

    def test_the_real_files(self):
        if not (SHARED / "piv").is_dir():
            self.skipTest("the shared data is missing")
        self.assertEqual(self.step(SHARED / "piv" / "PIVchallengeCaseAvelField.txt")["cores"]["count"], 1)
        for name, cells in (("B00001.txt", 63 * 63), ("Run*.vec", 62 * 62), ("exp1_001_b.vec", 29 * 21)):
            with self.subTest(name):
                self.assertEqual(self.step(SHARED / "piv" / name)["cells"], cells)


class TestNetcdf(MeasuredTest):
    def save(self, order, length="mm"):
        """The last of three steps has the pair. Its y descends, and its holes hold a fill value."""
        steps = np.stack([0 * MEASURED, 0 * MEASURED, MEASURED]).reshape(3, 64, 64, 3)[:, ::-1]
        letters, units = "".join(name[0] for name in order), {"units": "m s-1", "_FillValue": -999}
        u, v = (np.einsum(f"tyx->{letters}", np.nan_to_num(steps[..., k], nan=-999)) for k in (0, 1))
        time = next(name for name in order if name[0] == "t")
        variables = {
            time: ([time], [0, 0.5, 1], {"units": "s"}),
            "x": (["x"], np.arange(64), {"units": length}),
            "y": (["y"], np.arange(64)[::-1], {"units": length}),
            "u": (order, u, units),
            "v": (order, v, units),
        }
        netcdf_classic.write(self.folder / "pair.nc", variables)
        return "pair.nc"

    def test_any_order_of_the_dimensions(self):
        for order in (("time", "y", "x"), ("time", "x", "y"), ("y", "x", "t"), ("x", "y", "t")):
            with self.subTest(order):
                step = self.step(self.save(order))
                self.assertEqual(step["time"], 1)
                self.assert_finds_pair(step, 1e-3)

    def test_the_state_shows_the_same(self):
        self.assert_state_shows_picture(self.assert_runs(self.save(("y", "x", "t"))))

    def test_units_that_do_not_match(self):
        self.assert_fails(tool("run", self.save(("time", "y", "x"), "pixel")), "reader.length_unit")


class TestMri(MeasuredTest):
    def test_noise_around_a_vessel_is_not_drawn(self):
        def scan(x, y, z):
            velocity = flows.pipe(np.column_stack([x.ravel(), y.ravel(), z.ravel()]), 0, (1, 0.5, 0.3), 0.35)[
                0
            ]
            noise = np.random.default_rng(0).normal(size=velocity.shape)
            return tuple(
                np.where(np.isnan(velocity), 0.6 * noise, velocity + 0.03 * noise).T.reshape(3, *x.shape)
            )

        write_image(self.folder / "aorta.vti", (36, 36, 36), U=scan)
        report = self.assert_runs("aorta.vti")
        summary = json.loads(Path(report["Summary"]).read_text())
        self.assertEqual((report["Found"], summary["view"]["isovalue"]), ("0 core lines", None))
        self.assertGreater(summary["steps"][0]["cleaning"]["missing"], 0.8 * 36**3)
        self.assertGreater(coloured_share(read_png(self.output / "aorta-pressure.png")), 0.02)
        self.assert_state_shows_picture(report)
