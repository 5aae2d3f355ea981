#pragma once

#include "Mesh/Cells/Multilinear.h"
#include "Mesh/Locate/Walk/Walk.h"

namespace gyre::GYRE_BACKEND {

/// Walks over a 2D mesh, flat or curved, and projects the end of each segment onto it. A strip's pieces are
/// its triangles; a polygon's are a fan about its vertex mean.
struct SurfaceWalker : WalkContext {

  struct Cursor {
    CellLocation where;
    Vec3 origin;
    /// In the plane: the inward normals of the sides opposite corners 1 and 2.
    Mat<2> normals;
    Vec3 axis;
    double area;
    double slack;

    GYRE_FN Vec3 BarycentricOf(const Vec3& point) const {
      const Vec<2> barycentric = normals * (point - origin);
      return {area - barycentric[0] - barycentric[1], barycentric[0], barycentric[1]};
    }
    GYRE_FN Vec3 FootOf(const Vec3& point) const { return point - axis * Dot(point - origin, axis); }
  };

  GYRE_FN Cursor Open(CellLocation where) const {
    const Cell cell = mesh.CellAt(where.cell);
    const Mat3 corners = CornersOf(cell, where);
    const Vec3 first = corners[1] - corners[0];
    const Vec3 second = corners[2] - corners[0];
    const Vec3 own = Cross(first, second);
    const double size = Max(MaxAbs(first), MaxAbs(second));
    const double slack = RoundingAt(corners[0], size) * size;
    Vec3 axis = Normalized(own);
    if (IsFan(cell)) {
      // A piece of a concave polygon may be degenerate or inverted.
      const Vec3 ofCell = CellAxis(mesh, cell);
      axis = Dot(own, ofCell) > 1e-6 * size * size ? axis : ofCell;
    }
    return {where, corners[0], {{Cross(second, axis), Cross(axis, first)}}, axis, Dot(own, axis), slack};
  }

  GYRE_FN bool Walk(Cursor& cursor, const Vec3& from, Vec3& to, Exit& exit) const {
    CellLocation previous;
    Vec3 start = from;
    double nearest = kInfinity;
    for (int stalls = 0, pieces = 0;; ++pieces) {
      const Vec3 barycentric = cursor.BarycentricOf(to);
      if (MinCoordinate(barycentric) >= -cursor.slack) {
        to = cursor.FootOf(to);
        return true;
      }
      // The path bends at each edge, so the segment starts anew there.
      SegmentProgress<> progress;
      const int side = progress.FirstSideCrossed(cursor.BarycentricOf(start), barycentric, cursor.slack);
      const Vec3 crossing = cursor.FootOf(progress.PointOn(start, to));
      // A walk may circle for ever round a corner whose target it cannot reach, so only getting nearer counts
      // as progress.
      const double distance = Norm(to - crossing);
      stalls = distance < nearest - 1e-9 * MaxAbs(to - from) ? 0 : stalls + 1;
      nearest = Min(nearest, distance);
      start = crossing;
      const CellLocation left = cursor.where;
      const Cell cell = mesh.CellAt(left.cell);
      const CellLocation next = side == kNone ? CellLocation{} : LocationBehind(cell, left, side);
      // Over a convex crease or corner, a point lies beyond all the triangles that meet there.
      if ((next.cell == previous.cell && next.piece == previous.piece && next.cell != kNone) ||
          stalls > kMaxStalls || pieces == kMaxWalkSteps) {
        to = NearestIn(cursor, to);
        return true;
      }
      if (next.cell != kNone) {
        previous = left;
        cursor = Open(next);
        if (!IsFlat(cursor)) {
          continue;
        }
        cursor = Open(left);
      }
      const Vec3 outward = side == 0 ? cursor.normals[0] + cursor.normals[1]
                                     : (side == 1 ? cursor.normals[0] : cursor.normals[1]) * -1.0;
      exit = {crossing, Normalized(outward), side == kNone ? kNone : FaceAt(cell, left, side),
              cursor.slack / Norm(outward)};
      return false;
    }
  }

  template <class Visit>
  GYRE_FN void ForEachWeight(const Cursor& cursor, const Vec3& point, const Visit& visit) const {
    if (VisitPolynomial(highOrder, mesh, cursor.where.cell, point, visit)) {
      return;
    }
    const Cell cell = mesh.CellAt(cursor.where.cell);
    const Vec3 weights = WeightsFrom(cursor.BarycentricOf(point));
    const auto forEachInPiece = [&](const auto& take) {
      const int count = IsFan(cell) ? cell.CornerCount() : 1;
      for (int k = 0; k < count; ++k) {
        take(cell[IsFan(cell) ? k : cursor.where.piece], weights[0] / count);
      }
      take(CornerId(cell, cursor.where, 1), weights[1]);
      take(CornerId(cell, cursor.where, 2), weights[2]);
    };
    const double length = cell.shape == Shape::Quad ? frames[cursor.where.cell].signedLength : 0;
    ForEachBlendedWeight(
        cell, [&](Index p) { return mesh.Position(p) - point; }, cursor.axis * length, forEachInPiece, visit);
  }

  GYRE_FN Vec3 AlongMesh(const Cursor& cursor, const Vec3& vector) const {
    return vector - cursor.axis * Dot(vector, cursor.axis);
  }

