"""GyrePIVReader on real files, on tables as people save them, and on damaged ones."""

import os
import time
import unittest

import numpy as np
from paraview import simple

from contract.common import check_refused
from measured.common import READER, flags, lattice, read, saved, table
from poisson.flows import pressure, worst
from support import datasets
from support.checks import EXACT, assert_close, assert_identical, for_each
from support.mesh import CELLS, POINTS
from support.pipeline import Stage, run
from support.settings import settings

X = lattice(0.5 + 0.25 * np.arange(7), -1 + 0.5 * np.arange(5))
ROWS = np.column_stack([X, 0.125 - X[:, 1], X[:, 0] - 1.375])
CLEAN = table(ROWS)


def velocity(data):
    return datasets.values(data, POINTS, "Velocity")


def padded(columns):
    return np.pad(columns, ((0, 0), (0, 3 - columns.shape[1])))


def text_of(data, name):
    return data.GetFieldData().GetAbstractArray(name).GetValue(0)


def check_sample(data, length=1, speed=1):
    assert_close(datasets.sites(data, POINTS), length * padded(X), 1e-14)
    assert_close(velocity(data), speed * padded(ROWS[:, 2:]), 1e-14)
    assert_close(datasets.values(data, POINTS, "ValidMask")[:, 0], np.ones(len(X)), 0)


class TestRealFiles(unittest.TestCase):
    # The grid; the lines before the rows; the metres in a unit; and which rows are valid.
    FILES = {  # noqa: RUF012
        "PIVchallengeCaseAvelField.txt": ((79, 63, 1), 1, 1, lambda rows: rows[:, 5] == 0),
        "B00001.txt": ((64, 64, 1), 1, 1e-3, lambda rows: rows[:, 2:].any(axis=1)),
        "Run000001.T000.D000.P000.H001.L.vec": ((63, 63, 1), 1, 1e-3, lambda rows: rows[:, 4] > 0),
        "Run000002.T000.D000.P000.H001.L.vec": ((63, 63, 1), 1, 1e-3, lambda rows: rows[:, 4] > 0),
        "exp1_001_b.vec": ((30, 22, 1), 0, 1, lambda rows: rows[:, 4] > -1),
    }

    @for_each(FILES)
    def test_same_as_numpy(self, name):
        (size, skipped, metres, is_valid), path = self.FILES[name], settings.data_file(f"piv/{name}")
        with open(path) as file:
            rows = np.loadtxt([line.replace(", ", " ").replace(",", ".") for line in file], skiprows=skipped)
        rows, data = rows[np.lexsort(rows[:, :2].T)], run(READER, FileName=path)
        self.assertEqual((data.GetClassName(), data.GetDimensions()), ("vtkImageData", size))
        assert_close(datasets.sites(data, POINTS), metres * padded(rows[:, :2]), 1e-5)
        assert_identical(velocity(data), padded(rows[:, 2:4]))
        self.assertEqual(flags(data, "ValidMask").tolist(), is_valid(rows).tolist())

    def test_paraview_opens_a_series_of_vec_files(self):
        reader = simple.OpenDataFile(
            [settings.data_file(f"piv/{name}") for name in self.FILES if "Run" in name]
        )
        self.addCleanup(simple.Delete, reader)
        self.assertEqual((reader.GetXMLName(), list(reader.TimestepValues)), (READER, [0, 1]))


def with_commas(separator):
    return table(ROWS, separator.join("xyuv"), separator, "{:.3f}").replace(".", ",")


