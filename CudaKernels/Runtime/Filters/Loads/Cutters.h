#pragma once

#include "Analysis/FlowRates/FlowRates.h"
#include "Runtime/Input/Blocks.h"

namespace gyre {

/// The triangles of these blocks on all ranks, or for a 2D mesh their segments if they have no triangles.
/// Those of a flat surface all face one way. Throws Error for blocks that can cut
/// nothing. Collective.
std::vector<Cutter> GatherCutters(const std::vector<Block>& blocks, const std::string& name, Index surface,
                                  int meshDimension);

} // namespace gyre
