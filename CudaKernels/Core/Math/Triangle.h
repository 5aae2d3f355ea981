#pragma once

#include "Core/Math/Box.h"

namespace gyre::GYRE_BACKEND {

using Triangle = Tuple<Vec3, 3>;

GYRE_FN Box BoxAround(const Triangle& triangle) {
  Box box{triangle[0], triangle[0]};
  box += {triangle[1], triangle[1]};
  return box += {triangle[2], triangle[2]};
}

/// Twice its area long.
GYRE_FN Vec3 NormalOf(const Triangle& triangle) {
  return Cross(triangle[1] - triangle[0], triangle[2] - triangle[0]);
}

/// The foot of the perpendicular if that is inside, and otherwise a place on an edge.
GYRE_FN Vec3 ClosestPlaceOn(const Triangle& triangle, const Vec3& point) {
  const Vec3 normal = NormalOf(triangle);
  bool isInside = SquaredNorm(normal) > 0;
  for (int k = 0; k < 3; ++k) {
    isInside = isInside && Dot(Cross(triangle[(k + 1) % 3] - triangle[k], point - triangle[k]), normal) >= 0;
  }
  if (isInside) {
    return point - normal * (Dot(point - triangle[0], normal) / SquaredNorm(normal));
  }
  Vec3 best{};
  for (int k = 0; k < 3; ++k) {
    const Vec3 edge = triangle[(k + 1) % 3] - triangle[k];
    const double share = SquaredNorm(edge) > 0 ? Dot(point - triangle[k], edge) / SquaredNorm(edge) : 0;
    const Vec3 place = triangle[k] + edge * Min(1.0, Max(0.0, share));
    best = k == 0 || SquaredNorm(place - point) < SquaredNorm(best - point) ? place : best;
  }
  return best;
}

} // namespace gyre::GYRE_BACKEND
