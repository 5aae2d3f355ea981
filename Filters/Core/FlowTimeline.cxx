#include "Core/FlowTimeline.h"

#include "Core/MeshCache.h"

namespace gyre {
namespace {

/// A mesh may have been dropped to make room.
bool Holds(const FlowStep& step, double time) {
  return !Ranks().Any(!(step.flow && step.time == time && step.mesh->mesh));
}

} // namespace

FlowInterval FlowTimeline::FlowIntervalFrom(double time, const TimeSteps& steps, const Loader& load) {
  constexpr double kNever = std::numeric_limits<double>::infinity();
  const double from = steps.IsUnsteady() ? steps.AtOrBefore(time) : 0;
  const double to = steps.IsUnsteady() ? steps.After(time) : kNever;
  if (!Holds(earlier_, from)) {
    earlier_.flow.reset();
    earlier_ = Holds(later_, from) ? std::exchange(later_, {}) : load(from);
  }
  if (to == kNever || to == from) {
    return Frozen(*earlier_.flow, from, to);
  }
  if (!Holds(later_, to)) {
    later_.flow.reset();
    later_ = load(to);
  }
  if (later_.mesh == earlier_.mesh) {
    return {earlier_.flow.get(), {later_.flow.get(), from, to, to}};
  }
  // Values on different meshes cannot be blended, so each holds for the half that is nearer to it.
  const double middle = 0.5 * (from + to);
  return time < middle ? Frozen(*earlier_.flow, from, middle) : Frozen(*later_.flow, to, to);
}

} // namespace gyre
