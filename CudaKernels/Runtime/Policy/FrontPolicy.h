#pragma once

#include "Properties/FrontTracking.h"
#include "Runtime/Time/FrontTimeStepper.h"

namespace gyre {

inline FrontSchedule ScheduleFrom(const FrontTrackingProperties& given) {
  using Velocity = FrontTrackingProperties::Velocity;
  const bool isTestField = given.velocity == Velocity::Deformation || given.velocity == Velocity::Shear;
  return {given.startTime, given.endTime, given.numberOfFrames, isTestField ? given.period : 1};
}

/// Throws Error for an end before the start.
FrontOptions OptionsFrom(const FrontTrackingProperties& given, bool hasFlow);

/// Warns of a front that starts outside its flow, has vanished, or has nothing to move it.
void WarnOfFront(const FrontView& view, const FrontTrackingProperties& given, const FrontOptions& options);

} // namespace gyre
