#pragma once

#include "Mesh/Cells/Multilinear.h"
#include "Mesh/Locate/Walk/Walk.h"

namespace gyre::GYRE_BACKEND {

/// Walks through tetrahedra. Any other solid is decomposed into one tetrahedron for each edge of each face,
/// with corners at the cell's vertex mean, the face's, and the edge's two ends. None of them is stored.
template <bool OnlyTetrahedra>
struct SolidWalker : WalkContext {

  struct Cursor {
    CellLocation where;
    /// The face on which the piece stands, unless the cell is a tetrahedron.
    Face face;
    /// Corner 0, and the inward normals of the sides opposite the other three.
    Vec3 origin;
    Mat3 normals;
    double volume;
    /// The rounding error of an unnormalised barycentric coordinate.
    double slack;

    GYRE_FN Vec<4> BarycentricOf(const Vec3& point) const {
      const Vec3 barycentric = normals * (point - origin);
      return {volume - barycentric[0] - barycentric[1] - barycentric[2], barycentric[0], barycentric[1],
              barycentric[2]};
    }
  };

  GYRE_FN Cursor Open(CellLocation where) const {
    return Open(where,
                IsTetrahedron(where.cell) ? Face{} : FaceOf(mesh.CellAt(where.cell), FaceNumber(where)));
  }

  GYRE_FN Cursor Open(CellLocation where, const Face& face) const {
    const Corners corners = CornersOf(where, face);
    const Mat3 edges{{corners[1] - corners[0], corners[2] - corners[0], corners[3] - corners[0]}};
    const Mat3 normals = Cofactors(edges);
    const double volume = Dot(normals[0], edges[0]);
    // A piece of a concave cell may be inverted. Nothing is then inside it, and a walk passes through.
    const bool isInverted = IsTetrahedron(where.cell) ? volume < 0 : frames[where.cell].signedLength < 0;
    const double sign = isInverted ? -1 : 1;
    const double size = MaxAbs(edges);
    const double area = Max(MaxAbs(normals), 1e-3 * size * size);
    return {where, face, corners[0], normals * sign, volume * sign, RoundingAt(corners[0], size) * area};
  }

  GYRE_FN bool Walk(Cursor& cursor, const Vec3& from, Vec3& to, Exit& exit) const {
    SegmentProgress progress;
    for (int pieces = 0;; ++pieces) {
      const Vec<4> barycentric = cursor.BarycentricOf(to);
      if (MinCoordinate(barycentric) >= -cursor.slack) {
        return true;
      }
      const int side = progress.FirstSideCrossed(cursor.BarycentricOf(from), barycentric, cursor.slack);
      const CellLocation left = cursor.where;
      if (side == kNone || progress.IsLost() || pieces == kMaxWalkSteps) {
        exit = {progress.PointOn(from, to), Normalized(to - from), kNone};
        return false;
      }
      Face face = cursor.face;
      const CellLocation next = LocationBehind(left, side, face);
      if (next.cell != kNone) {
        cursor = Open(next, face);
        if (!IsFlat(cursor)) {
          continue;
        }
        cursor = Open(left);
      }
      const Vec3 outward = OutwardOf(cursor, side);
      exit = {progress.PointOn(from, to), Normalized(outward), FaceAt(left, side),
              cursor.slack / Norm(outward)};
      return false;
    }
  }

  template <class Visit>
  GYRE_FN void ForEachWeight(const Cursor& cursor, const Vec3& point, const Visit& visit) const {
    const Index c = cursor.where.cell;
    if (!OnlyTetrahedra && VisitPolynomial(highOrder, mesh, c, point, visit)) {
      return;
    }
    const Vec<4> weights = WeightsFrom(cursor.BarycentricOf(point));
    if (IsTetrahedron(c)) {
      const Index* ids = TetrahedronAt(c);
      GYRE_UNROLL
      for (int k = 0; k < 4; ++k) {
        visit(ids[k], weights[k]);
      }
      return;
    }
    const Cell cell = mesh.CellAt(c);
    const auto forEachInPiece = [&](const auto& take) {
      const int corners = cell.CornerCount();
      const double ofCentre = weights[0] / corners;
      ForEachUnrolled<8>(corners, [&](int k) { take(cell[k], ofCentre); });
      const Face& face = cursor.face;
      const int start = EdgeNumber(cursor.where);
      const int end = start + 1 == face.size ? 0 : start + 1;
      const double ofFaceCentre = weights[1] / face.size;
      ForEachUnrolled<4>(face.size, [&](int i) {
        take(face[i], ofFaceCentre + (i == start ? weights[2] : 0) + (i == end ? weights[3] : 0));
      });
    };
    ForEachBlendedWeight(cell, point, {}, forEachInPiece, visit);
  }

  GYRE_FN Vec3 AlongMesh(const Cursor& /*cursor*/, const Vec3& vector) const { return vector; }

  GYRE_FN double CellLength(const Cursor& cursor) const {
    if (!IsTetrahedron(cursor.where.cell)) {
      return std::fabs(frames[cursor.where.cell].signedLength);
    }
    const Corners corners = CornersOf(cursor.where, cursor.face);
    Box box{corners[0], corners[0]};
    GYRE_UNROLL
    for (int k = 1; k < 4; ++k) {
      box += Box{corners[k], corners[k]};
    }
    return Norm(box.high - box.low);
  }

