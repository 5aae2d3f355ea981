#pragma once

#include "Analysis/Streamlines/Particles.h"
#include "Runtime/Time/Timeline.h"

namespace gyre {

/// An input's time steps, and the span of them that particles cover. Its times are the input's times `sense`,
/// and so ascend in either direction.
struct ParticleSchedule {
  /// Without a time that is asked for, the span ends with the input.
  ParticleSchedule(TimeSteps inputSteps, double startTime, std::optional<double> asked,
                   bool isBackward = false);

  TimeSteps steps;
  double sense = 1;
  double start = 0;
  double end = 0;

  bool IsInstant() const { return end == start; }
};

/// Advances particles through a flow's time steps, of which it holds two at a time.
class ParticleTimeStepper {
public:
  ParticleTimeStepper(Particles particles, TimeSteps steps)
      : checkpoint_(std::move(particles)), steps_(std::move(steps)) {}

  /// Where the next GoTo() starts from: the last time step that was reached, or else the start.
  double Time() const { return checkpoint_.Time(); }
  /// Whether a time step was reached, so that a later time need not start again.
  bool CanResume() const { return canResume_; }

  /// The particles at the schedule's end; nothing where the first step has no mesh. `options` is asked once
  /// that step is loaded, since its velocity sets the results' type. Collective.
  std::optional<Particles> GoTo(const ParticleSchedule& schedule, const FlowTimeline::Loader& load,
                                const std::function<TraceOptions()>& options);

private:
  Particles checkpoint_;
  TimeSteps steps_;
  bool canResume_ = false;
};

} // namespace gyre
