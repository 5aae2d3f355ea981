#pragma once

#include "Toolkit/Holes/NodeGraph.h"

namespace gyre::GYRE_BACKEND {

/// A hole is small if all its nodes are within this many links of its outermost one. That holds up to a disc
/// or ball of 7 nodes across, and for a row of 11. A larger hole is taken for a body.
constexpr int kReachOfSmallHoles = 10;

/// 1 for each node, ghosts included, of a hole within the reach. With `mustBeEnclosed`, the hole must not
/// touch the boundary either. Collective.
Buffer<std::uint8_t> MarkSmallHoles(const NodeGraph& graph, Span<const std::uint8_t> isInHole,
                                    int reach = kReachOfSmallHoles, bool mustBeEnclosed = false);

} // namespace gyre::GYRE_BACKEND
