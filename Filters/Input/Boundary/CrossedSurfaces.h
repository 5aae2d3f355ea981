#pragma once

#include "Input/Mesh/Blocks.h"

namespace gyre {

/// Those of the patches whose inner faces the velocity on their own blocks crosses, unless another patch in
/// the same place has another velocity, as the two sides of a baffle do; and those that are named as
/// interior. Collective.
std::vector<Index> FindCrossedPatches(const std::vector<Block>& blocks, const InnerSurfaces& surfaces);

} // namespace gyre
