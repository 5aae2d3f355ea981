#pragma once

#include "Core/Exec/Primitives/Algorithms.h"
#include "Toolkit/Derivatives/VelocityGradient.h"

namespace gyre::GYRE_BACKEND {

/// The greatest finite Q of gradientAt(row) on all ranks, and at least 0. Collective.
template <class GradientAt>
double FindTopQ(Index rows, const GradientAt& gradientAt) {
  const auto qAt = GYRE_LAMBDA(Index row) {
    const double q = QCriterion(gradientAt(row));
    return std::isfinite(q) ? q : 0;
  };
  return Ranks().Max(Reduce("find the greatest Q", rows, 0.0, qAt, Maximum()));
}

} // namespace gyre::GYRE_BACKEND
