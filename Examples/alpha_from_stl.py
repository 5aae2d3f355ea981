"""Sets an OpenFOAM phase fraction to each cell's exact share inside closed surfaces.

    pvpython alpha_from_stl.py --plugin Gyre.so CASE drop.stl

The case needs its mesh, and the field as an ASCII file in its folder 0. Only internalField is replaced.
"""

import argparse
import re
import sys
from pathlib import Path

from paraview import simple
from vtkmodules.util.numpy_support import vtk_to_numpy

INTERNAL_FIELD = re.compile(r"^\s*internalField\s[^;]*;", re.MULTILINE)


def fractions_inside(case: Path, surfaces: list[Path]) -> list[float]:
    """In the order of OpenFOAM's cells."""
    marker = case / "case.foam"
    marker.touch()
    mesh = simple.OpenFOAMReader(FileName=str(marker), MeshRegions=["internalMesh"], CellArrays=[])
    # Split polyhedra would add cells that OpenFOAM does not have. ParaView 6 never splits them.
    if "Decomposepolyhedra" in mesh.ListProperties():
        mesh.Decomposepolyhedra = 0
    fractions = simple.GyreVolumeFractions(
        Input=mesh,
        Surfaces=[simple.OpenDataFile(str(path)) for path in surfaces],
        Shapes="\n".join(f"surface in 1 {index}" for index in range(len(surfaces))),
        ComputeCentroids=0,
    )
    fractions.UpdatePipeline()
    if fractions.GetDataInformation().GetNumberOfCells() == 0:
        sys.exit(f"{case} gave no fractions.")
    volume = simple.servermanager.Fetch(fractions).GetBlock(0)
    return list(vtk_to_numpy(volume.GetCellData().GetArray("VolumeFraction_1")).tolist())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--plugin", type=Path, required=True, help="the path of Gyre.so")
    parser.add_argument("--field", default="alpha.water", help="default: alpha.water")
    parser.add_argument("case", type=Path)
    parser.add_argument("surfaces", type=Path, nargs="+", metavar="surface")
    arguments = parser.parse_args()
    field: Path = arguments.case / "0" / arguments.field
    for path in (arguments.case / "constant" / "polyMesh", field, *arguments.surfaces):
        if not path.exists():
            parser.error(f"{path} is missing")
    text = field.read_text(encoding="latin-1")
    if re.search(r"\bformat\s+binary\s*;", text) or not INTERNAL_FIELD.search(text):
        parser.error(f"{field} is not an ASCII field with an internalField")

    simple.LoadPlugin(str(arguments.plugin.resolve()))
    values = fractions_inside(arguments.case, arguments.surfaces)
    rows = "\n".join(f"{value:.17g}" for value in values)
    entry = f"\ninternalField nonuniform List<scalar>\n{len(values)}\n(\n{rows}\n);"
    field.write_text(INTERNAL_FIELD.sub(entry, text, count=1), encoding="latin-1")
    print(f"Wrote {field}: {sum(0 < value < 1 for value in values)} of {len(values)} cells are cut.")


if __name__ == "__main__":
    main()
