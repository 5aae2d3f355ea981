#pragma once

#include "Core/Math/Polytope.h"

namespace gyre::GYRE_BACKEND {

/// A sphere or an infinite cylinder, called a round for short.
struct SphereOrCylinder {
  Vec3 centre;
  /// The cylinder's unit axis, or zero for a sphere.
  Vec3 axis;
  double radius;

  GYRE_FN bool IsSphere() const { return SquaredNorm(axis) == 0; }
  GYRE_FN Vec3 Across(const Vec3& step) const { return step - axis * Dot(axis, step); }
  GYRE_FN Vec3 RadiusTo(const Vec3& point) const { return Across(point - centre); }
  /// The power of a point, which is negative inside.
  GYRE_FN double PowerOf(const Vec3& point) const { return SquaredNorm(RadiusTo(point)) - radius * radius; }
  GYRE_FN SphereOrCylinder From(const Vec3& origin) const { return {centre - origin, axis, radius}; }
  /// True for two spheres, or two parallel cylinders. Their powers then differ by a linear function.
  GYRE_FN bool IsParallelTo(const SphereOrCylinder& other) const {
    return IsSphere() == other.IsSphere() && SquaredNorm(Cross(axis, other.axis)) < 1e-28;
  }
  GYRE_FN bool IsNestedWith(const SphereOrCylinder& other) const {
    return IsParallelTo(other) && Norm(RadiusTo(other.centre)) <= std::fabs(radius - other.radius);
  }
};

/// A shape as kernels see it: a closed surface, or the intersection of some half-spaces and at most one
/// round.
struct Solid {
  /// Its radius is 0 where there is none. A half-space keeps its normal here, and a box its low corner.
  SphereOrCylinder round;
  /// A box's high corner, or the end of a cylinder's axis.
  Vec3 secondPoint;
  /// An index into ShapeList::materials.
  Index material;
  /// A surface has an item for each triangle, and any other shape has one.
  Index firstItem;
  Index itemCount;
  /// The root of a surface's BVH, or kNone for an analytic shape.
  Index root;
  Index planeCount;
  /// 1 for `out`; wide so that the struct has no padding.
  Index takesOutside;

  GYRE_FN bool IsSurface() const { return root != kNone; }
  GYRE_FN bool IsRound() const { return round.radius > 0; }
  /// Whether the solid gives its material to a point on this side of its boundary.
  GYRE_FN bool Fills(bool isInside) const { return isInside == (takesOutside == 0); }

  GYRE_FN const Vec3& PointOnPlane(int k) const { return k % 2 == 0 ? round.centre : secondPoint; }
  GYRE_FN Vec3 NormalOfPlane(int k) const {
    const Vec3 along{k / 2 == 0 ? 1.0 : 0.0, k / 2 == 1 ? 1.0 : 0.0, k / 2 == 2 ? 1.0 : 0.0};
    return (planeCount > 2 ? along : round.axis) * (k % 2 == 1 || planeCount == 1 ? 1.0 : -1.0);
  }

  GYRE_FN bool IsWithinPlanes(const Vec3& point) const {
    bool isWithin = true;
    for (int k = 0; k < planeCount; ++k) {
      isWithin = isWithin && Dot(NormalOfPlane(k), point - PointOnPlane(k)) <= 0;
    }
    return isWithin;
  }

  /// Only for an analytic shape.
  GYRE_FN bool Contains(const Vec3& point) const {
    return (!IsRound() || round.PowerOf(point) <= 0) && IsWithinPlanes(point);
  }
};

} // namespace gyre::GYRE_BACKEND
