#pragma once

#include "Core/Math/Vec.h"

/// Places in a box of nodes, of which the first axis runs fastest.
namespace gyre::GYRE_BACKEND {

using Index3 = Tuple<Index, 3>;

GYRE_HOST_FN Index Flatten(const Index3& at, const Index3& size) {
  return at[0] + size[0] * (at[1] + size[1] * at[2]);
}

GYRE_HOST_FN Index3 Unflatten(Index i, const Index3& size) {
  const Index row = i / size[0];
  const Index layer = row / size[1];
  return {i - row * size[0], row - layer * size[1], layer};
}

GYRE_HOST_FN Index StrideOf(int axis, const Index3& size) {
  return (axis > 0 ? size[0] : 1) * (axis > 1 ? size[1] : 1);
}

GYRE_HOST_FN Index CountOf(const Index3& size) {
  return size[0] * size[1] * size[2];
}

} // namespace gyre::GYRE_BACKEND
