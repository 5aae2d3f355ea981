#pragma once

#include "Core/Exec/Backend.h"
#include "Core/Exec/Gpu.h"
#include "Core/Exec/Run.h"

namespace gyre::GYRE_BACKEND {

/// Runs work(), waits for the device, and adds the seconds to a total.
template <class Context>
void Timed(double& total, const Context& context) {
  const Stopwatch watch;
  context();
  if constexpr (kOnGpu) {
    gpu::Synchronize();
  }
  total += watch.Seconds();
}

} // namespace gyre::GYRE_BACKEND
