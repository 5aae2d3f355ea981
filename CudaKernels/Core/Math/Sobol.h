#pragma once

#include "Core/Math/Hash.h"
#include "Core/Math/Vec.h"

namespace gyre::GYRE_BACKEND {

/// Sobol's low-discrepancy points in 32-bit fixed point, in Gray-code order, with a digital shift from a
/// seed.
class SobolSequence {
public:
  using Point = Tuple<std::uint32_t, 3>;

  /// Coordinates past the dimension are 0.
  SobolSequence(int dimension, std::uint64_t seed) {
    for (int axis = 0; axis < dimension; ++axis) {
      shift_[axis] = static_cast<std::uint32_t>(Scramble(3 * seed + axis));
      // Van der Corput's numbers, then those of the primitive polynomials x + 1 and x^2 + x + 1.
      std::uint32_t before = 0;
      std::uint32_t direction = 1U << 31;
      for (Point& directions : directions_) {
        directions[axis] = direction;
        const std::uint32_t next =
            direction ^ (axis == 2 && before != 0 ? before ^ before >> 2 : direction >> 1);
        before = direction;
        direction = axis == 0 ? direction >> 1 : next;
      }
    }
  }

  GYRE_FN Point At(std::uint32_t index) const {
    Point point = shift_;
    for (std::uint32_t bits = index ^ index >> 1; bits != 0; bits &= bits - 1) {
      Flip(point, bits);
    }
    return point;
  }

  /// Turns the point before this index into its own.
  GYRE_FN void Advance(Point& point, std::uint32_t index) const { Flip(point, index); }

private:
  GYRE_FN void Flip(Point& point, std::uint32_t bits) const {
#ifdef __CUDACC__
    const Point& directions = directions_[__ffs(static_cast<int>(bits)) - 1];
#else
    const Point& directions = directions_[LowestSetBit(bits)];
#endif
    GYRE_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      point[axis] ^= directions[axis];
    }
  }

  Point shift_{};
  Point directions_[32] = {};
};

} // namespace gyre::GYRE_BACKEND
