#pragma once

#include "Analysis/FrontTracking/FrontTracking.h"
#include "Core/FlowTimeline.h"
#include "Input/Frames.h"

namespace gyre {

/// A front, and what was measured on the way to it.
struct FrontView {
  FrontSurface surface;
  /// At each frame so far, and last at the front's own time.
  std::vector<FrontMeasures> rows;
  FrontLog log;
};

/// Takes a front from frame to frame. Its steps end at the frames and at the flow's time steps, and never at
/// a time that is merely asked for: a copy goes there. So the front at a time is the same whatever was asked
/// before.
class FrontTimeStepper {
public:
  /// What gives the flow: nothing where `load` is empty.
  struct Flow {
    TimeSteps steps;
    FlowTimeline::Loader load;
  };

  FrontTimeStepper(std::unique_ptr<Front> front, const Frames& frames)
      : front_(std::move(front)), frames_(frames) {}

  bool CanReach(double time) const { return rows_.empty() || time >= askedLast_; }

  /// Collective.
  FrontView GoTo(double time, const Flow& flow, ScalarType resultType);

private:
  /// Returns false where the next whole step would pass `until`.
  bool AdvanceToNextStop(double until, const Flow& flow);
  /// For as long as `flowInterval_` is left alone. Null without a flow.
  const FlowInterval* FlowFromNow(const Flow& flow);

  std::unique_ptr<Front> front_;
  Frames frames_;
  FlowTimeline timeline_;
  FlowInterval flowInterval_{};
  std::vector<FrontMeasures> rows_;
  double askedLast_ = 0;
};

} // namespace gyre
