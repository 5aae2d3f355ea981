#pragma once

#include "Mesh/Locate/Walk/SolidPieces.h"

namespace gyre::GYRE_BACKEND {

/// Walks through tetrahedra, and through the pieces of other solids.
template <bool OnlyTetrahedra>
struct SolidWalker : SolidPieces<OnlyTetrahedra> {
  using Pieces = SolidPieces<OnlyTetrahedra>;
  using Pieces::frames;
  using Pieces::IsTetrahedron;
  using Pieces::mesh;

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

  GYRE_FN Cursor Open(CellLocation where) const { return Open(where, this->FaceUnder(where)); }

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
    SegmentProgress<> progress;
    Index before = kNone;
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
      const CellLocation next = this->LocationBehind(left, side, face);
      if (next.cell != kNone) {
        if (next.cell == before && IsTetrahedron(before)) {
          progress.TurnBack();
        }
        before = left.cell;
        cursor = Open(next, face);
        if (!IsFlat(cursor)) {
          continue;
        }
        cursor = Open(left);
      }
      const Vec3 outward = OutwardOf(cursor, side);
      exit = {progress.PointOn(from, to), Normalized(outward), this->FaceAt(left, side),
              cursor.slack / Norm(outward)};
      return false;
    }
  }

  template <class Visit>
  GYRE_FN void ForEachWeight(const Cursor& cursor, const Vec3& point, const Visit& visit) const {
    if (!OnlyTetrahedra && VisitPolynomial(this->highOrder, mesh, cursor.where.cell, point, visit)) {
      return;
    }
    this->ForEachWeightIn(
        cursor.where, cursor.face, WeightsFrom(cursor.BarycentricOf(point)),
        [&](Index p) { return mesh.Position(p) - point; }, visit);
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
          consider(Open({c, Pieces::PieceAt(f, i)}, face));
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
  /// A cell without volume is treated as a crack between its neighbours.
  GYRE_FN bool IsFlat(const Cursor& cursor) const {
    return IsTetrahedron(cursor.where.cell) ? !(cursor.volume > cursor.slack)
                                            : frames[cursor.where.cell].signedLength == 0;
  }

  GYRE_FN Corners CornersOf(CellLocation where, const Face& face) const {
    if (IsTetrahedron(where.cell)) {
      const Index* ids = this->TetrahedronAt(where.cell);
      return {{mesh.points[ids[0]], mesh.points[ids[1]], mesh.points[ids[2]], mesh.points[ids[3]]}};
    }
    const Index start = face[Pieces::EdgeNumber(where)];
    const Index end = face.Next(Pieces::EdgeNumber(where));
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
};

} // namespace gyre::GYRE_BACKEND
