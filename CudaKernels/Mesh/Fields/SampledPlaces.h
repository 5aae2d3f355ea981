#pragma once

#include "Core/Exec/Types.h"

#include <vector>

namespace gyre {

struct WeightedPoint {
  std::int64_t point;
  double weight;
};

/// Where the output's points lie in the mesh, so that the host can give them the input's arrays
/// without sending those to a device.
struct SampledPlaces {
  /// The places in this rank's part, in the order of the ranks and of their outputs: each one's cell, and its
  /// stretch of `points`.
  std::vector<Index> cells;
  std::vector<Index> offsets;
  std::vector<WeightedPoint> points;
  /// How many of them each rank's output has.
  std::vector<std::size_t> countsForRanks;
  /// The rank that each of this rank's output points lies on.
  std::vector<Index> ranks;
};

} // namespace gyre
