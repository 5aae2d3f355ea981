#pragma once

#include "Toolkit/Laplacian/Fields/Potential.h"

namespace gyre::GYRE_BACKEND {

/// The gradient for u . grad u, at each node and ghost. Collective.
Buffer<Mat3> DifferentiateVelocity(const DiscreteLaplacian& laplacian, const NodeVectors& velocity,
                                   bool hasBoundaryCells);

/// 1 for a node with a boundary face whose velocity is unknown. Collective.
Buffer<std::uint8_t> MarkOpenNodes(const DiscreteLaplacian& laplacian, Span<const ConditionKind> kinds);

} // namespace gyre::GYRE_BACKEND
