#pragma once

#include "Runtime/MeshCache.h"
#include "Runtime/Time/TimeSteps.h"
#include "Toolkit/Advection/Flow.h"

#include <list>

namespace gyre {

/// What is on the device of one time step.
template <class Data>
struct LoadedStep {
  double time = 0;
  /// The mesh that `data` refers to, if it needs one.
  std::shared_ptr<CachedMesh> mesh;
  /// Null where the input has nothing at this time.
  std::unique_ptr<Data> data;
};

/// A window of an input's time steps on the device. Everything that reads more than one time goes through it:
/// particle paths and fronts hold two steps, and a time derivative three.
template <class Data>
class Timeline {
public:
  using Step = LoadedStep<Data>;
  /// Brings the input to a time, and uploads it. Collective.
  using Loader = std::function<Step(double time)>;

  /// The steps at these times, which stay valid until the next call. All others are freed before the missing
  /// ones are loaded, in this order. Collective.
  std::vector<const Step*> Hold(const std::vector<double>& times, const Loader& load) {
    steps_.remove_if(
        [&](const Step& step) { return std::count(times.begin(), times.end(), step.time) == 0; });
    std::vector<const Step*> held;
    for (const double time : times) {
      const auto isAtTime = [time](const Step& step) { return step.time == time; };
      auto step = std::find_if(steps_.begin(), steps_.end(), isAtTime);
      // A mesh may have been dropped to make room, on some ranks only.
      if (Ranks().Any(step == steps_.end() || (step->mesh && !step->mesh->mesh))) {
        steps_.remove_if(isAtTime);
        step = steps_.insert(steps_.end(), load(time));
      }
      held.push_back(&*step);
    }
    return held;
  }

  /// The step that holds this data.
  const Step& StepOf(const Data* data) const {
    return *std::find_if(steps_.begin(), steps_.end(),
                         [data](const Step& step) { return step.data.get() == data; });
  }

private:
  std::list<Step> steps_;
};

using FlowTimeline = Timeline<LoadedFlow>;
using FlowStep = FlowTimeline::Step;

/// The flow from `now` to `end`, both between these steps, as the intervals to try in turn. On one mesh the
/// velocity is linear in time. Values on different meshes cannot be blended, so each step then holds for the
/// half that is nearer to it.
std::vector<FlowInterval> BlendInTime(const FlowStep& earlier, const FlowStep& later, double now, double end);

/// The first of those intervals that goes on from `now`. Before the first time step and after the last, that
/// step holds. Collective.
FlowInterval FlowIntervalFrom(double now, const TimeSteps& steps, FlowTimeline& timeline,
                              const FlowTimeline::Loader& load);

} // namespace gyre
