#pragma once

#include "Core/Math/Mat.h"

namespace gyre::GYRE_BACKEND {

/// The matrix of the cross product with this vector.
GYRE_HOST_FN Mat3 CrossMatrix(const Vec3& a) {
  return {{{0, -a[2], a[1]}, {a[2], 0, -a[0]}, {-a[1], a[0], 0}}};
}

/// A straight line, with a unit direction.
struct Axis {
  Vec3 origin;
  Vec3 direction;

  GYRE_HOST_FN double Along(const Vec3& point) const { return Dot(point - origin, direction); }
  /// The perpendicular from the axis to the point.
  GYRE_HOST_FN Vec3 Radial(const Vec3& point) const { return point - origin - direction * Along(point); }
};

/// An isometry: a shift, a rotation or a reflection.
struct Rigid {
  Mat3 linear{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
  Vec3 shift{};

  GYRE_HOST_FN static Rigid About(const Vec3& fixedPoint, const Mat3& linear) {
    return {linear, fixedPoint - linear * fixedPoint};
  }

  /// Rodrigues' formula.
  GYRE_HOST_FN static Rigid Rotation(const Axis& axis, double angle) {
    const Mat3 cross = CrossMatrix(axis.direction);
    return About(axis.origin, Identity() + cross * std::sin(angle) + cross * cross * (1 - std::cos(angle)));
  }

  /// The reflection in the plane through this point, with this unit normal.
  GYRE_HOST_FN static Rigid Reflection(const Vec3& point, const Vec3& normal) {
    return About(point, Identity() - Outer(normal, normal * 2.0));
  }

  GYRE_HOST_FN Vec3 operator()(const Vec3& point) const { return linear * point + shift; }

  /// First `other`, then this.
  GYRE_HOST_FN Rigid operator*(const Rigid& other) const {
    return {linear * other.linear, (*this)(other.shift)};
  }

  GYRE_HOST_FN Rigid Inverted() const {
    const Mat3 back = Transposed(linear);
    return {back, back * shift * -1.0};
  }

  GYRE_HOST_FN bool IsShift() const { return MaxAbs(linear - Identity()) == 0; }
};

/// Whether two transforms that fix a tiling are the same one. `length` is that of a cell near `point`.
GYRE_HOST_FN bool AreSame(const Rigid& a, const Rigid& b, const Vec3& point, double length) {
  return MaxAbs(a.linear - b.linear) < 1e-4 && MaxAbs(a(point) - b(point)) <= 0.01 * length;
}

/// What a value becomes where its field is transformed. One component is a scalar, and three are a vector.
/// Sums that hold a position overload this too.
GYRE_HOST_FN Index Transformed(const Rigid& /*transform*/, Index count) {
  return count;
}

GYRE_HOST_FN double Transformed(const Rigid& /*transform*/, double scalar) {
  return scalar;
}

GYRE_HOST_FN Vec<1> Transformed(const Rigid& /*transform*/, const Vec<1>& scalar) {
  return scalar;
}

GYRE_HOST_FN Vec3 Transformed(const Rigid& transform, const Vec3& vector) {
  return transform.linear * vector;
}

GYRE_HOST_FN Mat<1> Transformed(const Rigid& transform, const Mat<1>& gradient) {
  return {{transform.linear * gradient[0]}};
}

GYRE_HOST_FN Mat3 Transformed(const Rigid& transform, const Mat3& tensor) {
  return transform.linear * tensor * Transposed(transform.linear);
}

} // namespace gyre::GYRE_BACKEND
