"""./gyre run on refined meshes, with awkward names, and over earlier results."""

import tempfile
import unittest
from pathlib import Path

import numpy as np
from vtkmodules.util.numpy_support import numpy_to_vtk, vtk_to_numpy
from vtkmodules.vtkCommonDataModel import vtkAMRBox, vtkOverlappingAMR, vtkUniformGrid
from vtkmodules.vtkFiltersCore import vtkCellCenters
from vtkmodules.vtkFiltersHyperTree import vtkHyperTreeGridToUnstructuredGrid
from vtkmodules.vtkFiltersSources import vtkHyperTreeGridSource
from vtkmodules.vtkIOLegacy import vtkDataSetWriter
from vtkmodules.vtkIOXML import vtkXMLHyperTreeGridWriter, vtkXMLUniformGridAMRWriter

from gyre.command import paraview_side
from gyre.command.reading import opening
from harness import ToolTest, read_data, tool, write_image


def swirl(x, y, _):
    """Its vorticity is (0, 0, 2)."""
    return 0.013 - y, x - 0.021, 0.3 + 0 * x


def add_array(arrays, name, values):
    array = numpy_to_vtk(np.ascontiguousarray(values), deep=True)
    array.SetName(name)
    arrays.AddArray(array)


def save(writer, data, path):
    writer.SetFileName(str(path))
    writer.SetInputData(data)
    writer.Write()
    return path


def write_plotfile(folder, levels=3):
    """AMReX's format. Each level is one box of 4^3 cells, in the low corner of the one before."""
    box = "((0,0,0) (3,3,3) (0,0,0))"
    sizes = [0.25 / 2**level for level in range(levels)]
    header = ["HyperCLaw-V1.1", 1, "density", 3, 0.0, levels - 1, "0 0 0", "1 1 1", "2 " * (levels - 1)]
    header += [" ".join(f"((0,0,0) ({n},{n},{n}) (0,0,0))" for n in (4 * 2**i - 1 for i in range(levels)))]
    header += ["0 " * levels, *(f"{size} " * 3 for size in sizes), 0, 0]
    for level, size in enumerate(sizes):
        header += [f"{level} 1 0.0", 0, *[f"0 {4 * size}"] * 3, f"Level_{level}/Cell"]
        (folder / f"Level_{level}").mkdir(parents=True)
        (folder / f"Level_{level}/Cell_H").write_text(
            f"1\n0\n1\n0\n(1 0\n{box}\n)\n1\nFabOnDisk: Cell_D_00000 0\n\n1,1\n1,\n\n1,1\n1,\n\n"
        )
        layout = f"FAB ((8, (64 11 52 0 1 12 0 1023)),(8, (8 7 6 5 4 3 2 1))){box} 1\n"
        (folder / f"Level_{level}/Cell_D_00000").write_bytes(layout.encode() + np.ones(64, "<f8").tobytes())
    (folder / "Header").write_text("".join(f"{line}\n" for line in header))
    return folder


