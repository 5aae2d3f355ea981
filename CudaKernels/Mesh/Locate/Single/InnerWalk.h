#pragma once

#include "Core/Math/SplitPoint.h"
#include "Mesh/Locate/Walk/Walk.h"

/// Walkers for the inside of a block, in either precision. They only report that a way is not plain, and
/// leave it to those of Walk.h. Each has Open(), ForEachWeight(), AlongMesh() and CellLength() as those do,
/// and:
///
///     Real, Point                          its numbers and its positions
///     Point PointAt(Vec3), Vec3 PositionOf(Point)
///     Point Renormalised(Point)            for a point that further offsets will be added to
///     bool Reach(Cursor&, from, to)        false where it meets a face without a neighbour, or is unsure
///     bool Holds(cursor, point)            whether rounding cannot put the point outside the mesh
namespace gyre::GYRE_BACKEND {

template <class Walker>
struct InDouble : Walker {
  using Real = double;
  using Point = Vec3;
  using typename Walker::Cursor;

  GYRE_FN static Vec3 PointAt(const Vec3& position) { return position; }
  GYRE_FN static Vec3 PositionOf(const Vec3& point) { return point; }
  GYRE_FN static Vec3 Renormalised(const Vec3& point) { return point; }

  GYRE_FN bool Reach(Cursor& cursor, const Vec3& from, Vec3& to) const {
    Exit exit;
    return IsFinite(to) && this->Walk(cursor, from, to, exit);
  }

  GYRE_FN static bool Holds(const Cursor& /*cursor*/, const Vec3& /*point*/) { return true; }
};

/// The base of the walkers in single precision. They compute with offsets from a corner of the cell.
struct InSingle {
  using Real = float;
  using Point = SplitPoint;

  /// Points are stored relative to this one of the mesh, so that a mesh keeps its digits wherever it lies.
  Vec3 origin;

  GYRE_HOST_FN SplitPoint PointAt(const Vec3& position) const { return SplitPoint::Of(position - origin); }
  GYRE_FN Vec3 PositionOf(const SplitPoint& point) const { return point.Joined() + origin; }
  GYRE_FN static SplitPoint Renormalised(const SplitPoint& point) { return point.Renormalised(); }

protected:
  /// The bound on the rounding of a barycentric coordinate, where the box of the cell has volume 1.
  static constexpr float kSlack = 2e-6F;
  /// A point this far inside cannot lie outside.
  static constexpr float kMargin = 4 * kSlack;
  /// A cell that fills less of its box is too thin for floats: its weights could be wrong by a thousandth.
  static constexpr float kMinVolume = 2e-3F;
  static constexpr int kMaxCells = 4096;

  /// Offsets from a point are known to a float's rounding of their extent plus this.
  GYRE_FN static Vec3f GrainAt(const SplitPoint& point) { return Abs(point.high) * 6e-8F; }
};

template <class Walker>
constexpr bool kIsSingle = std::is_base_of_v<InSingle, Walker>;

} // namespace gyre::GYRE_BACKEND
