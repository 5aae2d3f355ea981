"""Each example ends with a number that is known exactly."""

import unittest
from math import pi, sqrt
from pathlib import Path

from contract.table import PROXIES
from remote import launch
from support.checks import for_each
from support.settings import settings

EXAMPLES = Path(__file__).resolve().parents[3] / "Examples"
# The exact value, and the relative error of the example's discretisation.
EXPECTED = {
    "advection": (3, 5e-2),
    "analytic_flow": (3, 1e-3),
    "boundaries": (50, 1e-3),
    "burgers": (8 * pi**2 * 4 * 0.05, 3e-2),
    "compressible_flow": (0.92745, 3e-3),  # Sod's.
    "front_tracking": (4 / 3 * pi * 1.5**3, 5e-3),
    "gradient": (sqrt(3) + 1, 1e-2),  # The vorticity of the ABC flow is its velocity.
    "helmholtz_decomposition": (-4 / 16, 1e-2),
    "himeno": (3.296794e-3, 1e-6),
    "incompressible_flow": (-0.214042, 1e-2),
    "interface_reconstruction": (4 * pi * 0.3**2, 1e-2),
    "karman_street": (0.1643, 5e-2),
    "particle_paths": (0.5, 1e-9),
    "phase_separation": ((pi / 4) ** 2 * (1 - (pi / 4) ** 2), 1e-2),
    "poisson": (1, 2e-3),
    "pressure_from_velocity": (1000, 1e-6),
    "stream_tracer": (10 * 0.5, 5e-3),
    "stream_tracer_with_custom_source": (0.5, 5e-3),
    "surface_curvature": (1 / 2, 3e-3),
    "vlasov_poisson": (0.225844, 1e-2),
    "volume_fractions": (2 / 3 * pi * 0.3**3, 1e-3),
    "vortex_cores": (2, 1e-9),
}
# One has a test of its own, which needs OpenFOAM.
OTHERS = {"alpha_from_stl", "common"}


class TestScripts(unittest.TestCase):
    def test_every_script_is_run_and_every_proxy_has_one(self):
        self.assertEqual({path.stem for path in EXAMPLES.glob("*.py")} - OTHERS, set(EXPECTED))
        subjects = {(EXAMPLES / f"{name}.py").read_text()[3:].partition(":")[0] for name in EXPECTED}
        self.assertEqual(subjects, {row.proxy for row in PROXIES})

    @for_each(EXPECTED)
    def test_result(self, name):
        command = [launch.program("pvpython"), "--dr", EXAMPLES / f"{name}.py"]
        printed = launch.finish(
            command, PV_PLUGIN_PATH=str(settings.plugin.parent), PYTHONDONTWRITEBYTECODE="1"
        )
        self.assertNotRegex(printed, r"WARN\||ERR\|")
        exact, tolerance = EXPECTED[name]
        self.assertAlmostEqual(float(printed.split()[-1]) / exact, 1, delta=tolerance)
