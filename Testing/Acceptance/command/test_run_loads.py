"""gyre run's forces, flow balance and picture of skin friction."""

import json
from pathlib import Path

import numpy as np

from harness import ToolTest, coloured_share, read_png, tool, vortex, write_image


class LoadsTest(ToolTest):
    def floor(self, name="floor", rate=2):
        """A shear flow over the wall y = -1, whose area is 4, under a pressure of 3."""
        return write_image(
            self.folder / f"{name}.vti",
            (9, 9, 9),
            U=lambda x, y, z: (rate * (1 + y) * (1 + z / 2), 0 * y, 0 * z),
            p=lambda x, y, z: 3 + 0 * x,
        )

    def summary_of(self, path, *options):
        result = self.execute(tool("run", path, *options))
        self.assertEqual(result.returncode, 0, result.stderr)
        self.said = result.stdout
        return json.loads((self.output / f"{path.stem}-summary.json").read_text())

    def test_the_summary_has_the_forces_and_the_balance(self):
        fluid = ("--set", "loads.viscosity=0.25", "--set", "flow.density=5")
        (step,) = self.summary_of(self.floor(), "--outputs", "summary", *fluid)["steps"]
        total = step["forces"]["total"]
        np.testing.assert_allclose(total["viscous_force"], [0.25 * 2 * 4, 0, 0], atol=1e-12)
        np.testing.assert_allclose(total["pressure_force"], [0, -3 * 4, 0], atol=1e-12)
        rates = sorted(row["flow_rate"] for row in step["flow"]["rates"].values())
        np.testing.assert_allclose(rates, [-8, 8])
        np.testing.assert_allclose(
            [step["flow"][key] for key in ("inflow", "outflow", "imbalance")], [40, 40, 0], atol=1e-12
        )
        self.assertIn("40 in, 40 out", self.said)

    def test_without_a_viscosity_there_is_a_picture_and_no_force(self):
        (step,) = self.summary_of(self.floor(), "--outputs", "friction,summary")["steps"]
        self.assertIsNone(step["forces"])
        self.assertIn("--set loads.viscosity", self.said)
        self.assertGreater(coloured_share(read_png(step["files"]["friction"])[120:]), 0.05)

    def test_two_nights_share_the_scale_of_friction(self):
        options = ("--outputs", "friction,summary")
        first = self.summary_of(self.floor("first"), *options)["friction_view"]
        free = self.summary_of(self.floor("second", 6), *options)["friction_view"]
        np.testing.assert_allclose(free["range"], np.multiply(first["range"], 3), rtol=0.05)
        view = ("--view", self.output / "first-summary.json")
        self.assertEqual(self.summary_of(self.floor("second", 6), *options, *view)["friction_view"], first)

    def test_a_flow_without_walls(self):
        (step,) = self.summary_of(self.floor("flow"))["steps"]
        picture = Path(step["files"]["friction"])
        self.assertTrue(picture.is_file())
        free = write_image(self.folder / "flow.vti", (9, 9, 9), U=lambda *x: np.add(vortex(*x), 1))
        (step,) = self.summary_of(free)["steps"]
        self.assertEqual(
            (step["forces"], "friction" in step["files"], picture.exists()), (None, False, False)
        )
        self.assert_fails(tool("run", free, "--outputs", "friction"), "no walls", status=4)

    def test_an_unknown_patch_fails_the_run(self):
        command = tool("run", self.floor(), "--outputs", "friction", "--set", "loads.patches=wing")
        self.assert_fails(command, "wing", status=3)
