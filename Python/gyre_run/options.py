"""The command line of `run` and `gui`."""

import argparse
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
SAMPLE = ROOT / "Data" / "DeltaWing" / "DeltaWing.vtm"
OUTPUT = Path("gyre-output")
DEVICES = {name.lower(): name for name in ("Auto", "CPU", "CUDA")}


@dataclass(frozen=True)
class Options:
    command: str
    plugin: Path
    file: Path
    array: str | None
    device: str
    output: Path


def parse(arguments: list[str]) -> Options:
    parser = argparse.ArgumentParser(prog="./gyre")
    commands = parser.add_subparsers(dest="command", required=True)
    run = commands.add_parser(
        "run", description="Compute a flow's features, and write ParaView files and a picture."
    )
    gui = commands.add_parser(
        "gui", description="Show a flow's features in ParaView, or open a state (.pvsm) that run wrote."
    )
    for command in (run, gui):
        command.add_argument("--plugin", type=Path, required=True, help=argparse.SUPPRESS)
        command.add_argument(
            "file",
            metavar="FILE",
            nargs="?",
            type=Path,
            default=SAMPLE,
            help="anything ParaView reads, an OpenFOAM case folder, or either file of a PLOT3D pair "
            "(default: the delta wing)",
        )
        command.add_argument(
            "--array", metavar="NAME", help="the velocity: a vector, or its components as in U,V,W"
        )
        command.add_argument(
            "--device", type=str.lower, choices=DEVICES, default="auto", help="where to compute"
        )
    run.add_argument(
        "--output", metavar="DIR", type=Path, default=OUTPUT, help="where to write (default: %(default)s)"
    )
    gui.set_defaults(output=OUTPUT)
    found = parser.parse_args(arguments)
    return Options(
        command=found.command,
        plugin=found.plugin.absolute(),
        file=found.file.absolute(),
        array=found.array,
        device=DEVICES[found.device],
        output=found.output.absolute(),
    )