  /// Looks for a point in one cell. toleranceAt(cell length) gives the tolerance.
  template <class ToleranceAt>
  GYRE_FN Found FindIn(Index c, const Vec3& point, const ToleranceAt& toleranceAt) const {
    Cursor best = Open({c, 0});
    if (IsFlat(best)) {
      return {};
    }
    double deepest = -kInfinity;
    // Where a concave cell's pieces reach outside it, upright and inverted ones cancel in the winding number.
    int winding = 0;
    bool isFolded = false;
    const auto consider = [&](const Cursor& piece) {
      const Vec<4> barycentric = piece.BarycentricOf(point) / piece.volume;
      const double depth = MinCoordinate(barycentric);
      if (piece.volume > piece.slack) {
        winding += depth >= 0 ? 1 : 0;
        if (depth > deepest) {
          deepest = depth;
          best = piece;
        }
      } else if (piece.volume < -piece.slack && depth > 1e-9) {
        winding -= 1;
        isFolded = true;
      }
    };
    if (!IsTetrahedron(c)) {
      ForEachFace(mesh.CellAt(c), [&](int f, const Face& face) {
        for (int i = 0; i < face.size; ++i) {
          consider(Open({c, PieceAt(f, i)}, face));
        }
      });
    }
    if (isFolded && winding <= 0) {
      return {};
    }
    const double length = CellLength(best);
    const LocateTolerance tolerance = toleranceAt(length);
    const double depth = MinCoordinate(best.BarycentricOf(point));
    // No side's normal is longer than six times the largest entry.
    if (depth < -6 * MaxAbs(best.normals) * (tolerance.beside + 4 * RoundingAt(point, length)) - best.slack) {
      return {};
    }
    return tolerance.Accept(point, point, depth < -best.slack ? ProjectInto(best, point) : point, best.where,
                            length);
  }

private:
  using Corners = Tuple<Vec3, 4>;
  static constexpr int kEdgeBits = 16;

  GYRE_FN static Index PieceAt(int face, int edge) { return face << kEdgeBits | edge; }
  GYRE_FN static int FaceNumber(CellLocation where) { return where.piece >> kEdgeBits; }
  GYRE_FN static int EdgeNumber(CellLocation where) { return where.piece & ((1 << kEdgeBits) - 1); }

  GYRE_FN bool IsTetrahedron(Index c) const {
    return OnlyTetrahedra || (c < mesh.listedCellCount && mesh.ListedShapeOf(c) == Shape::Tetrahedron);
  }

  GYRE_FN const Index* TetrahedronAt(Index c) const { return mesh.ListedPointsOf(c).Data(); }

  /// A cell without volume is treated as a crack between its neighbours.
  GYRE_FN bool IsFlat(const Cursor& cursor) const {
    return IsTetrahedron(cursor.where.cell) ? !(cursor.volume > cursor.slack)
                                            : frames[cursor.where.cell].signedLength == 0;
  }

  GYRE_FN Corners CornersOf(CellLocation where, const Face& face) const {
    if (IsTetrahedron(where.cell)) {
      const Index* ids = TetrahedronAt(where.cell);
      return {{mesh.points[ids[0]], mesh.points[ids[1]], mesh.points[ids[2]], mesh.points[ids[3]]}};
    }
    const Index start = face[EdgeNumber(where)];
    const Index end = face.Next(EdgeNumber(where));
    if (where.cell >= mesh.storedCellCount) {
      return {{frames[where.cell].centre, VertexMean(mesh, face, face.size), mesh.Position(start),
               mesh.Position(end)}};
    }
    Vec3 sum{};
    ForEachUnrolled<4>(face.size, [&](int i) { sum += mesh.points[face[i]] - mesh.points[start]; });
    return {{frames[where.cell].centre, mesh.points[start] + sum / face.size, mesh.points[start],
             mesh.points[end]}};
  }

  GYRE_FN static Vec3 OutwardOf(const Cursor& cursor, int side) {
    const auto weight = [side](int k) { return side == 0 ? 1.0 : (side == k ? -1.0 : 0.0); };
    return cursor.normals[0] * weight(1) + cursor.normals[1] * weight(2) + cursor.normals[2] * weight(3);
  }

  /// Projects a point just outside into the piece. Clamping its barycentric coordinates alone would move it
  /// far along a thin cell.
  GYRE_FN Vec3 ProjectInto(const Cursor& cursor, Vec3 point) const {
    for (int side = 0; side < 4; ++side) {
      const Vec3 outward = OutwardOf(cursor, side);
      point += outward * (Min(cursor.BarycentricOf(point)[side], 0.0) / SquaredNorm(outward));
    }
    const Vec<4> weights = WeightsFrom(cursor.BarycentricOf(point));
    const Corners corners = CornersOf(cursor.where, cursor.face);
    return corners[0] + ((corners[1] - corners[0]) * weights[1] + (corners[2] - corners[0]) * weights[2] +
                         (corners[3] - corners[0]) * weights[3]);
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
