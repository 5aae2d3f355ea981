#pragma once

#include "Runtime/Time/Timeline.h"
#include "Toolkit/Time/Snapshot.h"

namespace gyre {

/// One time step as a front end describes it. It refers to the input's arrays, until the next step is read.
struct VelocityStep {
  MeshDescription mesh;
  FieldInput velocity;
};

/// Brings the input to a time. It gives nothing, on all ranks alike, where that has no velocity. Collective.
using StepReader = std::function<std::optional<VelocityStep>(double time)>;

/// Takes snapshots of the steps that have the topology of the first one.
class SnapshotTaker {
public:
  /// Its data is null for a step without velocity, and from the first change of topology on. Collective.
  LoadedStep<Snapshot> Take(double time, const std::optional<VelocityStep>& step);
  bool HasTopologyChanged() const { return hasTopologyChanged_; }

private:
  /// The first snapshot, which must outlive the calls of Take().
  const Snapshot* first_ = nullptr;
  std::uint64_t firstCells_ = 0;
  std::uint64_t firstGeometry_ = 0;
  bool hasTopologyChanged_ = false;
};

/// Time steps are blended only on a mesh at rest, but differentiated on one that moves too.
enum class SampleUse : std::uint8_t { Blend, Derivative };

/// Doubles a continuous input's samples until its velocity is nearly linear between them, at a few times in
/// the span. That leaves the input at another time. Discrete time steps stay as they are. Collective.
TimeSteps ResolveInTime(TimeSteps steps, double from, double to, const StepReader& read,
                        SampleUse use = SampleUse::Blend);

} // namespace gyre
