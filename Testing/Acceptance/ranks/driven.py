"""Plain `mpirun pvbatch`, as users run it: rank 0 has the script, and the others only follow."""

import unittest

from paraview import servermanager, simple

from gradient.common import FINITE_VOLUME, gradient_stage
from support import datasets, files
from support.checks import EXACT, assert_close, for_each, relative_l2
from support.mesh import CELLS, POINTS
from support.pipeline import Stage


class TestDriven(unittest.TestCase):
    @for_each(("Mixed", "Polyhedra", "Image"), (POINTS, CELLS))
    def test_a_linear_flow_is_exact_on_all_ranks(self, cell_type, association):
        with (
            Stage("GyreTestFlow", Flow="Linear", CellType=cell_type, Resolution=8) as source,
            gradient_stage(source.proxy, association) as stage,
        ):
            stage.update()
            array = (stage.proxy.PointData if association == POINTS else stage.proxy.CellData)["Gradient"]
            ranges = [array.GetRange(component) for component in range(9)]
            self.assertEqual(len(stage.info("LastTimings")), 5)
        assert_close(ranges, [[value] for value in (1, -1, 0, 1, 0, 1, 0, 1, 0)], EXACT)

    def test_the_decomposed_case_matches_openfoam(self):
        reader = files.openfoam_reader("cavity3D_decomposed")
        self.addCleanup(simple.Delete, reader)
        with gradient_stage(reader, CELLS, "U", Method=FINITE_VOLUME) as stage:
            stage.update(reader.TimestepValues[-1])
            fetched = datasets.leaves(servermanager.Fetch(stage.proxy))
        volume = datasets.multiblock(*(leaf for leaf in fetched if leaf.GetCell(0).GetCellDimension() == 3))
        result, theirs = (datasets.values(volume, CELLS, name) for name in ("Gradient", "grad(U)"))
        self.assertEqual(len(result), 8000)
        self.assertLess(relative_l2(result, files.as_vtk_gradient(theirs)), 1e-5)

    def test_the_client_gets_one_table_of_residuals(self):
        with (
            Stage("GyreHimeno", Size="XS") as source,
            Stage("GyrePoisson", source.proxy, SourceArray=[POINTS, "Pressure"]) as stage,
        ):
            stage.update()
            table = servermanager.Fetch(stage.proxy, idx=1)
            self.assertEqual(stage.proxy.GetDataInformation().GetNumberOfCells(), 31 * 31 * 63)
        rows = range(table.GetNumberOfRows())
        self.assertEqual([table.GetValueByName(row, "Iteration").ToInt() for row in rows], list(rows))
        self.assertLess(table.GetValueByName(rows[-1], "Residual").ToDouble(), 1e-8)
