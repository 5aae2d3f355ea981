#pragma once

#include "Mesh/Locate/Single/InnerWalk.h"
#include "Mesh/Locate/Walk/SolidWalker.h"

namespace gyre::GYRE_BACKEND {

/// A CellFrame in single precision.
struct alignas(16) SplitFrame {
  SplitPoint centre;
  float signedLength;
  /// In place of padding.
  float unused;
};

template <bool OnlyTetrahedra>
struct SingleSolidWalker : InSingle {
  SolidWalker<OnlyTetrahedra> exact;
  Span<const SplitPoint> points;
  /// Empty if all cells are tetrahedra.
  Span<const SplitFrame> frames;

  /// As SolidWalker's, scaled so that the box of the piece has volume 1.
  struct Cursor {
    CellLocation where;
    Face face;
    SplitPoint corner;
    Mat3f normals;
    float volume;

    GYRE_FN Vec<4, float> BarycentricOf(const SplitPoint& point) const {
      const Vec3f barycentric = normals * (point - corner);
      return {volume - barycentric[0] - barycentric[1] - barycentric[2], barycentric[0], barycentric[1],
              barycentric[2]};
    }
  };

  GYRE_FN Cursor Open(CellLocation where) const { return Open(where, exact.FaceUnder(where)); }

  GYRE_FN bool Reach(Cursor& cursor, const SplitPoint& from, const SplitPoint& to) const {
    SegmentProgress<float> progress;
    for (int pieces = 0; pieces < kMaxCells && !progress.IsLost(); ++pieces) {
      const Vec<4, float> barycentric = cursor.BarycentricOf(to);
      if (MinCoordinate(barycentric) >= -kSlack) {
        return cursor.volume > kMinVolume;
      }
      const int side = progress.FirstSideCrossed(cursor.BarycentricOf(from), barycentric, kSlack);
      Face face = cursor.face;
      const CellLocation next =
          side == kNone ? CellLocation{} : exact.LocationBehind(cursor.where, side, face);
      if (next.cell == kNone) {
        return false;
      }
      cursor = Open(next, face);
      if (exact.IsTetrahedron(next.cell) ? !(cursor.volume > kMinVolume)
                                         : frames[next.cell].signedLength == 0) {
        return false;
      }
    }
    return false;
  }

  GYRE_FN bool Holds(const Cursor& cursor, const SplitPoint& point) const {
    const Vec<4, float> barycentric = cursor.BarycentricOf(point);
    // Only the side opposite the centre is a face of the cell.
    const float depth = exact.IsTetrahedron(cursor.where.cell) ? MinCoordinate(barycentric) : barycentric[0];
    return cursor.volume > kMinVolume && depth > kMargin;
  }

  /// Whether the point lies on no face at all.
  GYRE_FN bool HoldsStrictly(const Cursor& cursor, const SplitPoint& point) const {
    return Holds(cursor, point);
  }

  /// Whether the point surely lies more than this distance outside the piece.
  GYRE_FN static bool Misses(const Cursor& cursor, const SplitPoint& point, float distance) {
    // No side's normal is longer than six times the largest entry.
    return cursor.volume > kMinVolume &&
           MinCoordinate(cursor.BarycentricOf(point)) < -kMargin - 6 * MaxAbs(cursor.normals) * distance;
  }

  template <class Visit>
  GYRE_FN void ForEachWeight(const Cursor& cursor, const SplitPoint& point, const Visit& visit) const {
    exact.ForEachWeightIn(
        cursor.where, cursor.face, WeightsFrom(cursor.BarycentricOf(point)),
        [&](Index p) { return points[p] - point; }, visit);
  }

  GYRE_FN static Vec3f AlongMesh(const Cursor& /*cursor*/, const Vec3f& vector) { return vector; }

  GYRE_FN float CellLength(const Cursor& cursor) const {
    if (!exact.IsTetrahedron(cursor.where.cell)) {
      return Abs(frames[cursor.where.cell].signedLength);
    }
    const Mat3f edges = EdgesOf(cursor.where, cursor.face, cursor.corner);
    Vec3f extent;
    GYRE_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      extent[axis] = Max(Max(0.0F, edges[0][axis]), Max(edges[1][axis], edges[2][axis])) -
                     Min(Min(0.0F, edges[0][axis]), Min(edges[1][axis], edges[2][axis]));
    }
    return Norm(extent);
  }

private:
  GYRE_FN Cursor Open(CellLocation where, const Face& face) const {
    // Beyond these, products of lengths would leave the range of a float.
    constexpr float kSmallestBox = 1e-30F;
    constexpr float kLargestBox = 1e30F;
    const bool isTetrahedron = exact.IsTetrahedron(where.cell);
    const SplitPoint corner =
        isTetrahedron ? points[exact.TetrahedronAt(where.cell)[0]] : frames[where.cell].centre;
    const Mat3f edges = EdgesOf(where, face, corner);
    const Mat3f normals = Cofactors(edges);
    const float volume = Dot(normals[0], edges[0]);
    float box = 1;
    GYRE_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      box *= MaxAbs(Vec3f{edges[0][axis], edges[1][axis], edges[2][axis]}) + GrainAt(corner)[axis];
    }
    const bool isInverted = (isTetrahedron ? volume : frames[where.cell].signedLength) < 0;
    const float scale = box > kSmallestBox && box < kLargestBox ? (isInverted ? -1.0F : 1.0F) / box : 0;
    return {where, face, corner, normals * scale, volume * scale};
  }

  GYRE_FN Mat3f EdgesOf(CellLocation where, const Face& face, const SplitPoint& corner) const {
    if (exact.IsTetrahedron(where.cell)) {
      const Index* ids = exact.TetrahedronAt(where.cell);
      return {{points[ids[1]] - corner, points[ids[2]] - corner, points[ids[3]] - corner}};
    }
    Vec3f sum{};
    ForEachUnrolled<4>(face.size, [&](int i) { sum += points[face[i]] - corner; });
    const int edge = exact.EdgeNumber(where);
    return {
        {sum / static_cast<float>(face.size), points[face[edge]] - corner, points[face.Next(edge)] - corner}};
  }
};

} // namespace gyre::GYRE_BACKEND
