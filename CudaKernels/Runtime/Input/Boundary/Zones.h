#pragma once

#include "Runtime/Input/Blocks.h"

namespace gyre {

/// Marks the blocks that only repeat cells or faces of others, and those that may.
void MarkZones(std::vector<Block>& blocks);

} // namespace gyre