class ReaderTest(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def test_grids_go_before_particles(self):
        for name, reader in {"a.hierarchy": "Enzo", "a.boundary": "Enzo", "a.flash": "Flash"}.items():
            (self.folder / name).touch()
            self.assertEqual(
                paraview_side.choose_reader(str(self.folder / name)).GetXMLName(), f"{reader}Reader"
            )

    def test_all_levels_of_a_plotfile(self):
        path = write_plotfile(self.folder / "plt00010")
        source = opening.read(opening.open_input([path], {}), None, path)
        self.assertEqual(source.data.GetNumberOfCells(), 3 * 4**3)


class RunInputTest(ToolTest):
    def test_all_levels_of_amr(self):
        amr = vtkOverlappingAMR()
        amr.Initialize(2, [1, 1])
        amr.SetOrigin([-1] * 3)
        amr.SetGridDescription(8)
        for level, (cells, first, size) in enumerate(((12, 0, 1 / 6), (8, 8, 1 / 12))):
            grid = vtkUniformGrid()
            grid.SetDimensions([cells + 1] * 3)
            grid.SetOrigin([first * size - 1] * 3)
            grid.SetSpacing([size] * 3)
            points = np.array([grid.GetPoint(i) for i in range(grid.GetNumberOfPoints())])
            add_array(grid.GetPointData(), "U", np.transpose(swirl(*points.T)))
            amr.SetSpacing(level, [size] * 3)
            amr.SetAMRBox(level, 0, vtkAMRBox([first] * 3, [first + cells - 1] * 3))
            amr.SetDataSet(level, 0, grid)
        report = self.assert_runs(save(vtkXMLUniformGridAMRWriter(), amr, self.folder / "amr.vthb"))
        self.assertEqual(report["Input"], "amr: 2,240 cells, 3D")
        finest = read_data(str(self.output / "amr-gradient/amr-gradient_1.vti")).GetPointData()
        np.testing.assert_allclose(vtk_to_numpy(finest.GetArray("Vorticity")), [[0, 0, 2]] * 9**3, atol=1e-9)

    def test_hyper_tree_grid(self):
        source = vtkHyperTreeGridSource()
        source.SetDimensions(3, 3, 3)
        source.SetOrigin(-1, -1, -1)
        source.SetMaxDepth(2)
        source.SetDescriptor("RRRRRRRR|" + "." * 64)
        source.Update()
        tree = source.GetOutput()
        add_array(tree.GetCellData(), "Node", np.arange(72))
        cells, centres = vtkHyperTreeGridToUnstructuredGrid(), vtkCellCenters()
        cells.SetInputData(tree)
        centres.SetInputConnection(cells.GetOutputPort())
        centres.Update()
        leaves, velocity = centres.GetOutput(), np.zeros((72, 3))
        nodes = vtk_to_numpy(leaves.GetPointData().GetArray("Node"))
        velocity[nodes] = np.transpose(swirl(*vtk_to_numpy(leaves.GetPoints().GetData()).astype(float).T))
        for name, component in zip("uvw", velocity.T, strict=True):  # ParaView 5.11 reads no whole vector.
            add_array(tree.GetCellData(), name, component)
        writer = vtkXMLHyperTreeGridWriter()
        writer.SetDataModeToAscii()  # With appended data, it overwrites the start of its file.
        report = self.assert_runs(save(writer, tree, self.folder / "tree.htg"))
        self.assertEqual(report["Input"], "tree: 64 cells, 3D")
        vorticity = vtk_to_numpy(read_data(report["Data"]).GetCellData().GetArray("Vorticity"))
        np.testing.assert_allclose(vorticity, [[0, 0, 2]] * 64, atol=1e-9)

    def test_names_stay_text(self):
        image = read_data(str(write_image(self.folder / "plain.vti", (5, 5, 5), U=swirl)))
        image.GetPointData().GetArray("U").SetName(b'"vitesse" <\xe9>')
        names = ["T<300", "a&amp;b", "5\" 'pipe'", "température", b"T [\xb0C]"]
        for number, name in enumerate(names):
            add_array(image.GetPointData(), name, np.full(125, float(number)))
        report = self.assert_runs(save(vtkDataSetWriter(), image, self.folder / "wing_$AOA_$RE|<&>.vtk"))
        self.assertEqual(report["Velocity"], r'"vitesse" <\xe9> (the only candidate), on points')
        for label in ("Data", "Core file", "Line file"):
            arrays = read_data(report[label]).GetPointData()
            for number, name in enumerate([*names[:-1], r"T [\xb0C]"]):
                np.testing.assert_allclose(arrays.GetArray(name).GetRange(), number, atol=1e-12)
        self.assert_state_shows_picture(report)

    def test_earlier_results_are_kept(self):
        def flow(folder, rate):
            (self.folder / folder).mkdir(exist_ok=True)
            return write_image(
                self.folder / folder / "flow.vti", (5, 5, 1), U=lambda *x: rate * np.array(swirl(*x))
            )

        def vorticity(folder):
            arrays = read_data(str(folder / "flow-gradient.vti")).GetPointData()
            return round(arrays.GetArray("Vorticity").GetComponent(0, 2), 9)

        self.assert_runs(flow("a", 1))
        self.assert_runs(flow("a", 2))
        self.assertEqual((vorticity(self.output), list(self.output.glob("*earlier*"))), (4, []))

        first, second = (self.output / f"flow-earlier-{number}" for number in (1, 2))
        self.assertIn(str(first), self.execute(tool("run", flow("b", 3))).stderr)
        self.assertEqual((vorticity(first), vorticity(self.output)), (4, 6))

        with open(self.output / "flow-gyre.pvsm", "a") as state:
            state.write("<!-- edited -->")
        self.assertIn(str(second), self.execute(tool("run", flow("b", 4))).stderr)
        self.assertEqual((vorticity(first), vorticity(second), vorticity(self.output)), (4, 6, 8))
        self.assertIn("<!-- edited -->", (second / "flow-gyre.pvsm").read_text())
