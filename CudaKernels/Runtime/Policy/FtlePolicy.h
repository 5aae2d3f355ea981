#pragma once

#include "Analysis/Ftle/FlowMap.h"
#include "Properties/FTLE.h"
#include "Runtime/Time/TimeSteps.h"

namespace gyre {

/// The FTLE at one time.
struct FtleFrame {
  double time;
  /// The part of the integration time that the input covers; negative for a run backward.
  double span;
  FtleResult result;
};

/// `duration` is the integration time, which the properties may leave open.
FlowMapOptions OptionsFrom(const FTLEProperties& given, double duration);

/// As much of the duration as the time steps cover from this time.
double CoveredSpan(const TimeSteps& steps, double time, double duration);

/// This time step and the next ones, `wanted` in all. There are fewer where their windows would not overlap,
/// or their particles would not fit. Collective.
std::vector<double> ChooseFrameTimes(const TimeSteps& steps, double time, double duration, int wanted,
                                     double samples);

/// Collective.
void WarnOfFrame(const FtleFrame& frame, const FTLEProperties& given);

} // namespace gyre
