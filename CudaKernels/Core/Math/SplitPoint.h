#pragma once

#include "Core/Math/Vec.h"

namespace gyre::GYRE_BACKEND {

/// A position as the sum of two floats (Dekker 1971), which have 48 bits between them. The offset between two
/// nearby ones has all the digits of a float, wherever they lie, and takes no arithmetic in double precision.
struct alignas(8) SplitPoint {
  Vec3f high;
  Vec3f low;

  GYRE_HOST_FN static SplitPoint Of(const Vec3& position) {
    const Vec3f high = Converted<float>(position);
    return {high, Converted<float>(position - Converted<double>(high))};
  }

  /// The exact sum (Knuth's two-sum).
  GYRE_HOST_FN static SplitPoint SumOf(const Vec3f& a, const Vec3f& b) {
    const Vec3f sum = a + b;
    const Vec3f ofB = sum - a;
    return {sum, (a - (sum - ofB)) + (b - ofB)};
  }

  GYRE_HOST_FN Vec3 Joined() const { return Converted<double>(high) + Converted<double>(low); }
  /// Call it after each move, or `low` would grow and lose its digits.
  GYRE_HOST_FN SplitPoint Renormalised() const { return SumOf(high, low); }

  friend GYRE_HOST_FN Vec3f operator-(const SplitPoint& a, const SplitPoint& b) {
    return (a.high - b.high) + (a.low - b.low);
  }
  friend GYRE_HOST_FN SplitPoint operator+(const SplitPoint& a, const Vec3f& offset) {
    return {a.high, a.low + offset};
  }
  friend GYRE_HOST_FN SplitPoint operator+(const SplitPoint& a, const SplitPoint& b) {
    return SumOf(a.high, b.high) + (a.low + b.low);
  }
};

} // namespace gyre::GYRE_BACKEND
