#pragma once

#include "Core/Exec/Backend.h"

namespace gyre::GYRE_BACKEND {

/// Whether a cell lists some point twice, as a degenerate tetrahedron or a collapsed hexahedron does.
template <int Corners>
GYRE_FN bool HasRepeatedPoint(const Index* ids) {
  bool repeats = false;
  GYRE_UNROLL
  for (int k = 1; k < Corners; ++k) {
    GYRE_UNROLL
    for (int j = 0; j < k; ++j) {
      repeats = repeats || ids[j] == ids[k];
    }
  }
  return repeats;
}

} // namespace gyre::GYRE_BACKEND
