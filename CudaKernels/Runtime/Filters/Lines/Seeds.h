#pragma once

#include "Analysis/Streamlines/Particles.h"
#include "Runtime/Data/Dataset.h"

namespace gyre {

/// The points of all blocks on all ranks, in that order. A point that an earlier rank has too is left out, so
/// a source that is replicated, or cut with seams or ghosts, gives each seed once. Collective.
std::vector<Seed> GatherSeeds(const Data& source);

} // namespace gyre
