"""GyreTestFlow's values, cells and pieces."""

import unittest
from collections import Counter

import numpy as np
from vtkmodules.util import vtkConstants as vtk

from sources.flows import FLOWS, velocity
from support import datasets
from support.cells import POLYHEDRON, face_users
from support.checks import ROUND_OFF, assert_close, for_each
from support.mesh import CELLS, FIELD, POINTS, Mesh
from support.partition import GHOSTS
from support.pipeline import Stage, listening, run

UNSTRUCTURED = ("Tetrahedra", "Hexahedra", "Mixed", "Polyhedra")
CELL_TYPES = (*UNSTRUCTURED, "Image")


def unit_cube(cell_type, resolution, jitter=0.0):
    return Mesh.of(
        run("GyreTestFlow", Flow="Shear", CellType=cell_type, Resolution=resolution, Jitter=jitter)
    )


def is_reverse(face, other):
    start = other.index(face[0])
    return face == tuple(other[(start - i) % len(other)] for i in range(len(other)))


def owned_cells(pieces):
    """Centroid and velocity of each cell that is no ghost, in an order that no partition changes."""
    rows = []
    for piece in (leaf for data in pieces for leaf in datasets.leaves(data) if leaf.GetNumberOfCells()):
        table = np.hstack([datasets.sites(piece, CELLS), datasets.values(piece, CELLS, FIELD)])
        ghosts = piece.GetCellData().HasArray(GHOSTS)
        rows.append(table[datasets.values(piece, CELLS, GHOSTS)[:, 0] == 0] if ghosts else table)
    table = np.concatenate(rows)
    return table[np.argsort(table[:, :3] @ [1, np.pi, np.e**3])]


class TestValues(unittest.TestCase):
    @for_each(FLOWS, CELL_TYPES)
    def test_formula_at_points_and_centroids(self, flow, cell_type):
        # At 6 a point lies on the axis and at the centre, and none on the dipole's sphere.
        for jitter in (0, 0.25) if cell_type != "Image" else (0,):
            data = run("GyreTestFlow", Flow=flow, CellType=cell_type, Resolution=6, Jitter=jitter)
            for location in (POINTS, CELLS):
                expected = velocity(flow, datasets.sites(data, location))
                assert_close(datasets.values(data, location, FIELD), expected, ROUND_OFF)

    @for_each(FLOWS, CELL_TYPES)
    def test_bounds(self, flow, cell_type):
        bounds = run("GyreTestFlow", Flow=flow, CellType=cell_type, Resolution=3).GetBounds()
        assert_close(bounds, FLOWS[flow][1] * 3, ROUND_OFF)

    def test_choices_and_defaults(self):
        with Stage("GyreTestFlow") as stage:
            source = stage.proxy
            self.assertEqual(list(source.Flow.Available), list(FLOWS))
            self.assertEqual(list(source.CellType.Available), list(CELL_TYPES))
            self.assertEqual((source.Flow.GetData(), source.CellType.GetData()), ("ABC", "Tetrahedra"))
            self.assertEqual(source.Jitter, 0)

    def test_the_output_type_follows_the_cell_type(self):
        with Stage("GyreTestFlow", Resolution=2) as stage:
            for cell_type in ("Image", "Mixed", "Image"):
                output = stage.update(CellType=cell_type)
                self.assertTrue(output.IsA("vtkImageData" if cell_type == "Image" else "vtkUnstructuredGrid"))


class TestCells(unittest.TestCase):
    @for_each((1, 2, 5))
    def test_counts(self, n):
        kinds = {
            "Tetrahedra": {(vtk.VTK_TETRA, 4): 6 * n**3},
            "Hexahedra": {(vtk.VTK_HEXAHEDRON, 8): n**3},
            "Polyhedra": {(POLYHEDRON, 12): n**3},
            "Image": {(vtk.VTK_VOXEL, 8): n**3},
        }
        for cell_type, expected in kinds.items():
            mesh = unit_cube(cell_type, n)
            self.assertEqual(Counter((cell.kind, len(cell.ids)) for cell in mesh.cells), expected)
            if cell_type != "Polyhedra":
                self.assertEqual(len(mesh.points), (n + 1) ** 3)

    def test_mixed_has_four_types(self):
        kinds = {cell.kind for cell in unit_cube("Mixed", 4).cells}
        self.assertEqual(kinds, {vtk.VTK_HEXAHEDRON, vtk.VTK_WEDGE, vtk.VTK_PYRAMID, vtk.VTK_TETRA})

    @for_each(UNSTRUCTURED, (1, 2, 5, 6))
    def test_cells_conform_and_fill_the_cube(self, cell_type, n):
        mesh = unit_cube(cell_type, n)
        for users in face_users(mesh.cells).values():
            self.assertTrue(
                len(users) == 1 or (len(users) == 2 and is_reverse(users[0][1], users[1][1])), users
            )
        assert_close([mesh.sizes().sum(), mesh.patch().sizes().sum()], [1, 6], ROUND_OFF)
        self.assertEqual(len(np.unique(mesh.points, axis=0)), len(mesh.used_points(range(len(mesh.cells)))))
        self.assertEqual(len(np.unique(mesh.points, axis=0)), len(mesh.points))

    @for_each(UNSTRUCTURED, (0.1, 0.3))
    def test_jitter_moves_points_and_inverts_no_cell(self, cell_type, jitter):
        n = 16
        still, moved = unit_cube(cell_type, n), unit_cube(cell_type, n, jitter)
        self.assertTrue(moved.cells == still.cells)
        self.assertTrue(0.4 * jitter < np.abs(moved.points - still.points).max() * n <= jitter + ROUND_OFF)
        self.assertGreater(moved.sizes().min(), 0)


class TestPieces(unittest.TestCase):
    @for_each(CELL_TYPES, (2, 3, 7))
    def test_pieces_make_up_the_whole(self, cell_type, count):
        # Seven pieces are more than the layers, so some may be empty.
        jitter, pieces = 0.2 * (cell_type != "Image"), []
        with Stage("GyreTestFlow", CellType=cell_type, Resolution=5, Jitter=jitter) as stage:
            whole = owned_cells([stage.update()])
            with listening() as messages:
                for index in range(count):
                    stage.algorithm.Modified()
                    stage.algorithm.UpdatePiece(index, count, 0)
                    pieces.append(datasets.copy_of(stage.output))
        self.assertEqual(messages.errors + messages.warnings, [])
        assert_close(owned_cells(pieces), whole, ROUND_OFF)
        self.assertLess(max(piece.GetNumberOfCells() for piece in pieces), 2 * len(whole) / count)
