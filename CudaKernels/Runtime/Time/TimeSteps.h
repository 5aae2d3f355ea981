#pragma once

#include "Runtime/Time/Frames.h"

#include <vector>

namespace gyre {

/// The times at which an input is read: its time steps, or even samples where it has a range and no steps.
class TimeSteps {
public:
  /// A steady input has none, or one. They ascend.
  explicit TimeSteps(std::vector<double> times = {}) : times_(std::move(times)) {}
  /// An input that can be read at any time of a range. An end of 1e38 or beyond is no end.
  static TimeSteps Continuous(double first, double last);

  bool IsUnsteady() const { return times_.size() > 1; }

  /// Whether it can be read at any time of its range.
  bool IsContinuous() const { return samples_.count > 0; }

  /// The same steps with their times negated, for a run backward in time.
  TimeSteps Mirrored() const;

  /// Samples a continuous input at the frames, and at enough times between them.
  void SampleAt(const Frames& frames);
  /// Halves the spacing of the samples. Returns false for discrete time steps, and at the limit.
  bool DoubleSamples();

  // What follows needs an unsteady input.
  double First() const { return times_.front(); }
  double Last() const { return times_.back(); }
  /// Last(), or one unit of time after the first where the range has no end.
  double End() const;
  /// A time that is a sample's but for rounding becomes exactly that.
  double Snapped(double time) const { return IsContinuous() ? samples_.Snapped(time) : time; }
  /// The step at or before the time; before the first step, the first.
  double AtOrBefore(double time) const;
  /// The next step; infinite after the last.
  double After(double time) const;
  /// The nearest step and its two neighbours, or at either end the next two; both, if there are only two.
  /// Of a continuous input: the time itself and two more, this share of the samples' spacing apart.
  std::vector<double> Around(double time, double share) const;

private:
  double Spacing() const { return (samples_.end - samples_.start) / (samples_.count - 1); }
  /// The number of the last sample at or before the time.
  double SampleBefore(double time) const;

  /// The time steps, or the two ends of a continuous input's range.
  std::vector<double> times_;
  /// The samples continue, equally spaced, beyond both ends of these frames.
  Frames samples_{0, 0, 0};
};

} // namespace gyre
