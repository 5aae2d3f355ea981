"""./gyre gui in the real ParaView, judged by what reaches the screen."""

import struct
import subprocess
import time

import numpy as np

from harness import ToolTest, tool, vortex, write_image


def teal_share(screen):
    """The share of the view in the middle colours of the speed's scale, pale as the isosurface is."""
    dump = screen.read_bytes()
    width, height = struct.unpack_from(">II", dump, 16)  # the header of an X window dump
    pixels = np.frombuffer(dump[-4 * width * height :], np.uint8).reshape(height, width, 4)
    blue, green, red, _ = pixels[250:, 400:].T.astype(int)  # clear of the toolbars' and panels' green icons
    return np.mean((green > red + 25) & (green >= blue))


class GuiTest(ToolTest):
    def setUp(self):
        super().setUp()
        # ParaView keeps its settings there, and the user's are not the test's to read or change.
        settings = self.folder / "settings"
        self.environment = self.environment | {
            "XDG_CONFIG_HOME": str(settings),
            "XDG_RUNTIME_DIR": str(self.folder),
        }

    def assert_shows_vortices(self, *arguments):
        """Returns what was printed."""
        log = self.folder / "log"
        with (
            log.open("w") as stream,
            subprocess.Popen(
                tool("gui", *arguments), env=self.environment, stdout=stream, stderr=stream
            ) as paraview,
        ):
            try:
                deadline = time.monotonic() + 120
                while teal_share(self.screen) < 0.003:
                    self.assertIsNone(paraview.poll(), log.read_text())
                    self.assertLess(time.monotonic(), deadline, log.read_text())
                    time.sleep(0.5)
                return log.read_text()
            finally:
                paraview.kill()

    def test_sample(self):
        printed = self.assert_shows_vortices()
        self.assertRegex(
            printed,
            r"\AInput +DeltaWing.*\nVelocity .*\nGradient .* ms on (CPU|CUDA).*\n"
            r"Cores .*\nFound .*\nLines .*\nFound .*\n\Z",
        )

    def test_state_written_by_run(self):
        report = self.assert_runs(write_image(self.folder / "vortex.vti", (17, 17, 9), Velocity=vortex))
        self.assertEqual(self.assert_shows_vortices(report["State"]), "")

    def test_missing_file(self):
        self.assert_fails(tool("gui", "absent.vtu"), "does not exist")

    def test_file_without_a_velocity(self):
        flow = write_image(self.folder / "heat.vti", (5, 5, 5), T=lambda x, y, z: x)
        self.assert_fails(tool("gui", flow), "no velocity")
