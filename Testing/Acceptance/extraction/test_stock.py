"""Scripts for ParaView's own filters run with Gyre's, and on tetrahedra give the same."""

import tempfile
import unittest
from pathlib import Path

import numpy as np
from paraview import simple
from vtkmodules.vtkCommonCore import reference
from vtkmodules.vtkCommonDataModel import vtkStaticCellLocator
from vtkmodules.vtkFiltersCore import vtkAppendPolyData, vtkExtractEdges

from contract.test_states import FORMATS, delete_sources
from extraction.common import MASK, Surface
from extraction.test_contract import point_rows
from support import datasets, files
from support.checks import assert_close, for_each
from support.mesh import CELLS, FIELD, POINTS
from support.pipeline import Stage, listening, output_of, proxies
from support.settings import settings

# As ParaView's trace writes them.
SCRIPTS = {
    "contour": """
result = Contour(registrationName="Result", Input=source)
result.ContourBy = ["POINTS", "Speed"]
result.Isosurfaces = [1.3, 2.4]
result.PointMergeMethod = "Uniform Binning"
""",
    "contour of a component": """
result = Contour(registrationName="Result", Input=source, ContourBy=["POINTS", "Velocity_X"], Isosurfaces=0.5)
""",
    "slices": """
result = Slice(registrationName="Result", Input=source)
result.SliceType = "Plane"
result.HyperTreeGridSlicer = "Plane"
result.SliceOffsetValues = [0.0, 1.1]
result.SliceType.Origin = [3.1, 2.9, 3.0]
result.SliceType.Normal = [0.6, 0.0, 0.8]
result.SliceType.Offset = 0.3
result.HyperTreeGridSlicer.Origin = [3.1, 2.9, 3.0]
""",
    "sphere": """
result = Slice(registrationName="Result", Input=source, SliceType="Sphere", SliceOffsetValues=[0.5])
result.SliceType.Center = [3.1, 2.9, 3.0]
result.SliceType.Radius = 2.0
""",
    "cylinder": """
result = Slice(registrationName="Result", Input=source, SliceType="Cylinder")
result.SliceType.Center = [3.1, 2.9, 3.0]
result.SliceType.Axis = [1.0, 0.3, 0.2]
result.SliceType.Radius = 2.0
""",
    "image": """
result = ResampleToImage(registrationName="Result", Input=source)
result.UseInputBounds = 0
result.SamplingDimensions = [11, 12, 13]
result.SamplingBounds = [-1.0, 5.0, 0.5, 7.0, 1.0, 4.0]
""",
    "dataset": """
ball = Sphere(Center=[3.0, 3.0, 1.0], Radius=2.0)
result = ResampleWithDataset(registrationName="Result", SourceDataArrays=source, DestinationMesh=ball)
result.CellLocator = "Static Cell Locator"
""",
}
FILTERS = ("Contour", "Slice", "ResampleToImage", "ResampleWithDataset")


