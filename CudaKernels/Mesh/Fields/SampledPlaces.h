#pragma once

#include "Core/Exec/Types.h"

#include <vector>

namespace gyre {

struct WeightedPoint {
  std::int64_t point;
  double weight;
};

/// Where the first rank's output points lie in the mesh, so that the host can give them the input's arrays
/// without sending those to a device.
struct SampledPlaces {
  /// The places in this rank's part, in the output's order: each one's cell, and its stretch of `points`.
  std::vector<Index> cells;
  std::vector<Index> offsets;
  std::vector<WeightedPoint> points;
  /// On the first rank: the rank that each output point lies on.
  std::vector<Index> ranks;
};

} // namespace gyre
