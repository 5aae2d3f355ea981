#include "Runtime/Time/FlowMapSweep.h"

#include <utility>

namespace gyre {

void SweepFlowMaps(const std::vector<FlowMapWindow>& windows, const TimeSteps& steps, FlowTimeline& timeline,
                   const FlowTimeline::Loader& load, const FlowMapOptions& options) {
  double first = windows[0].start;
  double last = windows[0].end;
  for (const FlowMapWindow& window : windows) {
    first = std::min(first, window.start);
    last = std::max(last, window.end);
  }
  const auto shareAt = [&](double time) {
    return kShareBeforeSweep + (1 - kShareBeforeSweep) * (std::min(time, last) - first) / (last - first);
  };
  std::uint64_t build = 0;
  for (double now = first; now < last;) {
    Run::Current().BeginRound(shareAt(now), shareAt(now));
    const FlowInterval whole = FlowIntervalFrom(now, steps, timeline, load);
    Run::Current().BeginRound(shareAt(now), shareAt(whole.interval.endTime));
    Run::Current().BeginStage(1);
    const std::uint64_t before = std::exchange(build, timeline.StepOf(whole.flow).mesh->build);
    for (const FlowMapWindow& window : windows) {
      if (window.start < whole.interval.endTime && now < window.end) {
        if (build != before) {
          window.map->ForgetCells();
        }
        FlowInterval part = whole;
        part.interval.endTime = std::min(whole.interval.endTime, window.end);
        window.map->Advance(part, options, part.interval.endTime == window.end);
      }
    }
    now = whole.interval.endTime;
  }
}

} // namespace gyre
