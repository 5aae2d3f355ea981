#pragma once

#include "Runtime/Input/Blocks.h"

namespace gyre {

/// An overset solver's array that marks the cells or points which it left out.
struct HoleMarks {
  /// Null where the block has none.
  const Array* array = nullptr;
  double valueOfHoles = 0;
};

HoleMarks FindHoleMarks(const Block& block, Location location);

} // namespace gyre
