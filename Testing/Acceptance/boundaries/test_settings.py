"""GyreBoundaries: what it shows, how it names blocks, and what it stores."""

import tempfile
import unittest
from pathlib import Path

import numpy as np
from paraview import simple
from vtkmodules.vtkCommonDataModel import vtkDataAssembly

from boundaries.common import INTERIOR, OPENING, PERIODIC, SYMMETRY, UNKNOWN, WALL, count_kinds, in_mesh
from contract.common import check_refused
from streamlines.common import LENGTH, REASON, trace, uniform
from support import datasets, lattices
from support.checks import EXACT, assert_close, for_each
from support.mesh import CELLS, FIELD
from support.pipeline import Stage, read, run

CUBE = lattices.hexahedra(3)


def side(axis, end):
    return CUBE.patch(lambda x: np.abs(x[:, axis] - end) < 1e-9).poly_data()


def duct():
    walls = datasets.multiblock(floor=side(1, 0), **{"top lid=1": side(1, 1)})
    return datasets.multiblock(
        fluid=CUBE.painted(uniform([1, 0, 0])).grid(), inlet=side(0, 0), outlet=side(0, 1), walls=walls
    )


class TestNames(unittest.TestCase):
    @for_each(
        (
            ({}, {}),
            ({"Walls": ["walls"], "Openings": ["*let"]}, {WALL: 18, OPENING: 18}),
            ({"Walls": ["*"], "Symmetry": [" floor "]}, {WALL: 27, SYMMETRY: 9}),
            ({"Interior": ["walls"], "Walls": ["top lid=1"]}, {WALL: 9, INTERIOR: 9}),
            ({"Walls": ["/Root/walls/toplid1"], "Openings": ["//inlet"]}, {WALL: 9, OPENING: 9}),
            ({"Walls": ["walls/f*r"]}, {WALL: 9}),
            ({"PeriodicPairs": ["inlet", "outlet"]}, {PERIODIC: 18}),
            ({"PeriodicAxes": [1, 0, 1]}, {PERIODIC: 36}),
        )
    )
    def test_kinds(self, case):
        settings, expected = case
        self.assertEqual(count_kinds(duct(), **settings), {**expected, UNKNOWN: 54 - sum(expected.values())})

    @for_each(("mid", "side_sets", "/IOSS/side_sets", "//mid", "/IOSS/side_sets/mid"))
    def test_an_assemblys_nodes(self, name):
        data, assembly = datasets.collection(solid=[CUBE.grid()], mid=[side(0, 0)]), vtkDataAssembly()
        assembly.SetRootNodeName("IOSS")
        for index, (group, own) in enumerate((("element_blocks", "solid"), ("side_sets", "mid"))):
            assembly.AddDataSetIndex(assembly.AddNode(own, assembly.AddNode(group)), index)
        data.SetDataAssembly(assembly)
        self.assertEqual(count_kinds(data, Symmetry=[name]), {SYMMETRY: 9, UNKNOWN: 45})

    def test_a_name_that_fits_nothing_gets_a_warning(self):
        with Stage("GyreBoundaries", duct(), Walls=["flor"]) as stage:
            self.assertEqual(
                stage.attempt().warnings, ["Walls names 'flor', but the input has no such block."]
            )

    @for_each(
        (
            ({"PeriodicPairs": ["inlet"]}, "'inlet' has no partner"),
            ({"PeriodicPairs": ["inlet", "walls"]}, "No shift or rotation"),
            ({"Walls": ["inlet"], "Openings": ["inlet"]}, "Walls and again in Openings"),
            ({"Axisymmetry": "X"}, "neither 2D nor a wedge"),
            ({"RotationRate": [0, np.nan, 0]}, "RotationRate"),
        )
    )
    def test_impossible_settings(self, case):
        with Stage("GyreBoundaries", duct(), **case[0]) as stage:
            check_refused(self, stage, case[1])


class TestStorage(unittest.TestCase):
    def check_periodic(self, data):
        found = trace(data, [0.5] * 3, CELLS, MaximumStreamlineLength=3, PeriodicLines="Unroll")
        self.assertEqual(found.of_cells(REASON), [LENGTH])
        assert_close(found.ends, [3.5, 0.5, 0.5], EXACT)

    @for_each(("vtm", "vtu", "vtk"))
    def test_a_saved_file_keeps_them(self, extension):
        path = str(Path(self.enterContext(tempfile.TemporaryDirectory()), f"duct.{extension}"))
        named = {"PeriodicPairs": ["inlet", "outlet"], "Walls": ["top lid=1"]}
        data, settings = (
            (duct(), named) if extension == "vtm" else (duct().GetBlock(0), {"PeriodicAxes": [1, 0, 0]})
        )
        with Stage("GyreBoundaries", data, **settings) as stage:
            simple.SaveData(path, stage.proxy)
        self.check_periodic(read(simple.OpenDataFile(path)))

    def test_the_input_is_left_alone_and_a_second_filter_adds_to_the_first(self):
        data = duct()
        first = run("GyreBoundaries", data, Walls=["inlet", "floor"])
        self.assertEqual(count_kinds(first, Openings=["inlet"]), {WALL: 9, OPENING: 9, UNKNOWN: 36})
        self.assertEqual(count_kinds(data), {UNKNOWN: 54})

    def test_blocks_with_different_settings_are_refused(self):
        parts = (run("GyreBoundaries", CUBE.grid(), RotationRate=[0, 0, rate]) for rate in (1, 2))
        with Stage("GyreBoundaries", datasets.multiblock(*parts)) as stage:
            check_refused(self, stage, "after grouping")

    def test_the_stored_format(self):
        stored = Path(__file__).with_name("stored-settings-1.vtu")
        data = read(simple.OpenDataFile(str(stored)))
        self.check_periodic(data)
        assert_close(
            trace(data, [0.5] * 3, CELLS, Frame="Relative", MaximumSteps=1).values(FIELD)[:1],
            [1, 1, -1],
            EXACT,
        )

    def test_a_change_of_settings_builds_another_mesh(self):
        data = datasets.paint(
            datasets.image((0, 8, 0, 2, 0, 2), (1 / 8, 1, 1)), lambda x: np.sin(2 * np.pi * x)
        )
        with (
            Stage("GyreBoundaries", data) as kinds,
            Stage("GyreGradient", kinds.proxy, ScalarArray=[CELLS, FIELD]) as stage,
        ):
            one_sided = in_mesh(stage.update(), "Gradient")[0, 0]
            kinds.set(PeriodicAxes=[1, 0, 0])
            central = in_mesh(stage.update(), "Gradient")[0, 0]
        values = np.sin(2 * np.pi * np.array([-0.5, 0.5, 1.5]) / 8)
        self.assertAlmostEqual(central, 4 * (values[2] - values[0]))
        self.assertNotAlmostEqual(one_sided, central, delta=0.1)
