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

} // namespace gyre::GYRE_BACKEND
