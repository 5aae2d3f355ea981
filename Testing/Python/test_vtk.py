"""The functions on VTK's and PyVista's datasets."""

import gc
import tempfile
import unittest
import weakref
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np

import gyre
from flows import ROOT, SHARED, assert_linear, helix, hexahedra, linear, needs_pyvista, needs_vtk, polyhedra


def view(array):
    from vtkmodules.util.numpy_support import vtk_to_numpy

    return vtk_to_numpy(array)


def gradient_in(data):
    return view(data.GetPointData().GetArray("Gradient"))


def churn():
    """Hands freed memory to other results."""
    gyre.release_memory()
    gc.collect()
    for count in (6, 7, 6):
        gyre.vortex_cores(hexahedra(count, lambda points: helix(points[:, ::-1] + 0.3)[:, ::-1]), "U")
        gyre.gradient(hexahedra(count, helix), "U")


@needs_vtk
class TestVtk(unittest.TestCase):
    def test_the_result_shares_the_input(self):
        for mesh in (hexahedra(), polyhedra()):
            grid = mesh.to_vtk()
            result = gyre.gradient(grid, "U")
            assert_linear(gradient_in(result))
            self.assertTrue(np.shares_memory(view(result.GetPointData().GetArray("U")), mesh.point_data["U"]))
            self.assertEqual(grid.GetPointData().GetNumberOfArrays(), 1)

    def test_changes_through_numpy_are_seen(self):
        grid = hexahedra().to_vtk()
        gyre.gradient(grid, "U")
        view(grid.GetPoints().GetData())[:] *= 2
        assert_linear(gradient_in(gyre.gradient(grid, "U")), 0.5)

    def test_a_copy_keeps_the_numbers_after_their_thread_has_ended(self):
        def copies():
            for result in (
                gyre.gradient(hexahedra().to_vtk()),
                gyre.vortex_cores(hexahedra(6, helix).to_vtk()),
            ):
                copy = result.NewInstance()
                copy.ShallowCopy(result)
                yield copy

        with ThreadPoolExecutor(1) as pool:
            gradient, cores = pool.submit(list, copies()).result()
        churn()
        assert_linear(gradient_in(gradient))
        np.testing.assert_allclose(cores.GetBounds(), (0.021, 0.021, 0.013, 0.013, -1, 1), atol=1e-9)
        ids = view(cores.GetLines().GetConnectivityArray())
        np.testing.assert_array_equal(np.sort(ids), np.arange(cores.GetNumberOfPoints()))

    def test_a_copy_of_one_array_keeps_its_numbers(self):
        """PyVista makes one for mesh["a"] = result["b"]."""
        grid = hexahedra(30).to_vtk()
        copy = grid.GetPointData().GetArray("U").NewInstance()
        copy.ShallowCopy(gyre.gradient(grid).GetPointData().GetArray("Gradient"))
        gc.collect()
        gyre.gradient(hexahedra(30, helix).to_vtk())
        assert_linear(view(copy))

    def test_wedges_are_wound_as_this_vtk_wants(self):
        from vtkmodules.vtkFiltersGeneral import vtkCellValidator

        points = [(x, y, z) for z in (0.0, 1.0) for x, y in ((0, 0), (1, 0), (0, 1))]
        grid = gyre.Mesh(points, [(0, 1, 2, 3, 4, 5), (0, 2, 1, 3, 5, 4)], "wedge").to_vtk()
        self.assertEqual([int(vtkCellValidator.Check(grid.GetCell(i), 1e-9)) for i in (0, 1)], [0, 0])

    def test_memory_goes_back_with_the_dataset(self):
        mesh = hexahedra()
        grid, values = mesh.to_vtk(), weakref.ref(mesh.point_data["U"])
        del mesh
        gc.collect()
        self.assertIsNotNone(values())
        del grid
        gc.collect()
        self.assertIsNone(values())

    def test_a_reader_is_an_input(self):
        from vtkmodules.vtkIOXML import vtkXMLMultiBlockDataReader

        reader = vtkXMLMultiBlockDataReader()
        reader.SetFileName(str(ROOT / "Data" / "DeltaWing" / "DeltaWing.vtm"))
        lengths = view(gyre.vortex_cores(reader).GetCellData().GetArray("CoreLength"))
        self.assertEqual(np.count_nonzero(lengths > 1.4), 2, "a vortex over each leading edge")


