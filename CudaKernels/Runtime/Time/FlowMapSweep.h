#pragma once

#include "Analysis/Ftle/FlowMap.h"
#include "Runtime/Time/Timeline.h"

namespace gyre {

/// A flow map, and the time that it is to cover.
struct FlowMapWindow {
  std::unique_ptr<FlowMap> map;
  double start;
  double end;
};

/// The share of the progress bar at which a sweep begins.
constexpr double kShareBeforeSweep = 0.1;

/// Advances all the maps in one pass through the time steps, of which it holds two at a time. Each gets the
/// result that it would get alone. Collective.
void SweepFlowMaps(const std::vector<FlowMapWindow>& windows, const TimeSteps& steps, FlowTimeline& timeline,
                   const FlowTimeline::Loader& load, const FlowMapOptions& options);

} // namespace gyre