class TestForms(unittest.TestCase):
    SAME = {  # noqa: RUF012
        "clean": CLEAN,
        **{
            f"parted by {mark!r}": CLEAN.replace(",", mark)
            for mark in (";", "\t", " ", "   ", "|", ", ", " ; ")
        },
        **{f"decimal commas and {mark!r}": with_commas(mark) for mark in (";", "\t", " ", ", ")},
        "quoted": table(ROWS, '"x","y","u","v"', form='"{}"'),
        "quoted commas": table(ROWS, form='"{}"').replace(".", ","),
        "capitals": CLEAN.upper(),
        "CRLF": CLEAN.replace("\n", "\r\n"),
        "CR": CLEAN.replace("\n", "\r"),
        "byte-order mark": "\ufeff" + CLEAN,
        "no last newline": CLEAN.rstrip(),
        "titles": "Run 5, 2024-03-01,,\n,,,\n\n64 64\n" + CLEAN,
        "empty rows": CLEAN.replace("\n", "\n\n,,,\n", 9) + "\n\n",
        "comments": "# x y u v\n" + table(ROWS, "", " ").replace("\n", "\n# more\n", 3),
        "separators at the ends": CLEAN.replace("\n", ",\n"),
        "no header": table(ROWS, "", "\t"),
        "signs and exponents": table(ROWS, form="{:+.6E}"),
        "Fortran": table(ROWS, form="{:.6E}").replace("E", "D"),
        "minus signs": CLEAN.replace("-", "\u2212"),
        "shuffled": table(np.random.default_rng(0).permutation(ROWS)),
        "a repeated row": table(np.vstack([ROWS, ROWS[3]])),
        "other order": table(ROWS[:, ::-1], "v,u,y,x"),
        "OpenPIV through a spreadsheet": table(ROWS[:, ::-1], '"v","u","y","# x"'),
        "pandas": table(np.column_stack([range(len(X)), ROWS]), ",x,y,u,v"),
        "a column of text": table(ROWS, "x,y,u,v,file")
        .replace("\n", ',"a, ""b"".tif"\n')
        .replace('file,"a, ""b"".tif"', "file"),
        "ParaView": table(ROWS[:, [2, 3, 0, 1]], '"Velocity:0","Velocity:1","Points:0","Points:1"'),
        "a magnitude named V": table(np.column_stack([ROWS, X[:, 0]]), "X,Y,Vx,Vy,V"),
        "without dimensions": table(ROWS, "x/D,y/D,u/U0,v/U0"),
        "Tecplot": table(
            ROWS,
            'TITLE = "a"\nVARIABLES = "X"\n"Y"\n"U"\n"V"\nZONE T="b"\n I=7, J=5\n DATAPACKING=POINT',
            " ",
        ),
        "Tecplot unquoted": table(ROWS, "variables = x, y, u, v\nzone i=7, j=5", " "),
        "SI": table(ROWS, "x [m];y [m];u [m/s];v [m/s]", ";"),
        "pixels": table(ROWS, "x [px],y [px],u [px/frame],v [px/frame]"),
    }

    @for_each(SAME)
    def test_same_as_clean(self, form):
        check_sample(read(self.SAME[form]))

    @for_each(
        (
            "x [mm],y [mm],u [cm/s],v [cm/s]",
            "X (MM),Y (MM),U (CM/S),V (CM/S)",
            "x_mm,y_mm,u_cm_s,v_cm_s",
            "x/mm,y/mm,u / cm/s,v / cm s^-1",
            "x in mm,y in mm,u in cm/s,v in cm/s",
            "# X mm Y mm U cm/s V cm/s",
            "x [mm] y [mm] u [cm s-1] v [cm s-1]",
            "x\u00a0mm,y\u00a0mm,u\u00a0cm/s,v\u00a0cm/s",
            "x,y,u,v\nmm,mm,cm/s,cm/s",
            'VARIABLES="X mm", "Y mm", "U cm/s", "V cm/s" ZONE I=7, J=5, F=POINT',
        )
    )
    def test_units_become_si(self, header):
        data = read(table(ROWS, header))
        check_sample(data, 1e-3, 1e-2)
        self.assertEqual([text_of(data, name) for name in ("LengthUnit", "VelocityUnit")], ["m", "m/s"])
        self.assertEqual(text_of(data, "FileLengthUnit").lower(), "mm")

    def test_millimetres_give_the_right_vorticity(self):
        data = read(table(ROWS, "x [mm],y [mm],u [m/s],v [m/s]"))
        output = run("GyreGradient", data, ScalarArray=[POINTS, "Velocity"], ComputeVorticity=1)
        assert_close(datasets.values(output, POINTS, "Vorticity")[:, 2], np.full(len(X), 2000), EXACT)

    def test_the_user_says_what_the_file_does_not(self):
        check_sample(read(table(ROWS[:, ::-1], "a,b,c,d"), Columns="v, u, y, x"))
        check_sample(read(table(ROWS, "x px,y px,u,v"), LengthUnit="0,05 mm", VelocityUnit="4 m/s"), 5e-5, 4)

    # A header, and the flags of a valid and of an invalid row.
    FLAGS = (
        ("# x,y,u,v,flags,mask", (0, 0), (0, 1)),
        ("# x,y,u,v,flags,mask", (0, 0), (1, 0)),
        ("", (0,), (1,)),
        ("", (7.5, 0), (7.5, 1)),
        ("", (1,), (-1,)),
        ('VARIABLES="X","Y","U","V","CHC"', (2,), (-3,)),
        ("x,y,Vx,Vy,isValid", (1,), (0,)),
        (
            "PIVlab by W.Th. & E.J.S.\nFRAME: 1, filenames: A: a & B: b\n"
            "x [px],y [px],u [px/frame],v [px/frame],Vector type [-]",
            (2,),
            (0,),
        ),
    )

    @for_each(FLAGS)
    def test_flags(self, case):
        header, valid, invalid = case
        is_valid = np.arange(len(X)) % 6 != 2
        data = read(table(np.column_stack([ROWS, np.where(is_valid[:, None], valid, invalid)]), header))
        self.assertEqual(flags(data, "ValidMask").tolist(), is_valid.tolist())
        self.assertEqual(data.GetPointData().GetNumberOfArrays(), 2 + len(valid))

    @for_each(("NaN", "", "#N/A", "-nan(ind)", "Inf"))
    def test_no_value(self, word):
        data = read(CLEAN.replace("0.5,-1,1.125,-0.875", f"0.5,-1,{word},{word}"))
        self.assertEqual(flags(data, "ValidMask").tolist(), [False] + [True] * (len(X) - 1))

    def test_zeros_are_data_except_from_davis(self):
        rows = ROWS * np.where(np.arange(len(X))[:, None] == 4, [1, 1, 0, 0], 1)
        davis = '#DaVis 8.1.6 2D-vector 32 7 5 "position" "mm" "position" "mm" "velocity" "m/s"'
        self.assertTrue(flags(read(table(rows)), "ValidMask").all())
        self.assertEqual(np.flatnonzero(~flags(read(table(rows, davis, "\t")), "ValidMask")).tolist(), [4])

    REFUSED = {  # noqa: RUF012
        "no row": "",
        "no row of a position": "Dear all,\nthe data follows.\n",
        "UTF-16": CLEAN.encode("utf-16"),
        "Line 1: The names 'a,b,c,d'": table(ROWS, "a,b,c,d"),
        "Line 1: .*'u' and 'U' mean the same": table(ROWS[:, [0, 1, 2, 3, 3]], "x,y,u,v,U"),
        "Line 1: .*5 columns have no names": table(ROWS[:, [0, 1, 2, 3, 3]], ""),
        "Line 1: .*valid vectors, or the invalid": table(
            np.column_stack([ROWS, np.arange(len(X)) > 3]), "x,y,u,v,flag"
        ),
        "Line 1: .*unit 'px'.*'m/s'. Set LengthUnit": table(ROWS, "x [px],y [px],u [m/s],v [m/s]"),
        "Line 1: .*no unit.*Set LengthUnit": table(ROWS, "x,y,u [m/s],v [m/s]"),
        "Line 1: .*Set VelocityUnit": table(ROWS, "x [mm],y [mm],u,v"),
        "Line 2: .*Decimal commas": with_commas(","),
        "Line 2: .*Tecplot": 'VARIABLES="X","Y","U","V"\nZONE I=2, J=2, F=BLOCK\n0 1 0 1\n0 0 1 1\n',
        "Line 2: .*no position": CLEAN.replace("0.5,-1,", "O.5,-1,"),
        "Line 2: The row '0.5,.1.,": CLEAN.replace("0.5,-1,1.125,-0.875", "0.5,(1),1.125,(0.875)"),
        "Line 3: Column 3 has '1.1x5'": CLEAN.replace("0.75,-1,1.125", "0.75,-1,1.1x5"),
        "Line 36: .*has 3 fields": CLEAN[: CLEAN.rindex(",")],
        "Line 3 has '1,125' and line 2 has '0.5'": CLEAN.replace(",", ";").replace(
            "0.75;-1;1.125", "0.75;-1;1,125"
        ),
        "Lines 2 and 37 have two vectors": table(np.vstack([ROWS, ROWS * [1, 1, 2, 2]])),
        "limit of 256": table(np.zeros((2, 300)), "x,y,u,v" + ",a" * 296),
        "on a line": table([[0, 0, 1, 1], [1, 1, 1, 1], [2.5, 2.5, 1, 1], [7, 7, 1, 1]]),
    }

    @for_each(REFUSED)
    def test_refused_with_the_cause(self, cause):
        with Stage(READER, FileName=saved(self.REFUSED[cause])) as stage:
            check_refused(self, stage, f"vectors.txt.*{cause}")
            check_sample(stage.update(FileName=saved(CLEAN, "mended.txt")))

    def test_a_file_past_the_limit_is_refused_at_once(self):
        path, start = saved(CLEAN, "large.txt"), time.perf_counter()
        os.truncate(path, 2**31 + 1)
        with Stage(READER, FileName=path) as stage:
            check_refused(self, stage, "limit of 2 GiB")
        self.assertLess(time.perf_counter() - start, 2)

    def test_damaged_files_give_data_or_a_cause(self):
        random, outcomes = np.random.default_rng(0), []
        samples = [
            text.encode() for text in (*self.SAME.values(), table(random.random((40, 6)), "x,y,z,u,v,w"))
        ]
        pieces = [
            b'"',
            b",",
            b";",
            b"\n",
            b"\t",
            b" ",
            b"\0",
            b"\xff",
            b"#",
            b"[",
            b"e308",
            b"e-320",
            b"nan",
            b"9" * 30,
        ]
        with Stage(READER) as stage:
            for draw in range(int(os.environ.get("GYRE_FUZZ_DRAWS", "1500"))):
                content = bytearray(samples[draw % len(samples)])
                for _ in range(random.integers(1, 5)):
                    at = int(len(content) * random.random() ** 2)
                    content[at : at + random.choice([0, 0, 1, 1, 5, 400])] = pieces[
                        random.integers(len(pieces))
                    ]
                stage.set(FileName=saved(bytes(content), f"damaged{draw % 2}.txt"))
                errors = stage.attempt().errors
                self.assertTrue(all("Cannot read" in error for error in errors), (errors, content))
                self.assertNotEqual(bool(errors), stage.output.GetNumberOfPoints() > 0, content)
                outcomes.append(bool(errors))
        self.assertGreater(min(outcomes.count(True), outcomes.count(False)), len(outcomes) / 20)


