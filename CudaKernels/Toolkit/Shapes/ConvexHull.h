#pragma once

#include "Toolkit/Shapes/Solid.h"
#include "Toolkit/Spatial/WindingNumber.h"

namespace gyre::GYRE_BACKEND {

enum class Side : std::uint8_t { Inside, Outside, Both };

constexpr double kRounding = 4 * std::numeric_limits<double>::epsilon();

/// The convex hull of some corners, which are relative to an origin. Its tests are conservative: they may
/// return Both wrongly, but never Inside or Outside. A plane that only touches the hull, within rounding,
/// does not cross it.
class ConvexHull {
public:
  /// `roundoff` is the relative precision in which the corners were stored. It matters for the planes of
  /// shapes that users align with cells.
  GYRE_FN ConvexHull(const Vec3& origin, const Vec3* corners, int count, double roundoff = 0)
      : origin_(origin), corners_(corners), count_(count), roundoff_(roundoff) {
    for (int k = 0; k < count; ++k) {
      local_ += {corners[k], corners[k]};
    }
    slack_ = kRounding * (MaxAbs(origin) + Max(MaxAbs(local_.low), MaxAbs(local_.high)));
  }

  /// The hull of a box. `corners` is storage for 8 points, and must outlive it.
  GYRE_FN static ConvexHull Of(const Vec3& origin, const Box& box, Vec3* corners, double roundoff = 0) {
    for (int k = 0; k < 8; ++k) {
      corners[k] = {(k & 1 ? box.high : box.low)[0], (k & 2 ? box.high : box.low)[1],
                    (k & 4 ? box.high : box.low)[2]};
    }
    return {origin, corners, 8, roundoff};
  }

  GYRE_FN const Box& LocalBounds() const { return local_; }
  GYRE_FN Box Bounds() const { return {local_.low + origin_, local_.high + origin_}; }
  GYRE_FN double Slack() const { return slack_; }

  /// A mean with irrational weights, so that it lies on no plane of symmetry.
  GYRE_FN Vec3 LocalInnerPoint() const {
    Vec3 sum{};
    double total = 0;
    for (int k = 0; k < count_; ++k) {
      const double turns = 0.7548776662466927 * (k + 1) * (k + 1);
      const double weight = 1 + std::sqrt(turns - std::floor(turns));
      sum += (corners_[k] - corners_[0]) * weight;
      total += weight;
    }
    return corners_[0] + sum / total;
  }
  GYRE_FN Vec3 InnerPoint() const { return origin_ + LocalInnerPoint(); }

  GYRE_FN Plane PlaneOf(const Solid& solid, int k) const {
    const Vec3 normal = solid.NormalOfPlane(k);
    return {normal, Dot(normal, solid.PointOnPlane(k) - origin_)};
  }

  GYRE_FN Plane PlaneOf(const Triangle& triangle) const {
    const Vec3 normal = Normalized(NormalOf(triangle));
    return {normal, Dot(normal, triangle[0] - origin_)};
  }

  GYRE_FN Side SideOf(const Plane& plane, double moreSlack = 0) const {
    double lowest = kInfinity;
    double highest = -kInfinity;
    for (int k = 0; k < count_; ++k) {
      const double height = plane.HeightOf(corners_[k]);
      lowest = Min(lowest, height);
      highest = Max(highest, height);
    }
    const double slack = slack_ + moreSlack;
    return highest <= slack ? Side::Inside : (lowest >= -slack ? Side::Outside : Side::Both);
  }

  /// For the plane of a triangle, whose rounding grows with its distance.
  GYRE_FN Side SideOf(const Plane& plane, const Triangle& triangle) const {
    return SideOf(plane, kRounding * Dot(Abs(plane.normal), Abs(triangle[0] - origin_)));
  }

  GYRE_FN Side SideOfPlane(const Solid& solid, int k) const {
    const Plane plane = PlaneOf(solid, k);
    const Vec3 weights = Abs(plane.normal);
    const double thickness = Dot(weights, local_.high - local_.low);
    const double stored = Min(roundoff_ * (Dot(weights, Abs(origin_)) + thickness), 0.01 * thickness);
    return SideOf(plane, stored + kRounding * Dot(weights, Abs(solid.PointOnPlane(k) - origin_)));
  }

  GYRE_FN Side SideOf(const SphereOrCylinder& global) const {
    const SphereOrCylinder round = global.From(origin_);
    const Vec3 outwards = Normalized(round.RadiusTo((local_.low + local_.high) * 0.5));
    double nearest = kInfinity;
    double farthest = 0;
    for (int k = 0; k < count_; ++k) {
      const Vec3 radius = round.RadiusTo(corners_[k]);
      nearest = Min(nearest, Dot(radius, outwards));
      farthest = Max(farthest, SquaredNorm(radius));
    }
    if (farthest <= round.radius * round.radius) {
      return Side::Inside;
    }
    Vec3 gap{};
    for (int axis = 0; axis < 3 && round.IsSphere(); ++axis) {
      gap[axis] =
          Max(0.0, Max(local_.low[axis] - round.centre[axis], round.centre[axis] - local_.high[axis]));
    }
    return Max(nearest, Norm(gap)) >= round.radius ? Side::Outside : Side::Both;
  }

  /// Only for an analytic shape.
  GYRE_COLD_FN Side SideOf(const Solid& solid) const {
    Side side = solid.IsRound() ? SideOf(solid.round) : Side::Inside;
    for (int k = 0; k < solid.planeCount && side != Side::Outside; ++k) {
      const Side ofPlane = SideOfPlane(solid, k);
      side = ofPlane == Side::Inside ? side : ofPlane;
    }
    return side;
  }

  /// The plane through edge k, perpendicular to the triangle. The triangle lies on its outer side.
  GYRE_FN Plane PlaneBeyondEdge(const Triangle& triangle, const Vec3& normal, int k) const {
    const Vec3 inwards = Normalized(Cross(normal, triangle[(k + 1) % 3] - triangle[k]));
    return {inwards, Dot(inwards, triangle[k] - origin_)};
  }

  /// Whether the triangle's box meets the hull's, and its plane, which is then set, crosses the hull.
  GYRE_FN bool IsCrossedByPlaneOf(const Triangle& triangle, Plane& plane) const {
    if (!BoxAround(triangle).Overlaps(Bounds())) {
      return false;
    }
    plane = PlaneOf(triangle);
    return SideOf(plane, triangle) == Side::Both;
  }

  GYRE_COLD_FN bool IsCrossedBy(const Triangle& triangle) const {
    Plane plane;
    bool crosses = IsCrossedByPlaneOf(triangle, plane);
    for (int k = 0; k < 3 && crosses; ++k) {
      crosses = SideOf(PlaneBeyondEdge(triangle, plane.normal, k)) != Side::Inside;
    }
    return crosses;
  }

private:
  Vec3 origin_;
  const Vec3* corners_;
  int count_;
  double roundoff_;
  Box local_;
  double slack_;
};

} // namespace gyre::GYRE_BACKEND
