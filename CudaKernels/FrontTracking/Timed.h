#pragma once

#include "Exec/Backend.h"
#include "Exec/Gpu.h"
#include "Exec/Run.h"

namespace gyre::GYRE_BACKEND {

/// Runs work(), waits for the device, and adds the seconds to a total.
template <class Work>
void Timed(double& total, const Work& work) {
  const Stopwatch watch;
  work();
  if constexpr (kOnGpu) {
    gpu::Synchronize();
  }
  total += watch.Seconds();
}

} // namespace gyre::GYRE_BACKEND
