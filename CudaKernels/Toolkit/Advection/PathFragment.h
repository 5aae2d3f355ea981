#pragma once

#include "Core/Exec/Types.h"

namespace gyre {

/// Consecutive points of one line.
struct PathFragment {
  /// The rank that gave the line's start, and its number there.
  Index rank;
  Index line;
  Index firstPoint;
  Index count;
  /// Where the points are stored.
  Index row;
};

} // namespace gyre
