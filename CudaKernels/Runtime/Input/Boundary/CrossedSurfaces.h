#pragma once

#include "Runtime/Input/Blocks.h"

namespace gyre {

/// The inner patches that the flow crosses, by the velocity on their own blocks, and those that are named as
/// interior. A patch does not count if another in the same place has a different velocity, as the two sides
/// of a baffle do. Collective.
std::vector<Index> FindCrossedPatches(const std::vector<Block>& blocks, const InnerSurfaces& surfaces);

} // namespace gyre
