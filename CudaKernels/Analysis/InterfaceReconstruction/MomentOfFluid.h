#pragma once

#include "Analysis/InterfaceReconstruction/TriangulatedSolid.h"
#include "Core/Math/SymmetricEigen.h"

namespace gyre::GYRE_BACKEND {

/// Coordinates in which a region's covariance is the identity. Centroids are compared in these, or a thin
/// cell's would say nothing about the slope across it.
class WhitenedFrame {
public:
  GYRE_FN explicit WhitenedFrame(const TriangulatedSolid& region) : centre_(region.whole.Centroid()) {
    const auto eigen = EigenOfSymmetric(region.covariance);
    for (int i = 0; i < 3; ++i) {
      stretch_[i] = eigen.vectors[i] / std::sqrt(Max(1e-14 * Trace(region.covariance), eigen.values[i]));
    }
    if (!(std::fabs(Determinant(stretch_)) < kInfinity)) {
      centre_ = {};
      stretch_ = Identity();
    }
  }

  GYRE_FN Vec3 PointOf(const Vec3& point) const { return stretch_ * (point - centre_); }
  GYRE_FN Vec3 DirectionOf(const Vec3& direction) const { return Normalized(stretch_ * direction); }

  /// Transforms a plane back from these coordinates.
  GYRE_FN Plane Restored(const Plane& plane) const {
    const Vec3 normal = Transposed(stretch_) * plane.normal;
    return {Normalized(normal), (plane.offset + Dot(normal, centre_)) / Norm(normal)};
  }

private:
  Vec3 centre_;
  Mat3 stretch_;
};

/// Moment of fluid (Dyadechko and Shashkov 2008; in 3D, Ahn and Shashkov 2007): finds the plane that cuts a
/// given volume off a region, with its centroid nearest a given one. Turning the normal by d at constant
/// volume moves the centroid by -M d / volume, where M is the cap's second moment. That gives Newton's method
/// its exact derivative.
class MomentOfFluidFit {
public:
  struct Result {
    PlaneCut slice;
    /// The centroid defect: from the reference centroid to that of the cut.
    Vec3 defect;
  };

  /// A nonzero `axis` is that of a 2D cell, to which all normals stay perpendicular.
  GYRE_FN MomentOfFluidFit(const TriangulatedSolid& region, const Vec3& axis, double volume,
                           const Vec3& centroid)
      : region_(region), axis_(axis), volume_(volume), centroid_(centroid) {}

  GYRE_FN Result Solve() const {
    return Minimise(DirectionAcross(axis_, region_.whole.Centroid() - centroid_));
  }

  /// The unit vector perpendicular to the axis that is nearest to a direction, or any such if none is
  /// nearest.
  GYRE_FN static Vec3 DirectionAcross(const Vec3& axis, const Vec3& direction) {
    const Vec3 across = Normalized(direction - axis * Dot(axis, direction));
    if (SquaredNorm(across) > 0.5) {
      return across;
    }
    const Vec3 any = std::fabs(axis[0]) < 0.7 ? Vec3{1, 0, 0} : Vec3{0, 1, 0};
    return Normalized(any - axis * Dot(axis, any));
  }

private:
  static constexpr int kMaxSteps = 60;
  static constexpr double kMaxRotation = 0.6;

  GYRE_FN Result Try(const Vec3& normal, const Vec3& guess) const {
    const PlaneCut slice = region_.MatchVolume(normal, volume_, guess);
    return {slice, slice.mass.Centroid() - centroid_};
  }

  GYRE_FN Vec3 NewtonStep(const Result& at) const {
    const Vec3& normal = at.slice.plane.normal;
    const bool isPlanar = SquaredNorm(axis_) > 0;
    const Vec3 u = isPlanar ? Cross(axis_, normal) : DirectionAcross(normal, {});
    const Vec3 v = Cross(normal, u);
    const Mat3 response = at.slice.capMoment / volume_;
    const double uu = Dot(u, response * u);
    const double uv = isPlanar ? 0 : Dot(u, response * v);
    const double vv = isPlanar ? uu : Dot(v, response * v);
    const double minEigenvalue = (uu * vv - uv * uv) / ((uu + vv) / 2 + std::hypot((uu - vv) / 2, uv));
    // The defect along the normal adds to the Hessian. It is limited so that the Hessian stays positive
    // definite.
    const double shift = Max(-0.9 * minEigenvalue, Dot(at.defect, normal));
    const double alongU = Dot(at.defect, u);
    const double alongV = isPlanar ? 0 : Dot(at.defect, v);
    return (u * ((vv + shift) * alongU - uv * alongV) + v * ((uu + shift) * alongV - uv * alongU)) /
           ((uu + shift) * (vv + shift) - uv * uv);
  }

  GYRE_COLD_FN Result Minimise(const Vec3& start) const {
    Result at = Try(start, centroid_);
    double limit = kMaxRotation;
    double length = limit;
    for (int step = 0; step < kMaxSteps && length > 1e-10; ++step) {
      const Vec3 turn = NewtonStep(at);
      length = Min(Norm(turn), limit);
      if (!(length > 1e-14)) {
        break;
      }
      const Result next = Try(DirectionAcross(axis_, at.slice.plane.normal + Normalized(turn) * length),
                              at.slice.capCentroid);
      // Near the minimum, rounding hides the gain.
      const bool gains = Norm(next.defect) < Norm(at.defect) + 1e-14 * region_.extent;
      at = gains ? next : at;
      limit = gains && length > 1e-6 ? Min(2 * limit, double{kMaxRotation}) : length / 4;
    }
    return at;
  }

  const TriangulatedSolid& region_;
  Vec3 axis_;
  double volume_;
  Vec3 centroid_;
};

} // namespace gyre::GYRE_BACKEND
