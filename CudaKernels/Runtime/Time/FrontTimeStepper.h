#pragma once

#include "Analysis/FrontTracking/FrontTracking.h"
#include "Runtime/Time/Frames.h"
#include "Runtime/Time/Timeline.h"

namespace gyre {

/// A front, and what was measured on the way to it.
struct FrontView {
  FrontSurface surface;
  /// The measures at each frame so far, and last those at the front's own time.
  std::vector<FrontMeasures> rows;
  FrontLog log;
};

/// The span of time that the user asked for.
struct FrontSchedule {
  double start;
  double end;
  int frameCount;
  /// That of a test field, or else one unit of time.
  double usualSpan;

  bool HasAutomaticEnd() const { return end == 0 && start >= 0; }
  /// An automatic end is that of the flow, or else the usual span on.
  Frames FramesFor(const TimeSteps& flowSteps) const;
  /// For a time at or after the start. An automatic end does not stop the front, unless the time is far past
  /// it.
  double TimeToShow(const Frames& frames, double asked) const;
};

/// Advances a front from frame to frame. Its time steps end on the frames and on the flow's time steps, and a
/// copy of the front goes to any time in between. So the front at a time does not depend on which times were
/// asked for before.
class FrontTimeStepper {
public:
  /// `load` is empty where no flow on a mesh moves the front.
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
  /// Valid until the next call. Null without a flow.
  const FlowInterval* FlowFromNow(const Flow& flow);

  std::unique_ptr<Front> front_;
  Frames frames_;
  FlowTimeline timeline_;
  FlowInterval flowInterval_{};
  std::vector<FrontMeasures> rows_;
  double askedLast_ = 0;
};

} // namespace gyre
