#include "Runtime/Time/TimeSteps.h"

#include <limits>

namespace gyre {
namespace {

/// The fewest intervals in a range or a span of frames. Many usual counts of steps divide it.
constexpr int kMinIntervals = 120;
constexpr int kMaxIntervals = 1 << 29;

/// Sources say that a range has no end by the largest float or double.
bool IsEndless(double time) {
  return std::fabs(time) >= 1e38F;
}

} // namespace

TimeSteps TimeSteps::Continuous(double first, double last) {
  if (!(last > first)) {
    return TimeSteps();
  }
  TimeSteps steps({IsEndless(first) ? std::min(0.0, last - 1) : first, last});
  steps.samples_ = {steps.First(), steps.End(), kMinIntervals + 1};
  return steps;
}

TimeSteps TimeSteps::Mirrored() const {
  TimeSteps mirrored({times_.rbegin(), times_.rend()});
  for (double& time : mirrored.times_) {
    time = -time;
  }
  mirrored.samples_ = {-samples_.end, -samples_.start, samples_.count};
  return mirrored;
}

double TimeSteps::End() const {
  return IsEndless(Last()) ? First() + 1 : Last();
}

void TimeSteps::SampleAt(const Frames& frames) {
  if (!IsContinuous() || !(frames.end > frames.start)) {
    return;
  }
  // Halving keeps each frame's time to the last bit.
  samples_ = {frames.start, frames.end, std::max(frames.count, 2)};
  const double widest = std::min(frames.end - frames.start, Last() - First()) / kMinIntervals;
  while (Spacing() > widest && DoubleSamples()) {
  }
}

bool TimeSteps::DoubleSamples() {
  const bool canDouble = IsContinuous() && samples_.count <= kMaxIntervals;
  samples_.count += canDouble ? samples_.count - 1 : 0;
  return canDouble;
}

double TimeSteps::SampleBefore(double time) const {
  const double nearest = std::round((time - samples_.start) / Spacing());
  return samples_.TimeOf(nearest) > time ? nearest - 1 : nearest;
}

double TimeSteps::AtOrBefore(double time) const {
  if (IsContinuous() && time > First() && time < Last()) {
    return std::clamp(samples_.TimeOf(SampleBefore(time)), First(), time);
  }
  return *(std::upper_bound(times_.begin() + 1, times_.end(), time) - 1);
}

double TimeSteps::After(double time) const {
  if (IsContinuous() && time >= First() && time < Last()) {
    return std::clamp(samples_.TimeOf(SampleBefore(time) + 1), std::nextafter(time, Last()), Last());
  }
  const auto after = std::upper_bound(times_.begin(), times_.end(), time);
  return after == times_.end() ? std::numeric_limits<double>::infinity() : *after;
}

std::vector<double> TimeSteps::Around(double time, double share) const {
  if (IsContinuous()) {
    const double step = share * Spacing();
    const int first = time - step < First() ? 0 : (time + step > Last() ? -2 : -1);
    return {time + first * step, time + (first + 1) * step, time + (first + 2) * step};
  }
  const auto nearest = std::min_element(times_.begin(), times_.end(), [time](double a, double b) {
    return std::fabs(a - time) < std::fabs(b - time);
  });
  const std::ptrdiff_t count = std::min<std::ptrdiff_t>(times_.end() - times_.begin(), 3);
  const auto first = std::min(nearest - (nearest == times_.begin() ? 0 : 1), times_.end() - count);
  return {first, first + count};
}

} // namespace gyre
