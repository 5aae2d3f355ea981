#pragma once

#include "Mesh/Locate/Walk/Walk.h"

namespace gyre::GYRE_BACKEND {

/// A solid that is no tetrahedron is decomposed into one tetrahedron for each edge of each face, with corners
/// at the cell's vertex mean, the face's, and the edge's two ends. None of these pieces is stored.
template <bool OnlyTetrahedra>
struct SolidPieces : WalkContext {
  static constexpr int kEdgeBits = 16;

  GYRE_FN static Index PieceAt(int face, int edge) { return face * (1 << kEdgeBits) + edge; }
  GYRE_FN static int FaceNumber(CellLocation where) { return where.piece >> kEdgeBits; }
  GYRE_FN static int EdgeNumber(CellLocation where) { return where.piece & ((1 << kEdgeBits) - 1); }

  GYRE_FN bool IsTetrahedron(Index c) const {
    return OnlyTetrahedra || (c < mesh.listedCellCount && mesh.ListedShapeOf(c) == Shape::Tetrahedron);
  }

  GYRE_FN const Index* TetrahedronAt(Index c) const { return mesh.ListedPointsOf(c).Data(); }

  /// The face on which the piece stands, unless the cell is a tetrahedron.
  GYRE_FN Face FaceUnder(CellLocation where) const {
    return IsTetrahedron(where.cell) ? Face{} : FaceOf(mesh.CellAt(where.cell), FaceNumber(where));
  }

  /// Calls visit(point, weight) for a place with these weights in its piece. `offsetOf` is as in
  /// FindInCube().
  template <class Real, class OffsetOf, class Visit>
  GYRE_FN void ForEachWeightIn(CellLocation where, const Face& face, const Vec<4, Real>& weights,
                               const OffsetOf& offsetOf, const Visit& visit) const {
    if (IsTetrahedron(where.cell)) {
      const Index* ids = TetrahedronAt(where.cell);
      GYRE_UNROLL
      for (int k = 0; k < 4; ++k) {
        visit(ids[k], weights[k]);
      }
      return;
    }
    const Cell cell = mesh.CellAt(where.cell);
    const auto forEachInPiece = [&](const auto& take) {
      const int corners = cell.CornerCount();
      const Real ofCentre = weights[0] / static_cast<Real>(corners);
      ForEachUnrolled<8>(corners, [&](int k) { take(cell[k], ofCentre); });
      const int start = EdgeNumber(where);
      const int end = start + 1 == face.size ? 0 : start + 1;
      const Real ofFaceCentre = weights[1] / static_cast<Real>(face.size);
      ForEachUnrolled<4>(face.size, [&](int i) {
        take(face[i], ofFaceCentre + (i == start ? weights[2] : 0) + (i == end ? weights[3] : 0));
      });
    };
    ForEachBlendedWeight(cell, offsetOf, Vec<3, Real>{}, forEachInPiece, visit);
  }

  GYRE_FN int FaceAt(CellLocation where, int side) const {
    return IsTetrahedron(where.cell) ? side : (side == 0 ? FaceNumber(where) : kNone);
  }

  /// The piece across a side of this one. `face` goes in as this piece's face, and comes out as the result's.
  GYRE_FN CellLocation LocationBehind(CellLocation where, int side, Face& face) const {
    const int f = FaceAt(where, side);
    if (f != kNone) {
      const Index next = faceNeighbours.Behind(mesh, where.cell, f);
      return next == kNone || IsTetrahedron(next) ? CellLocation{next, 0} : Enter(next, where, f, face);
    }
    if (side == 1) {
      return AcrossEdge(mesh.CellAt(where.cell), where, face);
    }
    const int edge = EdgeNumber(where) + (side == 2 ? 1 : -1);
    return {where.cell,
            PieceAt(FaceNumber(where), edge < 0 ? face.size - 1 : (edge == face.size ? 0 : edge))};
  }

private:
  /// The piece of cell `next` that lies on face f of the current cell, along the same edge.
  GYRE_FN CellLocation Enter(Index next, CellLocation where, int f, Face& entry) const {
    const Face left = IsTetrahedron(where.cell) ? FaceOf(mesh.CellAt(where.cell), f) : entry;
    const Index a = left[EdgeNumber(where)];
    const Index b = left.Next(EdgeNumber(where));
    const Index before = left.Previous(EdgeNumber(where));
    const Cell cell = mesh.CellAt(next);
    const Span<const Index> behind =
        next < mesh.listedCellCount ? faceNeighbours.adjacency.table[next] : Span<const Index>();
    CellLocation entered;
    for (int g = behind.Empty() ? f ^ 1 : 0;; ++g) {
      // Scanning apart from what follows keeps a GPU's threads together.
      while (g < behind.Count() && behind[g] != where.cell) {
        ++g;
      }
      if (behind.Empty() ? g != (f ^ 1) : g == behind.Count()) {
        return entered;
      }
      const Face face = FaceOf(cell, g);
      for (int i = 0; i < face.size; ++i) {
        const bool isReversed = face[i] == b && face.Next(i) == a;
        if (isReversed || (face[i] == a && face.Next(i) == b)) {
          entered = {next, PieceAt(g, i)};
          entry = face;
          // Two cells may share two faces that meet at this edge.
          if ((isReversed ? face.Next(i + 1 == face.size ? 0 : i + 1) : face.Previous(i)) == before) {
            return entered;
          }
        }
      }
    }
  }

  /// The piece on the cell's other face along the same edge.
  GYRE_FN static CellLocation AcrossEdge(const Cell& cell, CellLocation where, Face& face) {
    const int f = FaceNumber(where);
    const int edge = EdgeNumber(where);
    if (cell.shape == Shape::Hexahedron) {
      // The face and the edge, for each edge of each face in FaceTable().
      const char* mate = &"235330404232512143135000025211410333102022123101"[8 * f + 2 * edge];
      face = FaceOf(cell, mate[0] - '0');
      return {where.cell, PieceAt(mate[0] - '0', mate[1] - '0')};
    }
    const Index a = face[edge];
    const Index b = face.Next(edge);
    CellLocation mate;
    ForEachFace(cell, [&](int g, const Face& other) {
      if (mate.cell == kNone && g != f) {
        int found = kNone;
        ForEachUnrolled<4>(other.size,
                           [&](int i) { found = other[i] == b && other.Next(i) == a ? i : found; });
        if (found != kNone && (HasThreeCorners(other) || FaceKey(other, other.size, 3) != 0)) {
          mate = {where.cell, PieceAt(g, found)};
          face = other;
        }
      }
    });
    return mate;
  }

  /// A cheap test that shows, for nearly every face, that it has not collapsed.
  GYRE_FN static bool HasThreeCorners(const Face& face) {
    return face.size >= 3 && face[0] != face[1] && face[1] != face[2] && face[2] != face[0];
  }
};

} // namespace gyre::GYRE_BACKEND
