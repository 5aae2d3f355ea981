#pragma once

#include "Core/Math/Vec.h"
#include "Toolkit/Linear/Halo.h"

namespace gyre::GYRE_BACKEND {

/// About the median of the sizes that are numbers, but continuous in them and without a sort: a power mean,
/// taken again with less weight on those far above it. 0 without any. Collective.
inline double TypicalSize(const Halo& layout, Span<const double> sizes) {
  double typical = kInfinity;
  for (int pass = 0; pass < 2 && typical > 0; ++pass) {
    const auto sums = layout.Sum<Vec<2>>(
        "find the typical size", GYRE_LAMBDA(Index i) {
          const double excess = sizes[i] / (4 * typical);
          const double weight = 1 / (1 + excess * excess * excess * excess);
          return weight > 0 ? Vec<2>{std::sqrt(std::sqrt(sizes[i])), 1} * weight : Vec<2>{};
        });
    typical = sums[1] > 0 ? std::pow(sums[0] / sums[1], 4) : 0;
  }
  return typical;
}

} // namespace gyre::GYRE_BACKEND
