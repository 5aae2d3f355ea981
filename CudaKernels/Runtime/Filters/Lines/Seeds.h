#pragma once

#include "Analysis/Streamlines/Particles.h"
#include "Runtime/Data/Dataset.h"

namespace gyre {

/// The points of this rank's blocks, less those that an earlier rank has too. Collective.
std::vector<Seed> ReadSeeds(const Data& source);

} // namespace gyre
