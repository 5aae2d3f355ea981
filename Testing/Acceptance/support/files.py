"""Readers for the real data. Each skips the calling test if its file is missing."""

import unittest
from pathlib import Path

from paraview import simple

from support.pipeline import read
from support.settings import settings


def case_folder(case):
    return Path(
        settings.data_file(f"{'cases' if (settings.data / 'cases' / case).exists() else 'openfoam'}/{case}")
    )


def openfoam_reader(case, patches=True, whole_polyhedra=True):
    """Takes the name of a real case, or any case's folder. None leaves the polyhedra to the reader."""
    folder = case if isinstance(case, Path) else case_folder(case)
    kind = "Decomposed Case" if (folder / "processor0").exists() else "Reconstructed Case"
    reader = simple.OpenFOAMReader(CaseType=kind, FileName=str(folder / f"{folder.name}.foam"))
    if whole_polyhedra is not None and "Decomposepolyhedra" in reader.ListProperties():
        reader.Decomposepolyhedra = int(not whole_polyhedra)
    elif whole_polyhedra is not None and not whole_polyhedra:
        simple.Delete(reader)
        raise unittest.SkipTest("this ParaView's reader never splits polyhedra")
    reader.UpdatePipelineInformation()
    if patches:
        reader.MeshRegions = [name for name in reader.MeshRegions.Available if not name.startswith("group/")]
    return reader


def openfoam(case, **options):
    """The last time step. The first leaf is the volume."""
    reader = openfoam_reader(case, **options)
    reader.Createcelltopointfiltereddata = 1  # ParaView 6 makes no point data by default.
    return read(reader, reader.TimestepValues[-1])


def as_vtk_gradient(foam_gradient):
    """OpenFOAM's grad(U) is the transpose of VTK's."""
    return foam_gradient.reshape(-1, 3, 3).transpose(0, 2, 1).reshape(-1, 9).astype(float)


def public(name):
    path = settings.data_file(f"public/{name}")
    if name == "bluntfinxyz.bin":
        solution = settings.data_file("public/bluntfinq.bin")
        return read(simple.PLOT3DReader(FileName=path, QFileName=solution, Functions=[200]))
    reader = simple.OpenDataFile(path)
    if name.endswith(".cgns"):
        reader.CellArrayStatus = reader.CellArrayStatus.Available
    return read(reader)
