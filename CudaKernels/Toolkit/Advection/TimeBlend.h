#pragma once

#include "Core/Math/Vec.h"
#include "Toolkit/Advection/Flow.h"

namespace gyre::GYRE_BACKEND {

/// Linear interpolation between two time steps, for the velocity and for the arrays sampled along lines.
struct TimeBlend {
  double earlierTime = 0;
  /// One over the time between the two steps. Zero in a steady flow.
  double perTime = 0;

  static TimeBlend Of(const std::optional<Interval>& interval) {
    return interval ? TimeBlend{interval->earlierTime, 1 / (interval->laterTime - interval->earlierTime)}
                    : TimeBlend{};
  }

  GYRE_FN bool IsSteady() const { return perTime == 0; }

  /// The weight of the later time step.
  GYRE_FN double ShareAt(double time) const { return IsSteady() ? 0 : (time - earlierTime) * perTime; }

  template <class Real>
  GYRE_FN static Vec<3, Real> Between(const Vec<3, Real>& earlier, const Vec<3, Real>& later, Real share) {
    return earlier + (later - earlier) * share;
  }
};

} // namespace gyre::GYRE_BACKEND
