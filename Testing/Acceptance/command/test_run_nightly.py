"""What a nightly job needs of gyre run: time steps, a fixed view, a summary and an honest exit status."""

import functools
import json
import os
import pty
import signal
import subprocess
import time
from pathlib import Path

import numpy as np
from vtkmodules.util.numpy_support import vtk_to_numpy

from harness import ToolTest, read_data, read_png, tool, vortex, write_image

TIMES = (0.1, 0.2, 0.3, 0.4, 0.5)


def vorticity_in(path):
    return round(vtk_to_numpy(read_data(path).GetPointData().GetArray("Vorticity"))[:, 2].mean(), 9)


def spin(t, x, y, z):
    """A solid body whose vorticity is twice the time."""
    return t * (0.01 - y), t * (x - 0.02), t + 0 * z


def growing(t, x, y, z):
    return t * np.array(vortex(x, y, z))


def travelling(t, x, y, z):
    """In a stream that is several times its swirl."""
    return np.add(vortex(x - t, y, z), [[1], [0], [0]])


class NightlyTest(ToolTest):
    def series(self, times=TIMES, velocity=spin, size=(5, 5, 5)):
        for each in times:
            write_image(self.folder / f"{each}.vti", size, U=functools.partial(velocity, each))
        steps = "".join(f'<DataSet timestep="{each}" file="{each}.vti"/>' for each in times)
        (self.folder / "spin.pvd").write_text(
            f'<VTKFile type="Collection"><Collection>{steps}</Collection></VTKFile>'
        )
        return "spin.pvd"

    def flow(self, name="flow", scale=1):
        return write_image(
            self.folder / f"{name}.vti", (17, 17, 9), U=lambda *x: scale * np.array(vortex(*x))
        )

    def summary(self, name):
        return json.loads((self.output / f"{name}-summary.json").read_text())

    def summary_of(self, path, *options):
        result = self.execute(tool("run", path, *options))
        self.assertEqual(result.returncode, 0, result.stderr)
        return self.summary(Path(path).stem)

    def test_time_steps(self):
        for options, expected in (
            ([], [0.5]),
            (["--time", "0.2"], [0.2]),
            (["--time", "0.15:0.4"], [0.2, 0.3, 0.4]),
            (["--time", "all", "--every", "2"], [0.1, 0.3, 0.5]),
        ):
            with self.subTest(options):
                steps = self.summary_of(self.series(), "--outputs", "gradient,summary", *options)["steps"]
                self.assertEqual([step["time"] for step in steps], expected)
                self.assertEqual([vorticity_in(step["files"]["gradient"]) / 2 for step in steps], expected)
        self.assert_fails(tool("run", "spin.pvd", "--time", "7:"), "nearest are 0.4 and 0.5", status=2)

    def test_a_series_has_a_picture_a_step_and_one_state(self):
        steps = self.summary_of(self.series(TIMES[:2], growing, (17, 17, 9)), "--time", "all")["steps"]
        self.assertEqual([step["cores"]["count"] for step in steps], [1, 1])
        self.assertEqual(len(list(self.output.glob("*.png"))), 2)
        self.assertEqual(["state" in step["files"] for step in steps], [False, True])

    def test_a_vortex_that_travels_is_found(self):
        for step in self.summary_of(self.series(TIMES, travelling, (41, 41, 1)), "--time", "0.4:")["steps"]:
            self.assertEqual((step["cores"]["count"], step["cores"]["criterion"]), (1, "Swirl Ridge"))
            centre = read_data(step["files"]["cores"]).GetPoint(0)
            np.testing.assert_allclose(centre[:2], (step["time"], 0), atol=0.01)

    def test_a_run_that_has_converged_is_steady(self):
        path = self.series(TIMES, lambda t, *x: growing(1 + 1e-3 * t, *x), (17, 17, 9))
        (step,) = self.summary_of(path, "--outputs", "cores,summary")["steps"]
        self.assertEqual((step["cores"]["count"], step["cores"]["criterion"]), (1, "Sujudi-Haimes"))

    def test_only_what_is_asked_for_is_written(self):
        self.summary_of(self.flow(), "--outputs", "cores,summary")
        self.assertEqual(
            {path.name for path in self.output.glob("[!.]*")}, {"flow-cores.vtp", "flow-summary.json"}
        )

    def test_properties_from_the_file_and_the_command_line(self):
        (self.folder / "job.toml").write_text(
            'outputs = ["data", "summary"]\n[gradient]\ncompute_divergence = true\n'
            "[cores]\nminimum_points = 999\n"
        )
        (step,) = self.summary_of(self.flow(), "--config", "job.toml")["steps"]
        self.assertTrue(read_data(step["files"]["gradient"]).GetPointData().HasArray("Divergence"))
        self.assertEqual(step["cores"]["count"], 0)
        (step,) = self.summary_of(self.flow(), "--config", "job.toml", "--set", "cores.MinimumPoints=2")[
            "steps"
        ]
        self.assertEqual(step["cores"]["count"], 1)

    def test_two_nights_share_a_view(self):
        options = ("--outputs", "picture,summary")
        first = self.summary_of(self.flow("first"), *options)
        free = self.summary_of(self.flow("second", 3), *options)
        fixed = self.summary_of("second.vti", *options, "--view", self.output / "first-summary.json")
        self.assertEqual(fixed["view"], first["view"])
        self.assertAlmostEqual(free["view"]["isovalue"] / first["view"]["isovalue"], 9, delta=1)

    def test_the_camera_looks_where_it_is_told(self):
        camera = "0.5,0,9, 0.5,0,0, 0,1,0, 2"
        summary = self.summary_of(
            self.flow(), "--outputs", "picture,summary", "--camera", camera, "--isovalue", "1e9"
        )
        red, green, _ = read_png(summary["steps"][0]["files"]["picture"]).transpose(2, 0, 1).astype(int)
        rows, columns = np.nonzero((red > green + 60)[120:])
        np.testing.assert_allclose((columns.mean(), 120 + rows.mean()), (700 - 0.5 * 900 / 4, 450), atol=4)

    def test_a_blank_picture_is_a_failure(self):
        self.summary_of(self.flow())
        self.assert_fails(tool("run", "flow.vti", "--camera", "99,0,9,99,0,0,0,1,0,1"), "blank", status=4)
        summary = self.summary("flow")
        self.assertEqual((summary["status"], summary["exit_code"]), ("failed", 4))
        self.assertEqual(list(self.output.glob("*.png")), [])

    def test_no_opengl_is_a_failure(self):
        self.environment = self.environment | dict.fromkeys(
            ("__GLX_VENDOR_LIBRARY_NAME", "__EGL_VENDOR_LIBRARY_FILENAMES", "LIBGL_DRIVERS_PATH"), "absent"
        )
        # ParaView 6 falls back on OSMesa.
        for version in ("", ".6", ".8"):
            (self.folder / f"libOSMesa.so{version}").touch()
        self.environment["LD_LIBRARY_PATH"] = f"{self.folder}:{self.environment.get('LD_LIBRARY_PATH', '')}"
        self.assert_fails(tool("run", self.flow()), status=4)
        self.assertNotEqual(self.summary("flow")["status"], "done")

    def test_a_night_that_fails_does_not_leave_the_last_ones_success(self):
        self.summary_of(self.flow(), "--outputs", "summary")
        (self.folder / "flow.vti").write_text("<VTKFile")
        self.assert_fails(tool("run", "flow.vti"), "cannot read")
        self.assertEqual(self.summary("flow")["status"], "failed")

    def test_a_terminal_gets_a_progress_bar(self):
        ours, theirs = pty.openpty()
        self.addCleanup(os.close, ours)
        command = tool("run", self.flow(), "--outputs", "cores")
        subprocess.run(command, cwd=self.folder, stdout=subprocess.DEVNULL, stderr=theirs, check=True)
        os.close(theirs)
        self.assertRegex(os.read(ours, 1 << 16).decode(), r"\[#+\.+\] +\d+% gradient")

    def test_ctrl_c(self):
        command = tool("run", self.series(range(1, 200)), "--time", "all", "--outputs", "picture,summary")
        with subprocess.Popen(
            command, cwd=self.folder, env=self.environment, stdout=subprocess.DEVNULL, start_new_session=True
        ) as process:
            while process.poll() is None and not list(self.output.glob("*.png")):
                time.sleep(0.05)
            os.killpg(process.pid, signal.SIGINT)
        self.assertEqual((process.returncode, self.summary("spin")["exit_code"]), (130, 130))
