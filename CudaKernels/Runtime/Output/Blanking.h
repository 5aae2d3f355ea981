#pragma once

#include "Runtime/Data/Dataset.h"

namespace gyre {

/// Gives `output` ghost arrays that hide the points of `geometry` whose flag is 0, and the cells that use
/// them. What the geometry's own ghost arrays say stays.
void HideInvalidPoints(const Dataset& geometry, const std::uint8_t* isValid, Dataset& output);

} // namespace gyre
