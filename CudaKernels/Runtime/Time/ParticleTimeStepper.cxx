#include "Runtime/Time/ParticleTimeStepper.h"

#include "Core/Exec/Error.h"

namespace gyre {

ParticleSchedule::ParticleSchedule(TimeSteps inputSteps, double startTime, std::optional<double> asked,
                                   bool isBackward)
    : steps(std::move(inputSteps)), sense(isBackward ? -1 : 1) {
  if (!steps.IsUnsteady()) {
    return;
  }
  if (isBackward) {
    // Nothing could go back from the first step, so a start there stands for the last.
    startTime = startTime > steps.First() ? -startTime : -steps.End();
    steps = steps.Mirrored();
  }
  start = std::max(steps.First(), startTime);
  if (start > steps.First()) {
    steps.SampleAt({start, steps.End(), 2});
  }
  end = std::clamp(asked ? steps.Snapped(sense * *asked) : steps.End(), steps.First(), steps.Last());
}

std::optional<Particles> ParticleTimeStepper::GoTo(const ParticleSchedule& schedule,
                                                   const FlowTimeline::Loader& load,
                                                   const std::function<TraceOptions()>& options) {
  Particles particles = checkpoint_;
  const double from = particles.Time();
  const double span = schedule.IsInstant() ? 1 : schedule.end - from;
  FlowTimeline timeline;
  Run::Current().BeginRound(0, 0);
  double time = steps_.AtOrBefore(from);
  const LoadedFlow* const first = timeline.Hold({time}, load)[0]->data.get();
  if (first == nullptr) {
    return std::nullopt;
  }
  if (schedule.IsInstant() && time == schedule.end) {
    particles.Advance({Frozen(*first, time, schedule.end)}, options());
  }
  while (time < schedule.end) {
    const double next = steps_.After(time);
    const double end = std::min(next, schedule.end);
    Run::Current().BeginRound((particles.Time() - from) / span, (end - from) / span);
    const std::vector<const FlowStep*> held = timeline.Hold({time, next}, load);
    if (!held[1]->data) {
      throw Error(Text("The input has no mesh at time ", schedule.sense * next,
                       ". Stop short of it, or set StartTime beyond it."));
    }
    particles.Advance(BlendInTime(*held[0], *held[1], particles.Time(), end), options());
    time = next;
    if (time <= schedule.end && (time == schedule.end || steps_.After(time) > schedule.end)) {
      checkpoint_ = particles;
      canResume_ = true;
    }
  }
  return particles;
}

} // namespace gyre
