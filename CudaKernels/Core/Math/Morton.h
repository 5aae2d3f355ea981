#pragma once

#include "Core/Math/Box.h"

namespace gyre::GYRE_BACKEND {

/// Numbers the places in a box along a Z curve, so that near places mostly have near keys.
class MortonCurve {
public:
  /// At most 21 bits an axis.
  MortonCurve(const Box& box, int bitsPerAxis)
      : low_(box.low), steps_(std::ldexp(1.0, bitsPerAxis)), scale_(steps_ / MaxAbs(box.high - box.low)),
        bits_(3 * bitsPerAxis) {}

  int Bits() const { return bits_; }

  GYRE_FN std::uint64_t KeyOf(const Vec3& point) const {
    std::uint64_t key = 0;
    GYRE_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      const double step = Min(steps_ - 1, Max(0.0, (point[axis] - low_[axis]) * scale_));
      key |= Spread(static_cast<std::uint64_t>(step)) << axis;
    }
    return key;
  }

private:
  /// Puts two zeros after each bit.
  GYRE_FN static std::uint64_t Spread(std::uint64_t bits) {
    bits = (bits | bits << 32) & 0x001f00000000ffffULL;
    bits = (bits | bits << 16) & 0x001f0000ff0000ffULL;
    bits = (bits | bits << 8) & 0x100f00f00f00f00fULL;
    bits = (bits | bits << 4) & 0x10c30c30c30c30c3ULL;
    return (bits | bits << 2) & 0x1249249249249249ULL;
  }

  Vec3 low_;
  double steps_;
  double scale_;
  int bits_;
};

} // namespace gyre::GYRE_BACKEND