class TestMeshes(unittest.TestCase):
    def test_missing_rows_are_holes(self):
        x = lattice(np.arange(20) * 0.3, np.arange(15) * 0.3)
        is_kept = (np.random.default_rng(1).random(len(x)) > 0.3) & (np.abs(x[:, 0] - 2.1) > 0.1)
        data = read(table(np.column_stack([x, x])[is_kept]))
        self.assertEqual((data.GetClassName(), data.GetDimensions()), ("vtkImageData", (20, 15, 1)))
        self.assertEqual(flags(data, "ValidMask").tolist(), is_kept.tolist())
        assert_close(velocity(data)[is_kept], padded(x[is_kept]), EXACT)

    def test_rounded_and_jittered_positions(self):
        x = lattice(np.arange(200) / 3, np.arange(9) / 7)
        jitter = np.random.default_rng(2).uniform(-1e-3, 1e-3, x.shape)
        data = read(table(np.column_stack([x + jitter, x]), form="{:.3f}"))
        self.assertEqual((data.GetClassName(), data.GetDimensions()), ("vtkImageData", (200, 9, 1)))
        assert_close(datasets.sites(data, POINTS), padded(x), 2e-3, scale=1)

    @for_each((np.r_[0, np.geomspace(1e-4, 1, 20)], np.r_[0:8, 8:24:2]))
    def test_a_stretched_grid(self, heights):
        x = lattice(np.arange(6.0), heights)
        data = read(table(np.column_stack([x, x])[::-1]))
        self.assertEqual(data.GetClassName(), "vtkRectilinearGrid")
        assert_close(datasets.sites(data, POINTS), padded(x), EXACT)
        assert_close(velocity(data), padded(x), EXACT)

    @for_each((("x,y,z,u,v,w", (5, 4, 3)), ("", (5, 4, 3)), ("x,y,z,u,v,w", (5, 1, 3)), ("", (5, 4, 1))))
    def test_three_components(self, case):
        x = lattice(*(1.0 + np.arange(count) for count in case[1]))
        data = read(table(np.column_stack([x, -x])[::-1], case[0]))
        self.assertEqual(data.GetDimensions(), case[1])
        assert_close(velocity(data), -datasets.sites(data, POINTS), EXACT)

    def test_stereo_without_z(self):
        assert_close(velocity(read(table(ROWS[:, [0, 1, 2, 3, 0]], "x,y,u,v,w"))), ROWS[:, [2, 3, 0]], EXACT)

    def sizes(self, x):
        """Of the cells that the points get."""
        names = "x,y,u,v" if x.shape[1] == 2 else "x,y,z,u,v,w"
        data = read(table(np.column_stack([x, x]), names))
        assert_close(datasets.sites(data, POINTS), padded(x), 1e-8)
        source = simple.TrivialProducer()
        source.GetClientSideObject().SetOutput(data)
        sizes = simple.CellSize(Input=source)
        output = simple.servermanager.Fetch(sizes)
        simple.Delete(sizes)
        simple.Delete(source)
        return data, datasets.values(
            output, CELLS, "Area" if data.GetCell(0).GetCellDimension() == 2 else "Volume"
        )

    @for_each((2, 3))
    def test_scattered_points_get_their_delaunay_mesh(self, dimension):
        x = np.random.default_rng(3).random((600, dimension)).round(4)
        data, sizes = self.sizes(x)
        self.assertGreater(sizes.min(), 0)
        self.assertAlmostEqual(sizes.sum(), 0.96 if dimension == 2 else 0.87, delta=0.04)
        for cell in range(0, data.GetNumberOfCells(), 3):
            first, *others = x[[data.GetCell(cell).GetPointId(k) for k in range(dimension + 1)]]
            offsets = others - first
            centre = first + np.linalg.solve(2 * offsets, (offsets**2).sum(axis=1))
            self.assertGreater(
                np.linalg.norm(x - centre, axis=1).min(), 0.999 * np.linalg.norm(first - centre)
            )

    @for_each(((12, 9, 1), (8, 7, 6)))
    def test_a_grid_at_an_angle(self, counts):
        """Its points lie on common spheres, which rounding must not confuse."""
        turn = np.array([[1, -4, 8], [8, 4, 1], [-4, 7, 4]]) / 9
        _, sizes = self.sizes(lattice(*map(np.arange, counts)) @ turn)
        self.assertAlmostEqual(sizes.sum(), np.prod([count - 1 for count in counts if count > 1]), delta=1e-5)

    def test_a_body_among_scattered_points_stays_open(self):
        x = np.random.default_rng(4).uniform(-1, 1, (6000, 2))
        data, sizes = self.sizes(x[np.hypot(*x.T) > 0.4])
        self.assertGreater(np.hypot(*datasets.sites(data, CELLS)[:, :2].T).min(), 0.35)
        self.assertAlmostEqual(sizes.sum(), 4 - np.pi * 0.16, delta=0.05)


