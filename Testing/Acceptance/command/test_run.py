"""./gyre run on the sample, and on small flows whose answer is known."""

import numpy as np
from vtkmodules.util.numpy_support import vtk_to_numpy
from vtkmodules.vtkCommonDataModel import VTK_POLYHEDRON, vtkPartitionedDataSetCollection
from vtkmodules.vtkFiltersCore import vtkCellCenters
from vtkmodules.vtkIOParallelXML import vtkXMLPartitionedDataSetCollectionWriter

from harness import ToolTest, coloured_share, read_data, read_png, vortex, write_image

FEATURES = ("Gradient", "Vorticity", "Q Criterion", "Lambda2", "Swirling Strength")


class RunTest(ToolTest):
    def test_sample_has_a_vortex_over_each_leading_edge(self):
        report = self.assert_runs()
        self.assertEqual(report["Velocity"], "U, on cells")
        self.assert_shows_flow(report)
        self.assert_state_shows_picture(report)
        lengths = vtk_to_numpy(read_data(report["Core file"]).GetCellData().GetArray("CoreLength"))
        self.assertEqual(
            (report["Found"], np.count_nonzero(lengths > 1.4)), (f"{len(lengths)} core lines", 2)
        )
        red, green, _ = read_png(report["Picture"]).reshape(-1, 3).T.astype(int)
        self.assertGreater(np.count_nonzero(red > green + 30), 2000, "the cores are drawn")
        lines = read_data(report["Line file"])
        turns = np.abs(vtk_to_numpy(lines.GetPointData().GetArray("Rotation"))) / (2 * np.pi)
        sides = np.sign(vtk_to_numpy(lines.GetPoints().GetData())[turns > 1, 1])
        self.assertEqual(set(sides), {-1, 1}, "streamlines wind round both vortices")

        volume = read_data(report["Data"]).GetBlock(0)
        self.assertIn(VTK_POLYHEDRON, vtk_to_numpy(volume.GetCellTypesArray()))
        arrays = {name: vtk_to_numpy(volume.GetCellData().GetArray(name)) for name in FEATURES}
        centres = vtkCellCenters()
        centres.SetInputData(volume)
        centres.Update()
        x, y, z = vtk_to_numpy(centres.GetOutput().GetPoints().GetData()).T
        for side in (-1, 1):
            cells = np.flatnonzero((abs(x - 0.7) < 0.01) & (side * y > 0) & (z > 0.03))
            core = cells[np.argmax(arrays["Swirling Strength"][cells])]
            np.testing.assert_allclose((y[core], z[core]), (side * 0.17, 0.065), atol=0.015)
            self.assertGreater(side * arrays["Vorticity"][core, 0], 30)

    def test_options_choose_the_array_the_device_and_the_folder(self):
        flow = write_image(
            self.folder / "two flows.vti",
            (9, 9, 1),
            Velocity=vortex,
            a=lambda x, y, z: -3 * y,
            b=lambda x, y, z: 3 * x,
        )
        report = self.assert_runs(flow.name, "--array", "a,b", "--device", "CPU", "--output", "new/folder")
        self.assertIn("on CPU", report["Gradient"])
        self.assertEqual(report["Found"], "1 vortex centre")
        self.assertLess(read_png(report["Picture"])[450, 700].max(), 60, "it is drawn, in the middle")
        self.assertEqual(report["Data"], str(self.folder.resolve() / "new/folder/two flows-gradient.vti"))
        vorticity = vtk_to_numpy(read_data(report["Data"]).GetPointData().GetArray("Vorticity"))
        np.testing.assert_allclose(vorticity, np.tile((0, 0, 6), (81, 1)), atol=1e-9)
        self.assert_shows_flow(report)

    def test_picture_does_not_depend_on_the_unit_of_speed(self):
        shares = []
        for scale in (1, 1e-8):

            def scaled(*xyz, scale=scale):
                return scale * np.array(vortex(*xyz))

            report = self.assert_runs(write_image(self.folder / "flow.vti", (17, 17, 9), U=scaled))
            shares.append(coloured_share(read_png(report["Picture"])))
        self.assertAlmostEqual(*shares, delta=0.01)

    def test_fluid_at_rest_still_gives_files(self):
        for size in ((5, 5, 5), (5, 5, 1)):
            self.assert_runs(write_image(self.folder / "rest.vti", size, U=lambda x, y, z: (0 * x,) * 3))

    def test_collection_with_a_boundary_block(self):
        volume = read_data(str(write_image(self.folder / "volume.vti", (17, 17, 9), U=vortex)))
        floor = write_image(self.folder / "floor.vti", (17, 17, 1), U=lambda x, y, z: (0 * x,) * 3)
        collection = vtkPartitionedDataSetCollection()
        collection.SetPartition(0, 0, read_data(str(floor)))
        collection.SetPartition(1, 0, volume)
        writer = vtkXMLPartitionedDataSetCollectionWriter()
        writer.SetFileName(str(self.folder / "parts.vtpc"))
        writer.SetInputData(collection)
        writer.Write()
        report = self.assert_runs("parts.vtpc")
        self.assertEqual(report["Input"], "parts: 2,048 cells, 3D, 1 boundary block")
        self.assert_shows_flow(report)
