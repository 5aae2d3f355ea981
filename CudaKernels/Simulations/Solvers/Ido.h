#pragma once

#include "Core/Math/Vec.h"

/// The conservative form of the interpolated differential operator scheme, IDO-CF (Imai, Aoki and Takizawa
/// 2008), along one axis. Its unknowns are the values at the cells' ends and the cells' means. Gyre stores a
/// mean as the midpoint value that gives it by Simpson's rule, since the fluxes are needed there. The scheme
/// in 2D then follows by applying this one to every row and column.
namespace gyre::GYRE_BACKEND {

/// The values at the ends and midpoints of a cell and its two neighbours, in order.
template <class T>
using IdoLine = Tuple<T, 7>;

template <class T>
GYRE_FN T SimpsonMean(const T& first, const T& middle, const T& last) {
  return (first + middle * 4 + last) * (1.0 / 6);
}

/// The rates of change at the cell's first end and at its middle, times its length. No wave is faster than
/// `speed`, and the first component is a density.
template <class T>
GYRE_FN Tuple<T, 2> IdoRates(const IdoLine<T>& values, const IdoLine<T>& fluxes, double speed) {
  // The highest term of the quartic through three ends and two means is 0.625 times the fourth difference.
  // Taking 0.4 of it away leaves the slope of the cubic that ignores the downwind end.
  constexpr double kUpwinding = 0.4 * 0.625;
  // Gyre adds an artificial diffusion. Where the density's fourth difference nears this fraction of it, the
  // grid no longer resolves it, and oscillations would turn it negative. On smooth flows the diffusion
  // vanishes as the spacing^8.
  constexpr double kRough = 0.1;
  constexpr double kMaxDiffusion = 0.08;
  T rates[2];
  double diffusions[2];
  GYRE_UNROLL
  for (int end = 0; end < 2; ++end) {
    const int i = 2 + 2 * end;
    const T slope = (fluxes[i + 1] - fluxes[i - 1]) * (4.0 / 3) - (fluxes[i + 2] - fluxes[i - 2]) * (1.0 / 6);
    const T fourth = values[i - 2] + values[i + 2] - (values[i - 1] + values[i + 1]) * 4 + values[i] * 6;
    const double roughness = fourth[0] * (1 / values[i][0]) * (1 / kRough);
    rates[end] = fourth * (-kUpwinding * speed) - slope;
    // min(squared, 1), without a branch that would keep a CPU from using vectors.
    const double squared = roughness * roughness;
    diffusions[end] = kMaxDiffusion * speed * (1 + squared - std::fabs(1 - squared)) / 2;
  }
  const T ofMean = fluxes[2] - fluxes[4];
  // An end has a third of a cell in Simpson's rule, and a middle two thirds.
  const T fromEnd = (values[2] - values[3]) * diffusions[0];
  return {rates[0] + ((values[1] - values[2]) * diffusions[0] - fromEnd) * 3,
          (ofMean + fromEnd + (values[4] - values[3]) * diffusions[1]) * 1.5 - (rates[0] + rates[1]) * 0.25};
}

} // namespace gyre::GYRE_BACKEND