class TestSeries(unittest.TestCase):
    def frames(self, numbers, header="x,y,u,v"):
        """A uniform flow whose speed is the frame's number."""
        return [
            saved(table(ROWS * [1, 1, 0, 0] + [0, 0, n, 0], header), f"run7_{n}.cam1.txt") for n in numbers
        ]

    @for_each((((10, 9, 8, 11), (0, 1, 2, 3)), ((10, 20, 40), (0, 1, 3)), ((5, 1207, 1311), (0, 1, 2))))
    def test_numbers_give_the_order_and_the_gaps(self, case):
        numbers, frames = case
        with Stage(READER, FileName=self.frames(numbers), FrameInterval=0.1) as stage:
            stage.proxy.UpdatePipelineInformation()
            assert_close(list(stage.proxy.TimestepValues), 0.1 * np.array(frames), EXACT)
            for number, frame in zip(sorted(numbers), frames, strict=True):
                self.assertEqual(velocity(stage.update(frame / 10))[0, 0], number)

    def test_the_pressure_needs_the_time_between_frames(self):
        with Stage(READER, FileName=self.frames((1, 2, 3), "x [m],y [m],u [m/s],v [m/s]")) as reader:
            with Stage("GyrePressureFromVelocity", reader.proxy) as stage:
                self.assertRegex(stage.attempt(1).warnings[0], "FrameInterval")
                assert_close(datasets.values(stage.output, POINTS, "Pressure")[:, 0], 0 * X[:, 0], EXACT, 1)
            reader.set(FrameInterval=0.01)
            found = pressure(reader.proxy, POINTS, Vectors=[POINTS, "Velocity"])
        self.assertLess(worst(found, -100 * X[:, 0]), 1e-6)

    def test_a_frame_may_lack_rows_but_not_leave_the_grid(self):
        paths = [saved(table(rows), f"f{i}.txt") for i, rows in enumerate((ROWS, ROWS[7:], ROWS + 0.1))]
        with Stage(READER, FileName=paths) as stage:
            self.assertEqual(flags(stage.update(1), "ValidMask").tolist(), [False] * 7 + [True] * 28)
            check_refused(self, stage, "f2.txt. Line 2: .*not on the grid", 2)

    def test_a_changed_file_is_read_again(self):
        with Stage(READER, FileName=saved(table(ROWS[:14]))) as stage:
            stage.update()
            saved(CLEAN)
            check_sample(stage.update())
