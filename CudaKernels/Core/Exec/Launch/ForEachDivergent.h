#pragma once

#include "Core/Exec/Launch/ForEach.h"

namespace gyre::GYRE_BACKEND {

/// ForEachLong() for calls that each take their own way through the code. A warp runs such ways one after
/// another, so where the calls are too few to fill a GPU, each warp gets only some of them.
template <class Body>
void ForEachDivergent(const char* label, Index count, int cost, const Body& body) {
  Index spread = 1;
#ifdef __CUDACC__
  constexpr int kWarp = 32;
  constexpr int kWarpsOnProcessor = 4;
  const Index resident = ContextOf(Run::Current().GpuIndex()).processors * kWarpsOnProcessor * kWarp;
  while (spread < kWarp && count <= resident / (2 * spread)) {
    spread *= 2;
  }
#endif
  ForEachLong(
      label, count * spread, cost, GYRE_LAMBDA(Index i) {
        if (i % spread == 0) {
          body(i / spread);
        }
      });
}

} // namespace gyre::GYRE_BACKEND
