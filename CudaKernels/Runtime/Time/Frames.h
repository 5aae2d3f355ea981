#pragma once

#include <algorithm>
#include <cmath>

namespace gyre {

/// The evenly spaced times that a time source offers.
struct Frames {
  static constexpr int kMaxCount = 1000000;

  double start;
  double end;
  int count;

  /// The time of a frame, which may be past the last.
  double TimeOf(double frame) const {
    const int last = std::max(count - 1, 1);
    return frame == last ? end : start + (end - start) * frame / last;
  }

  /// A time that is a frame's but for rounding becomes exactly that.
  double Snapped(double time) const {
    const double frame = (time - start) / (end - start) * std::max(count - 1, 1);
    return std::fabs(frame - std::round(frame)) < 1e-9 ? TimeOf(std::round(frame)) : time;
  }
};

} // namespace gyre