@needs_pyvista
class TestPyVista(unittest.TestCase):
    def test_the_accessor(self):
        import pyvista

        grid = pyvista.wrap(polyhedra().to_vtk())
        result = grid.gyre.gradient("U", compute_q_criterion=True)
        self.assertIsInstance(result, pyvista.UnstructuredGrid)
        assert_linear(result["Gradient"])
        self.assertIn("Q Criterion", result.array_names)

    def test_a_mask_stays_boolean(self):
        import pyvista

        grid = pyvista.wrap(hexahedra().to_vtk())
        grid["Mask"] = grid.points[:, 0] > 0
        result = grid.gyre.gradient("U", activate_result=True)
        self.assertEqual((result["Mask"].dtype, result.active_scalars_name), (bool, "Gradient"))
        self.assertEqual(pyvista.MultiBlock([grid]).gyre.gradient("U")[0]["Mask"].dtype, bool)

    def test_the_pieces_of_materials_fill_the_mesh(self):
        import pyvista

        grid = pyvista.ImageData(dimensions=(17,) * 3, spacing=(0.125,) * 3, origin=(-1,) * 3)
        fractions = grid.gyre.volume_fractions(shapes="sphere in 1 0 0 0 0.6")
        self.assertAlmostEqual(fractions.gyre.interface_reconstruction().pieces.volume, 8)

    def test_a_reader_gives_its_chosen_time_and_keeps_it(self):
        import pyvista

        with tempfile.TemporaryDirectory() as folder:
            for time in (1, 2, 3):
                pyvista.wrap(hexahedra(field=lambda x, t=time: t * linear(x)).to_vtk()).save(
                    f"{folder}/{time}.vtu"
                )
            steps = "".join(f'<DataSet timestep="{time}" file="{time}.vtu"/>' for time in (1, 2, 3))
            Path(folder, "flow.pvd").write_text(f"<VTKFile><Collection>{steps}</Collection></VTKFile>")
            reader = pyvista.get_reader(f"{folder}/flow.pvd")
            assert_linear(gyre.gradient(reader, "U")[0]["Gradient"], 3)
            reader.set_active_time_value(2)
            assert_linear(gyre.gradient(reader, "U", time=1)[0]["Gradient"], 1)
            assert_linear(gyre.gradient(reader, "U")[0]["Gradient"], 2)

    def test_the_delta_wing(self):
        import pyvista

        wing = pyvista.read(ROOT / "Data" / "DeltaWing" / "DeltaWing.vtm")
        cores = wing.gyre.vortex_cores("U")
        self.assertEqual(np.count_nonzero(cores["CoreLength"] > 1.4), 2)
        lines = wing.gyre.stream_tracer_with_custom_source("U", seed_source=cores.points[::40] + 0.01)
        self.assertGreater(np.abs(lines["Rotation"]).max(), 2 * np.pi)

    @unittest.skipUnless((SHARED / "openfoam" / "motorBike").is_dir(), "the real data is missing")
    def test_motor_bike(self):
        import pyvista

        reader = pyvista.OpenFOAMReader(str(next((SHARED / "openfoam" / "motorBike").glob("*.foam"))))
        reader.set_active_time_value(reader.time_values[-1])
        case = reader.read()
        volume = case.gyre.gradient("U", compute_divergence=True, compute_vorticity=True)["internalMesh"]
        divergence, vorticity = (
            np.abs(volume.cell_data[name]).mean() for name in ("Divergence", "Vorticity")
        )
        self.assertLess(divergence, 0.3 * vorticity, "the flow is incompressible")
        self.assertGreater(case.gyre.vortex_cores("U").n_lines, 10)
        lines = case.gyre.stream_tracer_with_custom_source(
            "U", seed_source=[(-4.9, 3, 6)], integration_direction="FORWARD", maximum_streamline_length=30
        )
        self.assertAlmostEqual(lines["IntegrationTime"].max(), 19.9 / 20, delta=0.02, msg="the free stream")
