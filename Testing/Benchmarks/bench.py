"""Times Gyre's filters beside their targets and ParaView's own filters.

    pvpython bench.py --plugin Gyre.so
    mpirun -n 4 --bind-to none pvbatch --symmetric bench.py --plugin Gyre.so    # the streamlines only

The exit status is 1 if a result is wrong. A missed target is only marked, since times depend on the machine.
"""

import argparse
import dataclasses
import itertools
import json
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from paraview import simple

sys.path.append(str(Path(__file__).resolve().parents[1] / "Reference"))

import auto_choice
import case_boundaries
import copy_rates
import extraction
import foam_forces
import front_ends
import front_scenes
import fronts
import himeno
import lines
import loads
import materials
import measure
import mesh_cases
import piv
import poisson_cases
import precision_study
import rank_study
import report
import set_alpha_field
import solver_speeds
import solver_validations
import studies
import unsteady
import vtk_peer
from cases import CASES, MESHES, REFERENCE_MESH, REFERENCE_RESOLUTION
from line_cases import line_cases
from measure import Timing
from meshes import Mesh
from report import Row

Section = tuple[list[Any], Callable[[list[Any]], str]]  # Rows, and what makes their table.
STUDIES = ("growth", "order", "threads", "ranks", "sizes", "auto", "python", "vtk", "precision")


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
    parser.add_argument("--precisions", nargs="+", choices=["Double", "Single"], default=["Double"])
    parser.add_argument("--orders", nargs="+", choices=["Ordered", "Shuffled"], default=["Ordered"])
    parser.add_argument(
        "--studies", nargs="+", choices=STUDIES, help="run these in place of the usual tables"
    )
    parser.add_argument("--no-stock", action="store_true", help="leave out the slow runs of other programs")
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
    if not copy_rates.has_gpu():
        return ["CPU"]
    with measure.temporary(measure.proxies["GyreTestFlow"], Resolution=2, Device="CUDA") as probe:
        probe.UpdatePipeline()
        if measure.output_of(probe).GetNumberOfCells():
            return ["CUDA", "CPU"]
    say("There is a GPU, but this plugin cannot use it: timing the CPU only.")
    return ["CPU"]


def meshes_of(arguments: argparse.Namespace) -> list[Mesh]:
    choices = itertools.product(arguments.meshes, arguments.precisions, arguments.orders)
    return [
        Mesh(cell_type, arguments.resolution, precision, order == "Shuffled")
        for cell_type, precision, order in choices
        if (cell_type, order) != ("Image", "Shuffled")
    ]


def run_mesh(mesh: Mesh, devices: list[str], arguments: argparse.Namespace) -> list[Row]:
    rows: list[Row] = []
    cases = [case for case in CASES if arguments.cases in case.label]
    if not cases or measure.rank_count() > 1:
        return rows
    say(f"Making {mesh.label} at resolution {mesh.resolution}")
    with mesh.source() as source:
        cells = measure.output_of(source).GetNumberOfCells()
        for case in cases:
            for device in devices:
                measured = measure.measure(case, source, device, arguments.repeats)
                targets = case.targets if mesh == Mesh() else None
                rows.append(Row(case.label, mesh.label, cells, measured, case.tolerance * mesh.step, targets))
                times = f"{measured.new_mesh.update:.1f} ms, unchanged {measured.same_mesh.update:.1f} ms"
                say(f"  {case.label}, {measured.device}: {times}")
        # Last, so that its threads and the links that it leaves on the mesh touch no figure of Gyre's.
        for case in cases:
            if case.stock and not arguments.no_stock:
                elapsed = measure.stock_ms(case.stock, case.stock_properties, source)
                threads = measure.cpu_threads()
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


def run_meshes(devices: list[str], arguments: argparse.Namespace) -> list[mesh_cases.MeshRow]:
    rows: list[mesh_cases.MeshRow] = []
    for label, run in (
        (mesh_cases.AMR, mesh_cases.run_amr),
        (mesh_cases.HIGH_ORDER, mesh_cases.run_high_order),
    ):
        if arguments.cases in label and measure.rank_count() == 1:
            for row in run(arguments.resolution, devices, arguments.repeats):
                say("  " + " | ".join(mesh_cases.cells_of(row)))
                rows.append(row)
    return rows


def run_module(module: Any, devices: list[str], arguments: argparse.Namespace) -> Section:
    """For a module with the functions run(), cells_of() and table(), whose cases take one rank."""
    rows = []
    if measure.rank_count() == 1:
        for row in module.run(arguments.resolution, devices, arguments.repeats, arguments.cases):
            say("  " + " | ".join(module.cells_of(row)))
            rows.append(row)
    return rows, module.table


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


def run_reading(arguments: argparse.Namespace) -> list[case_boundaries.ReadingRow]:
    is_wanted = arguments.cases in case_boundaries.LABEL and is_full_size_and_serial(arguments)
    return case_boundaries.run(arguments.data, arguments.repeats) if is_wanted else []


def run_solver_speeds(devices: list[str], arguments: argparse.Namespace) -> list[solver_speeds.SpeedRow]:
    return [
        solver_speeds.run_case(case, device)
        for case in solver_speeds.CASES
        if arguments.cases in f"solver speed: {case.label}" and is_full_size_and_serial(arguments)
        for device in devices
        if device == "CUDA" or not case.bytes_a_step
    ]


