"""The distributed solves agree with those on one rank."""

import unittest

import numpy as np
from vtkmodules.vtkFiltersCore import vtkCellCenters

from poisson.common import CONDITIONS, LOCATIONS, manufactured, poisson, read, with_arrays
from poisson.flows import pressure
from poisson.test_himeno import GOSA, gosa_of, relaxed
from ranks.common import alone, gathered, matching, symmetric
from support import datasets, files, lattices
from support.checks import assert_close, for_each
from support.mesh import CELLS, POINTS
from support.partition import original_ids, scattered, sectors, split
from support.pipeline import Stage, rank, rank_count, run

AGREE = 1e-8


def solved(data, location, **properties):
    with poisson(data, location, **properties) as stage:
        messages = stage.attempt()
        result = read(stage, location) if datasets.leaves(stage.output) else None
        rows = stage.algorithm.GetOutputDataObject(1).GetNumberOfRows()
    return result, rows, messages


@symmetric
class TestPoisson(unittest.TestCase):
    @for_each(("Tetrahedra", "Image"), LOCATIONS)
    def test_pieces_of_a_large_mesh(self, cell_type, location):
        """Large enough that some coarse levels stay distributed."""

        def solve_both_ways():
            resolution = 22 if (cell_type, location) == ("Tetrahedra", CELLS) else 38
            flow = {"Flow": "Shear", "CellType": cell_type, "Resolution": resolution, "Jitter": 0.3}
            with (
                Stage("GyreTestFlow", **flow) as source,
                Stage("GyreHelmholtzDecomposition", source.proxy) as parts,
            ):
                output = parts.update(Vectors=[location, "Velocity"], Tolerance=1e-11, MaximumIterations=35)
                places = datasets.sites(output, POINTS) if location == POINTS else cell_middles(output)
                return places, datasets.values(output, location, "Potential")

        places, piece = solve_both_ways()
        with alone():
            everywhere, whole = solve_both_ways()
        assert_close(piece, whole[matching(places, everywhere)], AGREE, scale=np.abs(whole).max())

    @for_each(
        LOCATIONS,
        ((sectors, "mixed", "Multigrid"), (scattered, "Neumann", "Multigrid"), (sectors, "Dirichlet", "SOR")),
    )
    def test_conditions_and_solvers(self, location, case):
        owners, condition, solver = case
        mesh, properties = lattices.mixed(6), {**CONDITIONS[condition], "Solver": solver}
        part = manufactured(split(mesh, owners(mesh, rank_count()))[rank()].grid(), location)
        piece, rows, messages = solved(part, location, **properties)
        with alone():
            whole, _, _ = solved(manufactured(mesh.grid(), location), location, **properties)
        self.assertEqual(messages.errors + messages.warnings, [])
        self.assertEqual(rows > 0, rank() == 0)
        assert_close(piece.solution, whole.solution[original_ids(part, location)], AGREE, scale=1)

    @for_each(LOCATIONS)
    def test_regions_that_span_ranks_and_a_rank_with_nothing(self, location):
        def prepared(data):
            arrays = {
                "f": lambda x: 1 + x[:, 0] ** 2,
                "ValidMask": lambda x: np.abs(x[:, 1] * 3 % 1 - 0.5) > 0.1,
            }
            return with_arrays(data, location, **arrays)

        mesh = lattices.quads(18)
        parts = split(mesh, sectors(mesh, max(rank_count() - 1, 1)))
        part = prepared(parts[rank()].grid()) if rank() < len(parts) else mesh.subset([]).grid()
        piece, _, _ = solved(part, location, BoundaryCondition="Neumann")
        with alone():
            whole, _, _ = solved(prepared(mesh.grid()), location, BoundaryCondition="Neumann")
        if piece:
            self.assertEqual(len(piece.removed), 4)
            assert_close(np.sort(piece.removed), np.sort(whole.removed), 1e-12)
            expected = whole.solution[original_ids(part, location)]
            assert_close(*(np.nan_to_num(x, nan=9) for x in (piece.solution, expected)), AGREE, scale=1)

    def test_pressure_of_a_decomposed_case(self):
        def volume_pressure():
            data = files.openfoam("cavity3D_decomposed")
            places = cell_middles(datasets.leaves(data)[0])
            options = {"Vectors": [CELLS, "U"], "Viscosity": 0.01, "Tolerance": 1e-11, "Precision": "Double"}
            return places, pressure(data, CELLS, **options)[: len(places)]

        places, piece = volume_pressure()
        with alone():
            everywhere, whole = volume_pressure()
        assert_close(piece, whole[matching(places, everywhere)], AGREE, scale=np.abs(whole).max())


def cell_middles(data):
    centres = vtkCellCenters()
    centres.SetInputData(data)
    centres.Update()
    return datasets.sites(centres.GetOutput(), POINTS)


@symmetric
class TestHimeno(unittest.TestCase):
    def test_gosa(self):
        self.assertEqual(f"{gosa_of(run('GyreHimeno')):.6e}", f"{GOSA['Auto', 3]:.6e}")

    def test_the_slabs_make_up_the_grid(self):
        output = run("GyreHimeno", Size="XS", Iterations=25, Precision="Double")
        first, last = output.GetExtent()[4:]
        ends = gathered([first, last])
        self.assertEqual([ends[0], ends[-1], *ends[1:-1:2]], [0, 63, *ends[2::2]])
        self.assertLessEqual(last - first, 64 // rank_count() + 1)
        assert_close(
            datasets.values(output, POINTS, "Pressure")[:, 0],
            relaxed(32, 25)[first : last + 1].ravel(),
            1e-14,
        )
