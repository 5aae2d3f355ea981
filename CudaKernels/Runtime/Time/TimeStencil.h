#pragma once

#include "Runtime/Time/TimeSampling.h"

namespace gyre {

/// The snapshots for a velocity's derivative in time: the three time steps nearest to now, or two if that is
/// all.
class LoadedStencil {
public:
  /// `current` is the input at `now`. It leaves the input at another time. Collective.
  LoadedStencil(const TimeSteps& steps, double now, const std::optional<VelocityStep>& current,
                const StepReader& read);

  /// The stencil, still without the rows of the blocks. Nothing if there is no velocity, or the topology
  /// changes.
  const std::optional<TimeStencil>& Stencil() const { return stencil_; }

private:
  Timeline<Snapshot> timeline_;
  std::optional<TimeStencil> stencil_;
};

} // namespace gyre
