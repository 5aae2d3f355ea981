"""Whatever goes wrong, ./gyre run says so in one line and fails."""

import os

from harness import ToolTest, tool, vortex, write_image


class RunErrorTest(ToolTest):
    def flow(self):
        return write_image(self.folder / "flow.vti", (5, 5, 5), Velocity=vortex, p=lambda x, y, z: x)

    def test_missing_file(self):
        self.assert_fails(tool("run", "absent.vtu"), "absent.vtu does not exist")
        self.assertFalse(self.output.exists())

    def test_folder_whose_name_is_not_utf8(self):
        self.folder /= os.fsdecode(b"caf\xe9")
        self.folder.mkdir()
        self.assert_fails(tool("run", "flow.vti"), "UTF-8", r"caf\xe9")

    def test_folder_that_is_no_case(self):
        self.assert_fails(tool("run", self.folder), "not an OpenFOAM case")

    def test_case_without_a_mesh(self):
        (self.folder / "case.foam").touch()
        self.assert_fails(tool("run", "case.foam"), "has no mesh")

    def test_plot3d_grid_without_its_solution(self):
        (self.folder / "wing.xyz").touch()
        self.assert_fails(tool("run", "wing.xyz"), "PLOT3D")

    def test_files_that_are_not_what_they_say(self):
        for extension in ("unknown", "vtu", "vtk", "cgns", "ex2", "case"):
            with self.subTest(extension):
                (self.folder / f"notes.{extension}").write_text("Not a mesh.\n")
                self.assert_fails(tool("run", f"notes.{extension}"), f"notes.{extension}")

    def test_truncated_file(self):
        flow = self.flow()
        flow.write_bytes(flow.read_bytes()[:-400])
        self.assert_fails(tool("run", flow), "cannot read")

    def test_no_velocity_lists_the_arrays(self):
        flow = write_image(self.folder / "heat.vti", (5, 5, 5), T=lambda x, y, z: x, k=lambda x, y, z: y)
        self.assert_fails(tool("run", flow), "no velocity", "k, T", "--array")

    def test_wrong_array_lists_the_arrays(self):
        self.assert_fails(tool("run", self.flow(), "--array", "p"), "p, Velocity (3 components)")

    def test_mesh_of_lines(self):
        flow = write_image(self.folder / "line.vti", (5, 1, 1), Velocity=vortex)
        self.assert_fails(tool("run", flow), "2D or 3D")

    def test_output_that_is_a_file(self):
        self.assert_fails(
            tool("run", self.flow(), "--output", "flow.vti"), "cannot make the folder", status=5
        )

    def test_cuda_without_a_gpu(self):
        self.environment = self.environment | {"CUDA_VISIBLE_DEVICES": ""}
        self.assert_fails(tool("run", self.flow(), "--device", "cuda"), "cannot compute", "CUDA", status=3)
