#pragma once

#include "Mesh/Locate/Single/InnerWalk.h"
#include "Mesh/Locate/Walk/GridWalker.h"

namespace gyre::GYRE_BACKEND {

/// An entry of MeshView::axes in single precision. The offsets of a point's three ticks add up to that point.
struct alignas(16) SplitTick {
  SplitPoint offset;
  /// To the next tick, and one over that. Both are 0 at the last.
  float width;
  float perWidth;
};

struct SingleGridWalker : InSingle {
  GridWalker exact;
  Span<const SplitTick> ticks;
  /// The directions of each grid's axes.
  Span<const Mat3f> directions;

  struct Cursor {
    CellLocation where;
    const GridBlock* grid;
    Index at[3];
    SplitPoint corner;
    Mat3f toShares;
    float length;
    /// The most that rounding may change a share by.
    float slack;
    /// False for a cell that is too thin for floats.
    bool isSound;

    GYRE_FN Vec3f SharesOf(const SplitPoint& point) const { return toShares * (point - corner); }
  };

  GYRE_FN Cursor Open(CellLocation where) const {
    const GridPlace place = exact.mesh.PlaceOfCell(where.cell);
    Cursor cursor{where, place.grid, {place.at[0], place.at[1], place.at[2]}};
    Measure(cursor);
    return cursor;
  }

  GYRE_FN bool Reach(Cursor& cursor, const SplitPoint& from, const SplitPoint& to) const {
    for (int cells = 0; cells < kMaxCells && cursor.isSound; ++cells) {
      const Vec3f share = cursor.SharesOf(to);
      if (IsFinite(share) && MaxAbs(share - Vec3f{0.5, 0.5, 0.5}) <= 0.5F + cursor.slack) {
        return true;
      }
      const Vec3f start = cursor.SharesOf(from);
      float first = 2;
      int leaving = kNone;
      GYRE_UNROLL
      for (int axis = 0; axis < 3; ++axis) {
        const float before = Min(1.0F, Max(0.0F, start[axis]));
        const float crossing = ((share[axis] > 1 ? 1.0F : 0.0F) - before) / (share[axis] - before);
        if (Abs(share[axis] - 0.5F) > 0.5F + cursor.slack && crossing < first) {
          first = crossing;
          leaving = axis;
        }
      }
      Index next = kNone;
      GYRE_UNROLL
      for (int axis = 0; axis < 3; ++axis) {
        if (axis == leaving) {
          next = NextAlong(cursor, axis, share[axis] > 1);
          cursor.at[axis] += share[axis] > 1 ? 1 : -1;
        }
      }
      if (next == kNone) {
        return false;
      }
      cursor.where.cell = next;
      Measure(cursor);
    }
    return false;
  }

  GYRE_FN bool Holds(const Cursor& cursor, const SplitPoint& point) const {
    const Vec3f share = cursor.SharesOf(point);
    bool holds = cursor.isSound;
    GYRE_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      holds =
          holds && (!IsOnFace(cursor, share, axis) || NextAlong(cursor, axis, share[axis] > 0.5F) != kNone);
    }
    return holds;
  }

  /// Whether the point lies on no face at all.
  GYRE_FN bool HoldsStrictly(const Cursor& cursor, const SplitPoint& point) const {
    const Vec3f share = cursor.SharesOf(point);
    return cursor.isSound && !IsOnFace(cursor, share, 0) && !IsOnFace(cursor, share, 1) &&
           !IsOnFace(cursor, share, 2);
  }

  template <class Visit>
  GYRE_FN void ForEachWeight(const Cursor& cursor, const SplitPoint& point, const Visit& visit) const {
    exact.ForEachWeightIn(*cursor.grid, cursor.at, cursor.SharesOf(point), visit);
  }

  GYRE_FN Vec3f AlongMesh(const Cursor& cursor, const Vec3f& vector) const {
    if (exact.mesh.dimension == 3) {
      return vector;
    }
    const Vec3f normal = DirectionsOf(cursor)[2];
    return vector - normal * Dot(vector, normal);
  }

  GYRE_FN static float CellLength(const Cursor& cursor) { return cursor.length; }

private:
  GYRE_FN const Mat3f& DirectionsOf(const Cursor& cursor) const {
    return directions[cursor.grid - exact.mesh.grids.Data()];
  }

  GYRE_FN Index NextAlong(const Cursor& cursor, int axis, bool forward) const {
    return exact.NextAlong(*cursor.grid, cursor.where.cell, cursor.at[axis], axis, forward);
  }

  GYRE_FN bool IsOnFace(const Cursor& cursor, const Vec3f& share, int axis) const {
    return axis < exact.mesh.dimension &&
           !(Abs(share[axis] - 0.5F) < 0.5F - cursor.slack * (kMargin / kSlack));
  }

  GYRE_FN void Measure(Cursor& cursor) const {
    Vec3f extent{};
    GYRE_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      const SplitTick tick = ticks[cursor.grid->axisStart[axis] + cursor.at[axis]];
      cursor.corner = axis == 0 ? tick.offset : cursor.corner + tick.offset;
      cursor.toShares[axis] = DirectionsOf(cursor)[axis] * tick.perWidth;
      extent += Abs(DirectionsOf(cursor)[axis] * tick.width);
    }
    cursor.length = Norm(extent);
    extent += GrainAt(cursor.corner);
    const float thinness =
        MaxAbs(Vec3f{Dot(Abs(cursor.toShares[0]), extent), Dot(Abs(cursor.toShares[1]), extent),
                     Dot(Abs(cursor.toShares[2]), extent)});
    cursor.slack = kSlack * thinness;
    // Beyond these lengths, their squares would leave the range of a float.
    cursor.isSound = thinness < 1 / kMinVolume && cursor.length > 1e-15F && cursor.length < 1e15F;
  }
};

} // namespace gyre::GYRE_BACKEND
