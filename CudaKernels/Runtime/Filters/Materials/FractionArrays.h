#pragma once

#include "Runtime/Input/Blocks.h"
#include "Runtime/Policy/MaterialPolicy.h"

namespace gyre {

/// The named cell arrays, or else all VolumeFraction_<id>, or else OpenFOAM's phase fractions. Those without
/// an id in their name count from 1. Throws Error where there are none. The blocks must outlive the result.
/// Collective.
FractionArrays FindFractionArrays(const std::vector<Block>& blocks, int dimension,
                                  std::vector<std::string> names);

} // namespace gyre
