#pragma once

#include "Exec/Backend.h"
#include "Exec/Run.h"

#ifdef __CUDACC__
#include "Exec/Cuda/Context.h"
#else
#include "Exec/HostThreads.h"

#include <algorithm>
#endif

namespace gyre::GYRE_BACKEND {

#ifdef __CUDACC__

constexpr int kThreadsPerBlock = 128;

template <class Body>
__global__ void __launch_bounds__(kThreadsPerBlock)
    ForEachKernel(Index count, const __grid_constant__ Body body) {
  const std::size_t i = std::size_t{blockIdx.x} * kThreadsPerBlock + threadIdx.x;
  if (i < static_cast<std::size_t>(count)) {
    body(static_cast<Index>(i));
  }
}

#else

/// Inlined whole, as nvcc would, except for GYRE_COLD_FN. Taking the body by value tells the compiler that
/// its stores cannot change its captures.
template <class Body>
__attribute__((flatten)) void ForEachInChunk(Index first, Index last, const Body body) {
  for (Index i = first; i < last; ++i) {
    body(i);
  }
}

#endif

/// Runs body(i) for each i below count, in any order. The label names the launch in profiles and errors.
/// `cost` is roughly how many light calls one of these is worth.
template <class Body>
void ForEach(const char* label, Index count, const Body& body, [[maybe_unused]] int cost = 1) {
  if (count <= 0) {
    return;
  }
#ifdef __CUDACC__
  const Launch launch(label);
  const auto blocks = static_cast<unsigned>(DivideRoundingUp(count, kThreadsPerBlock));
  ForEachKernel<<<blocks, kThreadsPerBlock, 0, Stream()>>>(count, body);
  launch.Check();
#else
  const ProfiledStep step(label);
  // Long chunks keep threads on different pages and cache lines; several a thread balance the load.
  const std::size_t chunk =
      std::clamp(count / (8 * Run::Current().Threads()), 1 + 511 / cost, 1 + 32767 / cost);
  RunChunks(count, chunk, [&body](std::size_t first, std::size_t last) {
    ForEachInChunk(static_cast<Index>(first), static_cast<Index>(last), body);
  });
#endif
}

} // namespace gyre::GYRE_BACKEND
