"""Times Gyre's filters beside their targets and ParaView's own filters.

    pvpython bench.py --plugin Gyre.so
    mpirun -n 4 --bind-to none pvbatch --symmetric bench.py --plugin Gyre.so    # the streamlines only

The exit status is 1 if a result is wrong. A missed target is only marked, since times depend on the machine.
"""

import argparse
import dataclasses
import json
import math
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from paraview import simple

import front_scenes
import fronts
import himeno
import lines
import materials
import measure
import poisson_cases
import set_alpha_field
from cases import CASES, MESHES, REFERENCE_MESH, REFERENCE_RESOLUTION
from line_cases import line_cases
from report import Row, tables


def positive(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError("must be 1 or more")
    return int(text)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--plugin", type=Path, required=True, help="the path of Gyre.so")
    parser.add_argument("--resolution", type=positive, default=REFERENCE_RESOLUTION, help="cubes a side")
    parser.add_argument("--devices", nargs="+", choices=["CPU", "CUDA"], help="default: each one present")
    parser.add_argument("--meshes", nargs="+", choices=MESHES, default=[REFERENCE_MESH])
    parser.add_argument(
        "--no-stock", action="store_true", help="leave out ParaView's, OpenFOAM's and hypre's slow runs"
    )
    parser.add_argument("--cases", default="", metavar="TEXT", help="only those whose label holds this")
    parser.add_argument(
        "--data", type=Path, default=Path(__file__).resolve().parents[3] / "shared" / "data", help="real data"
    )
    parser.add_argument("--repeats", type=positive, default=5, help="updates for each median")
    parser.add_argument("--json", type=Path, metavar="FILE", help="also write the figures here")
    return parser.parse_args()


def say(text: str) -> None:
    # pvpython's own sys.stdout goes through VTK's output window, and is not flushed.
    if measure.rank() == 0:
        print(text, file=sys.__stdout__, flush=True)


def devices_present() -> list[str]:
    if not measure.has_gpu():
        return ["CPU"]
    with measure.temporary(measure.proxies["GyreTestFlow"], Resolution=2, Device="CUDA") as probe:
        probe.UpdatePipeline()
        if measure.output_of(probe).GetNumberOfCells():
            return ["CUDA", "CPU"]
    say("There is a GPU, but this plugin cannot use it: timing the CPU only.")
    return ["CPU"]


def run_mesh(mesh: str, devices: list[str], arguments: argparse.Namespace) -> list[Row]:
    resolution: int = arguments.resolution
    is_reference = (mesh, resolution) == (REFERENCE_MESH, REFERENCE_RESOLUTION)
    step = 2 * math.pi / resolution
    rows: list[Row] = []
    cases = [case for case in CASES if arguments.cases in case.label]
    if not cases or measure.rank_count() > 1:
        return rows
    say(f"Making {mesh} at resolution {resolution}")
    flow = {"Flow": "ABC", "CellType": mesh, "Resolution": resolution}
    with measure.temporary(measure.proxies["GyreTestFlow"], **flow) as source:
        threads = measure.cpu_threads(source)
        cells = measure.output_of(source).GetNumberOfCells()
        for case in cases:
            for device in devices:
                measured = measure.measure(case, source, device, arguments.repeats)
                targets = case.targets if is_reference else None
                rows.append(Row(case.label, mesh, cells, measured, case.tolerance * step, targets))
                times = f"{measured.new_mesh.update:.1f} ms, unchanged {measured.same_mesh.update:.1f} ms"
                say(f"  {case.label}, {measured.device}: {times}")
        # Last, so that its threads and the links that it leaves on the mesh touch no figure of Gyre's.
        for case in cases:
            if case.stock and not arguments.no_stock:
                elapsed = measure.stock_ms(case.stock, case.stock_properties, source, threads)
                say(f"  {case.label}, ParaView's {case.stock} ({threads} threads): {elapsed:.0f} ms")
                for row in rows:
                    if row.case == case.label:
                        row.stock_ms = elapsed
    return rows


def run_lines(devices: list[str], arguments: argparse.Namespace) -> list[lines.LineRow]:
    rows: list[lines.LineRow] = []
    for case in line_cases(
        arguments.resolution, arguments.resolution == REFERENCE_RESOLUTION, arguments.data
    ):
        if arguments.cases in case.label:
            say(f"Timing {case.label}")
            for row in lines.run_case(case, devices, arguments.repeats, not arguments.no_stock):
                say("  " + " | ".join(lines.cells_of(row)))
                rows.append(row)
    return rows


def run_materials(devices: list[str], arguments: argparse.Namespace) -> list[materials.MaterialRow]:
    rows: list[materials.MaterialRow] = []
    is_reference = arguments.resolution == REFERENCE_RESOLUTION
    for case in materials.CASES:
        if arguments.cases in case.label and measure.rank_count() == 1:
            say(f"Timing {case.label}")
            for row in materials.run_case(
                case, arguments.resolution, devices, arguments.repeats, is_reference
            ):
                say("  " + " | ".join(materials.cells_of(row)))
                rows.append(row)
    return rows


def run_fronts(devices: list[str], arguments: argparse.Namespace) -> list[fronts.FrontRow]:
    rows: list[fronts.FrontRow] = []
    for case in fronts.CASES:
        if arguments.cases in case.label and is_full_size_and_serial(arguments):
            for row in fronts.run_case(case, devices, arguments.repeats):
                say("  " + " | ".join(fronts.cells_of(row)))
                rows.append(row)
    return rows


def run_scenes(devices: list[str], arguments: argparse.Namespace) -> list[front_scenes.SceneRow]:
    return [
        row
        for scene in front_scenes.SCENES
        if arguments.cases in scene.label and is_full_size_and_serial(arguments)
        for row in front_scenes.run_scene(scene, devices, arguments.repeats)
    ]


def run_curvature(devices: list[str], arguments: argparse.Namespace) -> list[fronts.CurvatureRow]:
    if arguments.cases in fronts.CURVATURE and is_full_size_and_serial(arguments):
        return fronts.run_curvature(devices, arguments.repeats, not arguments.no_stock)
    return []


def run_poisson(devices: list[str], arguments: argparse.Namespace) -> list[poisson_cases.PoissonRow]:
    rows: list[poisson_cases.PoissonRow] = []
    for case in poisson_cases.CASES:
        if arguments.cases in case.label and is_full_size_and_serial(arguments):
            for row in poisson_cases.run_case(case, devices, arguments.repeats, not arguments.no_stock):
                say("  " + " | ".join(poisson_cases.cells_of(row)))
                rows.append(row)
    return rows


def run_himeno(devices: list[str], arguments: argparse.Namespace) -> list[himeno.HimenoRow]:
    is_wanted = arguments.cases in himeno.LABEL and is_full_size_and_serial(arguments)
    return himeno.run(devices, arguments.repeats) if is_wanted else []


def is_full_size_and_serial(arguments: argparse.Namespace) -> bool:
    return bool(arguments.resolution == REFERENCE_RESOLUTION) and measure.rank_count() == 1


def run_openfoam(arguments: argparse.Namespace) -> None:
    is_wanted = arguments.cases in set_alpha_field.LABEL and not arguments.no_stock
    if is_wanted and is_full_size_and_serial(arguments):
        missing = "OpenFOAM is not installed, so setAlphaField is left out."
        say("\n" + (set_alpha_field.table(arguments.repeats) if set_alpha_field.is_installed() else missing))


def main() -> int:
    arguments = parse_arguments()
    simple.LoadPlugin(str(arguments.plugin.resolve()))
    devices = arguments.devices or devices_present()
    sections: list[tuple[list[Any], Callable[[list[Any]], str]]] = [
        ([row for mesh in arguments.meshes for row in run_mesh(mesh, devices, arguments)], tables),
        (run_lines(devices, arguments), lines.table),
        (run_materials(devices, arguments), materials.table),
        (run_fronts(devices, arguments), fronts.table),
        (run_scenes(devices, arguments), front_scenes.table),
        (run_curvature(devices, arguments), fronts.curvature_table),
        (run_poisson(devices, arguments), poisson_cases.table),
        (run_himeno(devices, arguments), himeno.table),
    ]
    every = [row for rows, _ in sections for row in rows]
    if arguments.json and measure.rank() == 0:
        arguments.json.write_text(json.dumps([dataclasses.asdict(row) for row in every], indent=2) + "\n")
    for rows, table in sections:
        if rows:
            say("\n" + table(rows))
    run_openfoam(arguments)
    return 0 if all(row.is_right for row in every) else 1


if __name__ == "__main__":
    # Even sys.exit(0) would skip pvbatch's own ending.
    if status := main():
        sys.exit(status)