  GYRE_FN double CellLength(const Cursor& cursor) const {
    if (mesh.CellAt(cursor.where.cell).shape != Shape::Strip) {
      return frames[cursor.where.cell].signedLength;
    }
    const Box box = BoundsOf(mesh, mesh.CellAt(cursor.where.cell).ids + cursor.where.piece, 3);
    return Norm(box.high - box.low);
  }

  template <class ToleranceAt>
  GYRE_FN Found FindIn(Index c, const Vec3& point, const ToleranceAt& toleranceAt) const {
    const Cell cell = mesh.CellAt(c);
    Found best;
    int winding = 0;
    bool isFolded = false;
    for (int piece = 0; piece < CountPieces(cell); ++piece) {
      const Cursor cursor = Open({c, piece});
      const Vec3 barycentric = cursor.BarycentricOf(point);
      const double depth = MinCoordinate(barycentric / cursor.area);
      if (cursor.area > cursor.slack && !IsFlat(cursor)) {
        winding += depth >= 0 ? 1 : 0;
        const Vec3 foot = cursor.FootOf(point);
        const Vec3 inside = MinCoordinate(barycentric) >= -cursor.slack ? foot : NearestIn(cursor, point);
        const double length = CellLength(cursor);
        const Found found = toleranceAt(length).Accept(point, foot, inside, cursor.where, length);
        best = found.Beats(best) ? found : best;
      } else if (cursor.area < -cursor.slack && depth > 1e-9) {
        winding -= 1;
        isFolded = true;
      }
    }
    return isFolded && winding <= 0 ? Found{} : best;
  }

private:
  static constexpr int kMaxStalls = 64;

  GYRE_FN static bool IsFan(const Cell& cell) {
    return cell.shape != Shape::Triangle && cell.shape != Shape::Strip;
  }

  GYRE_FN static int CountPieces(const Cell& cell) {
    return IsFan(cell) ? cell.CornerCount() : PieceCount(cell);
  }

  /// The point id of a piece's corner k. In a fan, corner 0 is the centre and has no id.
  GYRE_FN static Index CornerId(const Cell& cell, CellLocation where, int k) {
    if (!IsFan(cell)) {
      return cell[where.piece + k];
    }
    return cell[where.piece + k - 1 == cell.CornerCount() ? 0 : where.piece + k - 1];
  }

  GYRE_FN Mat3 CornersOf(const Cell& cell, CellLocation where) const {
    return {{IsFan(cell) ? frames[where.cell].centre : mesh.Position(cell[where.piece]),
             mesh.Position(CornerId(cell, where, 1)), mesh.Position(CornerId(cell, where, 2))}};
  }

  GYRE_FN bool IsFlat(const Cursor& cursor) const {
    return IsFan(mesh.CellAt(cursor.where.cell)) ? frames[cursor.where.cell].signedLength == 0
                                                 : !(cursor.area > cursor.slack);
  }

  GYRE_FN Vec3 NearestIn(const Cursor& cursor, const Vec3& point) const {
    const Mat3 corners = CornersOf(mesh.CellAt(cursor.where.cell), cursor.where);
    Vec3 nearest = corners[0];
    GYRE_UNROLL
    for (int k = 0; k < 3; ++k) {
      const Vec3 edge = corners[(k + 1) % 3] - corners[k];
      const Vec3 onEdge =
          corners[k] + edge * Min(1.0, Max(0.0, Dot(point - corners[k], edge) / SquaredNorm(edge)));
      nearest = SquaredNorm(onEdge - point) < SquaredNorm(nearest - point) ? onEdge : nearest;
    }
    return nearest;
  }

  /// The cell's edge on this side of a piece, or kNone for a side within the cell.
  GYRE_FN static int FaceAt(const Cell& cell, CellLocation where, int side) {
    if (IsFan(cell)) {
      return side == 0 ? where.piece : kNone;
    }
    if (cell.shape == Shape::Triangle) {
      return (side + 1) % 3;
    }
    if (side == 1) {
      return where.piece % 2 == 1 ? (where.piece + 1) / 2 : cell.size - 1 - where.piece / 2;
    }
    if (side == 2) {
      return where.piece == 0 ? 0 : kNone;
    }
    return where.piece == cell.size - 3 ? cell.size / 2 : kNone;
  }

  GYRE_FN CellLocation LocationBehind(const Cell& cell, CellLocation where, int side) const {
    const int f = FaceAt(cell, where, side);
    if (f == kNone) {
      const int count = CountPieces(cell);
      return {where.cell, (where.piece + (side == 2 ? count - 1 : 1)) % count};
    }
    const Index next = faceNeighbours.Behind(mesh, where.cell, f);
    if (next == kNone) {
      return {};
    }
    const Face edge = FaceOf(cell, f);
    const Cell entered = mesh.CellAt(next);
    for (int piece = 0; piece < CountPieces(entered); ++piece) {
      bool hasStart = false;
      bool hasEnd = false;
      for (int k = IsFan(entered) ? 1 : 0; k < 3; ++k) {
        hasStart = hasStart || CornerId(entered, {next, piece}, k) == edge[0];
        hasEnd = hasEnd || CornerId(entered, {next, piece}, k) == edge[1];
      }
      if (hasStart && hasEnd) {
        return {next, piece};
      }
    }
    return {};
  }
};

} // namespace gyre::GYRE_BACKEND