class TestStock(unittest.TestCase):
    def setUp(self):
        self.addCleanup(delete_sources)

    def output(self, script, prefix):
        flow = proxies["GyreTestFlow"](Resolution=9, Jitter=0.2)
        source = simple.Calculator(Input=flow, Function=f"mag({FIELD})", ResultArrayName="Speed")
        names = vars(simple) | {name: proxies[prefix + name] for name in FILTERS} | {"source": source}
        with listening() as messages:
            exec(SCRIPTS[script], names)
            if prefix:
                names["result"].Device = settings.device
            names["result"].UpdatePipeline()
        self.assertEqual(messages.errors + messages.warnings, [])
        return datasets.copy_of(output_of(names["result"]))

    @for_each(list(SCRIPTS)[:5])
    def test_the_same_surface(self, script):
        ours, stock = (Surface.of(self.output(script, prefix)) for prefix in ("Gyre", ""))
        self.assertEqual((len(ours.points), len(ours.cells)), (len(stock.points), len(stock.cells)))
        # ParaView's points may be floats.
        assert_close(point_rows(ours)[:, :6], point_rows(stock)[:, :6], 1e-6)
        # ParaView's slices face against the plane's normal, or inwards.
        sign = 1 if "contour" in script else -1
        assert_close([ours.size(), ours.volume()], [stock.size(), sign * stock.volume()], 1e-6)
        assert_close(
            np.sort(ours.values(FIELD, CELLS), axis=0), np.sort(stock.values(FIELD, CELLS), axis=0), 0
        )

    def test_the_active_source_is_the_one_that_is_sampled(self):
        ball = simple.Sphere(Radius=3)
        wavelet = simple.Wavelet()
        for inputs in ((), (wavelet,)):
            simple.SetActiveSource(wavelet)
            result = proxies["GyreResampleWithDataset"](*inputs, DestinationMesh=ball, Device=settings.device)
            result.UpdatePipeline()
            self.assertEqual(datasets.values(output_of(result), POINTS, MASK).ravel().tolist(), [1] * 50)

    @for_each(("contour", "slices"))
    def test_a_script_can_list_the_cell_arrays(self, script):
        self.output(script, "Gyre")
        self.assertEqual(simple.FindSource("Result").CellData[FIELD].GetNumberOfComponents(), 3)

    @for_each(list(SCRIPTS)[5:])
    def test_the_same_samples(self, script):
        ours, stock = (self.output(script, prefix) for prefix in ("Gyre", ""))
        self.assertEqual(datasets.structure(ours), datasets.structure(stock))
        assert_close(datasets.sites(ours, POINTS), datasets.sites(stock, POINTS), 1e-6)
        # ParaView accepts a cell that is a thousandth of its length away.
        for name in (MASK, "Speed"):
            assert_close(datasets.values(ours, POINTS, name), datasets.values(stock, POINTS, name), 1e-3)

    @for_each(("slices", "cylinder"), FORMATS)
    def test_a_state_keeps_the_shape(self, script, extension):
        save, load = FORMATS[extension]
        path = str(Path(self.enterContext(tempfile.TemporaryDirectory()), f"state.{extension}"))
        expected = datasets.sites(self.output(script, "Gyre"), POINTS)
        save(path)
        delete_sources()
        load(path)
        simple.FindSource("Result").UpdatePipeline()
        assert_close(datasets.sites(output_of(simple.FindSource("Result")), POINTS), expected, 1e-12)
        delete_sources()

    def test_moving_the_shape_updates_the_slice(self):
        with Stage("GyreSlice", proxies["GyreTestFlow"](Resolution=4)) as stage:
            for x in (1.0, 2.5):
                stage.proxy.SliceType.Origin = [x, 0, 0]
                stage.proxy.UpdatePipeline()
                assert_close(stage.output.GetBounds()[:2], x, 1e-15)


class TestRealCases(unittest.TestCase):
    def test_motor_bike_has_no_cracks(self):
        """An isosurface ends only on the boundary. A crack would leave edges with one triangle elsewhere."""
        data = files.openfoam("motorBike")
        with Stage("GyreContour", data, Quantity="Q Criterion", ContourBy=[CELLS, "U"]) as stage:
            surface = Surface.of(stage.update())
        self.assertGreater(len(surface.cells), 10_000)
        skin = vtkAppendPolyData()
        for patch in datasets.leaves(data)[1:]:
            skin.AddInputData(patch)
        edges = vtkExtractEdges()
        edges.SetInputConnection(skin.GetOutputPort())
        edges.Update()
        locator = vtkStaticCellLocator()
        locator.SetDataSet(edges.GetOutput())
        locator.BuildLocator()
        squared = reference(0.0)
        for point in surface.border():
            locator.FindClosestPoint(point, [0.0] * 3, reference(0), reference(0), squared)
            self.assertLess(squared.get(), 1e-10)

    @for_each(("mixerVessel2D", "periodicChannel", "symmetryCavity", "cavity3D_decomposed"))
    def test_a_slice_of_a_case_serves_the_next_filter(self, case):
        data = files.openfoam(case, patches=False)
        with (
            Stage("GyreSlice", data) as cut,
            Stage("GyreGradient", cut.proxy, ScalarArray=[POINTS, "U"]) as gradient,
        ):
            cut.proxy.SliceType.Normal = [0, 0, 1]
            self.assertTrue(np.isfinite(datasets.values(gradient.update(), POINTS, "Gradient")).all())
