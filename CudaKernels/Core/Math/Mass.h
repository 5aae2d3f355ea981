#pragma once

#include "Core/Math/Mat.h"

namespace gyre::GYRE_BACKEND {

/// A volume or an area, and its first moment.
struct Mass {
  double size;
  Vec3 moment;

  GYRE_HOST_FN Mass& operator+=(const Mass& other) {
    size += other.size;
    moment += other.moment;
    return *this;
  }
  GYRE_HOST_FN Mass operator*(double factor) const { return {size * factor, moment * factor}; }
  GYRE_HOST_FN Mass operator-(const Mass& other) const { return {size - other.size, moment - other.moment}; }
  GYRE_HOST_FN Vec3 Centroid() const { return moment / size; }
};

/// The integrals of 1, x and x x^T over a region of a plane in space.
struct PlanarMoments {
  double area = 0;
  Vec3 first{};
  Mat3 second{};

  GYRE_FN void AddTriangle(const Vec3& a, const Vec3& b, const Vec3& c, double size) {
    const Vec3 sum = a + b + c;
    area += size;
    first += sum * (size / 3);
    second += (Outer(a, a) + Outer(b, b) + Outer(c, c) + Outer(sum, sum)) * (size / 12);
  }
};

} // namespace gyre::GYRE_BACKEND
