#pragma once

#include "Core/Exec/Memory/Buffer.h"

namespace gyre::GYRE_BACKEND {

/// Shell sort: most lists are short, but a fan's hub can have any number of cells.
template <class T>
GYRE_FN void SortInPlace(T* list, Index count) {
  Index gap = 1;
  while (gap < count / 32) {
    gap = 3 * gap + 1;
  }
  for (; gap > 0; gap /= 3) {
    for (Index i = gap; i < count; ++i) {
      const T moving = list[i];
      Index at = i;
      for (; at >= gap && list[at - gap] > moving; at -= gap) {
        list[at] = list[at - gap];
      }
      if (at != i) {
        list[at] = moving;
      }
    }
  }
}

/// Sorts one list within a kernel.
GYRE_FN void SortList(Span<Index> list) {
  constexpr Index kShort = 48;
  const Index count = list.Count();
  if (!kOnGpu || count > kShort) {
    SortInPlace(list.Data(), count);
    return;
  }
  // A GPU's stores go past its nearest cache, except those to a thread's own memory.
  Index own[kShort];
  for (Index i = 0; i < count; ++i) {
    own[i] = list[i];
  }
  SortInPlace(own, count);
  for (Index i = 0; i < count; ++i) {
    list[i] = own[i];
  }
}

} // namespace gyre::GYRE_BACKEND
