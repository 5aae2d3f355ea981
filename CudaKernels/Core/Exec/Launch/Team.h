#pragma once

#include "Core/Exec/Launch/ForEach.h"

/// A team runs a chain of loops in one kernel, for loops so short that launching each would take longer than
/// running it.
namespace gyre::GYRE_BACKEND {

/// One block of a GPU's threads, or one thread of the CPU.
struct Team {
  static constexpr Index kSize = kOnGpu ? 512 : 1;

  Index member;

  /// All members must call it. It returns when the whole loop is done.
  template <class Body>
  GYRE_FN void ForEach(Index count, const Body& body) const {
    for (Index i = member; i < count; i += kSize) {
      body(i);
    }
#ifdef __CUDACC__
    __syncthreads();
#endif
  }
};

#ifdef __CUDACC__
template <class Work>
__global__ void __launch_bounds__(Team::kSize) TeamKernel(const GYRE_GRID_CONSTANT Work work) {
  work(Team{static_cast<Index>(threadIdx.x)});
}
#endif

/// Calls work(team) on each member.
template <class Work>
void RunTeam(const char* label, const Work& work) {
#ifdef __CUDACC__
  const Launch launch(label);
  TeamKernel<<<1, Team::kSize, 0, Stream()>>>(work);
  launch.Check();
#else
  ForEach(label, 1, [=](Index) { work(Team{0}); });
#endif
}

} // namespace gyre::GYRE_BACKEND
