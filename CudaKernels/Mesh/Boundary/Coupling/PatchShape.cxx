// Finds the transform of a periodic pair by matching the moments of its two patches, which need not be meshed
// alike. Every vector formed from a patch's moments rotates with the patch, so the change in each vector is
// normal to the axis.

#include "Mesh/Boundary/Coupling/PatchShape.h"

#include <algorithm>
#include <array>
#include <vector>

namespace gyre::GYRE_BACKEND {
namespace {

/// The moments of two patches of one shape, meshed differently, agree to about this.
constexpr double kMaxMisfit = 0.05;

using ShapeVectors = std::array<Vec3, 5>;

/// Dimensionless vectors formed from the moments. `side` is -1 for the patch whose normals are reversed once
/// the two are joined.
ShapeVectors VectorsOf(const PatchShape& shape, double side, double length) {
  const Vec3 normal = shape.normal * side;
  const Mat3 covariance = shape.covariance / (length * length);
  const Mat3 bend = shape.bend * (side / length);
  return {normal, covariance * normal, bend * normal, Transposed(bend) * normal,
          shape.skewness / (length * length * length)};
}

class PeriodicFitter {
public:
  PeriodicFitter(const PatchShape& from, const PatchShape& to, double roundoff)
      : from_(from), to_(to), length_(std::sqrt(Trace(to.covariance)) + to.faceSize),
        fromVectors_(VectorsOf(from, -1, length_)), toVectors_(VectorsOf(to, 1, length_)),
        noise_(std::max(1e-10, 4 * roundoff * (1 + MaxAbs(to.centroid) / length_))) {}

  /// The simplest transform wins, unless another fits much better.
  std::optional<PeriodicFit> Best() const {
    PeriodicFit best{{Identity(), to_.centroid - from_.centroid}};
    for (const Vec3& direction : {Cross(fromVectors_[0], toVectors_[0]), NormalToChanges()}) {
      const std::optional<PeriodicFit> rotation =
          SquaredNorm(direction) > 0 ? RotationAbout(direction) : std::nullopt;
      if (rotation && Misfit(best.transform) > std::max(10 * Misfit(rotation->transform), 10 * noise_)) {
        best = *rotation;
      }
    }
    return Misfit(best.transform) < kMaxMisfit ? std::optional(best) : std::nullopt;
  }

private:
  double Misfit(const Rigid& transform) const {
    double misfit = std::fabs(from_.area / to_.area - 1) +
                    Norm(transform(from_.centroid) - to_.centroid) / length_ +
                    MaxAbs(Transformed(transform, from_.covariance) - to_.covariance) / (length_ * length_);
    for (std::size_t i = 0; i < toVectors_.size(); ++i) {
      misfit += Norm(transform.linear * fromVectors_[i] - toVectors_[i]);
    }
    return misfit;
  }

  /// The direction of the axis, as the cross product of the two changes that are furthest from parallel.
  Vec3 NormalToChanges() const {
    std::vector<Vec3> changes{(to_.centroid - from_.centroid) / length_};
    for (std::size_t i = 0; i < toVectors_.size(); ++i) {
      changes.push_back(toVectors_[i] - fromVectors_[i]);
    }
    Vec3 best{};
    for (const Vec3& a : changes) {
      for (const Vec3& b : changes) {
        best = SquaredNorm(Cross(a, b)) > SquaredNorm(best) ? Cross(a, b) : best;
      }
    }
    return best;
  }

  /// Fits a rotation. Most meshes are built about a coordinate axis, with a whole number of sectors, and
  /// snapping to those removes the error that rounded coordinates leave.
  std::optional<PeriodicFit> RotationAbout(const Vec3& roughDirection) const {
    Vec3 direction = Normalized(roughDirection);
    const double blur = std::min(1e-3, 4 * noise_ / Norm(roughDirection));
    for (int i = 0; i < 3; ++i) {
      direction[i] = std::fabs(direction[i]) < blur ? 0 : direction[i];
    }
    const double leading = *std::max_element(direction.items, direction.items + 3,
                                             [](double a, double b) { return std::fabs(a) < std::fabs(b); });
    direction = Normalized(direction * leading);
    double sine = 0;
    double cosine = 0;
    for (std::size_t i = 0; i < toVectors_.size(); ++i) {
      sine += Dot(Cross(fromVectors_[i], toVectors_[i]), direction);
      cosine += Dot(Cross(fromVectors_[i], direction), Cross(toVectors_[i], direction));
    }
    double angle = std::atan2(sine, cosine);
    if (!(std::fabs(angle) > 10 * noise_)) {
      return std::nullopt;
    }
    const double whole = 2 * kPi / std::rint(2 * kPi / angle);
    angle = std::fabs(angle - whole) < 10 * noise_ ? whole : angle;
    // The axis lies on the perpendicular bisector of the two centroids.
    const Vec3 chord = to_.centroid - from_.centroid;
    const Axis axis{from_.centroid + chord * 0.5 + Cross(direction, chord) / (2 * std::tan(angle / 2)),
                    direction};
    return PeriodicFit{Rigid::Rotation(axis, angle), axis, angle};
  }

  const PatchShape& from_;
  const PatchShape& to_;
  double length_;
  ShapeVectors fromVectors_;
  ShapeVectors toVectors_;
  /// The relative error of a moment.
  double noise_;
};

} // namespace

std::optional<PeriodicFit> FitPeriodic(const PatchShape& from, const PatchShape& to, double roundoff) {
  return PeriodicFitter(from, to, roundoff).Best();
}

} // namespace gyre::GYRE_BACKEND
