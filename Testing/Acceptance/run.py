"""Runs Gyre's Python tests, with or without CTest.

    pvpython run.py --plugin Gyre.so --device CPU [NAME...]
    mpirun -n 4 --oversubscribe --bind-to none pvbatch --symmetric run.py --plugin Gyre.so --device CPU ranks

A NAME is a folder (contract), a module (contract.test_cells), a class or one test. Without any, all run but
those in ranks and remote. The exit status is 77 when the device is absent or every test was skipped.

The plugin is Gyre.so or GyrePlugin.py. To compare them bit for bit, give one run --digests and the other
--same-as, with the same file.
"""

import argparse
import faulthandler
import json
import signal
import sys
import unittest
from pathlib import Path

from support import digests
from support.settings import settings

HERE = Path(__file__).resolve().parent
SKIPPED = 77


class Result(unittest.TextTestResult):
    """Counts passes, since unittest calls a run successful even if it skipped everything."""

    passes = 0
    notes_digests = False

    def startTest(self, test):
        super().startTest(test)
        digests.current_test = test.id() if self.notes_digests else None

    def addSuccess(self, test):
        super().addSuccess(test)
        self.passes += 1

    def addSubTest(self, test, subtest, err):
        super().addSubTest(test, subtest, err)
        self.passes += err is None


def parse_arguments():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--plugin", type=Path, required=True, help="the path of the plugin")
    parser.add_argument("--digests", type=Path, help="a file to write the digests of all outputs to")
    parser.add_argument("--same-as", type=Path, help="such a file, which these outputs must match")
    parser.add_argument("--client-plugin", type=Path, help="a Gyre.so without CUDA, to drive a server with")
    parser.add_argument("--device", choices=["CPU", "CUDA"], default="CPU")
    parser.add_argument("--data", type=Path, default=HERE.parents[2] / "shared" / "data", help="real data")
    parser.add_argument("--cpu-only-build", action="store_true", help="the plugin was built without CUDA")
    parser.add_argument(
        "names",
        nargs="*",
        default=[
            "support",
            "contract",
            "boundaries",
            "gradient",
            "cores",
            "streamlines",
            "materials",
            "fronts",
            "poisson",
            "sources",
            "reliability",
        ],
    )
    return parser.parse_args()


def expand(name):
    if not (HERE / name).is_dir():
        return [name]
    return [f"{Path(name).name}.{path.stem}" for path in sorted((HERE / name).glob("test_*.py"))]


def die_plainly_on_signals():
    """ParaView's handlers allocate, so after a crash inside malloc they hang, even past a SIGTERM."""
    for number in (signal.SIGABRT, signal.SIGBUS, signal.SIGFPE, signal.SIGSEGV, signal.SIGTERM):
        signal.signal(number, signal.SIG_DFL)
    faulthandler.enable()
    faulthandler.register(signal.SIGTERM, chain=True)


def has_same_bits(arguments, rank):
    """Each rank has a file of its own."""
    if arguments.digests:
        Path(f"{arguments.digests}.{rank}").write_text(json.dumps(digests.by_test))
    if not arguments.same_as:
        return True
    differing = digests.differences(json.loads(Path(f"{arguments.same_as}.{rank}").read_text()))
    for test in differing:
        print(f"The front ends differ in {test}")
    return not differing


def main():
    # pvpython sends print() through the VTK output window, which the tests take over.
    sys.stdout, sys.stderr = sys.__stdout__, sys.__stderr__
    die_plainly_on_signals()
    arguments = parse_arguments()
    settings.plugin = arguments.plugin.resolve()
    settings.client_plugin = (arguments.client_plugin or settings.client_plugin).resolve()
    settings.device = arguments.device
    settings.data = arguments.data
    settings.cpu_only_build = arguments.cpu_only_build
    if settings.device == "CUDA" and not settings.has_gpu:
        print("Skipped:", "the plugin was built without CUDA" if settings.cpu_only_build else "no NVIDIA GPU")
        return SKIPPED

    from support import pipeline  # Late, so that a skip does not wait for ParaView's modules.

    pipeline.start()
    names = [module for name in arguments.names for module in expand(name)]
    Result.notes_digests = bool(arguments.digests or arguments.same_as)
    runner = unittest.TextTestRunner(verbosity=2 if pipeline.rank() == 0 else 0, resultclass=Result)
    result = runner.run(unittest.defaultTestLoader.loadTestsFromNames(names))
    is_same = has_same_bits(arguments, pipeline.rank())
    pipeline.wait_for_other_ranks()
    if not (result.wasSuccessful() and is_same) or result.testsRun + len(result.skipped) == 0:
        return 1
    return 0 if result.passes else SKIPPED


if __name__ == "__main__":
    # Even sys.exit(0) would skip pvbatch's own ending, which releases the other ranks.
    if status := main():
        sys.exit(status)
