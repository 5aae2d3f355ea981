#include "Runtime/Time/Timeline.h"

namespace gyre {

std::vector<FlowInterval> BlendInTime(const FlowStep& earlier, const FlowStep& later, double now,
                                      double end) {
  if (later.mesh == earlier.mesh) {
    return {{earlier.data.get(), {later.data.get(), earlier.time, later.time, end}}};
  }
  // A moving wall is never quite where either mesh has it, so each also takes the particles that the other
  // loses.
  const double middle = std::clamp(0.5 * (earlier.time + later.time), now, end);
  return {Frozen(*earlier.data, earlier.time, middle), Frozen(*later.data, later.time, end),
          Frozen(*earlier.data, earlier.time, end)};
}

FlowInterval FlowIntervalFrom(double now, const TimeSteps& steps, FlowTimeline& timeline,
                              const FlowTimeline::Loader& load) {
  constexpr double kNever = std::numeric_limits<double>::infinity();
  const double from = steps.IsUnsteady() ? steps.AtOrBefore(now) : 0;
  const double to = steps.IsUnsteady() ? steps.After(now) : kNever;
  if (to == kNever || to == from) {
    return Frozen(*timeline.Hold({from}, load)[0]->data, from, to);
  }
  const std::vector<const FlowStep*> held = timeline.Hold({from, to}, load);
  const std::vector<FlowInterval> intervals = BlendInTime(*held[0], *held[1], now, to);
  return intervals[intervals[0].interval.endTime > now ? 0 : 1];
}

} // namespace gyre
