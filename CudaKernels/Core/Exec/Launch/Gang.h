#pragma once

#include "Core/Exec/Launch/ForEach.h"
#include "Core/Math/Vec.h"

#include <algorithm>

/// A gang shares one item among neighbouring threads of a GPU. It is for items that are too few to fill the
/// GPU, and so take as long as one thread needs for one.
namespace gyre::GYRE_BACKEND {

/// On the CPU it has one member, whatever its size on a GPU, which is a power of two below 32.
template <int SizeOnGpu>
struct Gang {
  static constexpr int kSize = std::min(SizeOnGpu, kOnGpu ? 32 : 1);

  int member = 0;

  /// All members must call it, and all get the same bits.
  template <class Number>
  GYRE_FN Number Sum(Number own) const {
#ifdef __CUDACC__
    const unsigned lanes = ((1U << kSize) - 1) << (threadIdx.x % 32 / kSize * kSize);
    GYRE_UNROLL
    for (int distance = 1; distance < kSize; distance *= 2) {
      own += __shfl_xor_sync(lanes, own, distance);
    }
#endif
    return own;
  }

  template <class T, int N>
  GYRE_FN Tuple<T, N> Sum(Tuple<T, N> own) const {
    GYRE_UNROLL
    for (int i = 0; i < N; ++i) {
      own[i] = Sum(own[i]);
    }
    return own;
  }
};

/// ForEachLong(), with body(i, gang) called by each member of a gang.
template <class Crew, class Body>
void ForEachInGangs(const char* label, Index count, int cost, const Body& body) {
  for (Index first = 0, size = 0; first < count; first += size) {
    size = std::min(count - first, kMaxIndex / Crew::kSize);
    ForEachLong(
        label, size * Crew::kSize, cost,
        GYRE_LAMBDA(Index i) { body(first + i / Crew::kSize, Crew{i % Crew::kSize}); });
  }
}

} // namespace gyre::GYRE_BACKEND
