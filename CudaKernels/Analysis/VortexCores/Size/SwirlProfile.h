#pragma once

#include "Core/Math/Vec.h"

namespace gyre::GYRE_BACKEND {

/// The rings about all cores have the same radii, a quarter of an octave apart. So where a profile begins,
/// which depends on a cell, does not change what is read from it.
constexpr int kRingsPerOctave = 4;

GYRE_FN double RadiusOfRing(double unit, double ring) {
  return unit * std::exp2(ring / kRingsPerOctave);
}

/// The mean swirl speed about a core point, on successive rings. It keeps only what finding the peak needs.
struct SwirlProfile {
  /// The rings on each side of the peak that are fitted.
  static constexpr int kSide = 3;

  /// The latest rings' speeds, newest last; and those around the fastest ring. Missing ones are NaN.
  double latest[kSide];
  double around[2 * kSide + 1];
  Index nextRing;
  Index fastestRing;
  /// Wide, so that the struct has no padding.
  std::int64_t isComplete;

  GYRE_FN static SwirlProfile From(Index firstRing) {
    SwirlProfile profile{{}, {}, firstRing, firstRing, 0};
    for (double& speed : profile.latest) {
      speed = kNotANumber;
    }
    for (double& speed : profile.around) {
      speed = kNotANumber;
    }
    return profile;
  }

  /// The peak is the first ring that is not outdone within twice its radius. NaN ends the profile.
  GYRE_FN void Add(double speed) {
    const Index ring = nextRing++;
    if (!std::isfinite(speed)) {
      isComplete = 1;
      return;
    }
    if (!(speed <= around[kSide])) {
      fastestRing = ring;
      for (int k = 0; k <= 2 * kSide; ++k) {
        around[k] = k < kSide ? latest[k] : kNotANumber;
      }
    }
    if (ring - fastestRing <= kSide) {
      around[kSide + ring - fastestRing] = speed;
    }
    for (int k = 0; k < kSide; ++k) {
      latest[k] = k + 1 < kSide ? latest[k + 1] : speed;
    }
    isComplete = ring - fastestRing >= kRingsPerOctave ? 1 : 0;
  }

  /// Where the speed peaks, in rings from the fastest one. The peak is so flat that noise would move it far,
  /// so it is that of a cubic, fitted to the logarithm of seven speeds by least squares.
  GYRE_FN double OffsetOfPeak() const {
    Vec3 fit{};
    for (int k = -kSide; k <= kSide; ++k) {
      // Gram's polynomials for seven points.
      fit += Vec3{k / 28.0, (k * k - 4) / 84.0, (k * k * k - 7 * k) / 216.0} * std::log(around[kSide + k]);
    }
    const double slope = fit[0] - 7 * fit[2];
    double offset = slope / (std::sqrt(fit[1] * fit[1] - 3 * fit[2] * slope) - fit[1]);
    if (!(std::fabs(offset) < kSide - 1)) {
      const double before = around[kSide - 1];
      const double after = around[kSide + 1];
      offset = 0.5 * (after - before) / (2 * around[kSide] - before - after);
    }
    return std::isfinite(offset) ? offset : 0;
  }

  /// Between the rings, on the parabola through the nearest three.
  GYRE_FN double SpeedAt(double offset) const {
    const int nearest = std::fabs(offset) <= 0.5 ? 0 : static_cast<int>(std::rint(offset));
    const double* speeds = around + kSide + nearest;
    const double x = offset - nearest;
    return x == 0 ? speeds[0]
                  : speeds[0] +
                        0.5 * x * (speeds[1] - speeds[-1] + x * (speeds[1] - 2 * speeds[0] + speeds[-1]));
  }
};

} // namespace gyre::GYRE_BACKEND
