#pragma once

#include "Core/Exec/Backend.h"
#include "Core/Exec/Run.h"

#ifdef __CUDACC__
#include "Core/Exec/Cuda/Context.h"
#include "Core/Exec/Gpu.h"
#else
#include "Core/Exec/Launch/HostThreads.h"

#include <algorithm>
#endif

namespace gyre::GYRE_BACKEND {

#ifdef __CUDACC__

constexpr int kThreadsPerBlock = 128;

template <class Body>
GYRE_FN void RunThread(Index first, Index last, const Body& body) {
  const std::size_t i = first + std::size_t{blockIdx.x} * kThreadsPerBlock + threadIdx.x;
  if (i < static_cast<std::size_t>(last)) {
    body(static_cast<Index>(i));
  }
}

template <class Body>
__global__ void __launch_bounds__(kThreadsPerBlock)
    ForEachKernel(Index first, Index last, const GYRE_GRID_CONSTANT Body body) {
  RunThread(first, last, body);
}

/// Asking for only two blocks a multiprocessor lets each thread have all the registers that it can address.
template <class Body>
__global__ void __launch_bounds__(kThreadsPerBlock, 2)
    ForEachLongKernel(Index first, Index last, const GYRE_GRID_CONSTANT Body body) {
  RunThread(first, last, body);
}

template <class Body>
void LaunchForEach(const char* label, void (*kernel)(Index, Index, Body), Index count, int cost,
                   const Body& body) {
  for (Index first = 0, last = 0; first < count; first = last) {
    last = first + CallsInNextLaunch(count - first, cost);
    const Launch launch(label);
    const auto blocks = static_cast<unsigned>(DivideRoundingUp(last - first, kThreadsPerBlock));
    kernel<<<blocks, kThreadsPerBlock, 0, Stream()>>>(first, last, body);
    launch.Check();
    if (last < count && !ContextOf(Run::Current().GpuIndex()).isRecording) {
      gpu::Synchronize();
    }
  }
}

#else

/// Inlined whole, as nvcc would, except for GYRE_COLD_FN. Taking the body by value tells the compiler that
/// its stores cannot change its captures.
template <class Body>
GYRE_ATTRIBUTES(flatten)
void ForEachInChunk(Index first, Index last, const Body body) {
  for (Index i = first; i < last; ++i) {
    body(i);
  }
}

/// Wide is AVX2, where the CPU has it. It leaves out fused multiply-adds, so the results have the same bits.
enum class Vectors : std::uint8_t { Narrow, Wide };

#ifdef GYRE_AVX2_FUNCTIONS
template <class Body>
GYRE_ATTRIBUTES(flatten, target("avx2"))
void ForEachInWideChunk(Index first, Index last, const Body body) {
  for (Index i = first; i < last; ++i) {
    body(i);
  }
}
#endif

template <Vectors Width, class Body>
auto ChooseChunkLoop() {
#ifdef GYRE_AVX2_FUNCTIONS
  if constexpr (Width == Vectors::Wide) {
    return Run::Current().HasWideVectors() ? &ForEachInWideChunk<Body> : &ForEachInChunk<Body>;
  }
#endif
  return &ForEachInChunk<Body>;
}

template <Vectors Width = Vectors::Narrow, class Body>
void ForEachOnThreads(const char* label, Index count, const Body& body, int cost) {
  if (count > 0) {
    const ProfiledStep step(label);
    // Long chunks keep threads on different pages and cache lines; several a thread balance the load.
    const std::size_t chunk =
        std::clamp(count / (8 * Run::Current().Threads()), 1 + 511 / cost, 1 + 32767 / cost);
    const auto loop = ChooseChunkLoop<Width, Body>();
    RunChunks(count, chunk, [&body, loop](std::size_t first, std::size_t last) {
      loop(static_cast<Index>(first), static_cast<Index>(last), body);
    });
  }
}

/// ForEachLong() for a body that vector instructions speed up. Few do, and each is compiled twice.
template <class Body>
void ForEachWide(const char* label, Index count, int cost, const Body& body) {
  ForEachOnThreads<Vectors::Wide>(label, count, body, cost);
}

#endif

/// Runs body(i) for each i below count, in any order. The label names the launch in profiles and errors.
template <class Body>
void ForEach(const char* label, Index count, const Body& body) {
#ifdef __CUDACC__
  LaunchForEach(label, ForEachKernel<Body>, count, 1, body);
#else
  ForEachOnThreads(label, count, body, 1);
#endif
}

/// ForEach() for a body that holds much state, and runs about `cost` times as long as a usual one. A GPU
/// takes much such work in several launches, since a display's watchdog ends one that lasts two seconds.
template <class Body>
void ForEachLong(const char* label, Index count, int cost, const Body& body) {
#ifdef __CUDACC__
  LaunchForEach(label, ForEachLongKernel<Body>, count, cost, body);
#else
  ForEachOnThreads(label, count, body, cost);
#endif
}

} // namespace gyre::GYRE_BACKEND
