#pragma once

#include "Analysis/Cleaning/Surroundings.h"

namespace gyre::GYRE_BACKEND {

enum class Verdict : std::uint8_t {
  Missing,
  Good,
  /// It disagrees with its neighbours.
  Outlier,
  /// It lies where the vectors do not agree among themselves.
  Noise,
};

/// A verdict for each node and ghost. A missing vector is one that is not finite. A threshold of 0 rejects
/// none. Collective.
Buffer<Verdict> JudgeVectors(const Surroundings& surroundings, Span<const Vec3> vectors, double threshold);

} // namespace gyre::GYRE_BACKEND
