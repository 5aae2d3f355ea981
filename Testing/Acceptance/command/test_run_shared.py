"""./gyre run on results of real solvers, which are kept beside the repository."""

import unittest

from vtkmodules.util.numpy_support import vtk_to_numpy

from harness import SHARED, ToolTest, read_data, read_png, tool


@unittest.skipUnless(SHARED.is_dir(), "../shared/data is missing")
class SharedDataTest(ToolTest):
    def check(self, path, mesh, velocity="U, on cells", *options, warning=""):
        report = self.assert_runs(SHARED / path, *options, warning=warning)
        self.assertEqual((report["Input"].split(": ")[1], report["Velocity"]), (mesh, velocity))
        self.assert_shows_flow(report)
        return report

    def test_cavity(self):
        self.check("openfoam/cavity/cavity.foam", "400 cells, one cell thick, 3 boundary blocks, time 0.5")

    def test_pitz_daily(self):
        self.check("openfoam/pitzDaily", "12,225 cells, one cell thick, 5 boundary blocks, time 281")

    def test_elbow_at_its_last_time(self):
        report = self.check(
            "openfoam/elbow", "918 cells, one cell thick, 6 boundary blocks, time 10, unsteady"
        )
        self.assert_state_shows_picture(report)

    def test_dam_break(self):
        self.check("openfoam/damBreak", "2,268 cells, one cell thick, 5 boundary blocks, time 0.5, unsteady")

    def test_polyhedra_stay_whole(self):
        self.check("openfoam/cavityPoly", "4,096 cells, 3D, 2 boundary blocks, time 1.5")

    def test_motor_bike(self):
        no_nut = r"gyre: warning: The case is turbulent, but has no field nut .*\n"
        self.check("openfoam/motorBike", "66,400 cells, 3D, 72 boundary blocks, time 150", warning=no_nut)

    def test_decomposed_case(self):
        report = self.check("openfoam/cavity3D_decomposed", "8,000 cells, 3D, 3 boundary blocks, time 1.5")
        self.assert_state_shows_picture(report)

    def test_a_wedge_is_drawn_in_its_plane(self):
        report = self.check(
            "cases/wedgeRotatingLid", "2,400 cells, one cell thick, 4 boundary blocks, time 2500"
        )
        self.assertEqual(report["Found"], "1 core line")
        picture = read_png(report["Picture"]).astype(int)
        is_core = (picture[..., 0] > 150) & (picture[..., 1] < 40)
        self.assertGreater(is_core.sum(axis=1).max(), 600, "the axis is one straight row")
        self.assert_state_shows_picture(report)

    def test_lines_go_on_through_a_periodic_case(self):
        report = self.check("cases/periodicChannel", "7,680 cells, 3D, 6 boundary blocks, time 800")
        reasons = vtk_to_numpy(read_data(report["Line file"]).GetCellData().GetArray("ReasonForTermination"))
        self.assertEqual(set(reasons), {4, 7})

    def test_case_without_a_foam_file(self):
        case = self.folder / "case"
        case.mkdir()
        for part in ("0.5", "constant", "system"):
            (case / part).symlink_to(SHARED / "openfoam/cavity" / part)
        self.check(case, "400 cells, one cell thick, 3 boundary blocks, time 0.5")
        self.assertEqual(list(case.glob("*.foam")), [])

    def test_exodus(self):
        self.check("public/disk_out_ref.ex2", "7,472 cells, 3D, time 0", "V, on points")

    def test_plot3d_from_either_file(self):
        for name in ("bluntfinxyz.bin", "bluntfinq.bin"):
            self.check(f"public/{name}", "37,479 cells, 3D, time 0", "Velocity, on points")

    def test_legacy_vtk(self):
        self.check("public/office.binary.vtk", "7,220 cells, 3D", "vectors (the only candidate), on points")

    def test_ensight(self):
        path = "public/EnSight/CylinderCrossflow/cylinder_Re35.case"
        self.check(path, "14,594 cells, 2D, 5 boundary blocks", "velocity, on points")

    def test_cgns(self):
        mesh = "28,168 cells, one cell thick, time 0"
        report = self.check("public/cgns/multi.cgns", mesh, "Momentum / Density, on cells")
        along = vtk_to_numpy(read_data(report["Line file"]).GetPointData().GetArray("Velocity"))[:, 0]
        self.assertLess(along.min(), 0, "a streamline goes round a vortex in the aerofoil's coves")

    def test_tecplot(self):
        self.check("public/flow.tec", "800 cells, 2D", "U, V, on points")

    def test_quadratic_cells(self):
        name = "Nodal Displacement"
        self.assert_fails(tool("run", SHARED / "public/notch_disp.vtu"), "--array")
        self.check("public/notch_disp.vtu", "2,192 cells, 3D", f"{name}, on points", "--array", name)

    def test_files_that_hold_no_flow(self):
        self.assert_fails(tool("run", SHARED / "public/QuadraticTetra.vtu"), "DistanceToCenter, Polynomial")
        self.assert_fails(tool("run", SHARED / "public/polyhedron2pieces.vtu"), "no arrays")
