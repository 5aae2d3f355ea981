#include "Runtime/Policy/FtlePolicy.h"

#include "Core/Exec/Error.h"
#include "Runtime/Update.h"

namespace gyre {
namespace {

/// Files store their times in single precision, or with six digits.
constexpr double kRoundingOfTimes = 1e-4;

} // namespace

FlowMapOptions OptionsFrom(const FTLEProperties& given, double duration) {
  const bool isBackward = duration < 0;
  const double timeStep = given.numberOfSteps > 0 ? std::fabs(duration) / given.numberOfSteps : 0;
  return {isBackward, given.mergePoints, given.gapTolerance, given.stepLength, timeStep};
}

double CoveredSpan(const TimeSteps& steps, double time, double duration) {
  if (!steps.IsUnsteady()) {
    return duration;
  }
  const double span = std::clamp(duration, steps.First() - time, steps.Last() - time);
  return std::fabs(span - duration) <= kRoundingOfTimes * std::fabs(duration) ? duration : span;
}

std::vector<double> ChooseFrameTimes(const TimeSteps& steps, double time, double duration, int wanted,
                                     double samples) {
  // It bounds the wait for one frame, as well as the memory.
  constexpr double kMaxParticles = 1 << 22;
  const double room =
      std::min(kMaxParticles, static_cast<double>(Run::Current().RoomLeft()) / 4 / FlowMap::kBytesPerSample);
  std::vector<double> times{time};
  while (static_cast<int>(times.size()) < wanted && steps.After(times.back()) <= time + std::fabs(duration) &&
         !Ranks().Any(static_cast<double>(times.size() + 1) * samples > room)) {
    times.push_back(steps.After(times.back()));
  }
  return times;
}

void WarnOfFrame(const FtleFrame& frame, const FTLEProperties& given) {
  const FtleResult& result = frame.result;
  if (!Ranks().Any(result.validCount > 0)) {
    Warn("There is no FTLE: no point of Samples lies in the mesh. Check their places and units.");
  }
  if (given.integrationTime != 0 && frame.span != given.integrationTime) {
    Warn(Text("The input's time steps cover only ", frame.span, " of IntegrationTime (",
              given.integrationTime, ") from time ", frame.time, ", so the FTLE is over that span. Go to ",
              given.integrationTime < 0 ? "a later" : "an earlier", " time, or shorten IntegrationTime."));
  }
  if (const std::int64_t count = Ranks().Sum<std::int64_t>(result.exhaustedCount); count > 0) {
    Warn(
        Text(count,
             " particles were stopped after a million steps. Shorten IntegrationTime, or raise StepLength."));
  }
}

} // namespace gyre
