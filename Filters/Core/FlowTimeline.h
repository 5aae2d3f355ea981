#pragma once

#include "Core/TimeSteps.h"

#include <functional>

namespace gyre {

/// The one or two time steps of a flow that hold at a time, which stay on the device for as long as they do.
class FlowTimeline {
public:
  using Loader = std::function<FlowStep(double time)>;

  /// The flow from this time on, up to the end of its interval. Before the first time step and after the
  /// last, that step holds. Collective.
  FlowInterval FlowIntervalFrom(double time, const TimeSteps& steps, const Loader& load);

private:
  FlowStep earlier_;
  FlowStep later_;
};

} // namespace gyre
