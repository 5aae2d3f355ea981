#include "Runtime/Time/FrontTimeStepper.h"

#include "Core/Exec/Error.h"
#include "Runtime/Update.h"

namespace gyre {

Frames FrontSchedule::FramesFor(const TimeSteps& flowSteps) const {
  if (!HasAutomaticEnd()) {
    return {start, end, frameCount};
  }
  return {start, flowSteps.IsUnsteady() && flowSteps.End() > start ? flowSteps.End() : start + usualSpan,
          frameCount};
}

double FrontSchedule::TimeToShow(const Frames& frames, double asked) const {
  // Another source may hold the animation at a time that has nothing to do with this one, such as an
  // iteration.
  constexpr double kMaxSpans = 10;
  if (!HasAutomaticEnd()) {
    return frames.Snapped(std::min(asked, frames.end));
  }
  if (asked - frames.start > kMaxSpans * (frames.end - frames.start)) {
    Warn(Text("The time ", asked, " is far past the last frame, so the front is shown at ", frames.end,
              ". Set EndTime."));
    return frames.end;
  }
  return frames.Snapped(asked);
}

const FlowInterval* FrontTimeStepper::FlowFromNow(const Flow& flow) {
  if (!flow.load) {
    return nullptr;
  }
  flowInterval_ = FlowIntervalFrom(front_->Time(), flow.steps, timeline_, flow.load);
  return &flowInterval_;
}

bool FrontTimeStepper::AdvanceToNextStop(double until, const Flow& flow) {
  const double frame = frames_.TimeOf(static_cast<double>(rows_.size()));
  if (!(frame > rows_.back().time)) {
    throw Error("The frames are too close together to tell their times apart. Lower NumberOfFrames.");
  }
  const FlowInterval* flowInterval = FlowFromNow(flow);
  const double stop = flowInterval != nullptr ? std::min(frame, flowInterval->interval.endTime) : frame;
  front_->Advance(stop, until, flowInterval);
  if (front_->Time() == frame) {
    front_->Settle(flowInterval);
    rows_.push_back(front_->Measure());
  }
  return front_->Time() == stop;
}

FrontView FrontTimeStepper::GoTo(double time, const Flow& flow, ScalarType resultType) {
  Run& run = Run::Current();
  const double from = front_->Time();
  const auto shareAt = [&](double now) {
    return time > from ? std::min(1.0, (now - from) / (time - from)) : 1;
  };
  askedLast_ = time;
  if (rows_.empty()) {
    front_->Settle(FlowFromNow(flow));
    rows_.push_back(front_->Measure());
  }
  for (bool goesOn = true; goesOn && front_->Time() < time;) {
    run.BeginRound(shareAt(front_->Time()), shareAt(frames_.TimeOf(static_cast<double>(rows_.size()))));
    run.BeginStage(1);
    goesOn = AdvanceToNextStop(time, flow);
  }
  if (rows_.back().time == time) {
    return {front_->Deliver(resultType), rows_, front_->TakeLog()};
  }
  const FlowInterval* flowInterval = FlowFromNow(flow);
  const std::unique_ptr<Front> copy = front_->Copy();
  front_->TakeLog();
  copy->Advance(time, time, flowInterval);
  copy->Settle(flowInterval);
  std::vector<FrontMeasures> rows = rows_;
  rows.push_back(copy->Measure());
  return {copy->Deliver(resultType), std::move(rows), copy->TakeLog()};
}

} // namespace gyre
