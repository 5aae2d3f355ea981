#pragma once

#include "Core/Math/Vec.h"

namespace gyre::GYRE_BACKEND {

/// An axis-aligned bounding box, empty at first.
struct Box {
  Vec3 low{kInfinity, kInfinity, kInfinity};
  Vec3 high{-kInfinity, -kInfinity, -kInfinity};

  /// Empty for a point that is not finite.
  GYRE_HOST_FN static Box Around(const Vec3& point, double margin = 0) {
    const Vec3 pad{margin, margin, margin};
    return IsFinite(point) ? Box{point - pad, point + pad} : Box();
  }

  GYRE_HOST_FN Box& operator+=(const Box& other) {
    for (int i = 0; i < 3; ++i) {
      low[i] = Min(low[i], other.low[i]);
      high[i] = Max(high[i], other.high[i]);
    }
    return *this;
  }

  friend GYRE_HOST_FN Box operator+(Box a, const Box& b) { return a += b; }

  GYRE_HOST_FN bool Overlaps(const Box& other) const {
    bool overlaps = true;
    for (int i = 0; i < 3; ++i) {
      overlaps = overlaps && low[i] <= other.high[i] && other.low[i] <= high[i];
    }
    return overlaps;
  }
};

} // namespace gyre::GYRE_BACKEND