def run_validations(devices: list[str], arguments: argparse.Namespace) -> list[solver_validations.Finding]:
    return [
        finding
        for label, validate in solver_validations.VALIDATIONS.items()
        if arguments.cases in f"solver validation: {label}" and is_full_size_and_serial(arguments)
        for finding in validate(devices[0])
    ]


def is_full_size_and_serial(arguments: argparse.Namespace) -> bool:
    return bool(arguments.resolution == REFERENCE_RESOLUTION) and measure.rank_count() == 1


def run_openfoam(arguments: argparse.Namespace) -> None:
    tables: dict[str, Callable[[], str]] = {
        set_alpha_field.LABEL: lambda: set_alpha_field.table(arguments.repeats),
        foam_forces.LABEL: lambda: foam_forces.table(arguments.data),
    }
    for label, table in tables.items():
        is_wanted = arguments.cases in label and not arguments.no_stock and not arguments.studies
        if is_wanted and is_full_size_and_serial(arguments):
            say(
                "\n"
                + (
                    table()
                    if set_alpha_field.is_installed()
                    else f"OpenFOAM is not installed, so this is left out: {label}"
                )
            )


def run_studies(
    names: list[str], devices: list[str], arguments: argparse.Namespace
) -> list[studies.Comparison]:
    if "vtk" in names and not vtk_peer.PYTHON.exists():
        say(vtk_peer.MISSING)
        names = [name for name in names if name != "vtk"]
    by_name: dict[str, Callable[[studies.Plan], Iterator[studies.Comparison]]] = {
        "growth": studies.growth,
        "order": studies.order,
        "threads": studies.threads,
        "ranks": lambda plan: rank_study.study(plan, arguments.plugin.resolve()),
        "sizes": studies.paper_sizes,
        "auto": lambda plan: auto_choice.study(plan, arguments.plugin.resolve()),
        "python": lambda plan: front_ends.study(plan, arguments.plugin.resolve()),
        "vtk": vtk_peer.study,
    }
    plan = studies.Plan(Mesh(resolution=arguments.resolution), devices, arguments.repeats, arguments.cases)
    rows = []
    for name in names if measure.rank_count() == 1 else []:
        for row in by_name[name](plan):
            say("  " + " | ".join(studies.cells_of(row)))
            rows.append(row)
    return rows


def run_precision(devices: list[str], arguments: argparse.Namespace) -> list[precision_study.PrecisionRow]:
    if "precision" not in arguments.studies or measure.rank_count() > 1:
        return []
    mesh, plugin = Mesh(resolution=arguments.resolution), arguments.plugin.resolve()
    return list(precision_study.run(mesh, devices, arguments.repeats, arguments.cases, plugin))


def usual_sections(devices: list[str], arguments: argparse.Namespace) -> list[Section]:
    return [
        ([row for mesh in meshes_of(arguments) for row in run_mesh(mesh, devices, arguments)], report.table),
        (run_lines(devices, arguments), lines.table),
        (run_meshes(devices, arguments), mesh_cases.table),
        *(run_module(module, devices, arguments) for module in (extraction, loads, unsteady, piv)),
        (run_reading(arguments), case_boundaries.table),
        (run_materials(devices, arguments), materials.table),
        (run_fronts(devices, arguments), fronts.table),
        (run_scenes(devices, arguments), front_scenes.table),
        (run_curvature(devices, arguments), fronts.curvature_table),
        (run_poisson(devices, arguments), poisson_cases.table),
        (run_himeno(devices, arguments), himeno.table),
        (run_solver_speeds(devices, arguments), solver_speeds.table),
        (run_validations(devices, arguments), solver_validations.table),
        (run_studies([] if arguments.no_stock else ["vtk"], devices, arguments), studies.table),
    ]


def updates_of(rows: list[Any]) -> Iterator[tuple[str, str, Timing, Timing]]:
    for row in rows:
        if isinstance(row, Row):
            yield (
                f"{row.case}, {row.mesh}",
                row.measured.device,
                row.measured.new_mesh,
                row.measured.same_mesh,
            )
        elif isinstance(row, lines.LineRow):
            yield row.case, row.device, row.new_mesh, row.same_mesh
        elif isinstance(row, materials.MaterialRow | poisson_cases.PoissonRow):
            yield row.case.label, row.device, row.new_mesh, row.same_mesh
        elif isinstance(row, fronts.CurvatureRow) and row.timings:
            yield fronts.CURVATURE, row.device, *row.timings


def main() -> int:
    arguments = parse_arguments()
    simple.LoadPlugin(str(arguments.plugin.resolve()))
    devices = arguments.devices or devices_present()
    if measure.rank_count() == 1:
        say(copy_rates.describe(devices))
    if arguments.studies:
        names = [name for name in arguments.studies if name != "precision"]
        sections: list[Section] = [
            (run_studies(names, devices, arguments), studies.table),
            (run_precision(devices, arguments), precision_study.table),
        ]
    else:
        sections = usual_sections(devices, arguments)
    every = [row for rows, _ in sections for row in rows]
    if arguments.json and measure.rank() == 0:
        arguments.json.write_text(json.dumps([dataclasses.asdict(row) for row in every], indent=2) + "\n")
    if updates := list(updates_of(every)):
        say("\n" + report.details_table(updates))
    for rows, table in sections:
        if rows:
            say("\n" + table(rows))
    run_openfoam(arguments)
    return 0 if all(row.is_right for row in every) else 1


if __name__ == "__main__":
    # Even sys.exit(0) would skip pvbatch's own ending.
    if status := main():
        sys.exit(status)
